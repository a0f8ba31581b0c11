"""For any course directory, `knn marks` and `knn grade` report equal scores."""

import random
from collections import Counter
from pathlib import Path

import pytest
from submission_support import read_answer, run_marks, write_files

from knn_from_scratch.grader import course
from knn_from_scratch.grader.runner.grading import grade_exercises
from knn_from_scratch.grader.submissions.distributed import read_lessons
from knn_from_scratch.grader.submissions.grading import GradedSubmission
from knn_from_scratch.grader.submissions.sandbox import write_sandbox
from knn_from_scratch.grader.submissions.submission import Upload, read_submission

EXERCISES = list(course.get_tasks_by_exercise())
SHARED_FILES = {
    "docs/course.md": b"",
    "data/one.txt": b"1",
    "exercises/util.py": b"ONE = 1",
    "exercises/util (1).py": b"ONE = 2",
    **{f"lessons/{name}.py": code for name, code in read_lessons().items()},
}
# Each edit is a prefix and a suffix for an answer. TASK stands for its first task.
EDITS = {
    "none": (b"", b""),
    "syntax error": (b"", b"def broken(:"),
    "magic": (b"!pip install a\n", b""),
    "rebound task": (b"", b"for TASK in [0]:\n    pass"),
    "stub again": (b"", b"def TASK(*arguments):\n    raise NotImplementedError"),
    "wrong result": (b"", b"TASK = lambda *arguments: 0"),
    "helper": (b"import util\n", b"if util.ONE != 1:\n    del TASK"),
    "lesson": (
        b"from lessons import norms\n",
        b"if 'norms' not in dir():\n    del TASK",
    ),
    "data file": (
        b"import pathlib\n",
        b"if not (pathlib.Path(__file__).parents[1] / 'data/one.txt').exists():\n"
        b"    del TASK",
    ),
}


def make_answer(exercise, style, edit):
    prefix, suffix = EDITS[edit]
    task = course.get_tasks_by_exercise()[exercise][0].encode()
    return prefix + read_answer(exercise, style) + b"\n" + suffix.replace(b"TASK", task)


def read_tree(directory):
    paths = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize(("style", "seed"), [("plain", 1), ("unusual", 2)])
def test_grader_runs_on_an_exact_copy_of_the_course_directory(tmp_path, style, seed):
    generator, contents = random.Random(seed), dict(SHARED_FILES)
    for exercise in EXERCISES:
        edit = generator.choice(list(EDITS))
        contents[f"exercises/{exercise}.py"] = make_answer(exercise, style, edit)
    write_files(tmp_path / "ada", contents)
    graded_submission = GradedSubmission(
        read_submission([Upload(tmp_path / "ada")]), {}
    )
    assert [len(graded_submission.attempts[name]) for name in EXERCISES] == [1] * len(
        EXERCISES
    )
    sources = graded_submission.get_best_sources()
    paths = [
        write_sandbox(tmp_path, graded_submission.submission, sources, e)
        for e in EXERCISES
    ]
    [directory] = {path.parent for path in paths}
    assert read_tree(directory.parent) == contents


def test_marks_equal_grade(capsys, tmp_path):
    exercises = ["ex03_counterexamples", "ex09_accuracy"]
    edits = ["rebound task", "lesson", "data file", "magic", "helper", "stub again"]
    expected_scores = {}
    for index, style in enumerate(["plain", "unusual", "plain"]):
        directory = tmp_path / f"student{index}"
        write_files(directory, SHARED_FILES)
        for exercise in exercises:
            answer = make_answer(exercise, style, edits.pop())
            write_files(directory, {f"exercises/{exercise}.py": answer})
        selection = course.select_all_tasks(exercises)
        results = grade_exercises(directory / "exercises", selection, localize=False)
        scores = Counter(
            result.exercise for result in results if result.state == "passed"
        )
        expected_scores[directory.name] = [str(scores[name]) for name in exercises]
    rows = run_marks(capsys, tmp_path, *exercises)[1]
    scores = {
        name: [row[exercise] for exercise in exercises] for name, row in rows.items()
    }
    assert scores == expected_scores
    assert len({tuple(student_scores) for student_scores in scores.values()}) > 1


def test_exercises_directory_alone_can_import_lessons_and_helpers(capsys, tmp_path):
    prefix = b"from lessons.distances import dot\nfrom util import ONE\n"
    answer = b"def cosine_breaks_identity():\n    return [dot([ONE], [1])], [2]"
    contents = {"exercises/ex03_counterexamples.py": prefix + answer}
    write_files(tmp_path / "ada", contents | {"extra/util.py": b"ONE = 1"})
    row = run_marks(capsys, tmp_path, "3")[1]["ada"]
    assert (row["total"], row["notes"]) == ("1", "")
