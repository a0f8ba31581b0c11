"""Find the downloads in a class's directory or zip file.

Outside a platform's download, each directory or archive is one student. Those form a
download whose platform is "none".
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from ...library.errors import InputValueError
from ..course import EXERCISE_FILE_PATTERN
from .archives import is_container, is_zip, list_children, open_container
from .platforms import Download, Student, parse_download
from .submission import Upload

# Only zip files can be read, but a student who submits another archive still gets a row.
ARCHIVE_NAME = re.compile(r"(?i)(?P<name>.+?)\.(zip|rar|7z|tgz|tar|tar\.\w+)")


def find_downloads(
    path: Path, patterns: dict[str, str], stack: ExitStack, excluded: Path | None
) -> Iterator[Download]:
    """Yield each download at or under `path`. Zip files stay open until `stack` closes.

    `patterns` has the pattern of each platform to try. `excluded` is a resolved path.
    """
    directory = stack.enter_context(open_container(path))
    if _is_course_directory(directory):
        raise InputValueError(
            f"{path} is one student's course directory, not a class. Use: knn grade --from"
        )
    children = [
        child for child in list_children(directory) if child.resolve() != excluded
    ]
    download = parse_download(path.resolve().name, children, patterns)
    candidates = list(filter(_parse_student_name, download.unmatched_paths))
    download_by_path = {
        candidate: _detect_download(candidate, patterns) for candidate in candidates
    }
    nested = [candidate for candidate in candidates if download_by_path[candidate]]
    # Among students' directories, one with hw_1_2345_final.py is not a download.
    is_conclusive = any(
        nested_download and _is_conclusive(nested_download)
        for nested_download in download_by_path.values()
    )
    is_conclusive |= bool(download.students) or len(patterns) == 1
    if is_zip(path) and candidates == [directory / path.stem]:
        nested = candidates  # zipping class/ gives a class.zip that contains class/
    elif nested != candidates and not is_conclusive:
        nested = []
    for candidate in candidates:
        if candidate in nested:
            download.unmatched_paths.remove(candidate)
            yield from find_downloads(candidate, patterns, stack, excluded)
        elif download.platform == "none":
            download.unmatched_paths.remove(candidate)
            name = _parse_student_name(candidate)
            download.students.append(Student(name, "", [Upload(candidate)]))
    yield download


def _parse_student_name(path: Path) -> str:
    """Return "ada" for ada/ or ada.zip, and "" for any other file."""
    if path.is_dir():
        return path.name
    match = ARCHIVE_NAME.fullmatch(path.name)
    return match["name"] if match else ""


def _is_course_directory(directory: Path) -> bool:
    return any((directory / "exercises").glob(EXERCISE_FILE_PATTERN))


def _detect_download(path: Path, patterns: dict[str, str]) -> Download | None:
    """Return the download at `path`, or in the only container inside it."""
    # An unreadable archive is a student's, and is reported in their notes.
    with suppress(OSError, InputValueError), open_container(path) as directory:
        if _is_course_directory(directory):
            return None
        children = list_children(directory)
        download = parse_download(path.name, children, patterns)
        has_other_code = any(map(_may_contain_code, download.unmatched_paths))
        if download.students and (_is_conclusive(download) or not has_other_code):
            return download
        containers = [child for child in children if is_container(child)]
        if len(containers) == 1 and not containers[0].is_symlink():
            return _detect_download(containers[0], patterns)
    return None


def _may_contain_code(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".py", ".ipynb", ".zip")


def _is_conclusive(download: Download) -> bool:
    """Return False if `download` could be one student's files that resemble Canvas's."""
    students = [s for s in download.students if s.platform == "canvas"]
    names = {s.name for s in students if _may_contain_code(s.uploads[0].path)}
    return not students or len(names) > 1 or any(s.late == "yes" for s in students)
