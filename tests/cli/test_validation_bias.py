"""Row order, duplicates and groups must not bias the commands' results."""

import json
import re
from math import comb
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

import knn_from_scratch as knn
from knn_from_scratch.library.model_selection.significance import compute_sign_test
lazy from knn_from_scratch.cli import evaluation_figures

DATA_OPTIONS = "data.csv", "--label", "y"
COARSE_HEADER = ["color", "size", "y"]
VISIT_HEADER = ["patient", "u", "v", "y"]


@pytest.fixture
def evaluate_as_json(knn_command):
    """Return a function that evaluates data.csv, and returns the parsed report."""

    def run_evaluate(*options):
        return json.loads(knn_command("evaluate", *DATA_OPTIONS, "--json", *options)[1])

    return run_evaluate


def write_table(header, rows, file_name="data.csv"):
    lines = [",".join(map(str, row)) for row in [header, *rows]]
    Path(file_name).write_text("\n".join(lines))


def make_coarse_rows(seed, row_count):
    """Return two categorical columns. The first determines the label 4 times in 5."""
    rng = Random(seed)
    rows = []
    for _ in range(row_count):
        color, size = rng.choice(["red", "blue"]), rng.choice(["s", "m"])
        is_positive = (color == "red") == (rng.random() < 0.8)
        rows.append([color, size, "yes" if is_positive else "no"])
    return rows


def make_random_rows(row_count, seed=0):
    """Return two uniform features and an independent label."""
    rng = Random(seed)
    return [
        [round(rng.random(), 5), round(rng.random(), 5), rng.choice("ab")]
        for _ in range(row_count)
    ]


def make_visit_rows(patient_count, visit_count, seed=0):
    """Return a patient number, two noisy readings and the patient's random label."""
    rng = Random(seed)
    return [
        [patient, round(rng.gauss(u, 0.002), 5), round(rng.gauss(v, 0.002), 5), label]
        for patient, (u, v, label) in enumerate(make_random_rows(patient_count, seed))
        for _ in range(visit_count)
    ]


def list_row_orders(rows):
    by_label = sorted(rows, key=lambda row: row[-1])
    return [rows, by_label, by_label[::-1]]


def list_predictions(output, row_count):
    return [line.split(",")[-1] for line in output.splitlines()[1 : row_count + 1]]


# Row order


@pytest.mark.parametrize("k_option", [[], ["-k", "15"], ["-k", "14"]])
def test_predictions_do_not_depend_on_row_order(knn_command, k_option):
    new_rows = make_coarse_rows(1, 60)
    write_table(COARSE_HEADER, new_rows, "new.csv")
    results = set()
    for rows in list_row_orders(make_coarse_rows(0, 200)):
        write_table(COARSE_HEADER, rows)
        results.add(knn_command("predict", *DATA_OPTIONS, *k_option, "--file=new.csv"))
    [(exit_code, output)] = results
    pairs = zip(new_rows, list_predictions(output, 60))
    assert exit_code == 0 and sum(row[-1] == label for row, label in pairs) > 42


@pytest.mark.parametrize("options", [["-k", "1"], ["--group", "who"]])
def test_distance_ties_and_groups_do_not_depend_on_row_order(knn_command, options):
    header = ["who", *COARSE_HEADER]
    rng = Random(0)
    rows = [[rng.choice("ABCDEF?"), *row] for row in make_coarse_rows(0, 40)]
    write_table(header, rows, "new.csv")
    results = set()
    for _ in range(6):
        write_table(header, rng.sample(rows, 40))
        command = "predict", *DATA_OPTIONS, "--ignore", "who", "--file", "new.csv"
        results.add(knn_command(*command, *options))
    [(exit_code, _)] = results
    assert exit_code == 0


def test_tied_vote_and_neighbor_lines_hold_in_any_row_order(knn_command):
    for rows in list_row_orders([[0, "b"], [2, "a"], [9, "b"], [7, "a"]]):
        write_table(["x", "y"], rows)
        _, output = knn_command("predict", *DATA_OPTIONS, "-k", "2", "--row", "1")
        assert "Predicted: a (1 of 2 votes; a tie" in output
        for _, line_number, _, label, x in map(str.split, output.splitlines()[-2:]):
            assert rows[int(line_number) - 2] == [int(x), label] and int(x) <= 2


def test_interval_covers_the_true_accuracy_in_any_row_order(evaluate_as_json):
    for rows in list_row_orders(make_coarse_rows(0, 240)):
        write_table(COARSE_HEADER, rows)
        report = evaluate_as_json()
        low, high = report["test_interval"]
        assert low < 0.8 < high and report["beats_default"] and report["copies"] == 0


# The choice of k


def test_test_rows_do_not_affect_the_choice_of_k():
    X, y = knn.load_iris(return_X_y=True)
    _, test = knn.train_test_split(range(150), random_state=0, stratify=y)
    corrupted_X = [[1e6] * 4 if i in test else row for i, row in enumerate(X)]
    model = knn.make_pipeline(knn.TableEncoder(), knn.KNeighborsClassifier())
    clean, corrupted = (
        knn.evaluate(model, rows, y, keep_copies=True) for rows in (X, corrupted_X)
    )
    assert clean.scores_by_k == corrupted.scores_by_k
    assert corrupted.test_accuracy < 0.4 < clean.test_accuracy


def test_predict_chooses_k_by_cross_validation(knn_command):
    # One mislabelled row misleads k = 1, and k = 21 outvotes the small class.
    rows = [[x / 2, "big"] for x in range(30)]
    rows += [[50 + x / 2, "small"] for x in range(9)]
    rows += [[x + 0.1, "small"] for x in (3, 7, 11)]
    write_table(["x", "y"], Random(0).sample(rows, len(rows)))
    _, output = knn_command("predict", *DATA_OPTIONS, "--row", "7.1", "--row", "52")
    assert "from cross-validation" in output
    assert output.index("Predicted: big") < output.index("Predicted: small")


# Duplicates and groups


def make_repeated_binary_rows(seed):
    """Return each combination of six binary features 1 to 5 times, with a random label."""
    rng = Random(seed)
    rows = []
    for number in range(64):
        rows += [[*f"{number:06b}", rng.choice("ab")]] * rng.randint(1, 5)
    return rng.sample(rows, len(rows))


@pytest.mark.parametrize(
    "header, make_rows, options",
    [
        (["u", "v", "y"], lambda seed: make_random_rows(60, seed) * 3, []),
        ([*"abcdef", "y"], make_repeated_binary_rows, []),
        (VISIT_HEADER, lambda seed: make_visit_rows(60, 4, seed), ["--group=patient"]),
    ],
    ids=["duplicated file", "repeated binary rows", "repeated measurements"],
)
def test_random_labels_score_at_chance(evaluate_as_json, header, make_rows, options):
    reports = []
    for seed in range(4):
        write_table(header, make_rows(seed))
        reports.append(evaluate_as_json("-k", "1", "3", "--folds", "3", *options))
    assert fmean(report["test_accuracy"] for report in reports) < 0.62
    assert fmean(report["cv_accuracy"] for report in reports) < 0.62
    assert not any(report["beats_default"] for report in reports)


def test_report_gives_the_grouped_and_the_row_split_accuracy(knn_command):
    rows = make_random_rows(40) * 4
    write_table(["id", "u", "v", "y"], [[i, *row] for i, row in enumerate(rows)])
    command = "evaluate", *DATA_OPTIONS, "-k", "1", "--folds", "2"
    _, output = knn_command(*command)
    assert "equal features (duplicates: 120) stay together: 40 groups" in output
    assert "is significant" not in output
    row_split_accuracy = re.search(r"Split by row .* scores (\d\.\d+)", output)[1]

    _, output = knn_command(*command, "--keep-copies")
    assert re.search(rf"1-NN +{row_split_accuracy}", output)
    assert "120 to train" in output and "data leakage" in output


def test_keep_copies_reports_the_accuracy_on_unseen_rows(knn_command):
    write_table(["u", "v", "y"], make_random_rows(40) + make_random_rows(20))
    _, output = knn_command("evaluate", *DATA_OPTIONS, "-k", "1", "--keep-copies")
    assert re.search(r"on the \d+ unseen in training", output)


def test_report_says_that_a_truth_table_is_split_by_row(knn_command):
    write_table(COARSE_HEADER, make_coarse_rows(0, 40))
    _, output = knn_command("evaluate", *DATA_OPTIONS, "-k", "1")
    assert "split by row, because the data is a truth table" in output


def make_sparse_patient_rows(rng, row_count):
    """Return ten rare symptoms, and whether there is any, with 12% label noise."""
    rows = []
    for _ in range(row_count):
        symptoms = [int(rng.random() < 0.067) for _ in range(10)]
        rows.append([*symptoms, any(symptoms) != (rng.random() < 0.12)])
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_predict_is_near_optimal_on_independent_duplicates(knn_command, seed):
    rng, header = Random(seed), [*"abcdefghij", "y"]
    write_table(header, make_sparse_patient_rows(rng, 400))
    new_rows = make_sparse_patient_rows(rng, 100)
    write_table(header, new_rows, "new.csv")
    _, output = knn_command("predict", *DATA_OPTIONS, "--file", "new.csv")
    optimal = [str(any(row[:-1])) for row in new_rows]
    assert knn.accuracy_score(optimal, list_predictions(output, 100)) >= 0.95
    assert "Trained on all 400 rows" in output


@pytest.mark.parametrize("copy_count", [2, 6])
def test_duplicates_do_not_make_predict_choose_one_neighbor(knn_command, copy_count):
    rng = Random(1)
    rows = [[u, v, (u > v) != (rng.random() < 0.2)] for u, v, _ in make_random_rows(80)]
    write_table(["u", "v", "y"], rows * copy_count)
    command = "predict", *DATA_OPTIONS, "-k", "1", "15", "--row", "0.5,0.5"
    assert "k = 15, from cross-validation on 80 groups" in knn_command(*command)[1]
    assert "k = 1," in knn_command(*command, "--keep-copies")[1]


# Significance


@pytest.mark.parametrize(
    "wins, losses", [(0, 0), (5, 0), (9, 1), (3, 8), (7, 7), (60, 41)]
)
def test_sign_test_equals_the_binomial_tails(wins, losses):
    n = wins + losses
    tails = [w for w in range(n + 1) if abs(2 * w - n) >= abs(wins - losses)]
    expected = sum(comb(n, w) for w in tails) / 2**n
    assert compute_sign_test(wins, losses) == pytest.approx(expected)


@pytest.mark.parametrize(
    "rare_count, phrase",
    [(24, "is significant"), (20, "not significant"), (4, "not significant")],
)
def test_six_wins_are_significant_and_five_are_not(rare_count, phrase):
    X = [[i] for i in range(40)] + [[100 + i] for i in range(rare_count)]
    y = ["common"] * 40 + ["rare"] * rare_count
    result = knn.evaluate(knn.KNeighborsClassifier(), X, y, [1], folds=2)
    assert (result.wins, result.losses) == (rare_count // 4, 0)
    assert phrase in result.describe_significance() and phrase in repr(result)
    assert f"rare 1.00 ({result.wins} of {result.wins})" in repr(result)


# Figures


@pytest.fixture
def figure_lines(monkeypatch):
    """Replace saving with a record of the first line's y values, by file name."""
    y_values = {}

    def record_line(axes, path):
        y_values[path.name] = [list(line.get_ydata()) for line in axes.lines][:1]

    monkeypatch.setattr(evaluation_figures.plots, "save", record_line)
    return y_values


@pytest.mark.parametrize("row_count, k", [(12, 8), (700, 25)])
def test_learning_curve_uses_only_training_rows_and_fits_k(
    knn_command, monkeypatch, figure_lines, row_count, k
):
    curve_rows = set()

    def spy_on_curves(model, rows, *arguments, **options):
        curve_rows.update(map(tuple, rows))
        return knn.learning_curves(model, rows, *arguments, **options)

    monkeypatch.setattr(evaluation_figures, "learning_curves", spy_on_curves)
    write_table(["u", "v", "y"], make_random_rows(row_count))
    exit_code, output = knn_command("evaluate", *DATA_OPTIONS, f"-k{k}", "--plots=out")
    X, y = knn.load_csv("data.csv", "y", return_X_y=True)
    X_train, _ = knn.train_test_split(X, random_state=0, stratify=y)
    assert exit_code == 0 and "learning-curve.png" in output
    assert curve_rows == set(map(tuple, X_train[:500]))


@pytest.mark.parametrize("ks", [["1", "3"], ["95"]])
def test_grouped_figures_are_pooled_and_leakage_free(
    knn_command, evaluate_as_json, figure_lines, ks
):
    rows = make_visit_rows(40, 3) + make_visit_rows(5, 6)
    write_table(VISIT_HEADER, rows)
    options = "--group", "patient", "-k", *ks
    report = evaluate_as_json(*options, "--plots", "out")
    pooled = list(report["cv_accuracy_by_k"].values())
    assert pooled != [fmean(scores) for scores in report["scores_by_k"].values()]
    assert figure_lines["accuracy-by-k.png"] == [pooled]
    assert max(figure_lines["learning-curve.png"][0]) < 0.7
    _, output = knn_command("evaluate", *DATA_OPTIONS, *options)
    assert f"{pooled[0]:.3f} +-" in output and "the same patient" in output
