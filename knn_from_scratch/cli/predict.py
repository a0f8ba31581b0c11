"""Predict the labels of new rows with k-NN, trained on every row of DATA."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from ..datasets.tabular.new_rows import parse_typed_row, read_new_rows
from ..datasets.tabular.raw_table import RawTable
from ..datasets.tabular.reader import FileDataset
from ..library.columns import get_observed_columns
from ..library.errors import InputValueError
from ..library.files import write_atomically
from ..library.messages import escape_text
from ..library.model_selection.cross_validation import search_k
from ..library.model_selection.evaluation import predict_in_batches
from ..library.model_selection.fold_plan import plan_folds
from ..library.model_selection.groups import find_groups
from ..library.model_selection.seeds import make_rng
from ..library.models.knn import validate_k
from ..library.models.pipeline import Pipeline, get_final_step
from ..splitting import pick, shuffled
from . import data_options, data_summary
from .console import (
    format_table,
    make_progress_callback,
    show_status,
    wrap_lines,
    write_csv,
)

# If one row's duplicates exceed this fraction of the table, new rows are likely to equal
# it. A grouped fold would test it only as unseen, which would dominate the choice of k.
MAX_GROUPED_ROW_FRACTION = 0.05


@dataclass
class FittedModel:
    """A fitted pipeline, whose i-th training row is row `row_order[i]` of the data set."""

    pipeline: Pipeline
    row_order: list[int]


def configure(parser: ArgumentParser) -> None:
    data_options.add_data_arguments(parser)
    data_options.add_model_arguments(parser)
    sources = parser.add_mutually_exclusive_group(required=True)
    sources.add_argument(
        "--row",
        nargs="+",
        action="append",
        metavar="VALUE",
        help="one row: 6,3,4,2 in the file's column order, or length=6 width=3",
    )
    sources.add_argument("--file", type=Path, help="a file of new rows")
    parser.add_argument(
        "--out", type=Path, help="with --file: write the result to a new file"
    )


def run(arguments: Namespace) -> None:
    _check_paths(arguments.file, arguments.out)
    data, y = data_options.load_dataset(arguments)
    data_options.check_no_zero_rows(
        arguments.metric, data.data, data_options.list_line_names(data)
    )
    if arguments.row:
        _predict_typed_rows(data, y, arguments)
    else:
        _predict_file(data, y, arguments)


def _check_paths(input_path: Path | None, output_path: Path | None) -> None:
    """Raise ValueError for a path that would fail, before the slow training."""
    if output_path:
        if not input_path:
            raise InputValueError("--out requires --file.")
        if output_path.exists():
            raise InputValueError(
                f"--out {escape_text(output_path)} exists, and is never overwritten. "
                "Choose a new name."
            )
        directory = output_path.parent
        if not directory.is_dir() or not os.access(directory, os.W_OK):
            raise InputValueError(
                f"--out needs a writable directory, got {escape_text(directory)}."
            )
    if input_path and not input_path.exists():
        raise InputValueError(f"--file {escape_text(input_path)} does not exist.")


def _predict_typed_rows(data: FileDataset, y: list[int], arguments: Namespace) -> None:
    rows, notes = [], []
    for words in arguments.row:
        row, row_notes = parse_typed_row(words, data)
        rows.append(row)
        notes += row_notes
    notes += _check_new_rows(rows, ["Your row"] * len(rows), data, arguments)
    model = _fit_model(data, y, arguments, sys.stdout, notes)
    for row in rows:
        _print_prediction(model, row, data)


def _predict_file(data: FileDataset, y: list[int], arguments: Namespace) -> None:
    table, rows = read_new_rows(arguments.file, data, arguments.encoding)
    file_name = escape_text(arguments.file.name)
    row_names = [f"Line {line.number} of {file_name}" for line in table.rows]
    notes = [f"In the new rows: {note}" for note in table.notes]
    notes += _check_new_rows(rows, row_names, data, arguments)
    # The report goes to stderr, so that stdout holds only the table.
    model = _fit_model(data, y, arguments, sys.stderr, notes)
    on_row = make_progress_callback("Rows labelled", len(rows))
    labels = pick(data.target_names, predict_in_batches(model.pipeline, rows, on_row))
    show_status()
    _write_predictions(table, labels, f"predicted {data.label_name}", arguments.out)


def _fit_model(
    data: FileDataset,
    y: list[int],
    arguments: Namespace,
    report: TextIO,
    notes: list[str],
) -> FittedModel:
    """Choose k unless one is given, and fit on every row. Print `notes` in the report."""
    # k-NN breaks a tie in distance by row order, which must not be the file's order.
    # After sorting, the shuffle gives the same result for any order of the same rows.
    sort_keys = list(zip(map(repr, zip(data.data, y)), data.groups or y))
    canonical_order = sorted(range(len(y)), key=lambda index: sort_keys[index])
    row_order = shuffled(canonical_order, make_rng(arguments.seed))
    rows, labels = pick(data.data, row_order), pick(y, row_order)

    pipeline = data_options.make_model(arguments)
    heading = data_summary.describe_dataset(data)
    if arguments.k and len(arguments.k) == 1:
        k = validate_k(arguments.k[0], len(rows))
        print(heading, file=report, flush=True)
        lines = [f"k = {k}, as given."]
    else:
        max_occurrences = max(Counter(map(tuple, rows)).values())
        has_dominant_row = max_occurrences > MAX_GROUPED_ROW_FRACTION * len(rows)
        groups = find_groups(
            rows,
            data.groups and pick(data.groups, row_order),
            group_duplicates=not (has_dominant_row or arguments.keep_copies),
        )
        plan = plan_folds(labels, groups, arguments.folds)
        on_row = make_progress_callback(
            "Choosing k, rows tested", plan.validation_row_count, heading, report
        )
        k = search_k(pipeline, rows, labels, arguments.k, plan, groups, on_row).best_k
        show_status()
        split = f"on {len(set(groups))} groups" if groups else "by row"
        lines = [
            f"k = {k}, from cross-validation {split}. Trained on all {len(rows)} rows.",
            data_summary.describe_skipped_folds(
                plan.scored_fold_count, plan.fold_count
            ),
        ]
    print(wrap_lines(lines + notes), file=report)
    get_final_step(pipeline).n_neighbors = k
    return FittedModel(pipeline.fit(rows, labels), row_order)


def _check_new_rows(
    rows: list[list[Any]], row_names: list[str], data: FileDataset, arguments: Namespace
) -> list[str]:
    """Return notes on how `rows` are preprocessed. Raise ValueError for an unusable row."""
    data_options.check_no_zero_rows(arguments.metric, rows, row_names)
    for row, row_name in zip(rows, row_names):
        if all(value is None for value in row):
            raise InputValueError(
                f"{row_name} has only missing values. It needs at least one feature."
            )

    notes = []
    if data.number_formats and not arguments.no_scale:
        notes.append(
            f"Numeric features are {data_options.describe_scaling(arguments)}. "
            "For their own units, pass --no-scale."
        )
    columns = dict(zip(data.feature_names, zip(*rows)))
    for name, known_categories in data.categories.items():
        if unseen := sorted(set(columns[name]) - known_categories - {None}):
            listing = escape_text(", ".join(unseen), 150)
            notes.append(
                f"Not seen in training, so equally far from all: {name} = {listing}"
            )
    if incomplete := [name for name, values in columns.items() if None in values]:
        notes.append(
            "Missing values are imputed with the training mean or mode: "
            + ", ".join(incomplete)
        )
    if outliers := _find_outlying_rows(rows, data):
        first = min(outliers)
        note = (
            f"{row_names[first]} lies far outside the training rows: {outliers[first]}."
        )
        if len(outliers) > 1:
            note += f" So do {len(outliers) - 1} more."
        notes.append(note)
    return notes


def _find_outlying_rows(rows: list[list[Any]], data: FileDataset) -> dict[int, str]:
    """Return, by row index, a value that exceeds a training range by over its width."""
    descriptions: dict[int, str] = {}
    columns = zip(data.feature_names, zip(*rows), get_observed_columns(data.data))
    for name, values, training_values in columns:
        if name in data.categories or not training_values:
            continue
        low, high = min(training_values), max(training_values)
        width = high - low
        for index, value in enumerate(values):
            if value is not None and not low - width <= value <= high + width:
                description = (
                    f"{name} is {value:g}, and its range is {low:g} to {high:g}"
                )
                descriptions.setdefault(index, description)
    return descriptions


def _print_prediction(model: FittedModel, row: list[Any], data: FileDataset) -> None:
    """Print the label of `row`, and its neighbors with their line numbers in the file."""
    pipeline = model.pipeline
    [prediction] = pipeline.predict([row])
    [probabilities] = pipeline.predict_proba([row])
    classifier = get_final_step(pipeline)
    [distances], [indices] = classifier.kneighbors(pipeline.preprocess([row]))
    votes = f"{round(max(probabilities) * len(indices))} of {len(indices)} votes"
    if probabilities.count(max(probabilities)) > 1:
        votes += "; a tie, which the first class wins"
    print(f"\nPredicted: {escape_text(data.target_names[prediction])} ({votes})\n")

    lines = [
        ["neighbor", "distance", data.label_name, "features"],
        ["your row", "", "", _format_row(row)],
    ]
    for distance, i in sorted(zip(distances, pick(model.row_order, indices))):
        name = f"line {data.table.rows[i].number}"
        lines.append(
            [name, f"{distance:.4g}", data.target[i], _format_row(data.data[i])]
        )
    print(format_table(lines))


def _format_row(row: list[Any]) -> str:
    return ", ".join(map(_format_cell, row))


def _format_cell(value: float | str | None) -> str:
    if value is None:
        return "?"
    return value if isinstance(value, str) else f"{value:g}"


def _write_predictions(
    table: RawTable, labels: list[Any], column_name: str, output_path: Path | None
) -> None:
    """Write `table` with `labels` as a last column, to `output_path` or to stdout."""
    rows = [[*table.header, column_name]] if table.header else []
    rows += [[*row.cells, str(label)] for row, label in zip(table.rows, labels)]
    delimiter = "," if table.delimiter == " " else table.delimiter
    if output_path is None:
        write_csv(rows, delimiter)
        return
    content = io.BytesIO()
    write_csv(rows, delimiter, content)
    write_atomically(output_path, content.getvalue(), overwrite=False)
    print(f"Wrote {len(labels)} labelled rows to {escape_text(output_path)}")
