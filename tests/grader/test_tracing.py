"""The trace of a failing call shows the student's lines, and never alters the call."""

import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from student_files import (
    ALL_TASKS,
    assert_message_fits,
    flatten_message,
    grade_in_process,
)

from knn_from_scratch.grader import course
from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.feedback.recorder import TraceLimitExceeded
from knn_from_scratch.grader.feedback.trace_layout import format_full_trace
from knn_from_scratch.grader.feedback.tracing import Tracer
from knn_from_scratch.grader.runner.loading import ExerciseLoader
from knn_from_scratch.grader.task import format_value, load_tasks


def load_source(directory, source):
    """Return the globals of a module with `source`."""
    (directory / "ex02_distances.py").write_text(textwrap.dedent(source))
    with ExerciseLoader(directory) as loader:
        return vars(loader.load("ex02_distances"))


def format_rows(tracer):
    return " ".join(" ".join(format_full_trace(tracer.list_rows(), 300)).split())


# For each body of `def main():`, a part of its trace.
EXPECTED_ROWS = {
    "total = 0\nfor x in [1, 2]:\n  total += x": "for x in [1, 2]: 1, 2 4 total += x 1, 3",
    "for x in []:\n  pass": "no iterations 3 pass never ran",
    "if (2 < 1):\n  return 1\nelif 1:\n  pass\nelse:\n  pass": (
        "if (2 < 1): 2 < 1: False 3 return 1 never ran 4 elif 1: 1 5 "
        "pass ran once 6 else: never ran"
    ),
    "x = 0\nif x and x < 1 or not x:\n  pass": "not x: True 3 x 0 3 x 0",
    "return 0.1 + 0.2 == 0.3": "0.30000000000000004 == 0.3: False",
    "return 2 < 1 < 0": "2 < 1 < ...: False",
    "return sum(x * 2 for x in [1, 2] if x > 1)": (
        "4 2 x > 1 1 > 1: False, 2 > 1: True 2 x * 2 4"
    ),
    "return max([1, 2], key=lambda x: -x)": "-x -1, -2",
    "t = [[0], [0]]\nt[1][0] = 5": "t[1][0] = 5 3 t, after the last write [[0], [5]]",
    "c = {'a': 1}\nc['a'] += 2": "c['a'] += 2 3 c, after the last write {'a': 3}",
    "t = [[0]] * 2": "<one list, 2 times> [[0], [0]]",
    "v = [3]\nv.append(1)\nv.sort()": "v.append(1) 1 4 v.sort() [1, 3]",
    "a, b = map(int, '12')": "(1, 2)",
    "def double(x):\n  return 2 * x\ndef unused():\n  pass\nreturn double(4)": (
        "def double(x): 4 3 return 2 * x 8 4 def unused(): never called 6"
    ),
    "class C:\n  def add(self, n):\n    self.n = 1\n    self.n += n\nC().add(2)": (
        "self.n += n 3"
    ),
    "v, i = [1], 3\ntry:\n  v[i]\nexcept IndexError:\n  return 0": (
        "v[i] did not complete 5 except IndexError: ran once"
    ),
    "def count():\n  yield 7\nreturn list(count())": "yield 7 7",
    "v = []\nv.append(v)\nreturn len(v)": "return len(v) 1",
    "return 10**5000 > 0": "<large int> > 0: True",
    "é = 'é'; n = len(é)": "n = len(é) 1",
}


@pytest.mark.parametrize("body", EXPECTED_ROWS)
def test_statement_is_shown_with_its_values(tmp_path, body):
    namespace = load_source(tmp_path, "def main():\n" + textwrap.indent(body, "  "))
    tracer = Tracer([namespace])
    assert tracer.trace_call(namespace["main"]) == namespace["main"]()
    assert EXPECTED_ROWS[body] in format_rows(tracer)


def test_tracing_evaluates_each_expression_once_and_calls_no_method(tmp_path):
    source = """
        import random
        events = []
        class Spy(list):
            def __repr__(self): events.append("repr")
            def __iter__(self): events.append("iter")
            def __len__(self): events.append("len")
            def __bool__(self): return bool(events.append("bool"))
            @property
            def items(self): return events.append("property") or []
        def log(value):
            events.append(value)
            return value
        def main():
            rng, numbers, spy, table = random.Random(0), iter(range(9)), Spy(), [[0, 0]]
            table[log(0)][log(1)] = log(rng.random())
            table[log(0)][log(1)] += log(next(numbers))
            remaining = numbers
            spy.items.sort()
            if spy and log(2) or log(3) < log(4) < log(1) < log(5):
                pass
            return table, list(remaining), rng.random()
    """
    untraced, traced = load_source(tmp_path, source), load_source(tmp_path, source)
    original_code = traced["main"].__code__
    assert Tracer([traced]).trace_call(traced["main"]) == untraced["main"]()
    assert traced["events"] == untraced["events"]
    assert traced["main"].__code__ is original_code


@pytest.mark.parametrize("answers", ["plain", "unusual"])
def test_tracing_does_not_change_the_result_of_a_stored_answer(answers):
    with ExerciseLoader(Path(__file__).parents[1] / "answers" / answers) as loader:
        for exercise in course.list_exercises():
            module = loader.load(exercise)
            tracer = Tracer([vars(module)])
            for task in load_tasks(exercise).values():
                if task.uses_hypothesis or task.timeout_seconds > 2:
                    continue
                plain = CaseRun(task, getattr(module, task.name), task.cases[0])
                traced = replace(
                    plain, wrapper=lambda call, _, t=tracer: t.trace_call(call)
                )
                assert format_value(traced.run().result) == format_value(
                    plain.run().result
                )
                assert not traced.failed
            assert (
                tracer.list_rows() or task.uses_hypothesis or task.timeout_seconds > 2
            )


def test_endless_loop_is_aborted_even_if_it_catches_every_exception(tmp_path):
    source = "def main():\n while True:\n  try: x = 1\n  except BaseException: pass"
    namespace = load_source(tmp_path, source)
    tracer = Tracer([namespace])
    with pytest.raises(TraceLimitExceeded):
        tracer.trace_call(namespace["main"])
    assert "the trace was stopped here" in format_rows(tracer)


DRAFTS = {
    "cosine_distance": (
        """
        def cosine_distance(a, b):
            top = len_a = len_b = 0
            for i in range(len(a)):
                top = top + a[i] * b[i]
                len_a = len_a + math.sqrt(a[i] * a[i])
                len_b = len_b + math.sqrt(b[i] * b[i])
            return 1 - top / (len_a * len_b)
        """,
        ["Expected: a.b =", "len_b = len_b + math.sqrt(b[i] * b[i]) "],
    ),
    "edit_distance": (
        """
        def edit_distance(a, b):
            table = [[0] * (len(b) + 1)] * (len(a) + 1)
            for i in range(len(a) + 1):
                for j in range(len(b) + 1):
                    if i == 0 or j == 0:
                        table[i][j] = i + j
                    else:
                        diagonal = table[i - 1][j - 1] + (a[i - 1] != b[j - 2])
                        table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, diagonal)
            return table[-1][-1]
        """,
        ["<one list, "],
    ),
    "bias_and_variance": (
        """
        def bias_and_variance(y_true, predictions):
            main = [majority_vote(row) for row in predictions]
            bias = sum(m != t for m, t in zip(main, y_true)) / len(y_true)
            rates = [sum(p != m for p in row) for row, m in zip(predictions, main)]
            return bias, sum(rates) / len(rates)
        """,
        ["for row in predictions] ["],
    ),
    "mean_and_std": (
        """
        def mean_and_std(values):
            sum = 0
            mean = sum(values) / len(values)
        """,
        ["sum = 0 0", "raised TypeError with sum = 0"],
    ),
}


@pytest.mark.parametrize("task_name", DRAFTS)
def test_message_for_an_unknown_bug_has_a_trace(tmp_path, task_name):
    source, phrases = DRAFTS[task_name]
    result = grade_in_process(tmp_path, task_name, source)
    assert_message_fits(result)
    for phrase in phrases:
        assert phrase in flatten_message(result), result


def test_known_bug_has_a_trace_only_on_request(tmp_path):
    source = "def manhattan(a, b): return sum(x - y for x, y in zip(a, b))"
    result = grade_in_process(tmp_path, "manhattan", source)
    assert len(result.format_message().splitlines()) == 3
    assert "x - y  " in result.format_message(full_trace=True)


def test_long_function_is_abbreviated_but_keeps_the_line_that_raised(tmp_path):
    lines = [f"value_{n} = list(range({n})) + [{'1 + ' * n}1]" for n in range(40)]
    lines[20] = "a[99]"
    result = grade_in_process(
        tmp_path, "manhattan", "def manhattan(a, b):\n " + "\n ".join(lines)
    )
    assert_message_fits(result)
    assert "raised IndexError with a = " in flatten_message(result)
    assert result.format_message().endswith("knn grade manhattan --trace")
    assert result.format_message(full_trace=True).count("value_") == 39


def test_helper_module_is_traced(tmp_path, monkeypatch):
    (tmp_path / "my_differences.py").write_text(
        "def subtract(x, y):\n    return x - y + 7"
    )
    monkeypatch.syspath_prepend(tmp_path)
    source = """
        import my_differences
        def manhattan(a, b): return sum(map(my_differences.subtract, a, b))
    """
    result = grade_in_process(tmp_path, "manhattan", source)
    del sys.modules["my_differences"]
    assert "return x - y + 7 7" in flatten_message(result)


def test_timeout_has_a_trace(tmp_path, monkeypatch):
    task = replace(ALL_TASKS["manhattan"], timeout_seconds=0.05)
    monkeypatch.setitem(load_tasks("ex02_distances"), "manhattan", task)
    source = "def manhattan(a, b):\n i = 0\n while i < len(a):\n  total = a[i]\n return total"
    result = grade_in_process(tmp_path, "manhattan", source)
    assert result.failure_type == "timeout"
    assert "0 < 1: True, 0 < 1: True" in flatten_message(result)
    assert_message_fits(result)


def test_trace_shows_a_missing_return_and_the_names_of_types(tmp_path):
    source = """
    def manhattan(a, b):
        is_integer = type(a[0]) == int
    """
    namespace = load_source(tmp_path, source)
    tracer = Tracer([namespace])
    tracer.trace_call(lambda: namespace["manhattan"]([0.5], [1]))
    assert [(row.code.strip(), row.values) for row in tracer.list_rows()] == [
        ("is_integer = type(a[0]) == int", ["float == int: False"]),
        ("(manhattan ends without a return)", ["None"]),
    ]
