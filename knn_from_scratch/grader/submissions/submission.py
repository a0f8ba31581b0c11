"""One student's files, classified as their own code, distributed files or ignored files."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...library.errors import InputValueError
from .archives import File, read_files
from .distributed import find_package_files, is_reference, reject_ungraded_file
from .notebooks import convert_notebook, convert_script
from .sources import Source, find_task_headers, is_course_file


class Upload(NamedTuple):
    """A submitted file, zip file or directory."""

    path: Path
    name: PurePosixPath = PurePosixPath()  # without the platform's prefix


class IgnoredFile(NamedTuple):
    path: PurePosixPath
    reason: str
    tasks: set[str]  # the tasks that it is known to define


@dataclass
class Submission:
    files: dict[PurePosixPath, bytes] = field(default_factory=dict)  # by location
    sources: list[Source] = field(default_factory=list)  # the student's own code
    ignored_files: list[IgnoredFile] = field(default_factory=list)

    @property
    def imported_names(self) -> set[str]:
        return {name for source in self.sources for name in source.imported_names}


def read_submission(uploads: list[Upload], parents: tuple[str, ...] = ()) -> Submission:
    """Read and classify the files of `uploads`.

    A file's location is a number, the directory names in `parents`, and the file's path.
    Named uploads from one directory share a number, so that they can import each other,
    unless their names are equal.
    """
    files: dict[PurePosixPath, File] = {}
    numbers: dict[tuple[Path, int], int] = {}
    for index, (path, name) in enumerate(uploads):
        version = sum(earlier_upload.name == name for earlier_upload in uploads[:index])
        number = numbers.setdefault((path.parent, version), len(numbers))
        for file in read_files(path, name):
            files[PurePosixPath(str(number), *parents, file.path)] = file
    tooling = find_package_files(files)
    course_roots = {file.parent.parent for file in files if is_course_file(file)}
    submission = Submission()
    for location, file in files.items():
        if not file.error:
            submission.files[location] = file.content
        if location in tooling:
            continue
        try:
            source = _read_source(file, location)
            if is_reference(source):
                continue
            reject_ungraded_file(source, course_roots)
            submission.sources.append(source)
        except InputValueError as error:
            is_chapter = file.path.suffix == ".md"  # it may quote a task's definition
            tasks = set() if is_chapter else find_task_headers(file.content)
            submission.ignored_files.append(IgnoredFile(file.path, str(error), tasks))
    return submission


def _read_source(file: File, location: PurePosixPath) -> Source:
    """Return the code in `file`. Raise InputValueError with the reason if it has none."""
    suffix = file.path.suffix.lower()
    if file.error or suffix not in (".py", ".ipynb"):
        raise InputValueError(file.error or "not a .py, .ipynb or .zip file")
    if is_course_file(location):  # graded unmodified, as `knn grade` does
        return Source(file.path, location, file.content)
    convert = convert_script if suffix == ".py" else convert_notebook
    return Source(file.path, location, *convert(file.content))
