"""The package's imports are layered and acyclic, and a lesson loads only lessons."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import knn_from_scratch

ROOT_PACKAGE = "knn_from_scratch"
PACKAGE = Path(knn_from_scratch.__file__).parent
# A layer may import itself and those before it. "root" is the package's __init__.py.
LAYERS = "lessons fast library datasets hunter root plots grader cli main"
THIRD_PARTY_IMPORTS = {
    "library": {"hypothesis"},
    "plots": {"matplotlib"},
    "cli": {"hypothesis", "matplotlib"},
    "grader": {"pytest", "hypothesis"},
}


@cache
def build_import_graph(package):
    """Return a dict from each module of `package` to the modules that it imports."""
    files = {}
    for path in package.rglob("*.py"):
        name = ".".join(
            [ROOT_PACKAGE, *path.relative_to(package).with_suffix("").parts]
        )
        if not name.startswith(f"{ROOT_PACKAGE}.course."):
            files[name.removesuffix(".__init__")] = name.rpartition(".")[0], path
    graph = {}
    for module, (parent_package, path) in files.items():
        dependencies = graph[module] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                dependencies |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), parent_package
                )
                names = [f"{source}.{alias.name}" for alias in node.names]
                dependencies |= {name if name in files else source for name in names}
    return graph


def get_layer(module):
    name = module.removeprefix(ROOT_PACKAGE).lstrip(".").split(".")[0]
    if (PACKAGE / f"{name}.py").is_file():
        return "main" if name == "__main__" else "lessons"
    return name or "root"


def test_each_layer_imports_only_lower_layers():
    get_rank = LAYERS.split().index
    for module, names in build_import_graph(PACKAGE).items():
        for name in names:
            if (top := name.split(".")[0]) == ROOT_PACKAGE:
                assert get_rank(get_layer(name)) <= get_rank(get_layer(module)), (
                    module,
                    name,
                )
            elif top not in sys.stdlib_module_names:
                assert top in THIRD_PARTY_IMPORTS.get(get_layer(module), ()), (
                    module,
                    name,
                )


def test_import_graph_is_acyclic():
    graph = build_import_graph(PACKAGE)
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)  # a cycle raises


@pytest.mark.parametrize(
    "line",
    [
        f"import {ROOT_PACKAGE}",
        f"from {ROOT_PACKAGE} import name",
        "from .. import name",
    ],
)
def test_cycle_through_the_package_root_is_detected(tmp_path, line):
    (tmp_path / "library").mkdir()
    (tmp_path / "__init__.py").write_text("from .library.part import name")
    (tmp_path / "library/part.py").write_text(f"def name():\n    {line}")
    with pytest.raises(CycleError):
        TopologicalSorter(build_import_graph(tmp_path)).prepare()


def test_importing_the_lessons_loads_only_lessons():
    lessons = {f"{ROOT_PACKAGE}.{path.stem}" for path in PACKAGE.glob("[a-z]*.py")}
    script = f"import sys, {', '.join(lessons)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name for name in loaded if name.startswith(f"{ROOT_PACKAGE}.")} == lessons
