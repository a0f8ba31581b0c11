"""Figures show the correct numbers, and are saved atomically."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import knn_from_scratch as knn
from knn_from_scratch import plots
from knn_from_scratch.grader import course

PNG_SIGNATURE = b"\x89PNG"


def test_region_color_matches_its_class_markers():
    [ax] = plots.panels(1)
    X, y = [[0, 0], [10, 0]], ["left", "right"]
    plots.plot_decision_boundary(knn.KNeighborsClassifier(1), X, y, steps=4, ax=ax)
    for row, region, markers in zip(X, ax.patches, ax.collections, strict=True):
        assert region.get_path().contains_point(row)
        assert region.get_facecolor()[:3] == tuple(markers.get_facecolor()[0][:3])


def test_boundary_plot_has_equal_aspect_and_includes_the_origin_under_cosine():
    X, y = [[4, 5], [6, 4]], ["steep", "flat"]
    for metric in ("euclidean", "cosine"):
        [ax], model = plots.panels(1), knn.KNeighborsClassifier(1, metric=metric)
        plots.plot_decision_boundary(model, X, y, steps=13, ax=ax)
        assert ax.get_aspect() == 1 and len(ax.patches) == 2
        shows_origin = ax.get_xlim()[0] < 0 and ax.get_ylim()[0] < 0
        is_cosine = metric == "cosine"
        assert shows_origin == is_cosine


def test_cosine_regions_follow_a_scaler_that_shifts_the_origin():
    X, y = [[4, 4], [6, 6]], ["low", "high"]
    cosine = knn.KNeighborsClassifier(1, metric="cosine")
    model = knn.make_pipeline(knn.StandardScaler(), cosine)
    ax = plots.plot_decision_boundary(model, X, y, steps=8, ax=plots.panels(1)[0])
    _, low = (patch.get_path() for patch in ax.patches)
    assert low.contains_point([4.5, 4.5]) and not low.contains_point([5.5, 5.5])


def test_label_outside_the_classes_gets_no_patch():
    [ax] = plots.panels(1)
    plots.plot_grid([["a", None]] * 2, [0, 2], [0, 1], [[0, 0]], ["a"], ax=ax)
    [region] = ax.patches
    assert region.get_path().get_extents().bounds == (0, 0, 1, 1)


def test_edit_table_legend_lists_the_edit_script():
    text_artists = (
        plots.plot_edit_table("cats", "hat", ax=plots.panels(1)[0]).get_legend().texts
    )
    names = [text.get_text()[2:] for text in text_artists]
    assert names == ["substitute c with h", "keep a", "keep t", "delete s"]


def test_standard_deviations_are_drawn_as_a_band():
    first, second = plots.panels(2)
    means, deviations = [0.5, 0.75], [0.25, 0.125]
    plots.plot_learning_curves(
        {"3-NN": (means, deviations)}, fractions=[1, 3], ax=first
    )
    plots.plot_accuracy_by_k(
        [1, 3], {"3-NN": means}, deviations={"3-NN": deviations}, ax=second
    )
    for ax in (first, second):
        corners = set(map(tuple, ax.collections[0].get_paths()[0].vertices.tolist()))
        assert corners == {(1, 0.25), (1, 0.75), (3, 0.625), (3, 0.875)}


def test_curve_joins_the_means_in_order_of_k():
    [ax] = plots.panels(1)
    plots.plot_accuracy_by_k([3, 1], {"cv": [[0.5, 1], [0.25, 0.25]]}, ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.25], [3, 0.75]]


def test_single_score_per_k_is_drawn_without_a_band():
    [ax] = plots.panels(1)
    plots.plot_accuracy_by_k([1, 3], {"pooled": [[0.5], [0.75]]}, ax=ax)
    assert not ax.collections and ax.lines[0].get_label() == "pooled"


def test_plot_points_rejects_other_than_two_features():
    with pytest.raises(ValueError, match="X must have 2 features, got 4"):
        plots.plot_points(*knn.load_iris(return_X_y=True))


@pytest.fixture
def blank_axes():
    """Provide axes that are quick to render."""
    ax = Figure((0.2, 0.2)).add_subplot()
    ax.set_axis_off()
    return ax


@pytest.mark.parametrize("name", ["figure.png", "figure", "figure."])
def test_save_adds_a_missing_suffix(name, blank_axes, tmp_path):
    plots.save(blank_axes, f"{tmp_path}/{name}")
    [path] = tmp_path.iterdir()
    assert path.name == "figure.png" and path.read_bytes().startswith(PNG_SIGNATURE)


def test_save_accepts_a_file_object(blank_axes):
    plots.save(blank_axes, file := io.BytesIO())
    assert file.getvalue().startswith(PNG_SIGNATURE)


def test_failed_save_preserves_the_existing_file(blank_axes, tmp_path, monkeypatch):
    def write_partially(figure, path, **options):
        Path(path).write_bytes(b"truncated")
        raise OSError("No space left on device")

    monkeypatch.setattr(Figure, "savefig", write_partially)
    path = tmp_path / "figure.png"
    path.write_bytes(b"previous")
    with pytest.raises(OSError, match="No space"):
        plots.save(blank_axes, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"previous"


def test_exercise_7_script_saves_its_figure_without_a_display(tmp_path):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
    script = course.SOLUTIONS_DIRECTORY / "ex07_boundary.py"
    environment["MPLBACKEND"] = "TkAgg"  # which would fail, if it were ever started
    subprocess.run([sys.executable, script], cwd=tmp_path, env=environment, check=True)
    assert Path(tmp_path, "my_boundary.png").read_bytes().startswith(PNG_SIGNATURE)
