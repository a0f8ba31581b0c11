"""A small, clean data file, and functions that build others, for the reader's tests."""

NAMES = ["weight", "colour", "length", "kind"]
ROWS = [
    [
        1.5 + i % 7,
        ["red", "blue", "blue"][i % 3],
        0.25 * (i * 7 % 11),
        ["cat", "dog"][i >= 12],
    ]
    for i in range(24)
]
LINES = [",".join(map(str, row)) for row in [NAMES, *ROWS]]
CLEAN = "\n".join(LINES) + "\n"
BODY = CLEAN.partition("\n")[2]

# Two more columns of 24 cells: labels, and integers from 0 to 10 in no order.
LABELS = ["a", "b"] * 12
SIZES = [i * 7 % 11 for i in range(24)]


def append_column(name, cells):
    """Return CLEAN with a fifth column."""
    return "\n".join(f"{line},{cell}" for line, cell in zip(LINES, [name, *cells]))


def format_columns(*columns, delimiter=","):
    """Return the lines of a table with `columns` and no header."""
    return "".join(delimiter.join(map(str, row)) + "\n" for row in zip(*columns))


def format_xy(cells, labels=None, delimiter=","):
    """Return a table with `cells` as its column x, and `labels` as its column y."""
    cells = list(cells)
    labels = labels or ["a", "b"] * len(cells)
    return format_columns(["x", *cells], ["y", *labels], delimiter=delimiter)
