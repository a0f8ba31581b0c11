"""Find the earlier tasks that a student's implementation uses."""

import ast
from pathlib import Path

from ..course import is_exercise, list_tasks, parse_definitions
from ..source_names import find_global_reads, list_attribute_reads, list_imports

type GlobalName = tuple[str, str]  # an exercise, and a name that is defined in it


def find_dependencies(
    directory: Path, exercise: str, task: str
) -> dict[str, list[str]]:
    """Return the earlier tasks that `task` refers to, directly or not, by exercise."""
    reachable_names = [(exercise, task)]
    for name in reachable_names:  # a breadth-first search: the list grows as it is read
        reachable_names += sorted(
            _find_references(directory, *name) - set(reachable_names)
        )
    dependencies: dict[str, list[str]] = {}
    for other_exercise in sorted({name for name, _ in reachable_names}):
        for other_task in list_tasks(other_exercise):
            if (other_exercise, other_task) == (exercise, task):
                return dependencies
            if (other_exercise, other_task) in reachable_names:
                dependencies.setdefault(other_exercise, []).append(other_task)
    return dependencies


def _find_references(directory: Path, exercise: str, name: str) -> set[GlobalName]:
    """Return the globals of any exercise that the definition `name` reads."""
    try:
        source = (directory / f"{exercise}.py").read_bytes()
        definitions = parse_definitions(source)
    except OSError, SyntaxError, ValueError, RecursionError:
        return set()
    if name not in definitions:
        return set()
    origins: dict[str, GlobalName] = {}
    references = set()
    attribute_reads = list_attribute_reads(definitions[name])
    imports = list_imports(ast.parse(source))
    for imported in imports:
        module = imported.module.rpartition(".")[2]
        if is_exercise(module) and imported.name == "*":
            origins |= {task: (module, task) for task in list_tasks(module)}
        elif is_exercise(module) and imported.name:
            origins[imported.bound_name] = module, imported.name
        elif is_exercise(imported_module := imported.name or module):
            references |= {
                (imported_module, attribute)
                for owner, attribute in attribute_reads
                if owner in (imported.bound_name, imported.module)
            }
    origins |= {defined: (exercise, defined) for defined in definitions}
    read_names = find_global_reads(definitions[name])
    read_names |= {
        statement.bound_name for statement in list_imports(definitions[name])
    }
    return references | {
        origins[read_name] for read_name in read_names if read_name in origins
    }
