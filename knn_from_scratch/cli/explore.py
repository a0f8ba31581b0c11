"""Open a window on two features, and vary k, the distance, the scaling and the split."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

lazy from matplotlib import pyplot
lazy from matplotlib.backend_bases import FigureManagerBase

from ..datasets.tabular.reader import FileDataset
from ..library.errors import InputValueError
from . import data_options
from .argument_types import make_integer_parser, parse_finite_number
from .console import wrap_lines
lazy from ..plots import explore
lazy from ..plots.canvas import write_figure

# The default features of each bundled data set.
BUNDLED_FEATURES = {
    "iris": ["sepal length (cm)", "petal length (cm)"],
    "breast_cancer": ["mean area", "mean smoothness"],
    "hepatitis": ["bilirubin", "albumin"],
}
# Beside the loner of chapter 5, which decides this query's label only at k = 1.
IRIS_QUERY = (4.5, 4.3)
IMAGE_SUFFIXES = [".png", ".pdf", ".svg"]
NO_WINDOW_MESSAGE = (
    "No window can be opened. That needs a display (over ssh, use ssh -X) and Python's "
    "tkinter (on Debian and Ubuntu, apt install python3-tk). "
    "To save an image instead, add --out explorer.png"
)


def configure(parser: ArgumentParser) -> None:
    data_options.add_data_arguments(parser, default="iris")
    parser.add_argument(
        "-k", type=make_integer_parser(1), help="the initial k (default 5)"
    )
    parser.add_argument(
        "--metric",
        default="euclidean",
        metavar="NAME",
        help="euclidean (the default), manhattan, chebyshev or cosine",
    )
    parser.add_argument(
        "--scale",
        action=BooleanOptionalAction,
        help="start with min-max scaling on, or off",
    )
    parser.add_argument(
        "--query",
        type=parse_finite_number,
        nargs=2,
        metavar=("X", "Y"),
        help="the initial query",
    )
    parser.add_argument(
        "--seed",
        type=make_integer_parser(0),
        default=0,
        metavar="N",
        help="the random seed of the split (default 0)",
    )
    parser.add_argument(
        "--out",
        type=_parse_image_path,
        metavar="FILE",
        help="save an image, and open no window",
    )


def run(arguments: Namespace) -> None:
    data, y = data_options.load_dataset(arguments)
    if arguments.out:
        pyplot.switch_backend("agg")  # needs no display
    elif not _can_open_window():
        raise InputValueError(NO_WINDOW_MESSAGE)
    features = data.requested_features or _get_default_features(arguments.data, data)
    is_lecture_plane = arguments.data == "iris" and features == BUNDLED_FEATURES["iris"]
    figure = explore(
        data.data,
        y,
        features=features,
        feature_names=data.feature_names,
        target_names=data.target_names,
        k=arguments.k,
        metric=arguments.metric,
        scale=bool(arguments.scale),
        query=arguments.query or (IRIS_QUERY if is_lecture_plane else None),
        seed=arguments.seed,
        groups=data.groups,
    )
    print(_format_summary(data), flush=True)
    if arguments.out:
        pyplot.close(figure)  # unregisters it from pyplot; it can still be saved
        arguments.out.parent.mkdir(parents=True, exist_ok=True)
        write_figure(figure, arguments.out)
        print(wrap_lines([f"Drew {arguments.out}"]))
    else:
        pyplot.show()


def _parse_image_path(text: str) -> Path:
    """Return `text` as a Path. Raise ArgumentTypeError if its suffix is unsupported."""
    if Path(text).suffix.lower() not in IMAGE_SUFFIXES:
        raise ArgumentTypeError(
            f"must end in one of {', '.join(IMAGE_SUFFIXES)}, got {text!r}"
        )
    return Path(text)


def _can_open_window() -> bool:
    """Return whether pyplot has an interactive backend.

    With no display, it falls back to a file backend, or fails to import the configured one.
    """
    try:
        figure = pyplot.figure()
    except ImportError:
        return False
    has_window = type(figure.canvas.manager) is not FigureManagerBase
    pyplot.close(figure)
    return has_window


def _get_default_features(name: str, data: FileDataset) -> list[str] | None:
    """Return the features of the bundled data set `name`, or None to let `explore` choose."""
    features = BUNDLED_FEATURES.get(name)
    if features and set(features) <= set(data.feature_names):
        return features
    return None


def _format_summary(data: FileDataset) -> str:
    lines = [f"{data.DESCR}: {len(data.data)} rows.", *data.notes]
    if data.unlabelled:
        lines.append(f"Rows excluded for a missing label: {data.unlabelled}")
    if len(data.feature_names) > 2:
        lines.append(
            f"Showing 2 of its {len(data.feature_names)} features. "
            "Choose others with --features COLUMN COLUMN"
        )
    return wrap_lines(lines)
