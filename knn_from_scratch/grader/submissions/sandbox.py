"""The directory in which an attempt is graded.

It is a copy of the whole submission, so imports and data files work as they did for the
student. The attempt is added under its exercise's name, as the grader requires.
"""

import hashlib
from os.path import commonpath
from pathlib import Path, PurePosixPath

from .distributed import read_lessons
from .sources import Source, is_course_file
from .submission import Submission

type Files = dict[PurePosixPath, bytes]


def write_sandbox(
    parent: Path, submission: Submission, attempts: dict[str, Source], exercise: str
) -> Path:
    """Write a directory under `parent`, and return the path of `exercise` in it.

    `attempts` has the file to use for each exercise. Equal contents share a directory.
    """
    attempt = attempts[exercise]
    directory = attempt.location.parent
    root = directory.parent  # the grader imports from both directories
    files = dict(submission.files)
    if not is_course_file(attempt.location):
        files |= _collect_imports(submission, directory, directory)
    elif not any(location.parent == root / "docs" for location in files):
        # Only part of a course directory was submitted.
        files = _collect_imports(submission, directory, root) | files
    files |= {
        directory / f"{name}.py": source.code for name, source in attempts.items()
    }
    digest = hashlib.sha256()
    for location, content in sorted(files.items()):
        digest.update(f"{location!r} {len(content)}".encode() + content)
    sandbox = parent / digest.hexdigest()[:20]
    if not sandbox.exists():
        for location, content in files.items():
            (sandbox / location).parent.mkdir(parents=True, exist_ok=True)
            (sandbox / location).write_bytes(content)
    return sandbox / directory / f"{exercise}.py"


def _collect_imports(
    submission: Submission, directory: PurePosixPath, target: PurePosixPath
) -> Files:
    """Return the lessons and own modules that `submission` imports, located in `target`.

    Of several modules with one name, take the nearest to `directory`, then the latest:
    the one with the longest version suffix, or else the last upload.
    """

    def rank_source(source: Source) -> tuple[int, int, int]:
        shared_length = len(commonpath([directory, source.location]))
        return shared_length, -len(source.location.parts), len(source.path.stem)

    imported = submission.imported_names
    files = {}
    if "lessons" in imported:
        for name, code in read_lessons().items():
            files[target / "lessons" / f"{name}.py"] = code
    for source in sorted(submission.sources, key=rank_source):
        parts = source.location.with_stem(source.module or "_").parts
        for start, name in enumerate(parts):
            is_imported = name.removesuffix(".py") in imported
            if is_imported and source.path.suffix == ".py":
                files[target.joinpath(*parts[start:])] = source.code
    return files
