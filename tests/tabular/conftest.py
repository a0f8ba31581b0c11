"""The fixture that the reader's tests share."""

import pytest

from knn_from_scratch import load_csv


@pytest.fixture(scope="session")
def load_content(tmp_path_factory):
    """Return a function that writes a string or bytes to data.csv, and loads that file."""
    path = tmp_path_factory.mktemp("tabular") / "data.csv"

    def write_and_load(content, label="4", **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_csv(path, label, **options)

    return write_and_load
