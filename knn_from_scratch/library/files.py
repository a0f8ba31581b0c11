"""Atomic writes: a failure or an interrupt leaves the whole file, or the old state."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def stage_file(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a temporary path to write to, and move it to `path` on success.

    Raise FileExistsError if `path` exists and `overwrite` is false.
    """
    destination = path.resolve() if overwrite else path  # write through a symbolic link
    # The rename is atomic only within one file system, so stage beside the destination.
    with TemporaryDirectory(prefix=".knn-", dir=destination.parent) as directory:
        staged_path = Path(directory, path.name)
        yield staged_path
        if os.path.lexists(destination):
            if not overwrite:
                raise FileExistsError(f"{path} exists, and is never overwritten.")
            shutil.copymode(destination, staged_path)
        staged_path.replace(destination)


def write_atomically(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Write `content` to `path`, as `stage_file` does."""
    with stage_file(path, overwrite=overwrite) as staged_path:
        staged_path.write_bytes(content)
