"""Sample answers and file builders. Most tests use exercise 3, the quickest to grade."""

import csv
import io
import json
import zipfile
from pathlib import Path

from knn_from_scratch.cli import main
from knn_from_scratch.grader import course

ROOT = Path(__file__).parents[2]
EXERCISE = "ex03_counterexamples"
FILE_NAME = f"{EXERCISE}.py"
SOLUTION, STUB = course.read_solution(EXERCISE), course.make_stub(EXERCISE)
CORRECT = SOLUTION.replace(b"[1, 1], [2, 2]", b"[1, 1], [3, 3]")  # 4 of 4
ONE_FAILING_TASK = SOLUTION.replace(b"[1, 1], [2, 2]", b"[1, 1], [1, 1]")  # 3 of 4
FIRST_TASK = b"def cosine_breaks_identity():\n    return [1], [2]\n"  # 1 of 4


def write_files(directory, contents):
    for name, content in contents.items():
        Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
        Path(directory, name).write_bytes(content)


def make_zip(contents):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_notebook(*cells):
    """Return a notebook with a Markdown cell, and then `cells` as code cells."""
    code_cells = [{"cell_type": "code", "source": cell.decode()} for cell in cells]
    title_cell = {"cell_type": "markdown", "source": ["def euclidean(a, b): prose"]}
    return json.dumps({"cells": [title_cell, *code_cells]}).encode()


def read_answer(exercise, style="plain"):
    return (ROOT / "tests/answers" / style / f"{exercise}.py").read_bytes()


def run_marks(capsys, *arguments):
    """Return the exit code, the CSV rows by student, and stderr of `knn marks`."""
    exit_code = main(["marks", *map(str, arguments)])
    stdout, stderr = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(stdout)))
    rows_by_student = {row["student"]: row for row in rows}
    assert len(rows_by_student) == len(rows)
    return exit_code, rows_by_student, stderr
