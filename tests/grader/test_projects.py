"""A project's checks detect the known bugs of the exercises that it builds on.

A student may reimplement an earlier task inside a project, with a bug. So each known bug
replaces the correct function in the solutions, and every project task that uses that
function must then fail.
"""

import sys
from importlib import import_module

import pytest
from student_files import ALL_TASKS

from knn_from_scratch.grader import course
from knn_from_scratch.grader.case_run import CaseRun

PREDICTION_TASKS = [
    "MyKNN",
    "train_and_test_accuracy",
    "choose_settings",
    "PatientKNN",
    "bias_and_variance_by_k",
]
USED_BY = {
    "k_nearest": PREDICTION_TASKS,
    "majority_vote": [*PREDICTION_TASKS, "MyDefault", "bias_and_variance"],
    "knn_predict": PREDICTION_TASKS,
    "accuracy": ["MyKNN", "train_and_test_accuracy", "PatientKNN", "study"],
    "scale_train_test": ["PatientKNN"],
    "k_fold": ["stratified_k_fold", "study"],
    "mean_and_std": ["study"],
    "cross_validate": ["choose_settings"],
}
# The bugs that do not affect a project's result, by the start of their feedback.
UNAFFECTED_PROJECTS = {
    # A vote does not depend on the order of the neighbors.
    "Those are the k nearest rows, in the wrong order": PREDICTION_TASKS,
    # Translating the features, or scaling them uniformly, preserves the neighbors.
    "That maps to [0, ": ["PatientKNN"],
    "The minimum is not subtracted": ["PatientKNN"],
    "A constant column is left unchanged": ["PatientKNN"],
    # A constant column adds the same to every distance.
    "A constant column is dropped": ["PatientKNN"],
    # It has no distance argument, and has its own known bug of a wrong distance.
    "It ignores the distance argument": ["PatientKNN"],
}


def is_project_unaffected(feedback, project):
    return any(
        feedback.startswith(start) and project in projects
        for start, projects in UNAFFECTED_PROJECTS.items()
    )


@pytest.fixture(scope="module")
def solutions():
    """The solutions' modules, which import one another as a student's files do."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(course.SOLUTIONS_DIRECTORY)
        yield [import_module(exercise) for exercise in course.get_tasks_by_exercise()]
    for exercise in course.get_tasks_by_exercise():
        del sys.modules[exercise]


def make_stratified_k_fold(k_fold):
    """Return a stratified_k_fold that is correct if `k_fold` is."""

    def stratified_k_fold(y, k):
        by_class = sorted(range(len(y)), key=lambda i: y[i])
        # The bugs split into blocks, so order the rows: a block gets every k-th row.
        order = [i for fold in reversed(range(k)) for i in by_class[fold::k]]

        def map_indices(item):
            return (
                order[item] if isinstance(item, int) else [map_indices(x) for x in item]
            )

        return map_indices(k_fold(len(y), k))

    return stratified_k_fold


def passes_all_cases(task, implementation, cases):
    """Return whether all `cases` pass. A failing one moves to the front, for speed."""
    for index, case in enumerate(cases):
        if CaseRun(task, implementation, case).run().failed:
            cases.insert(0, cases.pop(index))
            return False
    return True


@pytest.mark.parametrize(
    "dependency, project",
    [
        (dependency, project)
        for dependency in USED_BY
        for project in USED_BY[dependency]
    ],
)
def test_known_bug_fails_inside_a_project(solutions, monkeypatch, dependency, project):
    [module] = [
        m for m in solutions if project in course.get_tasks_by_exercise()[m.__name__]
    ]
    task, passing = ALL_TASKS[project], []
    cases = task.all_cases
    for feedback, bug in ALL_TASKS[dependency].list_known_bugs():
        if is_project_unaffected(feedback, project):
            continue
        name = dependency
        if dependency == "k_fold":
            name, bug = "stratified_k_fold", make_stratified_k_fold(bug)
        for solution in solutions:
            if hasattr(solution, name):
                monkeypatch.setattr(solution, name, bug)
        if passes_all_cases(task, getattr(module, project), cases):
            passing.append(feedback)
    assert passing == []
