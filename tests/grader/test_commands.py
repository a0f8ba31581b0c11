"""knn grade, hint, reset and solution, and grading under pytest."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from student_files import ALL_TASKS, CORRECT_BODY, EX02, NO_ABS_BODY, make_ex02_source

from knn_from_scratch.grader import course

FILE = Path("exercises", f"{EX02}.py")
TASK_COUNT = len(ALL_TASKS)
NO_ABS_FEEDBACK = next(iter(ALL_TASKS["manhattan"].known_bugs))
NO_ABS_MESSAGE = "  manhattan  wrong\n  manhattan([0], [1]) returned -1, expected 1\n"
# At the top level of a student's file, this makes the check of chebyshev crash.
BREAK_CHECK = """
from knn_from_scratch.grader.task import load_tasks
load_tasks("ex02_distances")["chebyshev"].check = lambda *case: 1 / 0
"""


@pytest.fixture
def knn(knn_command):
    """The `knn` command, in a directory that has the stubs and the solutions."""
    Path("exercises").mkdir()
    for exercise in course.list_exercises():
        Path("exercises", f"{exercise}.py").write_bytes(course.make_stub(exercise))
    shutil.copytree(course.SOLUTIONS_DIRECTORY, "solutions")
    return knn_command


def patch_sleep(monkeypatch, sleep):
    """Make `knn grade --watch` call `sleep` between polls."""
    clock = SimpleNamespace(sleep=sleep, strftime=lambda template: "now")
    monkeypatch.setattr("knn_from_scratch.cli.grade.time", clock)


def test_new_course_is_not_started_from_any_subdirectory(knn, monkeypatch):
    monkeypatch.chdir("solutions")
    exit_code, output = knn("grade")
    assert exit_code == 0 and "0 wrong" in output and "Next: write lookup" in output


def test_outside_a_course_the_error_suggests_init(knn, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path.parent)
    exit_code, output = knn("grade")
    assert exit_code == 2 and "knn init" in output


@pytest.mark.parametrize("name", ["2", "ex02", "distances", str(FILE)])
def test_exercise_is_selected_by_number_topic_or_path(name):
    assert course.select_tasks(name) == {EX02: course.list_tasks(EX02)}


def test_known_bug_is_named_and_trace_is_printed_on_request(knn):
    FILE.write_text(make_ex02_source(NO_ABS_BODY))
    exit_code, output = knn("grade", str(FILE))
    assert exit_code == 1 and f"{NO_ABS_MESSAGE}  {NO_ABS_FEEDBACK}\n\n" in output
    assert NO_ABS_BODY in knn("grade", "manhattan", "--trace")[1]


def test_pytest_gives_the_same_results_and_a_scoreboard_in_course_order(knn):
    knn("init", ".")
    FILE.write_text(make_ex02_source(NO_ABS_BODY, BREAK_CHECK))
    Path("reverse.py").write_text(
        "def pytest_collection_modifyitems(items): items.reverse()"
    )
    command = [sys.executable, "-m", "pytest", "-p", "reverse"]
    process = subprocess.run(command, capture_output=True, text=True)
    output = process.stdout
    assert "\nex01_nearest_neighbor  .. " in output.partition("your exercises")[2]
    assert process.returncode == 1 and NO_ABS_MESSAGE in output
    assert f"1 failed, 3 passed, {TASK_COUNT - 5} skipped, 1 error" in output
    assert f"3 of {TASK_COUNT} tasks passed" in output and "ZeroDivisionError" in output


def test_internal_error_has_a_traceback_and_its_own_exit_code(knn):
    FILE.write_text(make_ex02_source(top_level=BREAK_CHECK))
    exit_code, output = knn("grade", "2")
    assert exit_code == 3 and "++!++" in output and "0 wrong" in output
    assert "Traceback" in output and "ZeroDivisionError" in output


def test_check_file_that_cannot_be_imported_exits_with_3(knn, monkeypatch):
    monkeypatch.setattr(course, "load_tasks", lambda exercise: 1 / 0)
    exit_code, output = knn("grade", "2")
    assert exit_code == 3 and "ZeroDivisionError" in output


def test_json_has_gradescopes_format(knn):
    FILE.write_text(make_ex02_source('print("{}")\n' + NO_ABS_BODY))
    document = json.loads(knn("grade", "1", "2", "--json")[1])
    states = [test["extra_data"]["state"] for test in document["tests"]]
    assert document["score"] == 4
    assert states == ["todo", "todo", "passed", "failed", "passed", "passed", "passed"]
    assert document["tests"][2] == {
        "name": "ex02_distances.euclidean",
        "score": 1,
        "max_score": 1,
        "status": "passed",
        "output": "",
        "output_format": "text",
        "extra_data": {"state": "passed"},
    }


@pytest.mark.parametrize(
    "module, delegate",
    [
        ("solutions.ex02_distances", "the solution"),
        ("knn_from_scratch", "knn_from_scratch"),
        ("lessons.distances", "knn_from_scratch"),
    ],
)
def test_imported_implementation_is_delegation(knn, module, delegate):
    Path("lessons").mkdir()
    shutil.copy(course.PACKAGE_DIRECTORY / "distances.py", "lessons")
    FILE.write_text(FILE.read_text() + f"from {module} import manhattan")
    assert f"delegates its work to {delegate}" in knn("grade", "manhattan")[1]


def test_edit_with_the_same_size_and_modification_time_is_graded(knn):
    FILE.write_text(make_ex02_source())
    status = FILE.stat()
    assert knn("grade", "manhattan")[0] == 0
    FILE.write_text(make_ex02_source(CORRECT_BODY.replace("abs", "   ")))
    os.utime(FILE, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert knn("grade", "manhattan")[0] == 1


def test_missing_files_are_listed_and_not_failed(knn):
    for path in Path("exercises").glob("ex*.py"):
        if course.get_exercise_number(path.stem) > 14:
            path.unlink()
    exit_code, output = knn("grade")
    assert exit_code == 0 and "0 of 42 tasks passed (+), 0 wrong" in output
    last_number = len(course.list_exercises())
    assert f"Not in this directory: 15-{last_number}. To add them: knn init\n" in output
    assert len(json.loads(knn("grade", "--json")[1])["tests"]) == 42
    knn("init")
    assert f"0 of {TASK_COUNT}" in knn("grade")[1]


def test_watch_regrades_a_saved_file(knn, monkeypatch):
    versions = [make_ex02_source(), make_ex02_source(NO_ABS_BODY)]

    def save_next_version(seconds):
        if not versions:
            raise KeyboardInterrupt
        FILE.write_text(versions.pop())

    patch_sleep(monkeypatch, save_next_version)
    exit_code, output = knn("grade", "--watch")
    totals = [
        line.split(" tasks")[0] for line in output.splitlines() if "tasks" in line
    ]
    assert (exit_code, totals) == (0, [f"0 of {TASK_COUNT}", "4 of 5", "5 of 5"])


def test_watch_regrades_a_project_when_its_dependency_changes(knn, monkeypatch):
    shutil.copytree("solutions", "exercises", dirs_exist_ok=True)
    dependency = Path("exercises/ex08_knn.py")

    def clear_dependency(seconds):
        if not dependency.read_text():
            raise KeyboardInterrupt
        dependency.write_text("")

    patch_sleep(monkeypatch, clear_dependency)
    output = knn("grade", "MyDefault", "--watch")[1]
    assert "0 of 1" in output.partition("1 of 1")[2]


def test_watch_regrades_a_file_that_is_saved_during_grading(knn, monkeypatch):
    save_statement = f"open(__file__, 'w').write({make_ex02_source()!r})"
    FILE.write_text(make_ex02_source(NO_ABS_BODY, save_statement))

    def interrupt_watch(seconds):
        raise KeyboardInterrupt

    patch_sleep(monkeypatch, interrupt_watch)
    output = knn("grade", "manhattan", "--watch")[1]
    assert output.count("tasks passed") == 1 and "1 of 1" in output


def test_reset_makes_backups_and_init_overwrites_nothing(knn):
    versions = [make_ex02_source(NO_ABS_BODY).encode(), b"def broken(:\r\n\xff"]
    for version in versions:
        FILE.write_bytes(version)
        knn("init", ".")
        assert FILE.read_bytes() == version
        knn("reset", "distances")
        assert FILE.read_bytes() == course.make_stub(EX02)
    assert [path.read_bytes() for path in sorted(Path("backups").iterdir())] == versions


def test_reset_of_one_task_keeps_the_others(knn):
    FILE.write_bytes(
        course.read_solution(EX02).replace(b"def euclidean", b"def renamed")
    )
    knn("reset", "2", "manhattan")
    knn("reset", "euclidean")
    assert "..+++" in knn("grade", "2")[1]


def test_hint_levels_reveal_the_edit_last(knn):
    FILE.write_text(make_ex02_source(NO_ABS_BODY))
    first = knn("hint")[1]
    assert "manhattan" in first and "Hint 1" in first and "Hint 2" not in first
    second = knn("hint", "2", "manhattan", "--level", "2")[1]
    assert "Hint 2" in second and "--level 3" in second and "abs(x" not in second


def test_hint_reports_that_the_selection_has_passed(knn):
    FILE.write_text(make_ex02_source())
    output = knn("hint", "2")[1]
    assert "All passed" in output and "Hint" not in output
    output = knn("hint", "manhattan", "--level", "3")[1]
    assert "All passed" in output and "Hint 2" in output and "stuck" not in output


def test_grade_notes_an_answer_that_its_stub_hides(knn):
    FILE.write_text(
        f"def manhattan(a, b): return 0\n{FILE.read_text()}\n"
        "if __name__ == '__main__':\n    def chebyshev(a, b): return 0\n"
    )
    assert "replaced by a later statement" in knn("grade", "manhattan")[1]
    assert "indented under `if __name__" in knn("grade", "chebyshev")[1]
    assert "Your euclidean" not in knn("grade", "euclidean")[1]


@pytest.mark.parametrize("columns, line_count", [("200", 1), ("60", 2)])
def test_solution_is_beside_the_answer_if_it_fits(
    knn, monkeypatch, columns, line_count
):
    monkeypatch.setenv("COLUMNS", columns)
    FILE.write_text(make_ex02_source(NO_ABS_BODY))
    output = knn("solution", "manhattan")[1]
    assert NO_ABS_BODY in output and CORRECT_BODY in output
    assert sum("return" in line for line in output.splitlines()) == line_count


@pytest.mark.parametrize(
    "command",
    [
        "grade 99",
        "grade 8-2",
        "grade --trace --json",
        "hint 1-3 lookup",
        "hint 2 lookup",
    ],
)
def test_invalid_arguments_give_a_one_line_error(knn, command):
    exit_code, output = knn(*command.split())
    assert exit_code == 2 and output.count("\n") == 1


@pytest.mark.parametrize("command", ["grade", "reset", "solution", "show"])
def test_nonexistent_path_does_not_select_the_courses_own_file(knn, command):
    FILE.write_text(make_ex02_source(NO_ABS_BODY))
    exit_code, output = knn(command, f"../other/exercises/{EX02}.py")
    assert exit_code == 2 and "no such file" in output
    assert FILE.read_text() == make_ex02_source(NO_ABS_BODY)


def test_utf16_file_gets_feedback_on_its_encoding(knn):
    FILE.write_text(make_ex02_source(), "utf-16")
    assert "Save it as UTF-8" in knn("grade", "2")[1]


def test_debug_stops_in_the_shrunk_call_and_at_a_breakpoint(knn):
    body = "count = 7\ncount += 1\nbreakpoint()\n" + CORRECT_BODY + " + (len(a) > 3)"
    FILE.write_text(make_ex02_source(body))
    command = [
        sys.executable,
        "-m",
        "knn_from_scratch",
        "grade",
        "manhattan",
        "--debug",
    ]
    keys = "p a, b\nc\np count * 100\nc\n"
    output = subprocess.run(command, input=keys, capture_output=True, text=True).stdout
    message, _, session = output.partition("-> count = 7")
    arguments = message.partition("  manhattan(")[2].partition(")")[0]
    assert "knn grade manhattan --debug" in message and arguments.count(",") == 7
    assert f"({arguments})" in session and "800" in session and "It returned" in session


def test_student_module_may_share_its_name_with_a_check_module(knn):
    Path("exercises/support.py").write_text("1 / 0\nZERO = 0")
    FILE.write_text(
        make_ex02_source(CORRECT_BODY + " + support.ZERO", "import support")
    )
    assert knn("grade", "manhattan")[0] == 0
