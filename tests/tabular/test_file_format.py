"""Each variant of a file gives the clean file's table, or an error with the cause."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pets import (
    BODY,
    CLEAN,
    LABELS,
    LINES,
    NAMES,
    ROWS,
    SIZES,
    append_column,
    format_columns,
    format_xy,
)

from knn_from_scratch.library.errors import InputValueError

EQUIVALENT_FILES = {
    "no header": BODY,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, no header": BODY.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": BODY.replace(",", " ").replace(".", ","),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\tred", "\t\tred"),
    "runs of spaces": " " + CLEAN.replace(",", "   "),
    "bars": CLEAN.replace(",", "|"),
    "CR line endings": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + BODY,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in the header": CLEAN.replace("kind", "kind,"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "single quotes": "'" + CLEAN.replace(",", "','").replace("\n", "'\n'")[:-1],
    "title": "Pets of 2026\n\n" + CLEAN,
    "padded title": "Pets,,,\n" + CLEAN,
    "mixed case": CLEAN.replace("cat", "CAT ", 2).replace("red", "Red", 1),
    "unit": CLEAN.replace(".5,red", ".5 kg,red").replace(".5,blue", ".5 kg,blue"),
    "currency, no header": "$" + BODY.replace("\n", "\n$")[:-1],
}


def list_labelled_rows(dataset):
    return [[*row, label] for row, label in zip(dataset.data, dataset.target)]


@pytest.mark.parametrize("variant", EQUIVALENT_FILES)
def test_format_variant_gives_the_clean_table(load_content, variant):
    dataset = load_content(EQUIVALENT_FILES[variant])
    assert list_labelled_rows(dataset) == ROWS and dataset.ignored == {}


UNCLOSED_QUOTE = CLEAN.replace("dog", '"dog', 1)
LENGTH_SUM = sum(row[2] for row in ROWS)
INVALID_FILES = [
    (CLEAN.replace(",kind", ""), "Line 1 has 3 cell.*give every column one name"),
    ("Pets\n" + BODY, "Line 1 has 1 cell.*title"),
    (CLEAN + "1,red,2,cat,3\n", "Line 26 has 5 cell"),
    (CLEAN + CLEAN, "Line 26 repeats the header"),
    (CLEAN.replace(",", ":"), "Only one column"),
    ("heavy" + BODY[3:], "could be a header"),
    (CLEAN + "1,,2,Total\n", "Line 26 looks like a totals row"),
    (BODY + f"102,,{LENGTH_SUM},alle\n", "Line 25 looks like a totals row"),
    (append_column("fee", ["$1", "$2", "$3"] * 8) + "\n,,,alle,$48", "totals row"),
    (CLEAN + "4,,1,cat Average\n2,,3,dog Average\n", "Line 27 looks like a totals"),
    (CLEAN + "4,,1,mean\n2,,3,std\n" * 2, "Line 29 looks like a totals"),
    (CLEAN + "4,,1,Mean\n2,,0.7,SD\n", "Line 27 looks like a totals"),
    (CLEAN + "2,,0.7,s.d.\n", "Line 26 looks like a totals"),
    (CLEAN + ",,,from the vet\n", "Line 26 looks like a title or a footnote"),
    (UNCLOSED_QUOTE, "Line 14 opens a quote"),
    (UNCLOSED_QUOTE.replace("\n", "\n\n"), "Line 27 opens a quote"),
    (UNCLOSED_QUOTE.replace("\n", "\r\r\n"), "Line 27 opens a quote"),
    (CLEAN.replace(",red", ',"red', 2), "Line 2 opens a quote"),
    (" \n,,\n", "is empty"),
    ("@relation pets\n@attribute weight real\n@data\n" + BODY, "ARFF"),
    (b"PK\x03\x04\xff", "workbook"),
    (CLEAN.replace("red", "rosé").encode("cp1252"), "not UTF-8.*encoding='cp1252'"),
    ("1," * 1_000_000, "too large.*a line of over"),
    ("1,a\n" * 50_002, "too large.*over 50,000 rows.*scikit-learn"),
]


@pytest.mark.parametrize(
    "content, message", INVALID_FILES, ids=[message for _, message in INVALID_FILES]
)
def test_invalid_file_raises_with_the_cause(load_content, content, message):
    with pytest.raises(ValueError, match=message):
        load_content(content)


def test_header_without_rows_raises(load_content):
    with pytest.raises(ValueError, match="rows below it"):
        load_content(LINES[0] + "\n", "kind")


@pytest.mark.parametrize(
    "limit, value, message",
    [
        ("lines.MAX_ROWS", 23, "over 23 rows"),
        ("lines.MAX_CELLS", 80, "over 80 cells"),
        ("lines.MAX_FILE_BYTES", 80, "over 80 bytes"),
        ("features.MAX_ENCODED_CELLS", 95, r"\(colour\).*one-hot.*ignore='colour'"),
    ],
)
def test_size_limit_is_enforced_and_named(
    load_content, monkeypatch, limit, value, message
):
    monkeypatch.setattr(f"knn_from_scratch.datasets.tabular.{limit}", value)
    with pytest.raises(ValueError, match=message):
        load_content(CLEAN)


def test_table_at_the_size_limits_loads(load_content, monkeypatch):
    package = "knn_from_scratch.datasets.tabular"
    monkeypatch.setattr(f"{package}.lines.MAX_ROWS", 24)
    monkeypatch.setattr(f"{package}.lines.MAX_CELLS", 96)
    monkeypatch.setattr(f"{package}.features.MAX_ENCODED_CELLS", 96)
    assert list_labelled_rows(load_content(CLEAN)) == ROWS


def test_encoding_option_decodes_the_file(load_content):
    content = CLEAN.encode("utf-16")
    assert list_labelled_rows(load_content(content, encoding="utf-16")) == ROWS
    with pytest.raises(ValueError, match="such as encoding='utf-16'"):
        load_content(content, encoding="cp1252")


def test_space_after_each_comma_does_not_make_commas_decimal(load_content):
    body = format_columns([0, 1] * 12, SIZES, SIZES[::-1], delimiter=", ")
    assert load_content("y, a, b\n" + body, "y").feature_names == ["a", "b"]


def test_category_named_average_is_not_a_summary_row(load_content):
    ratings = ["good", "poor"] * 11 + ["average", "good"]
    assert load_content(append_column("rating", ratings)).data[-2][-1] == "average"


@pytest.mark.parametrize("title", ["Pets", "# Pets, all of them"])
def test_skipped_title_is_noted(load_content, title):
    notes = load_content(f"{title}\n{CLEAN}").notes
    assert notes == ["Skipped a title: the header is line 2."]


def test_header_is_detected_above_categorical_columns(load_content):
    body = format_columns(["red", "blue", "blue"] * 8, LABELS)
    assert load_content("colour,kind\n" + body, 2).feature_names == ["colour"]
    assert len(load_content(body, 2).data) == 24


def test_name_with_a_unit_is_a_header_above_plain_numbers(load_content):
    content = format_xy(SIZES).replace("x", "100m")
    assert load_content(content, 2).feature_names == ["100m"]


def test_pandas_column_numbers_are_not_read_as_data(load_content):
    content = "0,1,2\n" + format_columns(SIZES, SIZES[::-1], [0, 1] * 12)
    with pytest.raises(ValueError, match="could be a header"):
        load_content(content, 3)


def test_label_name_resolves_an_ambiguous_header(load_content):
    content = "2024,kind\n" + format_columns(SIZES, LABELS)
    assert load_content(content, "kind").feature_names == ["2024"]
    with pytest.raises(ValueError, match="could be a header"):
        load_content(content, 2)


numbers = st.integers(-9999, 9999).map(lambda n: n / 10 + 0.01)
words = st.sampled_from(["red", "dark blue", 'a "b"', "x,y", "p;q", "é"])


@given(
    st.lists(st.tuples(numbers, st.none() | numbers, words), min_size=8, max_size=20),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_generated_table_round_trips(
    load_content, rows, delimiter, line_ending, quoting, has_header
):
    table = [[*row, "ab"[i % 2]] for i, row in enumerate(rows)]
    file = io.StringIO()
    writer = csv.writer(
        file, delimiter=delimiter, lineterminator=line_ending, quoting=quoting
    )
    writer.writerows([NAMES, *table] if has_header else table)
    try:
        dataset = load_content(file.getvalue(), keep=[1, 2, 3])
    except ValueError as error:
        assert "totals row" in str(error)  # the last row may be the sum by chance
    else:
        assert list_labelled_rows(dataset) == table


corrupted_files = st.builds(
    lambda start, length, text: CLEAN[:start] + text + CLEAN[start + length :],
    st.integers(0, 80) | st.integers(0, len(CLEAN)),
    st.integers(0, 20),
    st.text('",;\t \n1.e-?$%', max_size=6) | st.text("é\0\x85\u2028٣−😀", max_size=3),
)


@settings(max_examples=100)
@given(
    st.binary() | st.text('ab12,;\t ."\n') | corrupted_files,
    st.sampled_from(["1", "2", "4"]),
)
def test_arbitrary_bytes_give_a_table_or_an_input_error(load_content, content, label):
    try:
        dataset = load_content(content, label)
    except InputValueError as error:
        assert str(error).startswith("data.csv: ") and str(error).endswith(".")
    else:
        assert {len(row) for row in dataset.data} == {len(dataset.feature_names)}
        assert len(dataset.data) == len(dataset.target)
