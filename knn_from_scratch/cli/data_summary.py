"""The report lines that `knn evaluate` and `knn predict` share."""

from collections import Counter

from ..datasets.tabular.reader import FileDataset
from .console import wrap_lines

MAX_LISTED_NAMES = 12


def count_missing_values(data: FileDataset) -> int:
    """Return the number of missing values among the features of `data`."""
    return sum(row.count(None) for row in data.data)


def describe_dataset(data: FileDataset) -> str:
    """Return a summary of the loaded data, and of the excluded rows and columns."""
    header = "" if data.table.header else ", with no header"
    lines = [f"{data.DESCR}: {len(data.data)} rows{header}.", *data.notes]
    if data.unlabelled:
        lines.append(f"Rows left out for having no label: {data.unlabelled}")

    counts = Counter(data.target)
    classes = [f"{name} ({counts[name]})" for name in data.target_names]
    lines.append(f"Label: {data.label_name}. Classes: {_abbreviate_names(classes)}")

    numeric_names, categorical_names = list(data.number_formats), list(data.categories)
    for title, names in ("Numeric", numeric_names), ("Categorical", categorical_names):
        if names:
            lines.append(f"{title} features ({len(names)}): {_abbreviate_names(names)}")

    names_by_reason: dict[str, list[str]] = {}
    for name, reason in data.ignored.items():
        names_by_reason.setdefault(reason, []).append(name)
    for reason, names in names_by_reason.items():
        lines.append(f"Left out: {', '.join(names)} ({reason})")

    if missing_count := count_missing_values(data):
        tokens = _list_missing_tokens(data)
        tokens_text = f" (written {', '.join(tokens)})" if tokens else ""
        lines.append(
            f"Missing values{tokens_text}, imputed from the training rows: {missing_count}"
        )
    return wrap_lines(lines)


def describe_skipped_folds(scored_fold_count: int, fold_count: int) -> str:
    """Return a sentence on the folds that were not scored, or "" if all were."""
    if scored_fold_count == fold_count:
        return ""
    return (
        f"To save time, only {scored_fold_count} of the {fold_count} folds were scored. "
        f"--folds {fold_count} scores all."
    )


def _list_missing_tokens(data: FileDataset) -> list[str]:
    """Return the non-empty cells that were read as missing values."""
    column_indices = list(map(data.table.names.index, data.feature_names))
    tokens = {
        line.cells[index]
        for row, line in zip(data.data, data.table.rows)
        if None in row
        for value, index in zip(row, column_indices)
        if value is None
    }
    return sorted(tokens - {""})


def _abbreviate_names(names: list[str]) -> str:
    if len(names) > MAX_LISTED_NAMES:
        names = [*names[:3], "...", names[-1]]
    text = ", ".join(names)
    if text.startswith("column "):  # a file with no header: "column 1, 2, 3"
        return text.replace(", column ", ", ")
    return text
