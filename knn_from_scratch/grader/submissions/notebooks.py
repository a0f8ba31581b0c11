"""Convert a Jupyter notebook, or a script exported from one, to Python source."""

import ast
import json
import re
import textwrap
import warnings
from functools import lru_cache
from typing import NamedTuple

from ...library.errors import InputValueError

# IPython syntax: %time, !ls, files = !ls, ?len and len?
LINE_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?+\s*)")
# Any cell magic except these, whose body is the student's Python code.
OTHER_CELL_MAGIC = re.compile(r"\s*(%%(?!(time|capture|prun|writefile|file)\b)\w+)")
COMPILE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Script(NamedTuple):
    code: bytes
    line_labels: list[str]  # for each line of a notebook's code, as in "cell 3, line 2"
    skip_notes: list[str]  # for each magic, and each cell that was omitted


@lru_cache(maxsize=200)  # every course directory repeats the lessons and solutions
def parse_code(code: str | bytes) -> ast.Module:
    """Return the syntax tree of `code`. Raise one of COMPILE_ERRORS if it is invalid."""
    with warnings.catch_warnings(action="ignore"):
        compile(code, "<submission>", "exec", dont_inherit=True)
        return ast.parse(code)


def convert_notebook(content: bytes) -> Script:
    """Concatenate the code cells. Raise InputValueError if `content` is not a notebook."""
    try:
        cells = {
            f"cell {number}": textwrap.dedent("".join(cell["source"]))
            for number, cell in enumerate(json.loads(content)["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputValueError("not a valid notebook") from error
    lines, labels, notes = [], [], []
    for label, cell in cells.items():
        if magic := OTHER_CELL_MAGIC.match(cell):
            notes.append(f"{label} was skipped: it starts with {magic[1]}")
            continue
        try:
            cell_lines, magic_notes = _remove_magics(cell)
        except COMPILE_ERRORS as error:
            message = str(error).replace("<submission>, ", "")
            notes.append(f"{label} was skipped: it does not compile: {message}")
            continue
        lines += cell_lines
        labels += [f"{label}, line {index + 1}" for index in range(len(cell_lines))]
        notes += [f"{label}, {note}" for note in magic_notes]
    return Script("\n".join(lines).encode(), labels, notes)


def convert_script(content: bytes) -> Script:
    """Remove the magics of a .py file, or return it unchanged if that does not fix it."""
    try:
        lines, notes = _remove_magics(content.decode("utf-8-sig"))
    except COMPILE_ERRORS:
        return Script(content, [], [])
    return Script("\n".join(lines).encode(), [], notes)


def _remove_magics(code: str) -> tuple[list[str], list[str]]:
    """Return the lines of `code` with `pass` for each magic, and a note on each magic.

    Only a line that Python rejects is a magic, since a continuation line may also start
    with %. Raise any other syntax error.
    """
    # A __future__ import is valid at the top of any cell, but not of the joined cells.
    code = re.sub(r"(?m)^from __future__ import [\w, ]+", "pass", code)
    lines = re.split(r"\r\n?|\n", code)
    notes: list[str] = []
    while True:
        try:
            parse_code("\n".join(lines))
            return lines, notes
        except SyntaxError as error:
            line_number = min(error.lineno or 1, len(lines))
            if not (magic := LINE_MAGIC.fullmatch(lines[line_number - 1])):
                raise
            if magic[0].endswith("\\") and line_number < len(lines):
                lines[line_number] = f"{magic[1]}!{lines[line_number]}"  # it continues
            lines[line_number - 1] = f"{magic[1]}pass"
            notes.append(f"line {line_number} was skipped: it is a magic")
