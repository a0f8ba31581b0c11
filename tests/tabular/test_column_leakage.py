"""An id never becomes a feature, and no feature or repeating id is dropped silently."""

from datetime import date, timedelta
from itertools import accumulate, product
from random import Random

import pytest
from pets import CLEAN, ROWS, append_column, format_columns

ROW_COUNT = 90
LABELS = ["a"] * 25 + ["b"] * 35 + ["c"] * 30


@pytest.fixture(scope="module")
def load_column(load_content):
    """Return a function that loads a given column, a column of noise, and labels."""

    def build_and_load(name, cells, labels=LABELS, reorder=list, **options):
        rng = Random(0)
        lines = [f"{x},{rng.random():.4f},{y}" for x, y in zip(cells, labels)]
        header = [] if name is None else [f"{name},noise,y"]
        return load_content("\n".join(header + reorder(lines)), 3, **options)

    return build_and_load


def make_increasing_values(max_step, start=0):
    rng = Random(1)
    steps = [rng.randint(1, max_step) for _ in range(ROW_COUNT - 1)]
    return list(accumulate(steps, initial=start))


def add_typos(numbers):
    return [*numbers[:10], 9999, *numbers[11:50], numbers[49], *numbers[51:]]


def shuffle_items(items):
    return Random(2).sample(items, len(items))


def duplicate_lines(lines):
    return lines * 2


# Row numbers and unique ids

COUNTERS = {
    "from 1": range(1, ROW_COUNT + 1),
    "decreasing": range(500, 500 - ROW_COUNT, -1),
    "in tens": range(10, 10 * ROW_COUNT + 1, 10),
    "with skips": make_increasing_values(3),
    "with typos": add_typos(range(1, ROW_COUNT + 1)),
    "as strings": [f"P{i:03}" for i in range(ROW_COUNT)],
}
RESTARTING_COUNTER = [*range(25), *range(35), *range(30)]
NUMBERINGS = COUNTERS | {
    "timestamps": make_increasing_values(5000, start=1_700_000_000),
    "fractions": [value / 8 for value in make_increasing_values(50)],
    "restarting": RESTARTING_COUNTER,
    "restarting strings": [f"P{i}" for i in RESTARTING_COUNTER],
    "repeated measurements": [i // 4 for i in range(ROW_COUNT)],
    "dates": [
        f"{date(2024, 1, 20) + timedelta(i // 4):%d/%m/%Y}" for i in range(ROW_COUNT)
    ],
}


def assert_not_a_feature(load_column, name, cells, reorder):
    try:
        dataset = load_column(name, cells, reorder=reorder)
    except ValueError as error:
        assert "ignore=" in str(error) and "keep=" in str(error)
    else:
        assert (len(dataset.ignored), len(dataset.feature_names)) == (1, 1)


@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_numbering_of_a_sorted_file_is_not_a_feature(load_column, numbering):
    names = ["patientid", "student", "ID", "", None]
    orders = [list, lambda lines: lines[::-1], duplicate_lines]
    for name, reorder in product(names, orders):
        assert_not_a_feature(load_column, name, NUMBERINGS[numbering], reorder)


@pytest.mark.parametrize("counter", COUNTERS)
def test_counter_of_a_shuffled_file_is_not_a_feature(load_column, counter):
    for name in "student", "ID", None:
        assert_not_a_feature(load_column, name, COUNTERS[counter], shuffle_items)


@pytest.mark.parametrize(
    "name",
    ["id", "Patient ID", "patientId", "index", "row_no", "#", "", "Unnamed: 0", None],
)
def test_unnamed_or_id_named_counter_is_excluded(load_column, name):
    dataset = load_column(name, range(1, ROW_COUNT + 1))
    assert list(dataset.ignored.values()) == ["row numbers"]


@pytest.mark.parametrize(
    "name, cells, expected_reason",
    [
        ("", range(24), "row numbers"),
        ("", [*range(12)] * 2, "row numbers"),
        ("index", [*range(12)] * 2, "row numbers"),
        ("Row No.", Random(0).sample(range(101, 125), 24), "row numbers"),
        ("PetId", [7919 * i % 1000 for i in range(24)], "id"),
        ("code", [f"X{i}" for i in range(24)], "id"),
        ("notes", [f"seen on day {i}" for i in range(24)], "free text"),
        ("spare", [""] * 24, "empty"),
        ("legs", [4] * 24, "constant"),
        ("is dog", [int(row[3] == "dog") for row in ROWS], "copy of the label"),
    ],
)
def test_non_feature_is_excluded_with_a_reason_unless_requested(
    load_content, name, cells, expected_reason
):
    content = append_column(name, cells)
    [reason] = load_content(content, "KIND").ignored.values()
    assert expected_reason in reason
    assert len(load_content(content, features="1,5").feature_names) == 2


def test_subtype_is_excluded_and_its_reason_offers_group(load_content):
    content = append_column("breed", "ABCDEABCDEAB" + "VWXYZVWXYZVW")
    for variant in content, content.replace("cat", "cta", 1):
        reason = load_content(variant).ignored["breed"]
        assert "subtype of the label" in reason and "group='breed'" in reason


def test_unique_id_is_excluded_from_a_small_or_duplicated_table(load_column):
    assert "name" in load_column("name", "uvwxyz", "aaabbb").ignored
    ids = shuffle_items(range(ROW_COUNT))
    dataset = load_column("id", ids, reorder=duplicate_lines)
    assert dataset.ignored == {"id": "row numbers"}


def test_keep_overrides_exclusion(load_column):
    assert load_column("id", range(ROW_COUNT), keep="ID").ignored == {}
    with pytest.raises(ValueError, match="both ignored and kept"):
        load_column("id", range(ROW_COUNT), keep="id", ignore=1)


# Columns that could be ids or features


@pytest.mark.parametrize(
    "name", ["hours", "dose", "number of steps", "No. of reviews", "body mass index"]
)
def test_sort_key_raises_until_kept_or_ignored(load_column, name):
    hours, labels = range(1, 25), ["fail"] * 12 + ["pass"] * 12
    with pytest.raises(ValueError, match=rf"Column 1 \({name}\): It follows the order"):
        load_column(name, hours, labels)
    assert load_column(name, hours, labels, keep=name).feature_names == [name, "noise"]
    assert load_column(name, hours, labels, ignore=name).feature_names == ["noise"]


SPARSE_INTEGERS = Random(0).sample(range(99_999), ROW_COUNT)


@pytest.mark.parametrize(
    "name, cells, message",
    [
        (
            None,
            make_increasing_values(5000),
            "Column 1: It follows.*ignore='1'.*keep='1'",
        ),
        ("batch", [i // 12 for i in range(ROW_COUNT)], "follows the order"),
        ("store_id", Random(0).choices(range(4), k=ROW_COUNT), "is named like an id"),
        ("id", RESTARTING_COUNTER, "is named like an id"),
        ("patientid", SPARSE_INTEGERS, "its name could be an id's"),
        ("roll no", SPARSE_INTEGERS, "its name could be an id's"),
        (None, Random(0).sample(range(10**5, 10**7), ROW_COUNT), "long integers"),
        ("gene", ["AA", "Ab"] * 12 + ["AA"] + ["b"] * 35 + ["c"] * 30, "has one class"),
    ],
)
def test_ambiguous_column_raises_until_kept(load_column, name, cells, message):
    with pytest.raises(ValueError, match=message):
        load_column(name, cells)
    assert load_column(name, cells, keep=1).ignored == {}


def test_counter_that_restarts_in_many_small_classes_raises(load_column):
    labels = [f"c{i // 9}" for i in range(ROW_COUNT)]
    with pytest.raises(ValueError, match="follows the order"):
        load_column("plant", [*range(9)] * 10, labels)


def test_column_of_101_categories_raises_until_kept(load_column):
    towns = shuffle_items([f"town{i}" for i in range(101)] * 3)
    labels = Random(0).choices("ab", k=len(towns))
    with pytest.raises(ValueError, match="101 values.*keep='town'"):
        load_column("town", towns, labels)
    assert (
        len(load_column("town", towns, labels, keep="town").categories["town"]) == 101
    )


def test_integer_feature_of_duplicate_rows_with_unique_ids_gets_no_question(
    load_content,
):
    labels = Random(0).choices("ab", k=30)
    body = format_columns(range(90), SPARSE_INTEGERS[:30] * 3, labels * 3)
    assert load_content("id,income,y\n" + body, "y").feature_names == ["income"]


def test_random_integer_that_hides_duplicates_raises(load_content):
    rng = Random(0)
    rows = [
        f"{rng.random():.3f},{rng.random():.3f},{rng.choice('ab')}" for _ in range(30)
    ]
    references = rng.sample(range(10**6), 60)
    with pytest.raises(ValueError, match=r"csv: Column 1 \(ref\): It differs between"):
        load_content("ref,u,v,y\n" + format_columns(references, rows * 2))


# Ids that repeat


def make_visits(subject_ids, visit_counts=(4,)):
    """Return the id and the label of each visit. A subject has one random label."""
    rng = Random(3)
    visits = []
    for subject_id in subject_ids:
        visits += [(subject_id, rng.choice("ab"))] * rng.choice(visit_counts)
    return zip(*visits)


def flip_labels(subject_ids, labels):
    """Return `subject_ids`, and `labels` with every fortieth one changed."""
    flipped = {"a": "b", "b": "a"}
    return subject_ids, [y if i % 40 else flipped[y] for i, y in enumerate(labels)]


SUBJECT_COLUMNS = {
    "integers, label noise": ("Proband", *flip_labels(*make_visits(range(60)))),
    "codes, label noise": (
        "sujet",
        *flip_labels(*make_visits([f"S{i}" for i in range(60)])),
    ),
    "named id": ("patient_id", *make_visits(range(60))),
    "named id, small table": ("patient_id", *make_visits(range(4))),
    "integers": ("patient", *make_visits(range(1, 61))),
    "integers, unequal counts": ("patient", *make_visits(range(60), (1, 2, 5))),
    "integers in class order": (
        "patient",
        [*range(20)] * 3,
        [*"a" * 10, *"b" * 10] * 3,
    ),
    "few integers": ("patient", [*range(8)] * 6, [*"abbabaab"] * 6),
    "integers, no header": (None, *make_visits(range(60))),
    "unnamed index": ("", *(column * 4 for column in make_visits(range(60), (1,)))),
    "codes": ("patient", *make_visits([f"P{i}" for i in range(60)])),
    "codes, few repeats": (
        "ref",
        *make_visits([f"P{i}" for i in range(60)], (1, 1, 2)),
    ),
    "names": ("who", *make_visits(map("".join, product("abcde", repeat=2)))),
}


@pytest.mark.parametrize("reorder", [list, shuffle_items])
@pytest.mark.parametrize("case", SUBJECT_COLUMNS)
def test_repeating_id_raises_until_it_is_the_group(load_column, case, reorder):
    name, ids, labels = SUBJECT_COLUMNS[case]
    with pytest.raises(ValueError, match="repeat.*group=.*ignore=.*keep="):
        load_column(name, ids, labels, reorder)
    dataset = load_column(name, ids, labels, reorder, group=1)
    assert list(dataset.ignored.values()) == ["the group column"]
    file_ids = [row.cells[0] for row in dataset.table.rows]
    pairs = set(zip(file_ids, dataset.groups))
    assert len(pairs) == len(set(ids)) == len(set(dataset.groups))


def test_unique_id_with_a_subject_prefix_raises_until_ignored(load_column):
    subjects, labels = make_visits(range(30))
    ids = [f"rec_S{subject}_{i % 4}.wav" for i, subject in enumerate(subjects)]
    with pytest.raises(ValueError, match="start with an id.*group=.*ignore='file'"):
        load_column("file", ids, labels)
    assert load_column("file", ids, labels, ignore="file").feature_names == ["noise"]


def test_unique_id_with_a_class_prefix_is_excluded(load_column):
    labels = [f"c{i % 15}" for i in range(ROW_COUNT)]
    ids = [f"{label}_{i}.jpg" for i, label in enumerate(labels)]
    assert "file" in load_column("file", ids, labels).ignored


def test_group_with_return_x_y_raises(load_content):
    with pytest.raises(ValueError, match="discard the groups"):
        load_content(CLEAN, group="colour", return_X_y=True)


def test_repeating_id_that_features_omits_gets_a_note(load_column):
    [note] = load_column(*SUBJECT_COLUMNS["integers"], features="noise").notes
    assert "group='patient'" in note
    assert load_column(*SUBJECT_COLUMNS["integers"], ignore="patient").notes == []


def test_columns_that_repeat_only_within_groups_get_no_question(load_content):
    ids, labels = make_visits(range(30))
    incomes = [SPARSE_INTEGERS[i] for i in ids]
    names = [f"P{i}" for i in ids]
    body = format_columns(ids, names, incomes, shuffle_items(labels), labels)
    dataset = load_content("id,name,income,z,y\n" + body, "y", group="id")
    assert dataset.feature_names == ["income", "z"]


def test_group_merges_spellings_and_separates_missing_values(load_column):
    cells = ["P1", "p1 ", "?", "?", "07", "7.0", 10**17, 10**17 + 1]
    groups = load_column("who", cells, "abababab", group="who").groups
    assert [groups.index(group) for group in groups] == [0, 0, 2, 3, 4, 4, 6, 7]


@pytest.mark.parametrize(
    "option, is_feature", [("keep", True), ("features", True), ("categorical", False)]
)
def test_group_is_a_feature_only_on_request(load_content, option, is_feature):
    dataset = load_content(CLEAN, group="colour", **{option: "colour"})
    assert ("colour" in dataset.feature_names) == is_feature
    assert len(set(dataset.groups)) == 2


# Real features


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_feature_gets_no_question(load_column, seed):
    rng = Random(seed)
    features = [
        [rng.randrange(18, 80) for _ in LABELS],
        [rng.randrange(20_000, 90_000) for _ in LABELS],
        [round(rng.gauss(10 * "abc".index(label), 2), 2) for label in LABELS],
        [10 * "abc".index(label) + rng.randrange(10) for label in LABELS],
        [rng.choice([0] * 9 + [rng.randrange(500)]) for _ in LABELS],
        [2007 + i // 3 % 3 for i in range(ROW_COUNT)],
        [year for _ in "abc" for year in sorted(rng.choices(range(5), k=30))],
        rng.choices("pqrstuvw", k=ROW_COUNT),
        [i % 12 for i in range(ROW_COUNT)],
    ]
    for cells in features:
        assert load_column("x", cells).ignored == {}


@pytest.mark.parametrize("name", ["income", "width", "humidity"])
def test_unique_integer_measurement_is_a_feature(load_content, name):
    amounts = Random(0).sample(range(100_000, 300_000), 24)
    assert load_content(append_column(name, amounts)).ignored == {}


def test_integer_feature_with_a_class_threshold_gets_no_question(load_content):
    ages = Random(0).choices(range(20, 60), k=ROW_COUNT)
    body = format_columns(SPARSE_INTEGERS, ages, [age > 40 for age in ages])
    assert load_content("income,age,y\n" + body, "y").feature_names == ["income", "age"]


def test_few_integer_levels_that_determine_the_class_get_no_question(load_column):
    legs = Random(0).choices([0, 2, 4, 6, 8], k=ROW_COUNT)
    assert load_column("legs", legs, [count % 4 for count in legs]).ignored == {}


def test_mostly_zero_amount_that_determines_the_class_gets_no_question(load_column):
    amounts, labels = make_visits(range(100, 130))
    amounts, labels = [*amounts, *[0] * 200], [*labels, *"a" * 200]
    assert load_column("loss", amounts, labels, shuffle_items).ignored == {}


@pytest.mark.parametrize("unit", ["кг", "años", "℃"])
def test_non_ascii_unit_is_read_as_a_unit(load_column, unit):
    amounts = [value / 2 for value in Random(0).choices(range(60, 99), k=ROW_COUNT)]
    dataset = load_column("x", [f"{amount} {unit}" for amount in amounts])
    assert [row[0] for row in dataset.data] == amounts


def test_few_levels_that_increase_in_each_class_get_no_question(load_column):
    labels = [f"c{i // 10}" for i in range(ROW_COUNT)]
    grades = [i % 10 // 2 for i in range(ROW_COUNT)]
    assert load_column("grade", grades, labels).ignored == {}


def test_truth_table_column_named_row_is_a_feature(load_content):
    assert load_content("row,y\n" + "1,a\n2,a\n3,b\n" * 10, "y").ignored == {}


@pytest.mark.parametrize("cells", [range(1, 7), [0, 0, 0, 1, 1, 1], "sssrrr"])
def test_named_column_of_a_small_table_is_a_feature(load_column, cells):
    assert load_column("x1", cells, "aaabbb").feature_names == ["x1", "noise"]


@pytest.mark.parametrize("reorder", [list, shuffle_items])
def test_counter_in_a_small_table_gets_a_note(load_column, reorder):
    [note] = load_column("Nummer", range(1, 18), "ab" * 9, reorder).notes
    assert "counts the rows" in note and "ignore='Nummer'" in note
