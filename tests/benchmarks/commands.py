"""Time commands end to end, including the interpreter's start-up."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import explorer
import traces
from tables import generate_census, generate_mushrooms, generate_wines, write_table

from knn_from_scratch.grader import course, files

KNN = [sys.executable, "-m", "knn_from_scratch"]
PYTEST = [sys.executable, "-m", "pytest"]
PYTHON = [sys.executable, "-c"]
CROSS_VALIDATION_SCRIPT = """
import random, knn_from_scratch as knn
rng = random.Random(0)
X = [[rng.gauss() for _ in range(4)] for _ in range({rows})]
knn.accuracy_by_k(knn.KNeighborsClassifier(), X, [x[0] > 0 for x in X], [1, 5, 25], {cv})
"""
# A small process starts the command, since a child's peak counts its parent's size too.
MEASUREMENT_SCRIPT = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
if hasattr(os, "wait4"):
    _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(os.waitstatus_to_exitcode(status), f"{megabytes:.0f}")
else:
    print(child.wait(), "?")
"""


def time_command(command, directory, expected_status=0):
    """Return the minimum wall time of up to three runs, and the peak memory in MB."""
    times = []
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        output = subprocess.check_output(
            [*PYTHON, MEASUREMENT_SCRIPT, *command], cwd=directory
        )
        times.append(time.perf_counter() - start)
        status, megabytes = output.decode().split()
        if int(status) != expected_status:
            raise SystemExit(f"{command} exited with {status}")
    return min(times), megabytes


def create_workspace(root):
    """Create a new, a solved and a failing course directory, data files and submissions."""
    for name in ("new", "solved", "wrong"):
        files.create_course_directory(root / name, list(course.get_tasks_by_exercise()))
    shutil.copytree(
        course.SOLUTIONS_DIRECTORY, root / "solved/exercises", dirs_exist_ok=True
    )
    for exercise, tasks in course.get_tasks_by_exercise().items():
        failing_source = (
            course.read_solution(exercise)
            + f"\n{tasks[0]} = lambda *case: 0\n".encode()
        )
        (root / f"wrong/exercises/{exercise}.py").write_bytes(failing_source)
    write_table(root / "new/1600.csv", *generate_wines(1600))
    write_table(root / "new/16000.csv", *generate_wines(16_000))
    write_table(root / "new/mushrooms.csv", *generate_mushrooms())
    write_table(root / "new/census.csv", *generate_census(48_000))
    for student in range(10):
        directory = root / f"class/{student}/exercises"
        directory.mkdir(parents=True)
        for exercise in course.get_tasks_by_exercise():
            # Identical files would be graded only once.
            source = course.read_solution(exercise) + f"# {student}\n".encode()
            (directory / f"{exercise}.py").write_bytes(source)


def make_cross_validation_command(rows, cv):
    return [*PYTHON, CROSS_VALIDATION_SCRIPT.format(rows=rows, cv=cv)]


def make_knn_command(words):
    return [*KNN, *words.split()]


# For each directory that `create_workspace` makes, the commands to time there, by name.
COMMANDS = {
    "new": {
        "import pytest, hypothesis": [*PYTHON, "import pytest, hypothesis"],
        "knn --help": make_knn_command("--help"),
        "knn grade: a new course": make_knn_command("grade"),
        "knn axioms euclidean": make_knn_command("axioms euclidean"),
        "knn axioms euclidean, 10,000 tries": make_knn_command(
            "axioms euclidean --tries 10000"
        ),
        "knn lecture": make_knn_command("lecture"),
        "knn evaluate: 1,600 numeric rows": make_knn_command(
            "evaluate 1600.csv --label class"
        ),
        "knn evaluate: 16,000 numeric rows": make_knn_command(
            "evaluate 16000.csv --label class"
        ),
        "knn evaluate: 8,124 categorical rows": make_knn_command(
            "evaluate mushrooms.csv --label class"
        ),
        "knn evaluate: 48,000 rows, 6 numeric and 8 categorical columns": make_knn_command(
            "evaluate census.csv --label class"
        ),
        "knn predict: 1,600 new rows, from 16,000": make_knn_command(
            "predict 16000.csv --label class --file 1600.csv"
        ),
        "knn predict: 1,600 new rows, from 16,000, k given": make_knn_command(
            "predict 16000.csv --label class -k 5 --file 1600.csv"
        ),
        "accuracy_by_k: 3,000 rows, cv=30": make_cross_validation_command(3000, 30),
        "accuracy_by_k: 10,000 rows, cv=10": make_cross_validation_command(10_000, 10),
        "accuracy_by_k: 10,000 rows, cv=knn.LeaveOneOut()": make_cross_validation_command(
            10_000, "knn.LeaveOneOut()"
        ),
        "knn explore: start, and save a picture": make_knn_command(
            "explore --out explorer.png"
        ),
    },
    "solved": {
        "knn grade: the solved course": make_knn_command("grade"),
        "pytest: one solved exercise": [*PYTEST, "-k", "ex02"],
        "pytest: the solved course": PYTEST,
        "knn show 15": make_knn_command("show 15"),
    },
    ".": {
        "knn marks: 10 students, exercises 1 to 8": make_knn_command("marks class 1-8"),
        "knn marks: 10 students, every exercise": make_knn_command("marks class"),
    },
}


def time_commands(is_selected):
    """Yield (name, seconds, peak MB) for each selected command."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        create_workspace(root)
        for outcome, directory, status in [
            ("correct", "solved", 0),
            ("wrong", "wrong", 1),
        ]:
            name = f"knn grade: the slowest exercise, {outcome}"
            if is_selected(name):
                seconds, megabytes = max(
                    time_command(
                        make_knn_command(f"grade {exercise}"), root / directory, status
                    )
                    for exercise in course.get_tasks_by_exercise()
                )
                yield name, seconds, megabytes
        for directory, commands in COMMANDS.items():
            for name, command in commands.items():
                if is_selected(name):
                    seconds, megabytes = time_command(command, root / directory)
                    yield name, seconds, megabytes
    yield from traces.measure_rows(is_selected)
    yield from explorer.measure_rows(is_selected)
