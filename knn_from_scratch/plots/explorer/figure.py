"""The explorer's window: it applies each event to an ExplorerState, and draws the result."""

from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseButton, key_press_handler
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.widgets import Button, CheckButtons, RadioButtons, Slider
lazy from matplotlib import pyplot

from knn_from_scratch.distances import Vector
from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import pick

from ..canvas import FONT_SIZE, prepare_axes
from ..coordinates import Viewport
from ..plane import draw_origin, draw_regions, draw_rows
from .data import select_features
from .state import METRICS, ExplorerState, Vote
from .vote_chart import draw_vote_chart

# The side panel, as fractions of the figure's width.
PANEL_LEFT, PANEL_WIDTH = 0.635, 0.34


def explore(
    X: Any,
    y: Sequence[Label],
    *,
    features: Sequence[int | str] | None = None,
    feature_names: Sequence[str] | None = None,
    target_names: Sequence[str] | None = None,
    k: int | None = None,
    metric: str = "euclidean",
    scale: bool = False,
    query: Vector | None = None,
    seed: int = 0,
    groups: Any = None,
) -> Figure:
    """Return an interactive figure of k-NN on two features. `pyplot.show()` opens it.

    `features` holds their names or indices, and is by default the first two numeric
    columns that vary. `target_names` names the labels 0, 1 and so on. Duplicate rows, and
    rows with the same value in `groups`, are never split between training and test. The
    other options are the initial values of the controls.

    >>> from matplotlib import pyplot
    >>> figure = explore([[0, 0], [1, 0], [8, 9], [9, 9]], ["a", "a", "b", "b"], k=1)
    >>> figure.explorer.state.predict([(7, 7)])
    ['b']
    >>> pyplot.close(figure)
    """
    data = select_features(X, y, features, feature_names, target_names, groups)
    state = ExplorerState(data, k, metric, scale, query, seed)
    figure = pyplot.figure(figsize=(10.5, 6.6), layout="none")
    if figure.canvas.manager:
        figure.canvas.manager.set_window_title("k-NN explorer")
    # matplotlib holds callbacks weakly, so the figure must keep the widgets alive.
    figure.explorer = Explorer(figure, state)  # type: ignore[attr-defined]
    return figure


class Explorer:
    """The widgets and artists: the plane, and beside it the controls, scores and vote."""

    def __init__(self, figure: Figure, state: ExplorerState) -> None:
        self.figure, self.state = figure, state
        self.ax = figure.add_axes((0.085, 0.13, 0.52, 0.81))
        x_label, y_label = state.data.feature_names
        prepare_axes(self.ax, x_label, y_label)
        self.ax.set_title(
            "Click or drag to move the query", size=FONT_SIZE, color="0.35"
        )
        self.ax.set_box_aspect(1)
        self._add_controls()
        self._add_text_fields()

        # The artists of each layer of the plane, to be removed when it is redrawn.
        self._layers: dict[str, Sequence[Artist]] = {}
        self._is_mouse_down = False
        self._is_dragging_query = False
        self._reset_viewport()
        self._draw_figure()

        figure.canvas.mpl_connect("button_press_event", self._handle_mouse_press)
        figure.canvas.mpl_connect("motion_notify_event", self._handle_mouse_motion)
        figure.canvas.mpl_connect("button_release_event", self._handle_mouse_release)
        figure.canvas.mpl_connect("key_press_event", self._handle_key_press)
        manager = figure.canvas.manager
        if manager and manager.key_press_handler_id is not None:
            # _handle_key_press calls this default handler, but not for the log-scale keys.
            figure.canvas.mpl_disconnect(manager.key_press_handler_id)
        self.ax.callbacks.connect("xlim_changed", self._handle_viewport_change)
        self.ax.callbacks.connect("ylim_changed", self._handle_viewport_change)

    def _add_controls(self) -> None:
        state = self.state
        label_style: dict[str, Sequence[Any]] = {"fontsize": [FONT_SIZE]}
        self.k_slider = Slider(
            self._add_panel_axes(0.025, 0.89, 0.27, 0.06),
            "k",
            valmin=1,
            valmax=self._get_slider_maximum(),
            valinit=state.k,
            valstep=1,
            initcolor="none",
            color="0.4",
            handle_style={"size": 16},
        )
        self.k_slider.label.set(fontsize=FONT_SIZE + 4, x=-0.05)
        self.k_slider.valtext.set(fontsize=FONT_SIZE + 4, x=1.05)
        self.metric_buttons = RadioButtons(
            self._add_panel_axes(-0.02, 0.64, 0.17, 0.23),
            [metric.title() for metric in METRICS],
            active=METRICS.index(state.metric),
            useblit=False,
            label_props=label_style,
            radio_props={"s": 110, "facecolor": "0.15"},
        )
        self.scale_checkbox = CheckButtons(
            self._add_panel_axes(0.165, 0.77, 0.175, 0.1),
            ["Scaling"],
            [state.scale],
            useblit=False,
            label_props=label_style,
            frame_props={"s": 150},
            check_props={"s": 90},
        )
        button_ax = self._add_panel_axes(0.18, 0.67, 0.16, 0.075)
        button_ax.set_frame_on(True)
        self.resample_button = Button(
            button_ax, "Resample", color="0.93", hovercolor="0.85", useblit=False
        )
        self.resample_button.label.set_fontsize(FONT_SIZE)

        self.k_slider.on_changed(self._handle_k_change)
        self.metric_buttons.on_clicked(self._handle_metric_click)
        self.scale_checkbox.on_clicked(self._handle_scale_click)
        self.resample_button.on_clicked(self._handle_resample_click)
        # Each handler ends in a redraw, so the widgets need not request another.
        for widget in (self.k_slider, self.metric_buttons, self.scale_checkbox):
            widget.drawon = False

    def _add_text_fields(self) -> None:
        add_text = self.figure.text
        center = PANEL_LEFT + PANEL_WIDTH / 2
        add_text(PANEL_LEFT, 0.585, "Accuracy", size=FONT_SIZE, weight="bold")
        self.training_accuracy_text = add_text(
            PANEL_LEFT, 0.515, "", size=FONT_SIZE + 10
        )
        self.test_accuracy_text = add_text(center, 0.515, "", size=FONT_SIZE + 10)
        self.training_count_text = add_text(PANEL_LEFT, 0.475, "", size=FONT_SIZE - 2)
        self.test_count_text = add_text(center, 0.475, "", size=FONT_SIZE - 2)
        self.vote_ax = self._add_panel_axes(0, 0.045, PANEL_WIDTH, 0.385)
        self.status_text = add_text(0.01, 0.012, "", size=FONT_SIZE - 3, color="0.3")

    def _add_panel_axes(
        self, left: float, bottom: float, width: float, height: float
    ) -> Axes:
        ax = self.figure.add_axes((PANEL_LEFT + left, bottom, width, height))
        ax.set(frame_on=False, navigate=False, xticks=[], yticks=[])
        return ax

    # Event handlers

    def _handle_k_change(self, k: float) -> None:
        previous_k = self.state.k
        self.state.set_k(round(k))
        self._update_slider()
        if self.state.k != previous_k:
            self._draw_regions()
            self._draw_query()

    def _handle_key_press(self, event: Any) -> None:
        increments = {"up": 1, "down": -1}
        if event.key in increments:
            self._handle_k_change(self.state.k + increments[event.key])
        elif event.key not in rcParams["keymap.xscale"] + rcParams["keymap.yscale"]:
            key_press_handler(event)

    def _handle_metric_click(self, name: str | None) -> None:
        was_angular = self.state.is_angular
        try:
            self.state.set_metric(str(name).lower())
        except InputValueError as error:
            self.metric_buttons.set_active(METRICS.index(self.state.metric))
            self.status_text.set_text(str(error))
            self.figure.canvas.draw_idle()
            return
        if self.state.is_angular != was_angular:
            self._reset_viewport()
        self._draw_figure()

    def _handle_scale_click(self, _: object) -> None:
        self.state.set_scale(self.scale_checkbox.get_status()[0])
        self._draw_figure()

    def _handle_resample_click(self, _: object) -> None:
        self.state.resample_rows()
        self._draw_figure()

    def _handle_mouse_press(self, event: Any) -> None:
        self._is_mouse_down = True
        # The toolbar holds the lock while its zoom or pan tool is active.
        is_tool_active = self.figure.canvas.widgetlock.locked()
        if event.inaxes is self.ax and event.button == MouseButton.LEFT:
            self._is_dragging_query = not is_tool_active
            self._handle_mouse_motion(event)

    def _handle_mouse_motion(self, event: Any) -> None:
        if self._is_dragging_query and event.inaxes is self.ax:
            self.state.query = float(event.xdata), float(event.ydata)
            self._draw_query()

    def _handle_mouse_release(self, _: object) -> None:
        self._is_mouse_down = False
        self._is_dragging_query = False
        self._handle_viewport_change()

    def _handle_viewport_change(self, _: object = None) -> None:
        """Trace the regions of a changed viewport, unless a pan is still in progress."""
        if not self._is_mouse_down and self._get_viewport() != self._traced_viewport:
            self._draw_regions()
            self._draw_query()

    # Drawing

    def _get_viewport(self) -> Viewport:
        left, right = sorted(map(float, self.ax.get_xlim()))
        bottom, top = sorted(map(float, self.ax.get_ylim()))
        return Viewport(left, right, bottom, top)

    def _reset_viewport(self) -> None:
        viewport = self.state.compute_home_viewport()
        self.ax.set_xlim(viewport.left, viewport.right, emit=False)
        self.ax.set_ylim(viewport.bottom, viewport.top, emit=False)
        if toolbar := getattr(self.figure.canvas, "toolbar", None):
            toolbar.update()  # clears the history behind its Home button

    def _replace_layer(self, layer: str, artists: Sequence[Artist]) -> None:
        for artist in self._layers.get(layer, []):
            artist.remove()
        self._layers[layer] = artists

    def _get_slider_maximum(self) -> int:
        """Return the number of training rows, or 2: the slider needs a non-empty range."""
        return max(len(self.state.train), 2)

    def _update_slider(self) -> None:
        """Update the slider's range and value from the state."""
        slider = self.k_slider
        slider.valmax = self._get_slider_maximum()
        slider.ax.set_xlim(slider.valmin, slider.valmax)
        slider.eventson = False
        slider.set_val(self.state.k)
        slider.eventson = True

    def _draw_figure(self) -> None:
        self._update_slider()
        self._draw_training_rows()
        self._draw_regions()
        self._draw_query()

    def _draw_training_rows(self) -> None:
        state, data = self.state, self.state.data
        points = pick(data.points, state.train)
        labels = pick(data.labels, state.train)
        markers = draw_rows(self.ax, points, labels, list(data.class_names))
        if state.is_angular:
            markers.append(draw_origin(self.ax))
        self._replace_layer("training rows", markers)
        self.training_count_text.set_text(f"{len(state.train)} training rows")
        self.test_count_text.set_text(f"{len(state.test)} test rows")
        self.status_text.set_text(state.describe_excluded_rows())

    def _draw_regions(self) -> None:
        state = self.state
        self._traced_viewport = self._get_viewport()
        regions = state.compute_regions(self._traced_viewport)
        classes = list(state.data.class_names)
        self._replace_layer("regions", draw_regions(self.ax, regions, classes))
        self.training_accuracy_text.set_text(
            f"{state.compute_accuracy(state.train):.3f}"
        )
        self.test_accuracy_text.set_text(f"{state.compute_accuracy(state.test):.3f}")

    def _draw_query(self) -> None:
        """Draw the query and its vote, and request the redraw. Every handler ends here."""
        vote = self.state.compute_vote()
        x, y = self.state.query
        artists: list[Artist] = [*self.ax.plot(x, y, "*", ms=17, mfc="white", mec="k")]
        if vote:
            artists += self._draw_neighbors(vote)
        self._replace_layer("query", artists)
        # The axes format a coordinate to the precision of one pixel.
        coordinates = self.ax.format_xdata(x), self.ax.format_ydata(y)
        query_text = f"({', '.join(number.strip(' .') for number in coordinates)})"
        self._replace_layer(
            "vote", draw_vote_chart(self.vote_ax, self.state, vote, query_text)
        )
        self.figure.canvas.draw_idle()

    def _draw_neighbors(self, vote: Vote) -> list[Artist]:
        neighbors = pick(self.state.data.points, vote.neighbors)
        segments = [(self.state.query, neighbor) for neighbor in neighbors]
        lines = LineCollection(segments, colors="0.1", linewidths=0.9, zorder=0.8)
        outline = self.state.trace_ball(vote, self._get_viewport())
        ball = Polygon(outline, fc=(1, 1, 1, 0.4), ec="k", linewidth=1.8, zorder=0.5)
        return [self.ax.add_artist(ball), self.ax.add_artist(lines)]
