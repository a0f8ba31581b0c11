"""The explorer's bar chart of the vote. It is also the legend of the classes."""

from collections import Counter

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from knn_from_scratch.neighbors import Label

from ..canvas import FONT_SIZE, escape_label, get_marker_style
from .state import ExplorerState, Vote

MAX_BARS = 5
# The x axis runs from 0 to 1. The y axis counts lines of text, downwards.
BAR_LEFT, MAX_BAR_WIDTH = 0.52, 0.38


def draw_vote_chart(
    ax: Axes, state: ExplorerState, vote: Vote | None, query_text: str
) -> list[Artist]:
    """Draw the prediction of `vote` and a bar for each class, and return the artists."""
    ax.set(xlim=(0, 1), ylim=(MAX_BARS + 2.7, -0.5))
    class_names = state.data.class_names
    if vote:
        heading = f"Vote: {escape_label(class_names[vote.winner], 18)}"
        if list(vote.counts.values()).count(vote.counts[vote.winner]) > 1:
            heading += ", in a tie"
        detail = f"at {query_text}, radius {vote.radius:.3g}"
        counts = vote.counts
    else:
        heading, detail, counts = "No vote", f"{query_text} has no direction", Counter()
    artists: list[Artist] = [
        ax.text(0, 0, heading, size=FONT_SIZE, weight="bold", va="center"),
        ax.text(0, 0.9, detail, size=FONT_SIZE - 2, va="center"),
    ]

    visible_classes = _select_visible_classes(list(class_names), counts)
    for line, label in enumerate(visible_classes, start=2):
        style = get_marker_style(list(class_names).index(label))
        width = MAX_BAR_WIDTH * counts[label] / state.k
        bar = Rectangle((BAR_LEFT, line - 0.35), width, 0.7, fc=style["color"])
        name, count_text = escape_label(class_names[label], 14), f" {counts[label]}"
        artists += [
            *ax.plot(0.025, line, markersize=9, **style),
            ax.text(0.07, line, name, size=FONT_SIZE - 1, va="center"),
            ax.add_artist(bar),
            ax.text(
                BAR_LEFT + width, line, count_text, size=FONT_SIZE - 1, va="center"
            ),
        ]
    if other_count := counts.total() - sum(counts[label] for label in visible_classes):
        text = f"other classes: {other_count}"
        artists.append(
            ax.text(0.07, MAX_BARS + 2, text, size=FONT_SIZE - 1, va="center")
        )
    return artists


def _select_visible_classes(
    classes: list[Label], counts: Counter[Label]
) -> list[Label]:
    """Return all of `classes` if they fit, or else the MAX_BARS with the highest `counts`."""
    if len(classes) <= MAX_BARS:
        return classes
    with_votes = [label for label in classes if counts[label]]
    return sorted(with_votes, key=lambda label: -counts[label])[:MAX_BARS]
