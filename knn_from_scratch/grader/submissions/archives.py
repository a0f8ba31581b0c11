"""Traverse directories and zip files alike, and read their files."""

import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...library.errors import InputValueError

DEFAULT_MAX_BYTES = 10**6
# A notebook embeds images, and Gradescope's metadata includes every autograder result.
MAX_BYTES_BY_SUFFIX = {".ipynb": 50 * 10**6, ".yml": 50 * 10**6, ".zip": 10**9}
MAX_ZIP_DEPTH = 4
# Hidden files, caches and installed packages.
IGNORED_NAME = re.compile(r"(?s)\..*|__MACOSX|__pycache__|site-packages|Thumbs\.db")


class File(NamedTuple):
    path: PurePosixPath
    content: bytes = b""
    error: str = ""  # why the content was not read


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def is_container(path: Path) -> bool:
    """Return whether `path` is a directory or a zip file."""
    return path.is_dir() or is_zip(path)


def list_children(directory: Path) -> list[Path]:
    """Return the sorted entries of `directory`, except those that match IGNORED_NAME."""
    paths = sorted(directory.iterdir())
    return [path for path in paths if not IGNORED_NAME.fullmatch(path.name)]


def read_files(path: Path, name: PurePosixPath, zip_depth: int = 0) -> Iterator[File]:
    """Yield the file at `path`, or every file under it, with `name` in place of `path`."""
    file_name = name if name.parts else PurePosixPath(path.name)
    with ExitStack() as stack:
        try:
            if not is_container(path):
                yield File(file_name, _read_bytes(path))
                return
            if is_zip(path):
                zip_depth += 1
            if zip_depth > MAX_ZIP_DEPTH:
                raise InputValueError(f"nested over {MAX_ZIP_DEPTH} zip files deep")
            children = list_children(stack.enter_context(open_container(path)))
        except (OSError, InputValueError) as error:
            yield File(file_name, error=str(error))
            return
        for child in children:
            if child.is_symlink():  # its target could be another student's work
                yield File(name / child.name, error="a symbolic link")
            else:
                yield from read_files(child, name / child.name, zip_depth)


def _get_max_bytes(path: Path) -> int:
    return MAX_BYTES_BY_SUFFIX.get(path.suffix.lower(), DEFAULT_MAX_BYTES)


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputValueError("no such file")
    if path.stat().st_size > _get_max_bytes(path):
        raise InputValueError(f"larger than {_get_max_bytes(path) // 10**6} MB")
    return path.read_bytes()


@contextmanager
def open_container(path: Path) -> Iterator[Path]:
    """Yield a directory itself, or a temporary one with a zip file's name and contents."""
    if path.is_dir():
        yield path
        return
    if not is_zip(path):
        raise InputValueError(f"{path} is neither a directory nor a zip file.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        directory = Path(parent, path.name)
        directory.mkdir()
        try:
            with _open_zip(path) as archive:
                for member in archive.infolist():
                    _extract_member(archive, member, directory)
        except Exception as error:  # corruption and encryption raise many types
            raise InputValueError(f"Cannot unzip {path.name}: {error}") from error
        yield directory


def _open_zip(path: Path) -> zipfile.ZipFile:
    # macOS encodes names in UTF-8, but does not set the UTF-8 flag.
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _extract_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, directory: Path
) -> None:
    """Extract `member`, always inside `directory`."""
    name = member.filename.replace("\\", "/")
    if os.name == "nt":
        name = re.sub(r'[:<>"|?*]', "_", name)
    target = directory
    for part in name.split("/"):
        if part not in ("", ".", ".."):
            target.mkdir(exist_ok=True)
            if IGNORED_NAME.fullmatch(part):
                return
            target /= part
    if name.endswith("/"):
        target.mkdir(exist_ok=True)
    else:  # one extra byte shows that a file exceeds the limit
        with archive.open(member) as file:
            target.write_bytes(file.read(_get_max_bytes(target) + 1))
