"""Hold out a test set, choose k by cross-validation on the rest, and test once."""

import json
import math
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import stdev
from typing import Any

from ..datasets.tabular.reader import FileDataset
from ..library.model_selection.evaluation import Evaluation, evaluate
from ..library.model_selection.groups import is_truth_table
from . import data_options, data_summary
from .argument_types import parse_finite_number
from .console import format_table, make_progress_callback, show_status, wrap_lines
lazy from .evaluation_figures import draw_figures

MAX_CONFUSION_MATRIX_CLASSES = 12
MAX_CLASS_HEADER_WIDTH = 48  # above this, the confusion matrix numbers its columns


def configure(parser: ArgumentParser) -> None:
    data_options.add_data_arguments(parser)
    data_options.add_model_arguments(parser)
    parser.add_argument(
        "--test-size",
        type=_parse_test_size,
        default=0.25,
        help="a fraction (default 0.25), or a row count",
    )
    parser.add_argument(
        "--plots", type=Path, metavar="DIR", help="save figures in this directory"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _parse_test_size(text: str) -> float:
    size = parse_finite_number(text)
    return int(size) if size > 1 and size.is_integer() else size


def run(arguments: Namespace) -> None:
    data, y = data_options.load_dataset(arguments)
    data_options.check_no_zero_rows(
        arguments.metric, data.data, data_options.list_line_names(data)
    )
    if arguments.plots:
        # An unusable directory should fail before the evaluation, which is slow.
        arguments.plots.mkdir(parents=True, exist_ok=True)
    heading = "" if arguments.json else data_summary.describe_dataset(data)
    result = evaluate(
        data_options.make_model(arguments),
        data.data,
        y,
        arguments.k,
        groups=data.groups,
        folds=arguments.folds,
        test_size=arguments.test_size,
        seed=arguments.seed,
        keep_copies=arguments.keep_copies,
        progress=partial(make_progress_callback, "Rows tested", heading=heading),
    )
    show_status()
    if arguments.json:
        print(json.dumps(_build_json_report(data, result), indent=2), flush=True)
    else:
        print(_format_report(data, result, arguments), flush=True)
    if arguments.plots:
        file_names = draw_figures(data, y, result, arguments)
        if not arguments.json:
            print(wrap_lines([f"Drew {', '.join(file_names)} in {arguments.plots}"]))


def _build_json_report(data: FileDataset, result: Evaluation) -> dict[str, Any]:
    return {
        "rows": len(data.data),
        "unlabelled_rows": data.unlabelled,
        "label": data.label_name,
        "group": data.group_name,
        "features": data.feature_names,
        "text_features": list(data.categories),
        "ignored": data.ignored,
        "missing_values": data_summary.count_missing_values(data),
        "notes": data.notes,
        "cv_accuracy": result.cv_accuracy_by_k[result.k],
        "cv_std": stdev(result.scores_by_k[result.k]),
        **asdict(result),
        "beats_default": result.beats_default,
        "classes": data.target_names,
    }


def _format_report(data: FileDataset, result: Evaluation, arguments: Namespace) -> str:
    sections = [
        _format_split(data, result, arguments),
        _format_k_search(result),
        _format_test_results(result, arguments.keep_copies),
        _format_confusion_matrix(data.target_names, result),
    ]
    return "\n".join(sections)


def _format_split(data: FileDataset, result: Evaluation, arguments: Namespace) -> str:
    scaling = data_options.describe_scaling(arguments)
    lines = [
        f"Split: {result.training_rows} to train, {result.test_rows} to test (stratified, "
        f"seed {arguments.seed}). {arguments.metric.title()}, {scaling}.",
        _describe_grouping(data, result.group_count, arguments.keep_copies),
    ]
    untested = [
        str(name)
        for name, recall in zip(data.target_names, result.recall)
        if recall is None
    ]
    if untested:
        lines.append(f"Classes with no test row: {', '.join(untested)}")
    return wrap_lines(lines)


def _describe_grouping(
    data: FileDataset, group_count: int | None, keep_copies: bool
) -> str:
    """Return a description of the grouped split, or "" if the data has no groups.

    `group_count` is None for a split by row.
    """
    row_keys = set(map(tuple, data.data))
    duplicate_count = len(data.data) - len(row_keys)
    criteria = [f"the same {data.group_name}"] if data.groups else []
    sentences = []
    if duplicate_count:
        duplicates = f"Duplicate rows ({duplicate_count}) are split by row"
        if is_truth_table(row_keys):
            sentences.append(f"{duplicates}, because the data is a truth table.")
        elif keep_copies:
            sentences.append(f"{duplicates}, as --keep-copies requests.")
        else:
            criteria.append(f"equal features (duplicates: {duplicate_count})")
    if group_count:
        sentences.insert(
            0, f"Rows with {' or '.join(criteria)} stay together: {group_count} groups."
        )
    elif data.groups:
        sentences.insert(0, f"No value of {data.group_name} repeats.")
    return " ".join(sentences)


def _format_k_search(result: Evaluation) -> str:
    cells = []
    for k, scores in result.scores_by_k.items():
        marker = "*" if k == result.k else " "
        accuracy = result.cv_accuracy_by_k[k]
        cells.append(f"{marker} k = {k:<2} {accuracy:.3f} +- {stdev(scores):.3f}")
    scored_fold_count = len(result.scores_by_k[result.k])
    average = "pooled" if result.group_count else "mean"
    lines = [
        f"Validation accuracy over {scored_fold_count} folds "
        f"({average} +- standard deviation, * is chosen):"
    ]
    height = math.ceil(len(cells) / 3)  # three columns
    lines += ["  " + "    ".join(cells[i::height]) for i in range(height)]
    lines.append(
        data_summary.describe_skipped_folds(scored_fold_count, result.fold_count)
    )
    return "\n".join(filter(None, lines))


def _format_test_results(result: Evaluation, keep_copies: bool) -> str:
    has_seen_rows = result.new_rows < result.test_rows
    rows = [[f"{result.k}-NN", f"{result.test_accuracy:.3f}"]]
    if has_seen_rows and result.new_rows:
        name = f"on the {result.new_rows} unseen in training"
        rows.append([name, f"{result.new_rows_accuracy:.3f}"])
    rows.append(["always the majority class", f"{result.majority_accuracy:.3f}"])
    rows.append(["a random class, on average", f"{result.random_accuracy:.3f}"])
    table = format_table(rows).splitlines()
    low, high = result.test_interval
    table[0] += f"  (95% interval: {low:.3f} to {high:.3f})"
    table[-2] += "  (the default classifier)"

    notes = [result.describe_significance()]
    if result.row_split_accuracy is not None:
        notes.append(
            f"Split by row (--keep-copies), k-NN scores {result.row_split_accuracy:.3f}. "
            "That applies only if the duplicate rows are independent examples, "
            "and new rows will repeat them as often."
        )
    if has_seen_rows and keep_copies:
        notes.append(
            "Some test rows equal a training row. "
            "If they are copies, that is data leakage, and the accuracy is too high."
        )
    elif not result.new_rows:
        notes.append("Every test row equals a training row, so none was new to k-NN.")
    return "\n".join(["Accuracy on the test rows:", *table, wrap_lines(notes)])


def _format_confusion_matrix(classes: list[Any], result: Evaluation) -> str:
    counts = result.get_recall_counts()
    if len(classes) > MAX_CONFUSION_MATRIX_CLASSES:
        entries = [
            f"{name} ({correct}/{total})"
            for name, (correct, total) in zip(classes, counts)
        ]
        return wrap_lines(
            [f"Recall: {', '.join(entries)}.", "For the confusion matrix, see --json."]
        )
    recalls = [
        f"{correct / total:.2f} ({correct} of {total})" if total else "-"
        for correct, total in counts
    ]
    column_headers = row_headers = classes
    if sum(len(str(name)) + 2 for name in classes) > MAX_CLASS_HEADER_WIDTH:
        column_headers = list(range(1, len(classes) + 1))
        row_headers = [f"{number} {name}" for number, name in enumerate(classes, 1)]
    rows = [["", *column_headers, "recall"]]
    for header, cells, recall in zip(row_headers, result.confusion_matrix, recalls):
        rows.append([header, *cells, recall])
    title = "Confusion matrix (rows are true classes, columns predicted):"
    return f"{title}\n{format_table(rows)}"
