"""From a file to lines of cells: the size limits, the encoding and the delimiter."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.messages import format_option

from .cells import normalize_text, parse_number

MAX_ROWS = 50_000
MAX_CELLS = 1_000_000
MAX_FILE_BYTES = 50_000_000
MAX_LINE_BYTES = 1_000_000
FORMAT_SAMPLE_LENGTH = 100_000  # the characters that format detection examines
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx or .zip, and .xls
# Delimiters that may be repeated to align the columns, each with the pattern of a run.
REPEATABLE_DELIMITERS = {"\t\t": re.compile("\t+"), " ": re.compile("[ \t]+")}


class Line(NamedTuple):
    """The cells of a non-blank line, and its line number from 1."""

    number: int
    cells: list[str]


def read_lines(
    path: Path, encoding: str, may_be_one_number: bool, column_name: str
) -> tuple[list[Line], str]:
    """Return the lines of the file at `path`, and their delimiter.

    The last two parameters help with a file of one column. If `may_be_one_number`, 4,1
    may be a whole row. If the first line equals `column_name`, spaces are no delimiter.
    """
    text = _read_text(path, encoding)
    delimiter = _detect_delimiter(_get_format_sample(text), may_be_one_number)
    first_line = normalize_text(text.partition("\n")[0])
    has_one_column = column_name and first_line == normalize_text(column_name)
    if delimiter in REPEATABLE_DELIMITERS and has_one_column:
        delimiter = ";" if may_be_one_number else ","

    lines: list[Line] = []
    cell_count = 0
    for line in _split_lines(text, delimiter):
        # Both counts lag by one line, so that a header does not count towards a limit.
        if len(lines) > MAX_ROWS:
            _raise_too_large(f"over {MAX_ROWS:,} rows")
        if cell_count > MAX_CELLS:
            _raise_too_large(f"over {MAX_CELLS:,} cells")
        lines.append(line)
        cell_count += len(line.cells)
    if not lines:
        raise InputValueError("The file is empty. It needs a row for each example.")
    return lines, delimiter[0]


def _raise_too_large(excess: str) -> NoReturn:
    raise InputValueError(
        f"The file is too large for pure Python: it has {excess}. "
        "Use a random subset of it, or scikit-learn."
    )


def _read_text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if content.startswith(WORKBOOK_SIGNATURES):
        raise InputValueError(
            "The file is a workbook or an archive. Save its table as CSV."
        )
    if len(content) > MAX_FILE_BYTES:
        _raise_too_large(f"over {MAX_FILE_BYTES:,} bytes")
    if _has_oversized_line(content):
        _raise_too_large(f"a line of over {MAX_LINE_BYTES:,} bytes")
    text = _decode_content(content, encoding)
    if re.search(r"(?im)^[ \t]*@attribute\s", _get_format_sample(text)):
        raise InputValueError(
            "The file is in ARFF format. Save only the lines after @data, as CSV."
        )
    return text


def _has_oversized_line(content: bytes) -> bool:
    size = MAX_LINE_BYTES
    blocks = (content[i : i + size] for i in range(0, len(content) - size, size))
    return any(b"\n" not in block and b"\r" not in block for block in blocks)


def _decode_content(content: bytes, encoding: str) -> str:
    alternatives = [name for name in ("cp1252", "utf-16") if name != encoding.lower()]
    options = " or ".join(format_option("encoding", name) for name in alternatives)
    hint = f"Save it as CSV in UTF-8, or name its encoding, such as {options}."
    message = f"The file is not {encoding.upper()} text. {hint}"
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except LookupError:
        raise InputValueError(f"Unknown encoding {encoding!r}. {hint}") from None
    except UnicodeError:
        raise InputValueError(message) from None
    if "\0" in text:
        raise InputValueError(message)
    return text.lstrip("\N{BYTE ORDER MARK}")


def _get_format_sample(text: str) -> str:
    """Return about FORMAT_SAMPLE_LENGTH characters of `text`, in whole lines."""
    end = text.find("\n", FORMAT_SAMPLE_LENGTH)
    return text if end == -1 else text[: end + 1]


def _detect_delimiter(text: str, may_be_one_number: bool) -> str:
    """Return the delimiter that gives the most lines of equal width."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    candidates = [
        delimiter
        for delimiter in "\t;|,"
        if sum(delimiter in line for line in lines) > len(lines) / 2
    ]
    if "," in candidates and _are_commas_decimal(lines, may_be_one_number):
        candidates.remove(",")
    if not candidates or "\t" in candidates:
        candidates.extend(REPEATABLE_DELIMITERS)
    if len(candidates) == 1:
        return candidates[0]

    def count_equal_width_lines(delimiter: str) -> int:
        widths = Counter(len(line.cells) for line in _split_lines(text, delimiter))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max(candidates, key=count_equal_width_lines)


def _are_commas_decimal(lines: list[str], may_be_one_number: bool) -> bool:
    """Return whether every comma in `lines` is inside a number, as in "4,1  3,5"."""
    body = lines if may_be_one_number else lines[1:]
    words = [word for line in body for word in line.split()]
    if not may_be_one_number and len(words) <= len(lines):
        return False
    return all(
        word == word.strip(",") and parse_number(word) is not None
        for word in words
        if "," in word
    )


def _split_lines(text: str, delimiter: str) -> Iterator[Line]:
    source: Iterator[str] = io.StringIO(text)
    if run_pattern := REPEATABLE_DELIMITERS.get(delimiter):
        source = (run_pattern.sub(delimiter[0], line.strip()) + "\n" for line in source)
    reader = csv.reader(source, delimiter=delimiter[0], skipinitialspace=True)
    line_number = 1
    try:
        for cells in reader:
            cells = [
                _remove_single_quotes(cell) if "'" in cell else cell
                for cell in map(str.strip, cells)
            ]
            if any(cells):
                yield Line(line_number, cells)
            line_number = reader.line_num + 1
    except csv.Error:
        raise InputValueError(
            f"Line {line_number} has a cell of over {csv.field_size_limit():,} "
            "characters. Check it for an unclosed quote."
        ) from None


def _remove_single_quotes(cell: str) -> str:
    if len(cell) >= 2 and cell.startswith("'") and cell.endswith("'"):
        return cell[1:-1]
    return cell
