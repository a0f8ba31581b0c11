"""Static analysis of the names that a student's source imports, binds and reads."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

DEFINITION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSION_TYPES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTION_SCOPE_TYPES = (
    ast.FunctionDef,
    ast.AsyncFunctionDef,
    ast.Lambda,
    *COMPREHENSION_TYPES,
)


class Import(NamedTuple):
    """One name of an `import` or `from ... import` statement."""

    module: str  # with the leading dots of a relative import
    name: str | None  # None for `import module`
    bound_name: str

    @property
    def dotted_name(self) -> str:
        """`a.b` for `from a import b`, and `.b` for `from . import b`."""
        if self.name is None:
            return self.module
        separator = "" if self.module.endswith(".") else "."
        return f"{self.module}{separator}{self.name}"


def list_imports(tree: ast.AST) -> list[Import]:
    """Return every import in `tree`, including those inside functions."""
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                bound_name = alias.asname or alias.name.partition(".")[0]
                imports.append(Import(alias.name, None, bound_name))
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            for alias in node.names:
                imports.append(Import(module, alias.name, alias.asname or alias.name))
    return imports


def walk_top_level(body: Iterable[ast.AST]) -> Iterator[ast.stmt]:
    """Yield the statements of `body`, descending into blocks but not definitions."""
    for node in body:
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, (*DEFINITION_TYPES, ast.expr)):
            yield from walk_top_level(ast.iter_child_nodes(node))


def find_bound_names(node: ast.AST) -> set[str]:
    """Return the names that `node` binds in the scope that contains it."""
    if isinstance(node, DEFINITION_TYPES):
        return {node.name}
    if isinstance(node, FUNCTION_SCOPE_TYPES):
        return set()
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return {name}
        case ast.Import() | ast.ImportFrom():
            return {imported.bound_name for imported in list_imports(node)}
    return set().union(*map(find_bound_names, ast.iter_child_nodes(node)))


def find_global_reads(node: ast.AST) -> set[str]:
    """Return the names that `node` reads and that no function scope in it binds."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return {name}
        case ast.Global(names=names):
            return set(names)
    children = list(ast.iter_child_nodes(node))
    read_names: set[str] = set().union(*map(find_global_reads, children))
    if not isinstance(node, FUNCTION_SCOPE_TYPES):
        return read_names
    local_names: set[str] = set().union(*map(find_bound_names, children))
    for statement in walk_top_level(children):
        if isinstance(statement, ast.Global):
            local_names -= set(statement.names)
    return read_names - local_names


def list_attribute_reads(node: ast.AST) -> list[tuple[str, str]]:
    """Return (owner, attribute) for each `owner.attribute` in `node`."""
    return [
        (ast.unparse(child.value), child.attr)
        for child in ast.walk(node)
        if isinstance(child, ast.Attribute)
    ]
