"""Figures. This is the only part of the package that needs matplotlib.

Each plot function takes plain lists and an optional `ax`, and returns the axes that it
drew on. Without an `ax` it makes a new figure, which a notebook or pyplot can show.

    plane           rows with two features, and decision boundaries
    distances       unit balls, cosine's triangle and the edit table
    experiments     accuracy against k, folds, learning curves and the confusion matrix
    explorer/       the interactive figure

    canvas          the styles, axes, legends and saving that those share
    coordinates     points and rectangles
    regions         traces the outline of each class's decision region
"""

lazy from .canvas import panels, save, share_legend
lazy from .distances import plot_cosine_triangle, plot_edit_table, plot_unit_balls
lazy from .experiments import (
    plot_accuracy_by_k,
    plot_confusion_matrix,
    plot_folds,
    plot_learning_curves,
)
lazy from .explorer.figure import explore
lazy from .plane import plot_decision_boundary, plot_grid, plot_points

__all__ = [
    "explore",
    "panels",
    "plot_accuracy_by_k",
    "plot_confusion_matrix",
    "plot_cosine_triangle",
    "plot_decision_boundary",
    "plot_edit_table",
    "plot_folds",
    "plot_grid",
    "plot_learning_curves",
    "plot_points",
    "plot_unit_balls",
    "save",
    "share_legend",
]
