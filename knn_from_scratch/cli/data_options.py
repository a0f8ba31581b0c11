"""The options, the data set and the model that the commands on a data file share."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ..datasets.bundled import CLASS_NAMES, get_bundled_path
from ..datasets.tabular.cells import DEFAULT_MISSING_TOKENS
from ..datasets.tabular.reader import FileDataset, load_csv
from ..library.distances.registry import find_metric, list_metric_names
from ..library.errors import InputValueError
from ..library.messages import escape_text
from ..library.models.encoder import TableEncoder
from ..library.models.knn import KNeighborsClassifier
from ..library.models.pipeline import Pipeline, make_pipeline
from .argument_types import make_integer_parser

COLUMN_OPTIONS = {
    "--features": "use exactly these columns (a row keeps the file's column order)",
    "--ignore": "exclude these columns",
    "--keep": "use these columns as they are, even if they look like ids",
    "--categorical": "read these columns as categories, verbatim",
}


def add_data_arguments(parser: ArgumentParser, default: str | None = None) -> None:
    """Add DATA, which is optional if it has a `default`, and the options for reading it."""
    parser.add_argument(
        "data",
        metavar="DATA",
        nargs="?" if default else None,
        default=default,
        help=f"a file, or one of: {', '.join(CLASS_NAMES)}",
    )
    parser.add_argument(
        "--label",
        metavar="COLUMN",
        help="the class column: its name, or its number from 1",
    )
    parser.add_argument(
        "--group",
        metavar="COLUMN",
        help="keep rows with one value of this column, such as a patient's id, "
        "on the same side of every split",
    )
    for name, help_text in COLUMN_OPTIONS.items():
        parser.add_argument(
            name, nargs="+", action="extend", metavar="COLUMN", help=help_text
        )
    parser.add_argument(
        "--missing",
        nargs="+",
        action="extend",
        metavar="TOKEN",
        help="the missing-value tokens, such as NA; COLUMN=TOKEN adds one for a column",
    )
    parser.add_argument(
        "--header",
        action=BooleanOptionalAction,
        help="whether the first line holds the column names",
    )
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="default utf-8"
    )


def add_model_arguments(parser: ArgumentParser) -> None:
    """Add the options for the model and its validation."""
    metric_names = list_metric_names(for_tables=True)
    parser.add_argument(
        "-k",
        type=make_integer_parser(1),
        nargs="+",
        help="the values of k to try (default: odd, from 1 to 25)",
    )
    parser.add_argument(
        "--metric",
        choices=metric_names,
        default="euclidean",
        metavar="NAME",
        help=", ".join(metric_names),
    )
    parser.add_argument(
        "--folds",
        type=make_integer_parser(2),
        metavar="N",
        help="cross-validation folds (default 10, of which a large file scores some)",
    )
    parser.add_argument(
        "--seed", type=make_integer_parser(0), default=0, metavar="N", help="default 0"
    )
    parser.add_argument(
        "--no-scale", action="store_true", help="do not scale the numeric features"
    )
    parser.add_argument(
        "--keep-copies",
        action="store_true",
        help="treat duplicate rows as independent examples, and not as one group",
    )


def load_dataset(arguments: Namespace) -> tuple[FileDataset, list[int]]:
    """Return the data set, and its labels as indices into `target_names`."""
    path = Path(arguments.data)
    label, encoding = arguments.label, arguments.encoding
    is_bundled = not path.exists() or path.is_dir()
    if is_bundled:
        if arguments.data not in CLASS_NAMES:
            raise InputValueError(
                f"{escape_text(arguments.data)} is not a file, nor one of: "
                f"{', '.join(CLASS_NAMES)}."
            )
        path = get_bundled_path(arguments.data)
        label, encoding = label or "class", "utf-8"
    data: FileDataset = load_csv(
        path,
        label,
        group=arguments.group,
        features=arguments.features,
        ignore=arguments.ignore or (),
        keep=arguments.keep or (),
        categorical=arguments.categorical or (),
        missing=arguments.missing or DEFAULT_MISSING_TOKENS,
        header=arguments.header,
        encoding=encoding,
    )
    if is_bundled and data.label_name == "class":
        # Use the class order of load_iris and the others, so a seed gives the same split.
        data.target_names = sorted(
            data.target_names, key=CLASS_NAMES[arguments.data].index
        )
    class_indices = {name: index for index, name in enumerate(data.target_names)}
    return data, [class_indices[label] for label in data.target]


def make_model(arguments: Namespace) -> Pipeline:
    """Return preprocessing and k-NN as one pipeline, so neither is fitted on a test row."""
    encoder = TableEncoder(scale=not arguments.no_scale)
    return make_pipeline(encoder, KNeighborsClassifier(metric=arguments.metric))


def list_line_names(data: FileDataset) -> list[str]:
    """Return the name of each row of `data` in a message."""
    return [f"Line {row.number}" for row in data.table.rows]


def check_no_zero_rows(metric: str, rows: list[Any], row_names: list[str]) -> None:
    """Raise ValueError if `metric` measures angles and one of `rows` is the zero vector."""
    if not find_metric(metric).measures_angles:
        return
    for row, name in zip(rows, row_names):
        if all(value == 0 for value in row):
            raise InputValueError(
                f"{name} is all zeros, so its {metric} distance is undefined. "
                "Delete it, or use another --metric."
            )


def describe_scaling(arguments: Namespace) -> str:
    """Return a description of the scaling of the numeric features."""
    if arguments.no_scale:
        return "not scaled"
    if find_metric(arguments.metric).measures_angles:
        return "scaled but not shifted"
    return "scaled to [-1, 1]"
