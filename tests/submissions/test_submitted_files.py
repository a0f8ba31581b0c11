"""Which files of a submission are the student's work. No student's code is run."""

import shutil
from pathlib import PurePosixPath

import pytest
from submission_support import (
    CORRECT,
    EXERCISE,
    ROOT,
    SOLUTION,
    make_notebook,
    make_zip,
    read_answer,
    write_files,
)

from knn_from_scratch.grader import course, files
from knn_from_scratch.grader.submissions.attempts import list_attempts
from knn_from_scratch.grader.submissions.distributed import (
    find_copy_origin,
    read_lessons,
)
from knn_from_scratch.grader.submissions.grading import grade_submission
from knn_from_scratch.grader.submissions.notebooks import convert_notebook
from knn_from_scratch.grader.submissions.sources import Source
from knn_from_scratch.grader.submissions.submission import Upload, read_submission

# The tasks of solution 9 and of the norms lesson, as an earlier release had them.
RELEASED_SOLUTION = b"""
def accuracy(y_true, y_pred):
    return sum((truth == guess for truth, guess in zip(y_true, y_pred))) / len(y_true)
def error_rate(y_true, y_pred):
    return 1 - accuracy(y_true, y_pred)
def default_accuracy(y_train, y_test):
    guess = max(y_train, key=y_train.count)
    return y_test.count(guess) / len(y_test)
"""
RELEASED_LESSON = b"""
def p_norm(v, p):
    if p == math.inf:
        return max_norm(v)
    total = 0.0
    for x in v:
        total += abs(x) ** p
    return math.pow(total, 1 / p)
def minkowski(a, b, p):
    return p_norm([x - y for x, y in zip(a, b)], p)
"""


def make_source(code):
    return Source(PurePosixPath("hw.py"), PurePosixPath("0/hw.py"), code)


def list_attempt_paths(submission):
    return [
        str(source.path) for source in submission.sources if source.started_exercises
    ]


def test_unedited_clone_and_course_directory_contain_no_attempt(tmp_path):
    clone = tmp_path / "knn_from_scratch"
    for part in ("knn_from_scratch", "solutions", "exercises", "tests"):
        ignore = shutil.ignore_patterns("__pycache__", "*.csv")
        shutil.copytree(ROOT / part, clone / part, ignore=ignore)
    files.create_course_directory(clone / "hw", list(course.get_tasks_by_exercise()))
    lesson = read_lessons()["distances"]
    copies = {
        "env/lib/site-packages/a.py": CORRECT,
        f"backups/{EXERCISE}.1.py": CORRECT,
        f"hw/solutions/{EXERCISE} - Copy.py": SOLUTION,
        "distances.py": lesson,
        "hw/lessons/distances copy.py": lesson,
        "hw/lessons/Copy of distances.py": lesson.replace(b"return", b"return 1 *"),
        "hw/lessons (1)/backup.py": lesson,
        "old/solutions/ex09_accuracy.py": RELEASED_SOLUTION,
        "old/norms.py": RELEASED_LESSON,
    }
    own_names = ["homework.py", "hw/lessons/mine.py", "solutions/mine.py"]
    write_files(clone, copies | dict.fromkeys(own_names, SOLUTION))
    submission = read_submission([Upload(clone)])
    assert list_attempt_paths(submission) == own_names
    attempts = list_attempts(submission.sources, EXERCISE)
    assert [str(attempt.path) for attempt in attempts] == own_names


@pytest.mark.parametrize(
    "part", ["solutions", "tests/answers/plain", "knn_from_scratch/distances.py"]
)
def test_distributed_path_given_directly_contains_no_attempt(part):
    assert list_attempt_paths(grade_submission(ROOT / part, {}).submission) == []


@pytest.mark.parametrize(
    ("code", "exercise", "expected_origin"),
    [
        (b"# Ada\r\n" + SOLUTION.replace(b"\n", b"\r\n"), EXERCISE, "solution"),
        (RELEASED_SOLUTION, "ex09_accuracy", "solution"),
        (read_lessons()["distances"], "ex02_distances", "lesson"),
        (read_lessons()["splitting"], "ex10_splitting", "lesson"),
        (RELEASED_LESSON, "ex06_norms", "lesson"),
        (CORRECT, EXERCISE, ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "code",
)
def test_copy_of_any_release_is_recognized(code, exercise, expected_origin):
    assert find_copy_origin(make_source(code), exercise) == expected_origin


@pytest.mark.parametrize("style", ["plain", "unusual"])
def test_stored_answers_are_not_copies(style):
    for exercise in course.get_tasks_by_exercise():
        source = make_source(read_answer(exercise, style))
        assert find_copy_origin(source, exercise) == "", exercise


def test_zip_member_is_extracted_inside_its_directory(tmp_path):
    outside_path = tmp_path / "outside.py"
    names = ["../../up.py", "a\\b.py", outside_path.as_posix()]
    write_files(tmp_path, {"a.zip": make_zip(dict.fromkeys(names, CORRECT))})
    paths = list_attempt_paths(read_submission([Upload(tmp_path / "a.zip")]))
    assert {"up.py", "a/b.py"} < set(paths)
    assert not outside_path.exists()


def test_magic_continues_after_a_backslash():
    code = convert_notebook(make_notebook(b"!pip install \\\n   a \\\n b\nx = 1")).code
    assert code == b"pass\npass\npass\nx = 1"


def test_only_a_line_that_python_rejects_is_a_magic():
    cell = b"%%time\nfor i in []:\n    !ls\nx = (7\n% 4)\nnames = !ls\nlen?"
    code, _, skip_notes = convert_notebook(make_notebook(cell))
    assert code == b"pass\nfor i in []:\n    pass\nx = (7\n% 4)\npass\npass"
    assert len(skip_notes) == 4
