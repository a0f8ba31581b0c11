"""Worker processes: a crash or a timeout fails one task or one statement at most."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from student_files import CORRECT_BODY, EX02, flatten_message, make_ex02_source

from knn_from_scratch.grader import course
from knn_from_scratch.grader.feedback.errors import PYTHON_VERSION
from knn_from_scratch.grader.runner import launcher
from knn_from_scratch.grader.runner.grading import (
    grade_exercises,
    grade_files,
    localize_fault,
)
from knn_from_scratch.grader.runner.loading import ExerciseLoader

TASK_NAMES = ["manhattan", "chebyshev"]
# At the top level of a student's file, this shortens the timeouts.
SHORT_TIMEOUTS = """
import sys
from knn_from_scratch.grader.runner import process
from knn_from_scratch.grader.task import load_tasks
load_tasks("ex02_distances")["manhattan"].timeout_seconds = 0.1
process.GRACE_SECONDS = 0.3
"""
# For each phrase that the message must contain: the body of manhattan, and top-level code.
FAILING_FUNCTIONS = {
    "Look for a loop that never ends": ("while True:\n    print(a)", SHORT_TIMEOUTS),
    "manhattan([0], [0]) did not finish": (
        "import time; time.sleep(99)",
        SHORT_TIMEOUTS,
    ),
    "did not finish in 0.1 seconds": (
        "while True:\n    try: 9**9**9\n    except BaseException: pass",
        SHORT_TIMEOUTS,
    ),
    "timeout": (
        "import time\nwhile True:\n    try: time.sleep(9)\n    except BaseException: pass",
        SHORT_TIMEOUTS,
    ),
    "called input()": ("return input('what? ')", ""),
    "terminated the Python process": ("import os; os._exit(0)", ""),
    "replaced by a later statement": (CORRECT_BODY, "del manhattan"),
}
if sys.platform == "linux":
    FAILING_FUNCTIONS["ran out of memory"] = (
        "rows = []\nwhile True:\n    rows.append(bytes(10**8))",
        "",
    )
FAILING_STATEMENTS = {
    "did not finish.": "import time\ntime.sleep(99)",
    "terminated the Python process.": "import os\nos._exit(0)",
    "raised ZeroDivisionError": "print(1 / 0)",
    "No module named 'nowhere'": "import nowhere, math",
    f"(in {PYTHON_VERSION})": "math.sum_of_products([1], [2])",
    "it called exit()": "exit()",
    "it called input()": "input()",
}
STUB = "raise NotImplementedError"
IMPLEMENTATION = "sum(abs(x - y) for x, y in zip(a, b))"
PASSING_SOURCES = {
    "prints": ("for _ in range(2000): print(a, b)\n" + CORRECT_BODY, ""),
    "raw output": (
        "import os; os.write(1, b'{}\\n'); os.write(2, b'x')\n" + CORRECT_BODY,
        "",
    ),
    "breakpoint": ("set_trace()\n" + CORRECT_BODY, "from pdb import set_trace"),
    "encoding": (CORRECT_BODY, "import sys; sys.stdout.reconfigure(encoding='utf-8')"),
    "main guard": (CORRECT_BODY, "if __name__ == '__main__':\n    input()"),
    "alias": (STUB, f"def mine(a, b): return {IMPLEMENTATION}\nmanhattan = mine"),
    "callable object": (
        STUB,
        f"class Mine:\n def __call__(self, a, b): return {IMPLEMENTATION}\nmanhattan = Mine()",
    ),
}
SUSPEND_ONCE = """
import multiprocessing, os, signal, subprocess
pool = multiprocessing.get_context("fork").Pool(1)
open(__file__ + ".pid", "w").write(str(pool.apply(os.getpid)))
def suspend(calls=[]):
    if not calls:
        calls.append(subprocess.Popen(f"sleep 3.5; kill -CONT {os.getpid()}", shell=True))
        os.kill(os.getpid(), signal.SIGSTOP)
"""


def grade_sources(temporary_directory):
    """Return the results for each source. Many only wait, so they run concurrently."""
    sources = {
        "suspended": make_ex02_source("suspend()\n" + CORRECT_BODY, SUSPEND_ONCE)
    }
    for name, statement in FAILING_STATEMENTS.items():
        sources[name] = make_ex02_source(top_level=statement)
    sources["syntax error"] = make_ex02_source(top_level="def broken(:")
    sources["guarded"] = "if __name__ == '__main__':\n    def manhattan(a, b): pass"
    for name, parts in (FAILING_FUNCTIONS | PASSING_SOURCES).items():
        sources[name] = make_ex02_source(*parts)
    paths = [temporary_directory / str(i) / f"{EX02}.py" for i in range(len(sources))]
    for path, source in zip(paths, sources.values()):
        path.parent.mkdir()
        path.write_text(source)
    with patch("os.cpu_count", lambda: 4):
        results = dict(zip(sources, grade_files((path, TASK_NAMES) for path in paths)))
    return results | {"paths": dict(zip(sources, paths))}


@pytest.fixture(scope="module")
def results_by_source(tmp_path_factory):
    return grade_sources(tmp_path_factory.mktemp("sources"))


@pytest.mark.parametrize("phrase", FAILING_FUNCTIONS)
def test_crash_fails_only_the_affected_task(results_by_source, phrase):
    assert [result.state for result in results_by_source[phrase]] == [
        "failed",
        "passed",
    ]
    assert phrase in flatten_message(results_by_source[phrase][0])


@pytest.mark.parametrize("phrase", FAILING_STATEMENTS)
def test_failing_top_level_statement_is_skipped_and_noted(results_by_source, phrase):
    last_line = len(make_ex02_source(top_level=FAILING_STATEMENTS[phrase]).splitlines())
    for result in results_by_source[phrase]:
        assert result.state == "passed"
        assert f"Line {last_line} of {EX02}.py" in result.note and phrase in result.note


def test_loader_skips_the_statements_that_grading_skipped(results_by_source):
    directory = results_by_source["paths"]["did not finish."].parent
    with ExerciseLoader.from_results(
        directory, results_by_source["did not finish."]
    ) as loader:
        assert loader.load(EX02).manhattan([0], [2]) == 2


def test_syntax_error_fails_the_whole_file_and_names_the_python_version(
    results_by_source,
):
    results = results_by_source["syntax error"]
    assert [result.failure_type for result in results] == ["load error"] * 2
    assert f"{PYTHON_VERSION} cannot read the file" in results[0].format_message()


def test_task_under_the_main_guard_is_reported_with_that_cause(results_by_source):
    guarded, missing = map(flatten_message, results_by_source["guarded"])
    assert "indented under `if __name__" in guarded
    assert "no function named chebyshev" in missing


@pytest.mark.parametrize("name", PASSING_SOURCES)
def test_correct_implementation_passes(results_by_source, name):
    assert [result.state for result in results_by_source[name]] == ["passed"] * 2


@pytest.mark.skipif(os.name == "nt", reason="needs Unix signals")
def test_suspension_is_not_a_timeout_and_child_processes_are_killed(results_by_source):
    assert [result.state for result in results_by_source["suspended"]] == ["passed"] * 2
    process_id = Path(f"{results_by_source['paths']['suspended']}.pid").read_text()
    state = subprocess.run(["ps", "-o", "stat=", "-p", process_id], capture_output=True)
    assert state.stdout.strip()[:1] in (b"", b"Z")


def test_child_that_cannot_start_is_an_internal_error(tmp_path, monkeypatch):
    (tmp_path / f"{EX02}.py").write_text(make_ex02_source("return 77"))
    [failure] = grade_exercises(tmp_path, {EX02: ["manhattan"]}, localize=False)
    monkeypatch.setattr(launcher, "GRADER_PACKAGE", "no_such_package")
    results = [
        *grade_exercises(tmp_path, {EX02: ["manhattan"]}),
        localize_fault(tmp_path, failure),
    ]
    for result in results:
        assert (
            result.state == "internal_error" and "no_such_package" in result.traceback
        )


@pytest.mark.parametrize(
    "source, phrase",
    [
        (
            course.make_stub("ex08_knn"),
            "knn_predict, from ex08_knn.py, which is not written",
        ),
        (
            course.read_solution("ex08_knn") + b"def k_nearest(*_): return [0]",
            "your k_nearest",
        ),
        (b"def broken(:", "from ex08_knn.py, which does not pass"),
        (None, "ex08_knn.py, which is not in this directory"),
    ],
    ids=["not started", "wrong", "load error", "missing file"],
)
def test_project_reports_its_failed_dependency(tmp_path, source, phrase):
    shutil.copytree(course.SOLUTIONS_DIRECTORY, tmp_path, dirs_exist_ok=True)
    Path(tmp_path, "ex08_knn.py").unlink()
    if source:
        Path(tmp_path, "ex08_knn.py").write_bytes(source)
    [result] = grade_exercises(tmp_path, {"ex15_your_knn": ["MyKNN"]})
    assert result.failed_dependency.exercise == "ex08_knn"
    assert phrase in flatten_message(result)
