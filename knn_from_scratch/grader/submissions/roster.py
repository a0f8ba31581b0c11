"""Group the uploads of a class by student. Raise an error where identity is uncertain."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from os.path import commonpath
from pathlib import PurePosixPath

from ...library.errors import InputValueError
from ...library.messages import escape_text
from ..course import is_exercise
from .archives import read_files
from .platforms import Download, Student
from .sources import is_course_file
from .submission import Upload, read_submission

OPTIONS_HINT = "Name the platform with --platform, or give a --student-pattern."
LAYOUT_HINT = (
    "Put each student's directory or zip file directly in CLASS, or give a "
    "--student-pattern. With --platform none, each entry of CLASS is one student."
)
# What distinguishes versions of one student's work: draft/, v2/, hw_final.py, hw (1).py.
VERSION_MARKER = re.compile(
    r"(?i)(?<![^\W_])(draft|final|old|new|copy|backup|attempt|version|v(?=\d))"
    r"([ _-]?\d\d?)?(?![^\W_])|\(\d\)"
)
LATE_DIRECTORY = re.compile(r"(?i)late(?![^\W\d_])")
CODE_SUFFIX = re.compile(r"(?i)\.(py|ipynb|zip)$")


def list_students(downloads: list[Download]) -> list[Student]:
    """Return each student once, sorted by name. Equal names get the id as a suffix."""
    students: dict[str, Student] = {}
    for download in downloads:
        names: dict[str, str] = {}
        for entry in download.students:
            name = unicodedata.normalize("NFC", entry.name)  # macOS decomposes accents
            # A username is both a name and an id, so a directory can add to its uploads.
            key = name if entry.id in ("", name) else f"{entry.platform}/{entry.id}"
            if names.setdefault(key, name) != name:
                conflict = f"{names[key]} and {name} both have the id {entry.id}"
                raise InputValueError(f"In {download.name}, {conflict}. {OPTIONS_HINT}")
            student = students.setdefault(key, replace(entry, name=name, uploads=[]))
            student.uploads += entry.uploads
            if entry.late == "yes":
                student.late = "yes"
    name_counts = Counter(student.name for student in students.values())
    for student in students.values():
        if name_counts[student.name] > 1 and student.id:
            student.name += f" ({student.id})"
    return sorted(students.values(), key=lambda student: student.name)


def reject_unassigned_work(downloads: list[Download]) -> None:
    """Raise InputValueError if a path that identifies no student defines a task."""
    paths = [path for download in downloads for path in download.unmatched_paths]
    sources = read_submission([Upload(p, PurePosixPath(p.name)) for p in paths]).sources
    if names := [str(source.path) for source in sources if source.started_exercises]:
        raise InputValueError(
            f"This work belongs to no student: {escape_text(', '.join(names), 400)}. "
            f"{OPTIONS_HINT} Or move it to a directory with its student's name, beside "
            "any download, and mark the directory that holds them all."
        )


def reject_loose_match(downloads: list[Download], platform: str) -> None:
    """Raise InputValueError if the pattern of `platform` may have merged students.

    Canvas's pattern reads hw_1_4410023_ada.zip and hw_1_4410024_bob.zip as one student.
    """
    students, confirmed_ids = list_students(downloads), set()
    for download in downloads:
        if len({student.name for student in download.students}) > 1:
            confirmed_ids |= {student.id for student in download.students}
    for student in students:
        is_confirmed = student.id in confirmed_ids or student.late == "yes"
        is_merged = student.platform == platform and len(student.uploads) > 1
        if is_merged and (len(students) == 1 or not is_confirmed):
            files = " and ".join(upload.path.name for upload in student.uploads[:2])
            question = f"whether {files} are both from one student, {student.name}"
            raise InputValueError(f"Cannot tell {question}. {OPTIONS_HINT}")


def reject_nested_students(students: list[Student]) -> None:
    """Raise InputValueError if a student's directory may itself hold several students."""
    names = {student.name for student in students}
    entries = [(s.name, u) for s in students if s.platform == "none" for u in s.uploads]
    # One student often has an exercise in two files, but hardly every student.
    include_files = all(_describe_siblings(upload, True) for _, upload in entries)
    questions = []
    for name, upload in entries:
        parts = {part for file in read_files(*upload) for part in file.path.parts[:2]}
        if others := {CODE_SUFFIX.sub("", part) for part in parts} & names - {name}:
            evidence = f"it holds {min(others)}, another student's name"
        elif LATE_DIRECTORY.match(name):
            evidence = "it is named like a directory of late work"
        elif not (evidence := _describe_siblings(upload, include_files)):
            continue
        questions.append(f"whether {name} is one student or several: {evidence}")
    if questions:
        raise InputValueError(f"Cannot tell {'; or '.join(questions)}. {LAYOUT_HINT}")


def _describe_siblings(upload: Upload, include_files: bool) -> str:
    """Describe two siblings that hold one exercise and are not versions, or return ""."""
    sources = read_submission([upload]).sources
    sources = [s for s in sources if s.started_exercises or is_course_file(s.location)]
    parent = commonpath(source.path.parent for source in sources) if sources else ""
    first_by_exercise: dict[str, tuple[str, str]] = {}
    for source in sources:
        name, *subpath = source.path.relative_to(parent).parts
        if is_course_file(source.location) and len(subpath) < 2:
            return ""  # it is a single course directory
        stem = VERSION_MARKER.sub("", CODE_SUFFIX.sub("", name)).strip(" _-.()")
        if stem and not is_exercise(stem) and (subpath or include_files):
            for exercise in sorted(source.started_exercises) or [source.module]:
                first_stem, first = first_by_exercise.setdefault(exercise, (stem, name))
                if first_stem != stem:
                    return f"{first} and {name}, inside it, both hold {exercise}"
    return ""
