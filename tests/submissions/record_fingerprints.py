"""Rewrite released_fingerprints.txt: record_fingerprints.py COMMIT...

Give the commit of every earlier release, and run it in a clone.
"""

import re
import subprocess
import sys
from pathlib import PurePosixPath

from knn_from_scratch.grader.submissions import distributed
from knn_from_scratch.grader.submissions.sources import Source

# One release copied fast/ into each course directory, with the lessons.
REFERENCE_PATH = re.compile(r"(solutions|knn_from_scratch(/fast)?)/\w+\.py")


def run_git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout


def list_fingerprint_lines(commit):
    lines = []
    for name in run_git("ls-tree", "-r", "--name-only", commit).decode().splitlines():
        if REFERENCE_PATH.fullmatch(name):
            path = PurePosixPath(name)
            source = Source(path, path, run_git("show", f"{commit}:{name}"))
            file_type = "solution" if name.startswith("solutions") else "lesson"
            if fingerprint := distributed.compute_fingerprint(source):
                lines.append(" ".join([file_type, *sorted(fingerprint)]) + "\n")
    return lines


if __name__ == "__main__":
    lines = {line for commit in sys.argv[1:] for line in list_fingerprint_lines(commit)}
    distributed.RELEASED_FINGERPRINTS.write_text("".join(sorted(lines)), "utf-8")
