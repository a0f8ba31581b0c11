"""Fixtures and hooks for the whole suite."""

import os

import lessons.conftest  # noqa: F401  (its Hypothesis settings apply to all tests)
import pytest

from knn_from_scratch.cli import main


@pytest.fixture
def knn_command(tmp_path, monkeypatch, capsys):
    """Return a function that runs `knn` in `tmp_path` and returns (exit code, output)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", str(tmp_path / ".hypothesis"))

    def run_command(*arguments):
        try:
            exit_code = main(arguments)
        except SystemExit as exit_request:
            exit_code = exit_request.code
        return exit_code, "".join(capsys.readouterr())

    return run_command


def pytest_configure(config):
    # With this set, each of the many processes that the tests start would recompile.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
