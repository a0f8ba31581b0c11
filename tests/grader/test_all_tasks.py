"""The checks themselves: every correct answer passes, and every known bug fails."""

import ast
import math
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from student_files import ALL_TASKS, assert_message_fits

from knn_from_scratch.grader import course
from knn_from_scratch.grader.feedback import failures
from knn_from_scratch.grader.feedback.known_bugs import match_known_bug, run_case
from knn_from_scratch.grader.feedback.shrinking import list_edits
from knn_from_scratch.grader.feedback.task_result import TaskResult
from knn_from_scratch.grader.runner.grading import grade_exercises

ANSWERS_DIRECTORY = Path(__file__).parents[1] / "answers"
for_each_task = pytest.mark.parametrize("task", ALL_TASKS.values(), ids=list(ALL_TASKS))


def test_task_names_are_unique_and_in_the_order_of_the_solutions():
    assert sum(map(len, course.get_tasks_by_exercise().values())) == len(ALL_TASKS)
    for exercise, tasks in course.get_tasks_by_exercise().items():
        definitions = course.parse_definitions(course.read_solution(exercise))
        assert [name for name in definitions if name in tasks] == tasks


@pytest.mark.parametrize(
    "directory",
    [
        course.SOLUTIONS_DIRECTORY,
        ANSWERS_DIRECTORY / "plain",
        ANSWERS_DIRECTORY / "unusual",
    ],
    ids=lambda directory: directory.name,
)
def test_solutions_and_stored_answers_pass(directory):
    results = list(grade_exercises(directory, course.get_tasks_by_exercise()))
    assert len(results) == len(ALL_TASKS)
    assert [result for result in results if result.state != "passed"] == []


def report_run(run):
    return failures.report_failed_run(
        TaskResult("ex00", run.task.name, "failed"), run, {}
    )


@for_each_task
def test_each_known_bug_fails_and_matches_its_own_feedback(task):
    cases = {id(case): case for case in task.cases}
    is_ambiguous = {
        tuple(map(id, case)): task.is_ambiguous(*case) for case in task.cases
    }
    task = replace(task, is_ambiguous=lambda *case: is_ambiguous[tuple(map(id, case))])

    @cache
    def run_once(bug, case_id):
        return run_case(task, bug, cases[case_id])

    for feedback, bug in task.list_known_bugs():
        # A sample of the cases is usually enough to tell the bugs apart.
        for stride in (27, 9, 3, 1):
            runs = [run_once(bug, case_id) for case_id in list(cases)[::stride]]
            match = match_known_bug(runs, lambda _, bug, case: run_once(bug, id(case)))
            # The smallest sample may fail only on ties, which would prove too little.
            is_conclusive = match and (
                stride < 27 or not task.is_ambiguous(*match.failure.case)
            )
            if is_conclusive and match.feedback == feedback:
                break
        assert match, f"this bug passes: {feedback}"
        assert match.feedback == feedback
        assert not any(run.check_error for run in runs)
        assert_message_fits(
            failures.add_known_bug(report_run(match.failure), feedback, match.failure)
        )


@for_each_task
def test_unknown_bug_matches_no_feedback(task):
    def raise_os_error(*case):
        raise OSError("disk full")

    runs = [run_case(task, raise_os_error, case) for case in task.cases[::9]]
    assert runs[0].failed and match_known_bug(runs) is None


@pytest.mark.filterwarnings("error")
@for_each_task
def test_malformed_result_fails_with_a_message(task):
    for value in [None, "text", 10**400, math.nan, [], [[]], [None] * 2, {1: 2}, 1j]:
        runs = (
            run_case(task, lambda *_, result=value: result, case) for case in task.cases
        )
        failure = next(run for run in runs if run.failed)
        assert f"{task.name}(" in report_run(failure).format_message()


@pytest.mark.parametrize(
    "name", [name for name, task in ALL_TASKS.items() if task.is_valid_case]
)
def test_validity_predicate_and_derivation_accept_every_shrunk_case(name):
    task = ALL_TASKS[name]
    for case in [task.examples[0], task.cases[0]]:
        assert task.is_valid_case(*case)
        for edit in list_edits(case)[:150]:
            shrunk_case = edit(case)
            if task.is_valid_case(*shrunk_case) and task.derive:
                assert isinstance(task.derive(*shrunk_case), str)


@pytest.mark.parametrize("exercise", course.list_exercises())
def test_stub_keeps_the_docstrings_and_hints_omit_the_solution(exercise):
    stubs = course.parse_definitions(course.make_stub(exercise))
    solutions = course.parse_definitions(course.read_solution(exercise))
    assert list(stubs) == course.list_tasks(exercise)
    for name, stub in stubs.items():
        assert course.is_unimplemented(stub) and not course.is_unimplemented(
            solutions[name]
        )
        hints = ALL_TASKS[name].hints
        assert len(hints) >= 2
        solved = {
            function.name: function
            for function in course.list_functions(solutions[name])
        }
        for function in course.list_functions(stub):
            docstring = ast.get_docstring(solved[function.name])
            assert docstring and ast.get_docstring(function) == docstring
            last_statement = ast.unparse(solved[function.name].body[-1])
            assert not any(last_statement in hint for hint in hints)


def test_helper_named_like_a_string_in_the_checks_is_not_a_task(monkeypatch):
    exercise = "ex08_knn"
    source = course.read_solution(exercise) + b"\n\ndef cat():\n    return 1\n"
    assert "cat" in repr(ALL_TASKS["majority_vote"].cases)
    monkeypatch.setattr(course, "read_solution", lambda name: source)
    assert "cat" not in course.parse_definitions(course.make_stub.__wrapped__(exercise))
