"""Write each student's feedback to a file, without overwriting an instructor's edits."""

import hashlib
import itertools
import re
from pathlib import Path

from ...library.files import write_atomically

CHECKSUM_PREFIX = b"\nChecksum: "
WINDOWS_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class FeedbackWriter:
    """Appends a checksum to each file, and overwrites a file only if that matches."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.directory = directory
        self._used_names: set[str] = set()  # case-folded: some file systems ignore case

    def write_feedback(self, student_name: str, text: str) -> list[str]:
        """Write `text` to NAME.txt, NAME.2.txt, etc. Return the edited files it skipped."""
        stem = re.sub(r"[^\w ().@-]", "_", student_name)[:60].strip(". ")
        if not stem or WINDOWS_DEVICE_NAME.fullmatch(stem):
            stem = f"_{stem}"
        edited_names = []
        for number in itertools.count(1):
            name = f"{stem}.txt" if number == 1 else f"{stem}.{number}.txt"
            if name.casefold() not in self._used_names:
                self._used_names.add(name.casefold())
                if not _is_edited(self.directory / name):
                    break
                edited_names.append(name)
        content = _append_checksum(text.encode())
        write_atomically(self.directory / name, content, overwrite=True)
        return edited_names


def _append_checksum(content: bytes) -> bytes:
    checksum = hashlib.sha256(content).hexdigest()[:12]
    return content + CHECKSUM_PREFIX + f"{checksum}\n".encode()


def _is_edited(path: Path) -> bool:
    if not path.exists():
        return False
    content = path.read_bytes()
    return content != _append_checksum(content.rpartition(CHECKSUM_PREFIX)[0])
