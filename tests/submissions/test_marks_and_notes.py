"""The score of each submission, and the notes that explain it."""

import re
from dataclasses import replace

import pytest
from submission_support import (
    CORRECT,
    EXERCISE,
    FILE_NAME,
    FIRST_TASK,
    ONE_FAILING_TASK,
    SOLUTION,
    STUB,
    make_notebook,
    make_zip,
    read_answer,
    run_marks,
    write_files,
)

from knn_from_scratch.grader import course
from knn_from_scratch.grader.submissions import grading, reports
from knn_from_scratch.grader.submissions.distributed import read_lessons

NO_FILE = "no file for exercise 3"
INDENTED_TASK = FIRST_TASK.replace(b"def", b"  def")
# For each student: their files, their score, and a pattern for their notes.
STUDENTS = {
    "renamed file": ({f"smith_12_{EXERCISE} (1).py": CORRECT}, 4, ""),
    "stub and answer": (
        {f"exercises/{FILE_NAME}": STUB, "q5.py": CORRECT},
        4,
        "exercise 3 from q5.py",
    ),
    "two versions": (
        {FILE_NAME: ONE_FAILING_TASK, f"old/{FILE_NAME}": CORRECT},
        4,
        f"exercise 3 from old/{FILE_NAME}, the best of 2 files",
    ),
    "split tasks": (
        {"a.py": FIRST_TASK, "b.py": ONE_FAILING_TASK},
        3,
        ".* b.py, .*; exercise 3, cosine_breaks_identity: not counted, .* in a.py",
    ),
    "imported tasks": (
        {
            "a.py": FIRST_TASK,
            "b.py": ONE_FAILING_TASK,
            "c.py": b"from b import *\nfrom a import *",
        },
        4,
        "exercise 3 from c.py, the best of 3 files",
    ),
    "copied solution": (
        {FILE_NAME: SOLUTION},
        4,
        "exercise 3 is a verbatim copy of the solution",
    ),
    "copy and own work": (
        {"a.py": SOLUTION, "b.py": CORRECT},
        4,
        ".* b.py, the best of 2 files",
    ),
    "rebound names": (
        {
            "w.ipynb": make_notebook(
                FIRST_TASK.replace(b"[1]", b"[abs(1)]"),
                b"cosine_breaks_identity = cosine_breaks_identity()\nabs = 0",
                b"for k, cosine_breaks_identity in {1: 0.5}.items():\n    pass",
                STUB,
            )
        },
        1,
        "exercise 3 from w.ipynb",
    ),
    "error in a helper": (
        {
            FILE_NAME: b"from mine import one\n" + FIRST_TASK.replace(b"1", b"one"),
            "mine.py": b"1 / 0\none = 1",
        },
        1,
        "mine.py, line 1 was skipped: it raised ZeroDivisionError.*",
    ),
    "nearest and latest helpers": (
        {
            f"work/{FILE_NAME}": b"import above, my.own\nfrom util import *\n"
            + CORRECT,
            "above.py": b"",
            "work/util.py": b"1 / 0",
            "work/util-7.py": b"1 / 0",
            "work/util-0b9e3a52-7c1d-4f6e-9a88-5d2c4e7f1b30.py": b"",
            "old/util.py": b"1 / 0",
            "lib.zip": make_zip(
                {"my/own.py": b"from .b import x", "my/b.py": b"x = 1"}
            ),
        },
        4,
        "",
    ),
    "unrelated files": (
        {
            FILE_NAME: CORRECT,
            "lecture.ipynb": make_notebook(b"!ls"),
            "a.zip": make_zip({"a.py": b"abc"}).replace(b"abc", b"xyz"),
        },
        4,
        "",
    ),
    "own solutions directory": ({f"solutions/{FILE_NAME}": CORRECT}, 4, ""),
    "edited solution": (
        {f"solutions/{FILE_NAME}": CORRECT, f"exercises/{FILE_NAME}": STUB},
        0,
        rf"ignored solutions/{FILE_NAME} \(an edited solution\)",
    ),
    "lesson under its own name": (
        {"norms (1).py": read_lessons()["norms"]},
        0,
        rf"{NO_FILE}; ignored norms \(1\).py \(a copy of a lesson\)",
    ),
    "only backups": (
        {f"backups/{FILE_NAME}": CORRECT, f"{EXERCISE}.1.py": CORRECT},
        0,
        rf"{NO_FILE}(; ignored \S+ \(a backup\)){{2}}",
    ),
    "sample answer": (
        {f"tests - Copy/answers/plain/{FILE_NAME}": CORRECT, FILE_NAME: STUB},
        0,
        "",
    ),
    "wrong course file": (
        {"exercises/ex09_accuracy.py": CORRECT, f"exercises/{FILE_NAME}": STUB},
        0,
        r"ignored exercises/ex09_accuracy.py \(as an answer to exercise 3\)",
    ),
    "unreadable files": (
        {
            "a.zip": make_zip({FILE_NAME: CORRECT})[:-99],
            "b.ipynb": b"{}",
            "c.pdf": b"",
            "d.py": CORRECT + b"#" * 10**6,
            "e.py.txt": CORRECT,
            FILE_NAME: STUB,
        },
        0,
        r"ignored a.zip \(Cannot unzip.*b.ipynb \(not a valid notebook\).*c.pdf .*"
        r"d.py \(larger than 1 MB\).*e.py.txt \(not a .py.*",
    ),
    "syntax error": (
        {"hw.py": CORRECT + b"def broken(:"},
        0,
        r".* hw.py; exercise 3, cosine_breaks_identity: load error \(SyntaxError.*",
    ),
    "wrong answer": (
        {FILE_NAME: FIRST_TASK.replace(b"[2]", b"[1]")},
        0,
        r"exercise 3, cosine_breaks_identity: wrong \(.*\[1\].*",
    ),
    "main guard": (
        {FILE_NAME: b'if __name__ == "__main__":\n' + INDENTED_TASK},
        0,
        f"exercise 3, cosine_breaks_identity: in {FILE_NAME}, indented under `if __n.*",
    ),
    "answer above its stub": (
        {f"exercises/{FILE_NAME}": FIRST_TASK + STUB},
        0,
        "exercise 3, cosine_breaks_identity: in .*, replaced by a later statement.*",
    ),
    "deleted name": (
        {"w.ipynb": make_notebook(FIRST_TASK, b"del cosine_breaks_identity")},
        1,
        "exercise 3 from w.ipynb",
    ),
    "nested function": (
        {"hw.py": b"def main():\n" + INDENTED_TASK},
        0,
        f"{NO_FILE}; exercise 3, cosine_breaks_identity: in hw.py, indented .*",
    ),
    "nested zip": (
        {"w.zip": make_zip({FILE_NAME: CORRECT, f"solutions/{FILE_NAME}": SOLUTION})},
        4,
        "",
    ),
    "colab export": (
        {FILE_NAME: b"!pip install a\n" + CORRECT},
        4,
        f"{FILE_NAME}, line 1 was skipped: it is a magic",
    ),
    "notebook": (
        {
            "w.ipynb": make_notebook(
                b"%pip install a\nfrom knn_from_scratch.grader import check",
                b"unclosed(",
                CORRECT,
                b"check(1)\n1 / 0",
                b"%%script false\n" + ONE_FAILING_TASK,
            )
        },
        4,
        "exercise 3 from w.ipynb; "
        "w.ipynb, cell 5, line 2 was skipped: it raised ZeroDivisionError.*; "
        "w.ipynb, cell 2, line 1 was skipped: it is a magic; "
        "w.ipynb, cell 3 was skipped: it does not compile.*; "
        "w.ipynb, cell 6 was skipped: it starts with %%script",
    ),
    "=1+1": ({"a.py": b"x = 1"}, 0, rf"{NO_FILE}; ignored a.py \(it defines no task\)"),
    "3 June": ({".keep": b""}, 0, NO_FILE),
    "007": ({".keep": b""}, 0, NO_FILE),
}


def test_each_student_gets_the_expected_score_and_notes(capsys, tmp_path, monkeypatch):
    results_by_code, grade_files = {}, grading.grade_files

    def grade_with_cache(jobs):
        """Grade each distinct file once: none is submitted with different helpers."""
        for path, tasks in jobs:
            if (code := path.read_bytes()) not in results_by_code:
                [results_by_code[code]] = grade_files([(path, tasks)])
            yield results_by_code[code]

    monkeypatch.setattr(grading, "grade_files", grade_with_cache)
    for student, (contents, _, _) in STUDENTS.items():
        write_files(tmp_path / student, contents)
    exit_code, rows, _ = run_marks(capsys, tmp_path, "3")
    assert exit_code == 0 and len(rows) == len(STUDENTS)
    for student, (_, score, notes_pattern) in STUDENTS.items():
        row = rows[student if student[0].isalpha() else f"'{student}"]
        assert list(row) == f"student {EXERCISE} total notes id late max_total".split()
        assert [row[EXERCISE], row["total"]] == [str(score)] * 2, row
        assert row["max_total"] == "4"
        assert re.fullmatch(notes_pattern, row["notes"]), row


def test_identical_submissions_are_graded_once(capsys, tmp_path, monkeypatch):
    graded_paths = []

    def fake_grade_files(jobs):
        for path, tasks in jobs:
            graded_paths.append(path)
            yield [grading.TaskResult(EXERCISE, task, "passed") for task in tasks]

    monkeypatch.setattr(grading, "grade_files", fake_grade_files)
    write_files(tmp_path, {f"{name}/hw.py": CORRECT for name in "abc"})
    rows = run_marks(capsys, tmp_path, "3")[1]
    assert len(graded_paths) == 1
    assert [row["total"] for row in rows.values()] == ["4"] * 3


@pytest.mark.parametrize("is_exception", [False, True])
def test_internal_error_leaves_only_that_score_empty(
    capsys, tmp_path, monkeypatch, is_exception
):
    def fake_grade_files(jobs):
        for path, tasks in jobs:
            results = [grading.TaskResult(EXERCISE, task, "passed") for task in tasks]
            if b"crash" in path.read_bytes():
                if is_exception:
                    raise RuntimeError("a bug")
                results[0] = replace(results[0], state="internal_error")
            yield results

    monkeypatch.setattr(grading, "grade_files", fake_grade_files)
    write_files(tmp_path, {"ada/hw.py": CORRECT + b"# crash", "bob/hw.py": CORRECT})
    exit_code, rows, stderr = run_marks(capsys, tmp_path, "3")
    assert exit_code == 3 and "Internal grader error for ada" in stderr
    assert rows["ada"][EXERCISE] == rows["ada"]["total"] == ""
    assert "internal grader error" in rows["ada"]["notes"]
    assert rows["bob"]["total"] == "4"


def test_one_file_may_hold_several_exercises(capsys, tmp_path):
    # Exercise 7's stub imports the library's euclidean, and a project imports by name.
    exercises = course.select_all_tasks(["2", "8", "9", "12", "15"])
    answers = [read_answer(exercise) for exercise in exercises]
    answers.insert(1, b"from knn_from_scratch import euclidean")
    write_files(tmp_path, {"ada/homework1.py": b"\n".join(answers)})
    row = run_marks(capsys, tmp_path, "euclidean", "train_and_test_accuracy")[1]["ada"]
    assert (row["total"], row["notes"]) == ("2", "exercise 2 15 from homework1.py")


IMPORTING_ANSWER = b"""
from ex03_counterexamples import cosine_breaks_identity
def accuracy(y_true, y_pred):
    x, y = cosine_breaks_identity()
    assert x != y
    return sum(a == b for a, b in zip(y_true, y_pred)) / len(y_true)
"""


def test_import_uses_the_best_attempt_at_an_earlier_exercise(capsys, tmp_path):
    contents = {
        "project.py": IMPORTING_ANSWER,
        FILE_NAME: ONE_FAILING_TASK,
        "new.py": CORRECT,
    }
    write_files(tmp_path / "ada", contents)
    write_files(tmp_path / "bob", {"project.py": IMPORTING_ANSWER, FILE_NAME: STUB})
    rows = run_marks(capsys, tmp_path, "9.accuracy")[1]
    assert (rows["ada"]["total"], rows["bob"]["total"]) == ("1", "0")
    assert re.search("failed dependency .*cosine_breaks_identity", rows["bob"]["notes"])


def test_missing_task_feedback_does_not_suggest_reset(knn_command):
    write_files("ada", {"hw.py": FIRST_TASK})
    output = knn_command("grade", "--from", "ada", "3")[1]
    assert reports.MISSING_TASK_FEEDBACK in output and "knn reset" not in output
