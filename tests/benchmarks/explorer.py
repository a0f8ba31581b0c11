"""Time the explorer's redraws, from a change of a control to the rendered image."""

import time
from random import Random
from statistics import median

lazy from matplotlib import pyplot
lazy from matplotlib.backend_bases import MouseEvent

import knn_from_scratch as knn
lazy from knn_from_scratch.plots import explore

CONTROLS = ["k", "query", "distance"]
KS = [1, 5, 15, 61]
REPEAT_COUNT = 3


def make_datasets():
    """Return (X, y) pairs with two features. Random labels give the longest boundaries."""
    rng = Random(0)
    random_rows = [[rng.random(), rng.random()] for _ in range(20_000)]
    iris, cancer = knn.load_iris(), knn.load_breast_cancer()
    return [
        ([[row[0], row[2]] for row in iris.data], iris.target),
        ([row[3:5] for row in cancer.data], cancer.target),
        (random_rows, [rng.randrange(3) for _ in random_rows]),
    ]


def measure_seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def click_diagonal(explorer, fraction):
    """Click the point at `fraction` of the length of the plane's diagonal."""
    canvas = explorer.figure.canvas
    pixel = explorer.ax.transAxes.transform((fraction, fraction))
    for name in ("button_press_event", "button_release_event"):
        canvas.callbacks.process(name, MouseEvent(name, canvas, *pixel, button=1))


def measure_slowest_redraws():
    """Return, for each control, the median time of its slowest setting."""
    # This backend draws synchronously, so a handler returns when the image is rendered.
    pyplot.switch_backend("agg")
    timings = {control: {} for control in CONTROLS}
    for dataset_index, (X, y) in enumerate(make_datasets()):
        for _ in range(REPEAT_COUNT):
            explorer = explore(X, y).explorer
            for metric_index in (1, 2, 3, 0):
                changes = [
                    ("distance", explorer.metric_buttons.set_active, metric_index),
                    *[("k", explorer.k_slider.set_val, k) for k in KS],
                    ("query", click_diagonal, explorer, 0.2 + metric_index / 5),
                ]
                for step, (control, *call) in enumerate(changes):
                    setting = dataset_index, metric_index, step
                    timings[control].setdefault(setting, []).append(
                        measure_seconds(*call)
                    )
            pyplot.close(explorer.figure)
    return {
        control: max(map(median, timings_by_setting.values()))
        for control, timings_by_setting in timings.items()
    }


def measure_rows(is_selected):
    """Yield rows as commands.py does. They share a process, so peak memory is blank."""
    names = {control: f"knn explore: a new {control}" for control in CONTROLS}
    selected_controls = [control for control in CONTROLS if is_selected(names[control])]
    if selected_controls:
        seconds_by_control = measure_slowest_redraws()
        for control in selected_controls:
            yield names[control], seconds_by_control[control], ""
