"""The reader of a user's data file. docs/your-own-data.md states its rules.

reader          `load_csv`, which runs the next stages in order
lines           bytes to lines of cells: size limits, encoding and delimiter
raw_table       lines to a table of strings: width, title and header
options         the arguments that name columns, resolved to indices
non_data_rows   unlabelled rows, footnotes and summary rows
categories      strings to categories, class labels and groups
numeric         strings to numbers: units, decimal and thousands separators
features        the choice of feature columns, by the next two modules
leakage         ids, and other columns that leak the label
sentinels       numbers that may stand for a missing value

cells           the syntax of one cell
raw_column      one column of strings, with its notes and problems
new_rows        rows to predict, parsed as the training rows were
"""
