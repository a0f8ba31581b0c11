"""The entry point of `knn`: argument parsing, error reports and exit codes."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import knn_from_scratch as knn
from knn_from_scratch.cli import COMMANDS
from knn_from_scratch.library.errors import InputValueError


@pytest.fixture
def run_as_command(knn_command, monkeypatch):
    """Provide a function that runs a callable as the body of `knn lecture`."""

    def run_body(body):
        monkeypatch.setattr("knn_from_scratch.cli.lecture.run", lambda _: body())
        return knn_command("lecture")

    return run_body


@pytest.mark.parametrize(
    "invalid_call",
    [
        lambda: knn.euclidean([1], [1, 2]),
        lambda: knn.euclidean(["one"], [1]),
        lambda: Path("missing.csv").read_bytes(),
    ],
)
def test_input_error_prints_one_line_and_exits_with_2(invalid_call, run_as_command):
    exit_code, output = run_as_command(invalid_call)
    assert exit_code == 2 and output.startswith("knn lecture: ")
    assert output.count("\n") == 1


def test_multiline_error_is_escaped_and_not_truncated(run_as_command):
    def raise_error():
        raise InputValueError("\n".join(f"column {i}\x1b[0m\r" for i in range(1000)))

    exit_code, output = run_as_command(raise_error)
    assert exit_code == 2
    assert output.removeprefix("knn lecture: ").splitlines() == [
        rf"column {i}\x1b[0m\r" for i in range(1000)
    ]


@pytest.mark.parametrize(
    "buggy_call, error_type",
    [
        (lambda: knn.neighbors.majority_vote([]), ValueError),
        (lambda: knn.distances.euclidean([None], [1]), TypeError),
    ],
)
def test_other_exceptions_propagate(buggy_call, error_type, run_as_command):
    with pytest.raises(error_type):
        run_as_command(buggy_call)


def test_version_option_prints_the_package_version(knn_command):
    version = metadata.version("knn-from-scratch")
    assert knn_command("--version") == (0, f"knn {version}\n")


def test_help_of_each_command_imports_no_third_party_package():
    script = """
import contextlib, sys
from knn_from_scratch.cli import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
sys.exit(" ".join({"hypothesis", "matplotlib", "pytest"} & set(sys.modules)) or 0)
"""
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    )
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.count("usage: ") == len(COMMANDS)


def test_mistyped_command_gets_a_suggestion(knn_command):
    exit_code, output = knn_command("evalute")
    assert exit_code == 2 and "maybe you meant 'evaluate'?" in output


@pytest.mark.parametrize(
    "command_line, option, expected",
    [
        ("lecture --out -1figs", "out", Path("-1figs")),
        ("predict iris --row -1.5,red", "row", [["-1.5,red"]]),
        ("evaluate iris --missing -999 -.5", "missing", ["-999", "-.5"]),
        ("explore --query -1 -1e3", "query", [-1, -1000]),
    ],
)
def test_value_that_starts_like_a_negative_number_is_unchanged(
    command_line, option, expected, knn_command, monkeypatch
):
    calls = []
    argv = command_line.split()
    monkeypatch.setattr(f"knn_from_scratch.cli.{argv[0]}.run", calls.append)
    assert knn_command(*argv) == (0, "")
    assert getattr(calls[0], option) == expected
