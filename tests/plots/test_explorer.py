"""The explorer displays the library's results, and handles mouse and key events."""

import gc
import math
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from matplotlib import pyplot
from matplotlib.backend_bases import KeyEvent, MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline

import knn_from_scratch as knn
from knn_from_scratch import plots
from knn_from_scratch.plots.explorer.data import select_features
from knn_from_scratch.plots.explorer.state import METRICS, ExplorerState

rng = Random(0)
Y = list("abc" * 14)
X = [[rng.gauss("abc".index(label), 1), rng.gauss(20, 9)] for label in Y]
IRIS_LONER_INDEX = 106


@pytest.fixture(autouse=True)
def minimize_rendering(monkeypatch):
    """Use a coarse grid, and render only when a test requests it."""
    pyplot.switch_backend("agg")
    monkeypatch.setattr("knn_from_scratch.plots.explorer.state.GRID_STEPS", 8)
    monkeypatch.setattr(FigureCanvasAgg, "draw_idle", lambda canvas: None)
    yield
    pyplot.close("all")


@pytest.fixture
def open_explorer(knn_command, monkeypatch):
    """Provide a function that runs `knn explore` with no window, and returns its Explorer."""
    monkeypatch.setattr("knn_from_scratch.cli.explore._can_open_window", lambda: True)
    monkeypatch.setattr(pyplot, "show", lambda: None)

    def run_command(*arguments):
        exit_code, output = knn_command("explore", *arguments)
        assert exit_code == 0, output
        return pyplot.gcf().explorer

    return run_command


def fit_reference_model(state):
    classifier = knn.KNeighborsClassifier(
        state.k, metric=state.metric, algorithm="brute"
    )
    model = knn.make_pipeline(knn.TableEncoder(scale=state.scale), classifier)
    model.fit([X[i] for i in state.train], [Y[i] for i in state.train])
    return model, classifier


def send_mouse_events(figure, pixel, *actions):
    for action in actions:
        event = MouseEvent(f"{action}_event", figure.canvas, *pixel, button=1)
        figure.canvas.callbacks.process(event.name, event)


def click_pixel(figure, pixel):
    send_mouse_events(figure, pixel, "button_press", "button_release")


def click_label(figure, label):
    box = label.get_window_extent(figure.canvas.get_renderer())
    click_pixel(figure, box.corners().mean(axis=0))


def press_key(ax, key):
    """Press `key` with the pointer at the center of `ax`."""
    canvas, pixel = ax.figure.canvas, ax.transAxes.transform((0.5, 0.5))
    event = KeyEvent("key_press_event", canvas, key, *pixel)
    canvas.callbacks.process(event.name, event)


def list_displayed_strings(figure):
    artists = [*figure.texts, *figure.explorer.vote_ax.texts]
    return [artist.get_text().strip() for artist in artists]


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("metric", METRICS)
def test_vote_ball_and_accuracies_match_the_library(metric, scale):
    data = select_features(X, Y)
    state = ExplorerState(data, metric=metric, scale=scale, query=(0.7, 18))
    for k in (1, 4, 21):
        state.set_k(k)
        model, classifier = fit_reference_model(state)
        [distances], [indices] = classifier.kneighbors(model.preprocess([state.query]))
        vote = state.compute_vote()
        assert vote.neighbors == [state.train[i] for i in indices]
        assert vote.radius == distances[-1]
        assert [vote.winner] == model.predict([state.query])
        for indices in (state.train, state.test):
            score = model.score([X[i] for i in indices], [Y[i] for i in indices])
            assert state.compute_accuracy(indices) == score

        ball = state.trace_ball(vote, state.compute_home_viewport())
        outline = Outline(ball)
        interior = {i for i in state.train if outline.contains_point(X[i])}
        assert interior | {vote.neighbors[-1]} == set(vote.neighbors)
        boundary = [ball[1], ball[-1]] if metric == "cosine" else ball[::40]
        query, *boundary = model.preprocess([state.query, *boundary])
        for point in boundary:
            assert classifier.metric_.distance(query, point) == pytest.approx(
                vote.radius
            )


def test_split_is_stratified_and_changes_only_on_resampling():
    state = ExplorerState(select_features(X, Y))
    initial_train = state.train
    assert Counter(Y[i] for i in initial_train) == {"a": 7, "b": 7, "c": 7}
    assert sorted(initial_train + state.test) == list(range(42))
    state.set_metric("cosine")
    state.set_scale(True)
    assert state.train == initial_train == ExplorerState(select_features(X, Y)).train
    state.resample_rows()
    assert set(state.train) != set(initial_train)


def test_large_table_is_subsampled():
    data = select_features([[i, i % 7] for i in range(700)], [0, 1] * 350)
    state = ExplorerState(data, query=(0, 0))
    assert (len(state.train), len(state.test)) == (100, 500)


def test_k_is_limited_by_the_training_row_count():
    data = select_features(X[:5], Y[:5])
    assert ExplorerState(data).k == 3
    with pytest.raises(ValueError, match="training rows"):
        ExplorerState(data, k=4)


def test_incomplete_rows_are_excluded_and_duplicates_are_kept():
    data = select_features([*X, *X[:3], [math.nan, 1]], [*Y, *Y[:3], "a"])
    assert data.points == list(map(tuple, X + X[:3]))
    description = ExplorerState(data).describe_excluded_rows()
    assert description == "Rows excluded: 1 with a missing value."


@pytest.mark.parametrize(
    "rows, groups, expected_groups",
    [
        (X * 2, None, [*range(42)] * 2),
        (X * 2, [*range(6)] * 14, [*range(6)] * 14),
        ([[None, 0], *X[1:]], list("pqrstuv" * 6), list("pqrstuv" * 6)),
    ],
    ids=["duplicates", "duplicates and groups", "groups and a missing value"],
)
def test_no_group_is_split_between_training_and_test(rows, groups, expected_groups):
    state = ExplorerState(select_features(rows, (Y * 2)[: len(rows)], groups=groups))
    group_by_point = dict(zip(map(tuple, rows), expected_groups))
    for _ in range(3):
        train, test = (
            {group_by_point[state.data.points[i]] for i in indices}
            for indices in (state.train, state.test)
        )
        assert train and test and not train & test
        assert len(state.train) + len(state.test) == len(state.data.points)
        state.resample_rows()


@pytest.mark.parametrize("offset, step", [(0, 1e-279), (0, 1e279), (1e15, 0.125)])
def test_scaling_handles_a_range_at_the_limit_of_floats(offset, step):
    rows = [
        [offset + step * (i * i % 7), offset + step * (i * i % 5)] for i in range(12)
    ]
    state = ExplorerState(select_features(rows, Y[:12]), scale=True)
    assert state.compute_regions(state.compute_home_viewport()).polygons


def test_training_set_of_one_row_is_drawn():
    figure = plots.explore(X[:4], Y[:4], groups=[0, 0, 1, 0])
    press_key(figure.explorer.ax, "up")
    assert len(figure.explorer.state.train) == figure.explorer.k_slider.val == 1


@pytest.mark.parametrize(
    "options, message",
    [
        ({"features": [0, 2]}, "'feature 2' is categorical"),
        ({"features": [0]}, "must name 2 columns, got 1"),
        ({"features": [0, 3]}, "no feature 3"),
        ({"features": [0, "width"]}, "no feature 'width'"),
        ({"target_names": ["x", "y"]}, "y contains 'a'"),
        ({"metric": "hamming"}, "metric.*'hamming'"),
        ({"query": [1, 2, 3]}, "query must have 2 coordinates, got 3"),
        ({"groups": [1] * 42}, "All the rows are in one group"),
        ({"groups": [1, 2]}, "groups"),
    ],
)
def test_invalid_option_raises_before_a_figure_is_created(options, message):
    with pytest.raises(ValueError, match=message):
        plots.explore([[*row, "red"] for row in X], Y, **options)
    assert not pyplot.get_fignums()


def test_controls_update_the_state_and_survive_garbage_collection():
    figure = plots.explore(X, Y)
    gc.collect(1)
    explorer, state = figure.explorer, figure.explorer.state
    initial_train, artist_count = state.train, len(explorer.ax.get_children())

    click_pixel(figure, explorer.k_slider.ax.transData.transform((8, 0.5)))
    press_key(explorer.ax, "up")
    click_label(figure, explorer.metric_buttons.labels[1])
    click_label(figure, explorer.scale_checkbox.labels[0])
    click_label(figure, explorer.resample_button.label)
    assert (state.k, state.metric, state.scale) == (9, "manhattan", True)
    assert explorer.k_slider.val == 9 and state.train != initial_train

    get_pixel = explorer.ax.transData.transform
    send_mouse_events(figure, get_pixel((0, 10)), "button_press")
    send_mouse_events(figure, get_pixel((1, 20)), "motion_notify", "button_release")
    send_mouse_events(figure, get_pixel((2, 30)), "motion_notify")
    assert state.query == pytest.approx((1, 20), abs=0.1)

    model, _ = fit_reference_model(state)
    score = model.score([X[i] for i in state.test], [Y[i] for i in state.test])
    assert explorer.test_accuracy_text.get_text() == f"{score:.3f}"
    [probabilities] = model.predict_proba([state.query])
    expected_counts = [str(round(9 * probability)) for probability in probabilities]
    assert list_displayed_strings(figure)[-5::2] == expected_counts
    endpoints = [list(end) for _, end in explorer.ax.collections[-1].get_segments()]
    assert endpoints == [X[i] for i in state.compute_vote().neighbors]
    assert len(explorer.ax.get_children()) == artist_count


def test_log_scale_keys_are_ignored_and_other_default_keys_work():
    figure = plots.explore(X, Y)
    for ax in figure.axes:
        for key in "klL":
            press_key(ax, key)
            assert ax.get_xscale() == ax.get_yscale() == "linear"
    press_key(figure.explorer.ax, "q")
    assert not pyplot.get_fignums()


def test_zoom_keeps_the_query_and_retraces_the_regions():
    figure = plots.explore(X, Y, query=(1, 20))
    ax = figure.explorer.ax
    figure.canvas.widgetlock("the toolbar")
    send_mouse_events(figure, ax.transData.transform((0, 10)), "button_press")
    ax.set(xlim=(-50, 50), ylim=(-70, 70))
    send_mouse_events(figure, (0, 0), "button_release")
    assert figure.explorer.state.query == (1, 20)
    regions = [patch.get_path() for patch in ax.patches if patch.zorder == 0]
    extents = Outline.make_compound_path(*regions).get_extents()
    assert extents.bounds == (-50, -70, 100, 140)


def test_cosine_excludes_the_origin_as_a_row_and_as_a_query():
    figure = plots.explore([[0, 0], *X], ["a", *Y], k=22, query=(0, 0))
    figure.explorer.metric_buttons.set_active(METRICS.index("cosine"))
    strings = list_displayed_strings(figure)
    assert "No vote" in strings and figure.explorer.k_slider.val == 21
    assert "Rows excluded: 1 at (0, 0), with no direction." in strings


@pytest.mark.parametrize(
    "row_count, groups, message",
    [
        (3, None, "Cosine needs 4 rows that are not at (0, 0), got 3."),
        (4, [0, 1, 1, 1, 1], "All the rows are in one group"),
    ],
)
def test_unusable_metric_is_reverted_with_a_message(row_count, groups, message):
    figure = plots.explore([[0, 0], *X[:row_count]], Y[: row_count + 1], groups=groups)
    explorer = figure.explorer
    explorer.metric_buttons.set_active(METRICS.index("cosine"))
    assert explorer.metric_buttons.value_selected == "Euclidean"
    assert explorer.state.metric == "euclidean"
    assert explorer.status_text.get_text().startswith(message)


def test_vote_chart_counts_the_classes_that_have_no_bar():
    figure = plots.explore(X, [f"class {i % 21:02}" for i in range(42)], k=12)
    strings = list_displayed_strings(figure)
    assert strings[-1] == "other classes: 7"
    assert any(string.endswith("in a tie") for string in strings)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "--out explorer.png"),
        (["--out", "figure.txt"], "--out: must end in one of .png, .pdf, .svg"),
        (["--out", "a.png", "--query", "1e308", "0"], "query cannot be drawn"),
    ],
)
def test_command_reports_bad_input(arguments, message, knn_command):
    exit_code, output = knn_command("explore", *arguments)
    assert exit_code == 2 and message in output and len(output.splitlines()) <= 2


def test_command_opens_on_the_iris_loner_which_wins_only_at_k_1(open_explorer):
    explorer = open_explorer()
    assert explorer.ax.get_xlabel() == "sepal length (cm)"
    assert explorer.ax.get_ylabel() == "petal length (cm)"
    assert explorer.state.compute_vote().neighbors[0] == IRIS_LONER_INDEX
    assert "Vote: versicolor" in list_displayed_strings(explorer.figure)
    for _ in range(4):
        press_key(explorer.ax, "down")
    assert explorer.state.k == 1
    assert "Vote: virginica" in list_displayed_strings(explorer.figure)


def test_first_requested_feature_is_on_the_x_axis(open_explorer):
    explorer = open_explorer("iris", "--features", "4", "2")
    assert explorer.ax.get_xlabel() == "petal width (cm)"


def test_group_option_keeps_each_group_on_one_side(open_explorer):
    lines = [f"p{i % 7},{a},{b},{Y[i]}" for i, (a, b) in enumerate(X)]
    Path("my.csv").write_text("\n".join(["patient,height,weight,kind", *lines]))
    state = open_explorer("my.csv", "--label", "kind", "--group", "patient").state
    assert (len(state.train), len(state.test)) == (24, 18)
    assert not {i % 7 for i in state.train} & {i % 7 for i in state.test}


def test_command_draws_column_names_literally(knn_command):
    rows = [f"{'ab'[i % 2]};{a};{b};$\\{c}$" for i, ((a, b), c) in enumerate(zip(X, Y))]
    Path("my.csv").write_text("\n".join(["coat;$ per $;_age;kind", *rows]))
    exit_code, _ = knn_command(
        "explore", "my.csv", "--label", "kind", "--out", "my.svg"
    )
    svg = Path("my.svg").read_text("utf-8")
    assert exit_code == 0 and "$ per $" in svg and "_age" in svg


def test_failed_save_leaves_no_file(knn_command, monkeypatch):
    def write_partially(figure, path, **options):
        Path(path).write_bytes(b"truncated")
        raise OSError("No space left on device")

    monkeypatch.setattr(Figure, "savefig", write_partially)
    exit_code, output = knn_command("explore", "--out", "images/iris.png")
    assert exit_code == 2 and "No space" in output
    assert list(Path("images").iterdir()) == []
