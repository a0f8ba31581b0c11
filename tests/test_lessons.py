"""Conventions of the lessons: plain code, matching signatures, and spoiler markers."""

import ast
import inspect
import pkgutil
import re
import runpy
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest

import knn_from_scratch as knn
from knn_from_scratch import neighbors, scores
from knn_from_scratch.grader import course
from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.runner.loading import ExerciseLoader
from knn_from_scratch.grader.task import load_tasks

LESSONS = [
    import_module(f"knn_from_scratch.{module.name}")
    for module in pkgutil.iter_modules(knn.__path__)
    if not module.ispkg and not module.name.startswith("_") and module.name != "course"
]
DEFINITIONS = {
    name: item
    for lesson in LESSONS
    for name, item in vars(lesson).items()
    if getattr(item, "__module__", None) == lesson.__name__
}
EXERCISE_BY_TASK = course.get_exercise_by_task()
# For each task that a lesson implements, the lesson's function or class.
LESSON_BY_TASK = {
    task: DEFINITIONS[task] for task in EXERCISE_BY_TASK if task in DEFINITIONS
}
LESSON_BY_TASK |= {"MyKNN": neighbors.KNN, "MyDefault": scores.DefaultClassifier}


def get_parameter_names(function):
    return list(inspect.signature(function).parameters)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.__name__)
def test_lesson_has_doctests_and_no_validation_or_optimization(lesson):
    tree = ast.parse(inspect.getsource(lesson))
    for node in ast.walk(tree):
        assert not isinstance(node, ast.Raise | ast.Try | ast.Assert)
        assert not getattr(node, "decorator_list", None)
    used_names = {
        getattr(n, f, None) for n in ast.walk(tree) for f in ("attr", "name", "module")
    }
    assert not used_names & {"dist", "hypot", "sumprod", "heapq", "difflib", "operator"}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            assert ">>>" in ast.get_docstring(node), node.name


@pytest.mark.parametrize("name", LESSON_BY_TASK)
def test_lesson_has_the_task_signature_and_passes_its_examples(name):
    exercise, lesson = EXERCISE_BY_TASK[name], LESSON_BY_TASK[name]
    with ExerciseLoader(course.SOLUTIONS_DIRECTORY) as solutions:
        solution = getattr(solutions.load(exercise), name)
    assert get_parameter_names(lesson) == get_parameter_names(solution)
    task = load_tasks(exercise)[name]
    cases = task.examples
    assert cases and not any(CaseRun(task, lesson, case).run().failed for case in cases)


@pytest.mark.parametrize(
    "model", [neighbors.KNN, scores.DefaultClassifier, scores.RandomGuesser]
)
def test_model_has_the_interface_of_exercise_15(model):
    with ExerciseLoader(course.SOLUTIONS_DIRECTORY) as solutions:
        solution_class = solutions.load("ex15_your_knn").MyKNN
    for method in ["fit", "predict", "score"]:
        assert get_parameter_names(getattr(model, method)) == get_parameter_names(
            getattr(solution_class, method)
        )
    instance = object.__new__(model)
    assert instance.fit([[0]], ["a"]) is instance


@pytest.mark.parametrize("name", sorted(set(knn.__all__) & set(DEFINITIONS)))
def test_library_function_has_the_signature_of_its_lesson(name):
    public, lesson = getattr(knn, name), DEFINITIONS[name]
    required = [
        parameter.name
        for parameter in inspect.signature(public).parameters.values()
        if parameter.default is parameter.empty
    ]
    assert required == get_parameter_names(lesson)
    assert public.__doc__.startswith(inspect.getdoc(lesson))


@pytest.mark.parametrize("name", LESSON_BY_TASK)
def test_spoiler_marker_precedes_each_task_implementation(name):
    lesson = LESSON_BY_TASK[name]
    source = inspect.getsource(inspect.getmodule(lesson))
    preceding_source = source[: source.index(inspect.getsource(lesson))]
    last_marker = re.findall(r"# Read on after exercise (\d+)\.", preceding_source)[-1]
    assert int(last_marker) == course.get_exercise_number(EXERCISE_BY_TASK[name])


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev"])
def test_solution_distance_passes_the_metric_axiom_tests(name):
    d = runpy.run_path(str(course.SOLUTIONS_DIRECTORY / "ex02_distances.py"))[name]
    path = Path(__file__).parent / "lessons/test_3_metric_axioms.py"
    namespace = runpy.run_path(str(path))
    tests = [test for key, test in namespace.items() if key.startswith("test_")]
    assert len(tests) == 4
    points = [[1, 1], [2, 2], [5, 5], [-3, 0], [0, 2], [1, 2], [2, 1]]
    for test in tests:
        assert_axiom = test.hypothesis.inner_test  # the function under @given
        point_count = len(get_parameter_names(assert_axiom)) - 1
        for arguments in product(points, repeat=point_count):
            assert_axiom(d, *arguments)
