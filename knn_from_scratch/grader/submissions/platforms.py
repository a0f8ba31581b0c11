"""The rules by which each platform names its students' files in a download."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .submission import Upload

# The group `file` is the student's own name for the upload. The order breaks ties.
PATTERNS = {
    # submission_301/, whose students are in GRADESCOPE_METADATA
    "gradescope": r"^(?P<name>submission_\d{3,})$",
    # Ada Lovelace_101_assignsubmission_file, a directory or a prefix. The default group
    # has no id. See mod/assign/classes/downloader.php in Moodle.
    "moodle": r"^(?P<name>.+?)(_(?P<id>\d+))?_assign(submission|feedback)_[a-z]+"
    r"_?(?P<file>.*)",
    # Exercise 1_ada_attempt_2026-10-01-10-52-33_hw.py, and a .txt receipt
    "blackboard": r"^[^_]*_(?P<id>.+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})"
    r"(_(?P<file>.+)|\.txt$)",
    # lovelaceada_[LATE_]1001_50001_hw.py, always in lower case, or [LATE_]anon_aB3xZ_...
    # A text entry has no attachment id. See lib/content_zipper.rb in Canvas.
    # A year, as in cs_101_2026_ada.zip, is not taken for an attachment id.
    "canvas": r"^((?P<name>[^A-Z]+?)_)??(?P<late>(LATE|late)_)?"
    r"(?P<id>(?(name)\d+|anon_[^\W_]{5}))"
    r"_((?!20[23]\d_)\d{3,}_|(?=(text|link)\.html$))(?P<file>.+)",
    # knn-submissions/knn-ada/. Here {assignment} is "knn".
    "github": r"^(?P<name>{assignment}-[^.]+)(\.zip)?$",
}
GRADESCOPE_METADATA = "submission_metadata.yml"
YAML_FIELD = re.compile(r"([ -]+):(\w+):(.*)")  # "-" starts an item of a list
GITHUB_DIRECTORY = re.compile(r"(?P<assignment>.+)-submissions(\.zip)?")
BLACKBOARD_USERNAME = re.compile(r".*\((.+)\)")  # in the first line of a receipt


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload]
    platform: str = "none"
    late: str = ""  # "yes" or "no", if the platform records it


class Download(NamedTuple):
    name: str
    platform: str
    students: list[Student]  # a student is repeated for each upload
    unmatched_paths: list[Path]


def parse_download(name: str, paths: list[Path], patterns: dict[str, str]) -> Download:
    """Parse the `paths` of directory `name` with the one pattern that matches the most."""
    download = Download(name, "none", [], paths)
    for platform, pattern in patterns.items():
        if platform == "github":
            if not (directory := GITHUB_DIRECTORY.fullmatch(name)):
                continue
            pattern = pattern.format(assignment=re.escape(directory["assignment"]))
        candidate = Download(name, platform, [], [])
        for path in paths:
            match = re.search(pattern, path.name)
            if match and not (platform == "canvas" and path.is_dir()):
                candidate.students.append(_make_student(path, match, platform))
            else:
                candidate.unmatched_paths.append(path)
        if len(candidate.students) > len(download.students):
            download = candidate
    metadata = [path for path in paths if path.name == GRADESCOPE_METADATA]
    if download.platform == "gradescope" and metadata:
        download.unmatched_paths.remove(metadata[0])
        _apply_gradescope_metadata(download.students, metadata[0])
    if download.platform == "blackboard":
        _apply_blackboard_receipts(download.students)
    return download


def _make_student(path: Path, match: re.Match[str], platform: str) -> Student:
    groups = match.groupdict(default="")
    file_name = groups.get("file", path.name[match.end() :].lstrip(" _-"))
    if path.is_file() and not PurePosixPath(file_name).suffix:
        file_name = path.name
    upload = Upload(path, PurePosixPath(groups.get("attempt", ""), file_name))
    name = groups.get("name") or groups.get("id") or path.name
    student = Student(name, groups.get("id", ""), [upload], platform)
    if "late" in groups:
        student.late = "yes" if groups["late"] else "no"
    return student


def _apply_blackboard_receipts(students: list[Student]) -> None:
    """Correct the usernames: under the title HW_1, the pattern reads ada as 1_ada."""
    usernames = {}
    for student in students:
        [(path, _)] = student.uploads
        if path.suffix == ".txt" and path.is_file():
            match = BLACKBOARD_USERNAME.match(path.read_text("utf-8", "replace"))
            if match and student.id.endswith(f"_{match[1]}"):
                usernames[student.id] = match[1]
    for student in students:
        student.name = student.id = usernames.get(student.id, student.id)


def _apply_gradescope_metadata(students: list[Student], path: Path) -> None:
    """Replace each submission in `students` with its submitters, read from `path`."""
    submitters = _read_gradescope_submitters(path)
    uploads = {student.name: student.uploads for student in students}
    students[:] = [student for student in students if not submitters.get(student.name)]
    for submission, records in submitters.items():
        for fields in records:
            name = f"{fields.get('name', '')} ({submission})"
            student_id = fields.get("sid") or fields.get("email", "")
            files = uploads.get(submission, [])
            students.append(Student(name, student_id, files, "gradescope"))


def _read_gradescope_submitters(path: Path) -> dict[str, list[dict[str, str]]]:
    """Return the fields of each student in the YAML file at `path`, by submission."""
    submitters: dict[str, list[dict[str, str]]] = {}
    records: list[dict[str, str]] = []
    section = ""
    for line in path.read_text("utf-8", "replace").split("\n"):
        if match := re.match(r"(submission_\d+):", line):
            records = submitters[match[1]] = []
        elif match := re.match(r"  :(\w+):", line):
            section = match[1]
        elif section == "submitters" and (match := YAML_FIELD.match(line)):
            if "-" in match[1] or not records:
                records.append({})
            records[-1][match[2]] = _parse_yaml_string(match[3].strip())
    return submitters


def _parse_yaml_string(text: str) -> str:
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    if text.startswith('"'):  # YAML's escapes, such as \xE9, are also Python's
        escaped = text[1:-1].encode("ascii", "backslashreplace")
        return escaped.decode("unicode_escape", "replace")
    return text
