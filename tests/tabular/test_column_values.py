"""The cells of a column become numbers, categories, labels or missing values."""

from random import Random

import pytest
from pets import CLEAN, LABELS, SIZES, append_column, format_columns, format_xy

import knn_from_scratch as knn

TEMPERATURES = [round(36 + size * 0.3, 1) for size in SIZES]


def list_first_feature(dataset):
    return [row[0] for row in dataset.data]


# Missing values


@pytest.mark.parametrize("token", ["", "?", "NA", "NaN", "n/a", "#N/A", "<NA>", "NULL"])
def test_default_token_is_a_missing_feature_or_label(load_content, token):
    dataset = load_content(f"{CLEAN}{token},{token},1,dog\n1,red,1,{token}\n")
    assert dataset.data[-1] == [None, None, 1]
    assert (dataset.unlabelled, len(dataset.data)) == (1, 25)


@pytest.mark.parametrize("token", ["None", "-", "--", "."])
def test_token_is_missing_only_in_a_numeric_column(load_content, token):
    assert load_content(f"{CLEAN}{token},{token},1,dog\n").data[-1] == [None, token, 1]


def test_column_token_adds_to_the_defaults_in_that_column_only(load_content):
    content = f"{CLEAN}0,NA,0,dog\n"
    assert load_content(content, missing="Weight=0.0").data[-1] == [None, None, 0]
    assert load_content(content, missing=["1=0", "x"]).data[-1] == [None, "NA", 0]
    with pytest.raises(ValueError, match="no column 'wieght'"):
        load_content(content, missing="wieght=0")


def test_global_numeric_token_spares_the_label_and_the_group(load_content):
    content = "g,x,y\n" + format_columns([0, 0, 1, 1] * 6, SIZES, [0, 1] * 12)
    dataset = load_content(content, "y", missing=0, group="g")
    assert (dataset.data[0], dataset.target) == ([None], [0, 1] * 12)
    assert dataset.groups == [0, 0, 1, 1] * 6
    assert "still a class" in dataset.notes[0] and "missing='y=0'" in dataset.notes[0]


@pytest.mark.parametrize("token, missing", [("-1", "y=-1"), ("void", "void")])
def test_label_token_drops_its_rows(load_content, token, missing):
    content = format_xy(SIZES, ["0", "1", token] * 8)
    assert load_content(content, "y", missing=missing).unlabelled == 8


# Sentinels


@pytest.mark.parametrize(
    "measurements, sentinels",
    [
        (TEMPERATURES, [-999]),
        (TEMPERATURES, [9999]),
        (TEMPERATURES, [-999, -99, 999, 9999]),
        ([*TEMPERATURES, 0, 0], [99]),
        ([1 + size % 5 for size in SIZES], [99]),
        ([size % 2 for size in SIZES], [9]),
        ([size * 5000 for size in SIZES], [-999]),
    ],
)
def test_repeated_sentinel_raises_until_an_option_settles_it(
    load_content, measurements, sentinels
):
    cells = measurements + sentinels * 2
    content = format_xy(cells)
    entries = [f"x={sentinel}" for sentinel in sentinels]
    with pytest.raises(ValueError, match=".*".join([*entries, "keep='x'"])):
        load_content(content, "y", features="x")
    masked = list_first_feature(load_content(content, "y", missing=entries))
    assert masked == measurements + [None] * len(sentinels) * 2
    assert list_first_feature(load_content(content, "y", keep="x")) == cells


@pytest.mark.parametrize(
    "cells",
    [
        SIZES,
        [0, 594, 0, 99999, 3100, 0, 41310, 7688, 0, 15024] * 2,  # as in the census data
        [size * 100 - 999 for size in SIZES],
        [1, 2, 9, 9, 2, 1],
    ],
)
def test_plausible_values_get_no_question_or_note(load_content, cells):
    dataset = load_content(format_xy(cells), "y")
    assert (list_first_feature(dataset), dataset.notes) == (cells, [])


@pytest.mark.parametrize(
    "token, count", [("0", 5), ("-1", 2), ("-999", 1), ("9999", 1)]
)
def test_zero_or_single_outlier_gets_a_note(load_content, token, count):
    content = format_xy([f"{token}.0"] * count + [110 + 5 * size for size in SIZES])
    [note] = load_content(content, "y").notes
    assert f"missing='x={token}'" in note
    assert load_content(content, "y", missing=token).data[0] == [None]


# Numbers


@pytest.mark.parametrize(
    "template, unit",
    [
        *[(f"{{}}{unit}", unit) for unit in ["%", "kg", "m2", "°C"]],
        *[(f"{{}} {unit}", unit) for unit in ["cm", "years", "mg/dL", "€"]],
        *[(f"{unit}{{}}", unit) for unit in ["$", "₹"]],
        *[(f"{unit} {{}}", unit) for unit in ["USD", "R$"]],
    ],
)
def test_uniform_unit_is_removed_and_noted(load_content, template, unit):
    dataset = load_content(format_xy(map(template.format, SIZES)), "y")
    assert list_first_feature(dataset) == SIZES
    assert dataset.notes == [f"Read as numbers, without the unit: x ({unit})."]


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["$1,200.50", "-$3", "($4.25)"], [1200.5, -3, -4.25]),
        (["$1,200", "$950", "$-7"], [1200, 950, -7]),
        (["1.200,50 €", "1.300 €", "7 €"], [1200.5, 1300, 7]),
        (["1,200,000", "1,200", "7"], [1_200_000, 1200, 7]),
        (["1 200,5", "1\xa0300", "1'400"], [1200.5, 1300, 1400]),
        (["1.250", "3.125", "2.500"], [1.25, 3.125, 2.5]),
        (["1,250", "3,1250", "2"], [1.25, 3.125, 2]),
        (["\N{MINUS SIGN}2", "1e3", "+.5"], [-2, 1000, 0.5]),
        (["1 day", "2 days", "3 days"], [1, 2, 3]),
    ],
)
def test_formatted_number_is_parsed(load_content, cells, expected):
    dataset = load_content(format_xy(cells * 3, delimiter="\t"), "y")
    assert list_first_feature(dataset) == expected * 3


def test_numeric_token_matches_a_cell_with_a_unit(load_content):
    content = format_xy(["-999 cm", "-999", "170 cm", "180 cm"])
    dataset = load_content(content, "y", missing="x=-999")
    assert list_first_feature(dataset) == [None, None, 170, 180]


@pytest.mark.parametrize(
    "cells, delimiter, message",
    [
        (
            ["172 cm", "1.8 m", "165 cm"],
            ",",
            "'1.8 m' on line 3 and .* different units",
        ),
        (["$5", "€5", "$7"], ",", "different units"),
        (["8.9%", "0.089", "7%"], ",", "different units"),
        (["1,200", "7", "9"], "\t", "decimal or thousands"),
        (["1.200", "7", "9"], ";", "decimal or thousands"),
        (["850", "1.200", "920"], ",", "decimal or thousands"),
        (["1,200 kg", "850 kg", "9 kg"], ";", "decimal or thousands"),
        (["1,5", "2.5", "3.5"], ";", "'1,5' on line 2 implies the decimal separator"),
        (["$1,2,3.4", "$1.5", "$2"], ";", "is not a number"),
        (["1.5", "2.5", "heavy"], ",", "'heavy' on line 4 is not a number"),
    ],
)
def test_ambiguous_number_raises(load_content, cells, delimiter, message):
    with pytest.raises(ValueError, match=rf"Column 1 \(x\): .*{message}.*ignore='x'"):
        load_content(format_xy(cells * 8, delimiter=delimiter), "y")


def test_columns_with_different_decimal_separators_raise(load_content):
    with pytest.raises(
        ValueError, match=r"\(price\): '1,5' .* other numbers have '\.'"
    ):
        load_content(append_column("price", ['"1,5"', "2"] * 12))


@pytest.mark.parametrize(
    "cells", [["absent"] * 14 + SIZES[:10], [0.5, 1.5] * 10 + ["p", "q", "r", "s"]]
)
def test_column_is_numeric_if_most_values_or_most_cells_are(load_content, cells):
    with pytest.raises(ValueError, match="in a numeric column"):
        load_content(append_column("dose", cells))


# Categories


@pytest.mark.parametrize(
    "levels",
    [
        ["2", "3", "4", "5more"],
        ["4th", "5th", "6th", "7th"],
        ["2G", "3G", "4G", "5G"],
        ["12 months", "24 months", "36 months", "60 months"],
        ["AA", "Aa", "aa", "aA"],
        ["26.9.2024", "1.2.3", "10.0.0.1", "4.5.6"],
    ],
)
def test_levels_stay_separate_categories(load_content, levels):
    assert load_content(append_column("z", levels * 6)).categories["z"] == set(levels)


def test_numbers_beside_over_twenty_words_are_categories(load_content):
    cells = Random(0).sample([*range(30), *(f"w{i}" for i in range(21))] * 4, 204)
    content = format_xy(cells, Random(0).choices("ab", k=204))
    assert list(load_content(content, "y").categories) == ["x"]


@pytest.mark.parametrize(
    "levels",
    [["AA", "Aa", "aa", "B"], ["2", "4", "4", "5more"], ["1.5", "01", "1", "2"]],
)
def test_categorical_option_reads_cells_verbatim(load_content, levels):
    dataset = load_content(append_column("z", levels * 6), categorical="z")
    assert [row[-1] for row in dataset.data] == levels * 6


def test_encoder_accepts_numeric_categories(load_content):
    content = format_xy(range(10_001, 10_025))
    dataset = load_content(content, "y", categorical="x")
    assert len(knn.TableEncoder().fit(dataset.data).transform(dataset.data)[0]) == 24


def test_trailing_period_is_merged_and_noted_but_a_sign_is_not(load_content):
    cells = ["Dream.", "A+", "A-"] + ["Dream", "A+", "A"] * 7
    dataset = load_content(append_column("isle", cells))
    assert dataset.categories["isle"] == {"Dream", "A+", "A-", "A"}
    assert dataset.notes == [
        "In isle, read 'Dream.' as 'Dream'. If they differ, pass categorical='isle'."
    ]


def test_whitespace_inside_a_category_is_insignificant(load_content):
    cells = ["darkred", "tan"] + ["dark red", "tan"] * 11
    categories = load_content(append_column("coat", cells)).categories
    assert categories["coat"] == {"dark red", "tan"}


def test_tied_spellings_merge_independently_of_row_order(load_content):
    for cells in ["Red", "red", "tan"], ["tan", "red", "Red"]:
        dataset = load_content(append_column("coat", cells * 8))
        assert dataset.categories["coat"] == {"red", "tan"}


def test_features_keep_the_file_order(load_content):
    dataset = load_content(CLEAN, features=[2, 1, 2])
    assert dataset.data == [row[:2] for row in load_content(CLEAN).data]
    assert dataset.requested_features == ["colour", "weight"]


# Labels


def test_missing_label_option_lists_the_distinct_value_counts(load_content):
    content = append_column("flag", ["0", "0.0", "1", "1.0"] * 6)
    with pytest.raises(ValueError, match=r"1 weight \(7\), 2 colour \(2\).*flag \(2\)"):
        load_content(content, None)


@pytest.mark.parametrize(
    "labels, options, expected_classes, expected_note",
    [
        (["3.1", "3.10", "3.2"], {}, ["3.1", "3.10", "3.2"], None),
        (["1", "1.0", "2"], {}, [1, 2], "01 and 1 are one class"),
        (["01", "1", "2"], {}, [1, 2], "01 and 1 are one class"),
        (["AA", "Aa", "B"], {}, ["Aa", "B"], "read 'AA' as 'Aa'. If they differ"),
        (["AA", "Aa", "B"], {"categorical": "y"}, ["AA", "Aa", "B"], None),
        (["AA", "Aa", "aa"], {}, ["AA", "Aa", "aa"], None),
        (["NA", "EU", "AS"], {"missing": "?"}, ["AS", "EU", "NA"], None),
        (["NA", "EU", "AS"], {}, ["AS", "EU"], "A label of NA is a missing value"),
    ],
)
def test_labels_stay_distinct_or_get_a_note(
    load_content, labels, options, expected_classes, expected_note
):
    dataset = load_content(format_xy(SIZES, labels * 8), "y", **options)
    assert dataset.target_names == expected_classes
    assert expected_note in dataset.notes[0] if expected_note else not dataset.notes


@pytest.mark.parametrize("class_count, class_size", [(40, 10), (26, 20), (60, 5)])
def test_many_numbered_classes_are_accepted(load_content, class_count, class_size):
    labels = [i // class_size for i in range(class_count * class_size)]
    content = format_xy(Random(0).choices(range(9), k=len(labels)), labels)
    assert load_content(content, "y").target == labels


@pytest.mark.parametrize(
    "labels, message",
    [
        ([i % 12 + 0.5 for i in range(72)], "a measurement"),
        ([i // 3 for i in range(36)], "a measurement"),
        ([18 + i % 60 for i in range(300)], "a measurement"),
        ([f"name{i}" for i in range(8)], "an id or free text"),
        (["x"] + [0, 1] * 12, "'x' on line 2 is a word among numbered classes"),
    ],
)
def test_implausible_label_raises_until_it_is_categorical(
    load_content, labels, message
):
    content = format_xy(Random(0).choices(range(5), k=len(labels)), labels)
    with pytest.raises(ValueError, match=f"{message}.*categorical='y'"):
        load_content(content, "y")
    assert load_content(content, "y", categorical="y").target == list(map(str, labels))


def test_single_class_raises(load_content):
    with pytest.raises(ValueError, match="single class"):
        load_content(CLEAN.replace("dog", "cat"))


# Error messages


def test_newline_in_a_cell_or_name_adds_no_line_to_the_message(load_content):
    cells = ['"two\nlines"', *SIZES[1:]]
    content = '"a\nb",c,y\n' + format_columns(cells, cells, LABELS)
    with pytest.raises(ValueError, match="2 columns need a decision") as error:
        load_content(content, "y")
    assert len(str(error.value).splitlines()) == 3


def test_suggested_argument_is_not_another_columns_name(load_content):
    content = "x,a b,2,y\n" + format_columns(SIZES, ["?!", *SIZES], SIZES, LABELS)
    with pytest.raises(ValueError, match="ignore='a b'"):
        load_content(content, "y")
