"""The explorer, behind `plots.explore` and `knn explore`.

data          selects two features from a table, and splits its rows by group
state         the settings, and the neighbors, votes and regions derived from them
figure        the widgets, their event handlers, and the drawing
vote_chart    the bar chart of the vote
"""
