"""Exclude from collection any course directory that `knn init` created in this clone."""

from pathlib import Path


def pytest_ignore_collect(collection_path):
    is_root = collection_path == Path(__file__).parent
    if not is_root and (collection_path / "pytest.ini").is_file():
        return True
    return None  # pytest's own rules decide
