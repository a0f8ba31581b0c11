"""The static analysis of names, and the dependencies between tasks that it finds."""

import ast

import pytest

from knn_from_scratch.grader.runner.dependencies import find_dependencies
from knn_from_scratch.grader.source_names import find_bound_names, find_global_reads


def test_global_reads_exclude_the_names_that_a_scope_binds():
    source = """
def f(a):
    global count
    count += 1
    b = [d for d in a]
    def g(): return a, b, e
    return d(g)
"""
    [definition] = ast.parse(source).body
    assert find_global_reads(definition) == {"count", "d", "e"}


def test_bound_names_include_blocks_but_not_nested_scopes():
    source = "if x:\n import a.b, c as d\n def f(): local = 1\n g = [i for i in x]"
    assert find_bound_names(ast.parse(source)) == {"a", "d", "f", "g"}


@pytest.mark.parametrize(
    "source",
    [
        "from ex09_accuracy import accuracy as score\ndef recall(): score()",
        "from ex09_accuracy import *\ndef helper(): accuracy()\ndef recall(): helper()",
        "import ex09_accuracy as scores\ndef recall(): scores.accuracy()",
        "from exercises import ex09_accuracy\ndef recall(): ex09_accuracy.accuracy()",
        "def recall():\n from ex09_accuracy import accuracy\n accuracy()",
    ],
)
def test_dependency_is_found_through_each_form_of_import(tmp_path, source):
    (tmp_path / "ex16_hepatitis.py").write_text(source)
    dependencies = find_dependencies(tmp_path, "ex16_hepatitis", "recall")
    assert dependencies == {"ex09_accuracy": ["accuracy"]}
