"""Point the grader at exercises/, and enable its scoreboard."""

from pathlib import Path

import pytest

from knn_from_scratch.grader.plugin import pytest_terminal_summary, verdicts  # noqa: F401


@pytest.fixture(scope="session")
def folder():
    return Path(__file__).parents[2] / "exercises"
