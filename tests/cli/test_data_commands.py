"""The options, reports and errors of `knn evaluate` and `knn predict`."""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest
from pets import BODY, CLEAN, LABELS, SIZES, format_columns, format_xy

import knn_from_scratch as knn


@pytest.fixture
def run_on_pets(knn_command):
    """Return a function that runs a command on pets.csv, which starts as CLEAN."""
    Path("pets.csv").write_text(CLEAN)

    def run_command(command, *options):
        return knn_command(command, "pets.csv", "--label", "kind", *options)

    return run_command


@pytest.fixture
def predict_file(knn_command):
    """Return a function that runs 1-NN on two files' contents. The label is column y."""

    def write_and_predict(training_content, new_content, *options):
        Path("old.csv").write_text(training_content, "utf-8")
        Path("new.csv").write_text(new_content, "utf-8")
        command = "predict old.csv --label y -k 1 --file new.csv"
        return knn_command(*command.split(), *options)

    return write_and_predict


def unwrap_lines(output):
    return " ".join(output.split())


# knn evaluate


@pytest.mark.parametrize(
    "name, options", [("iris", ["--keep-copies"]), ("hepatitis", [])]
)
def test_evaluate_equals_the_manual_procedure(knn_command, name, options):
    X, y = getattr(knn, f"load_{name}")(return_X_y=True)
    X_train, X_test, y_train, y_test = knn.train_test_split(
        X, y, random_state=3, stratify=y
    )

    def make_model(k):
        return knn.make_pipeline(
            knn.SimpleImputer(), knn.MinMaxScaler((-1, 1)), knn.KNeighborsClassifier(k)
        )

    k = knn.choose_k(make_model(1), X_train, y_train, cv=10)
    model, baseline = make_model(k), knn.MajorityClassifier()
    expected = {
        "rows": len(X),
        "k": k,
        "cv_accuracy": fmean(knn.cross_val_score(model, X_train, y_train, 10)),
        "test_accuracy": model.fit(X_train, y_train).score(X_test, y_test),
        "majority_accuracy": baseline.fit(X_train, y_train).score(X_test, y_test),
    }
    _, output = knn_command("evaluate", name, "--seed", "3", "--json", *options)
    assert {key: json.loads(output)[key] for key in expected} == expected


def test_report_has_an_interval_and_recalls_and_fits_a_terminal(knn_command):
    _, output = knn_command("evaluate", "iris", "--metric", "cosine")
    assert "95% interval" in output and "recall" in output and "not shifted" in output
    assert len(output.splitlines()) <= 24 and max(map(len, output.splitlines())) <= 88
    assert float(re.search(r"-NN +(\S+)", output)[1]) > 0.9 and "150 rows" in output


def test_report_of_a_tie_with_the_default_claims_no_margin(knn_command):
    _, output = knn_command("evaluate", "hepatitis", "-k", "11")
    assert "does not beat the default" in output and "0.50 (4 of 8)" in output


def test_singleton_class_is_reported_as_untested(run_on_pets):
    Path("pets.csv").write_text(CLEAN + "2,red,1,yak\n")
    exit_code, output = run_on_pets("evaluate")
    assert exit_code == 0 and "Classes with no test row: yak" in output


def test_summary_precedes_progress_which_counts_every_row(knn_command, monkeypatch):
    seconds = itertools.count()  # a clock on which every row takes one second
    clock = SimpleNamespace(monotonic=lambda: next(seconds))
    monkeypatch.setattr("knn_from_scratch.cli.console.time", clock)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdout", sys.stderr)
    _, output = knn_command("evaluate", "iris")
    assert (
        output.index("150 rows") < output.index("Rows tested") < output.index("Split")
    )
    assert re.findall(r"(\d+) of 150", output) == list(map(str, range(1, 151)))
    assert "140 of 150, about 10 s left" in output


@pytest.mark.parametrize("command", [["evaluate"], ["predict", "--row", "1,red,1"]])
def test_report_says_when_folds_were_skipped(run_on_pets, monkeypatch, command):
    module = "knn_from_scratch.library.model_selection.fold_plan"
    monkeypatch.setattr(f"{module}.MAX_ROWS_FOR_ALL_FOLDS", 10)
    monkeypatch.setattr(f"{module}.SUFFICIENT_VALIDATION_ROWS", 4)
    _, output = run_on_pets(*command)
    assert "only 2 of the 10 folds were scored. --folds 10 scores all" in output
    assert "were scored" not in run_on_pets(*command, "--folds", "10")[1]


def test_control_characters_in_labels_are_escaped_and_plotted_as_text(run_on_pets):
    content = CLEAN.replace("cat", "\x1b[31m$\\nope$").replace("dog", "_é")
    Path("pets.csv").write_text(content, encoding="utf-8")
    exit_code, output = run_on_pets("evaluate", "--plots", "out")
    assert exit_code == 0 and "\x1b" not in output and "_é" in output
    assert len(list(Path("out").glob("*.png"))) == 3


def test_evaluate_on_an_ascii_console_imports_no_dependency(run_on_pets):
    Path("pets.csv").write_text(CLEAN.replace("dog", "_é"), encoding="utf-8")
    script = """
import sys, knn_from_scratch.cli
knn_from_scratch.cli.main(["evaluate", "pets.csv", "--label", "4"])
print({"pytest", "hypothesis", "matplotlib", "numpy"} & set(sys.modules))
"""
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert rb"_\xe9" in output and output.split()[-1] == b"set()"


# Errors


@pytest.mark.parametrize(
    "message, arguments",
    [
        ("missing: colour, length", "predict --row weight=1"),
        ("there are 3 features", "predict --row 1,5,red,1"),
        ("'x' on line 1 is not a number", "predict --row x,red,1"),
        ("only missing values", "predict --row ?,?,?"),
        ("writable directory", "predict --file pets.csv --out no/such/out.csv"),
        ("99", "evaluate -k 99"),
        ("folds", "evaluate --folds 99"),
        ("test_size", "evaluate --test-size 1.5"),
        ("no column 'age'", "evaluate --ignore age"),
        ("cannot also be a feature", "evaluate --features kind"),
        ("cannot also be the group", "evaluate --group kind"),
        ("--seed: must be an integer of at least 0", "evaluate --seed -1"),
        ("--test-size: must be a finite number", "evaluate --test-size nan"),
        ("invalid choice", "evaluate --metric taxi"),
    ],
)
def test_bad_usage_gives_a_short_message_and_exit_code_2(
    run_on_pets, message, arguments
):
    exit_code, output = run_on_pets(*arguments.split())
    assert exit_code == 2 and message in output and output.count("\n") <= 2


def test_zero_row_under_cosine_is_named_by_its_line(run_on_pets):
    Path("pets.csv").write_text(CLEAN + "0,red,0,cat\n")
    _, output = run_on_pets("evaluate", "--metric", "cosine", "--ignore", "2")
    assert "Line 26 is all zeros" in output


def test_error_uses_the_command_line_spelling_of_an_option(run_on_pets):
    Path("pets.csv").write_bytes(b"\xe9,\xe9")
    assert "--encoding cp1252" in run_on_pets("evaluate")[1]


@pytest.mark.parametrize("choice", [0, -1], ids=["first options", "last options"])
def test_one_message_lists_every_problem_and_its_options_suffice(knn_command, choice):
    rng = Random(0)
    noise = [round(rng.gauss(37, 0.5), 2) for _ in range(48)]
    columns = {
        "patient_id": [i // 4 for i in range(48)],
        "dose (mg)": ["not known", "$?", *noise[2:]],
        "temp": [-999, 9999] * 2 + noise[4:],
        "height": ["1.8 m", "172 cm", "165 cm"] * 16,
        "rent": ["1,200", 850] * 24,
        "hours": [-99, *range(1, 24), -99, *range(24, 47)],
        "y": [2, 1] * 23 + [1, "x"],
    }
    cells = [[name, *column] for name, column in columns.items()]
    Path("data.csv").write_text(format_columns(*cells, delimiter="\t").replace(".", ""))
    command = ["evaluate", "data.csv", "--label", "y", "-k", "1"]

    exit_code, output = knn_command(*command)
    title, *lines = output.splitlines()
    assert exit_code == 2 and "7 columns need a decision" in title
    for name, line in zip(columns, lines, strict=True):
        assert f"({name}):" in line
        for options in re.findall(r"[Pp]ass (--.*?)\.(?: |$)", line):
            option = re.sub(r" \(.*?\)", "", options).split(" or ")[choice]
            command += shlex.split(option)
    exit_code, output = knn_command(*command)
    assert exit_code == 0, output


# knn predict --row


def test_typed_row_may_be_positional_or_named(run_on_pets):
    forms = [["-1.5,RED,?"], ["-1.5", "RED", "?"], ["length=,Colour=RED,weight=-1.5"]]
    results = {run_on_pets("predict", "-k", "3", "--row", *row) for row in forms}
    [(exit_code, output)] = results
    assert exit_code == 0 and output.count("  line ") == 3


def test_training_row_is_at_distance_zero_from_itself(run_on_pets):
    _, output = run_on_pets("predict", "-k", "1", "--row", "6.5,red,1.75")
    assert output.splitlines()[-1].split()[:4] == ["line", "14", "0", "dog"]


@pytest.mark.parametrize(
    "row, note",
    [
        ("6,3,4,2", "pass --no-scale"),
        ("6,?,4,2", "imputed with the training mean or mode: sepal width"),
        ("60,30,40,20", "far outside the training rows: sepal length (cm) is 60"),
    ],
)
def test_predict_reports_its_preprocessing(knn_command, row, note):
    exit_code, output = knn_command("predict", "iris", "-k", "1", "--row", row)
    assert exit_code == 0 and note in unwrap_lines(output)


def test_positional_values_need_features_in_file_order(knn_command):
    command = "predict", "iris", "-k", "3", "--features"
    exit_code, output = knn_command(*command, "3", "1", "--row", "1.4,5.1")
    assert exit_code == 2 and "Pass --features 1 3" in output
    assert "Predicted: setosa" in knn_command(*command, "1", "3", "--row", "5.1,1.4")[1]
    named_row = "petal length (cm)=1.4", "sepal length (cm)=5.1"
    assert "Predicted: setosa" in knn_command(*command, "3,1", "--row", *named_row)[1]


def test_counter_in_a_small_table_is_used_for_prediction(knn_command):
    body = format_columns(range(1, 7), [5, 1, 2, 1, 2, 4], "aaabbb")
    Path("data.csv").write_text("x1,x2,y\n" + body)
    command = "predict data.csv --label y -k 1 --row"
    for row in "x1=6 x2=5", "6,5":
        assert "Predicted: b" in knn_command(*f"{command} {row}".split())[1]


def test_unused_value_is_named(knn_command):
    body = format_columns(range(1, 7), [5, 1, 2, 1, 2, 4], "aaabbb")
    Path("data.csv").write_text("id,x,y\n" + body)
    command = "predict", "data.csv", "--label", "y", "-k", "1", "--row"
    _, output = knn_command(*command, "id=6", "x=5", "z=1")
    assert "left it out: id" in output and "no such column: z" in output
    assert "Left out in training: id" in knn_command(*command, "6,5")[1]


# knn predict --file


def test_new_columns_are_matched_by_name_and_out_never_overwrites(run_on_pets):
    content = "note;LENGTH;weight;colour\n=1+1;1,75;6,5;red\nx;0;1,5;green\n"
    Path("new.csv").write_text(content)
    command = "predict", "-k", "1", "--file", "new.csv", "--out"
    assert run_on_pets(*command, "new.csv")[0] == 2
    assert Path("new.csv").read_text() == content
    assert run_on_pets(*command, "out.csv")[0] == 0
    assert Path("out.csv").read_text().splitlines() == [
        "note;LENGTH;weight;colour;predicted kind",
        "'=1+1;1,75;6,5;red;dog",
        "x;0;1,5;green;cat",
    ]


def test_failed_write_leaves_no_output_file(run_on_pets, monkeypatch):
    def write_partially(path, content):
        path.write_text(content[:10].decode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    command = "predict -k 1 --file pets.csv --out out.csv"
    exit_code, output = run_on_pets(*command.split())
    assert exit_code == 2 and "No space" in output and os.listdir() == ["pets.csv"]


def test_piped_output_equals_the_out_file(run_on_pets):
    content = 'note,weight,colour,length\n"\xa0Ł\nx",1,red,1\n'
    Path("new.csv").write_text(content, "utf-8")
    options = ["-k", "1", "--file", "new.csv"]
    assert run_on_pets("predict", *options, "--out", "out.csv")[0] == 0
    command = "-m knn_from_scratch predict pets.csv --label kind"
    output = subprocess.check_output(
        [sys.executable, *command.split(), *options],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert output == Path("out.csv").read_bytes() and "Ł\nx".encode() in output


def test_headerless_new_rows_are_matched_by_position(knn_command):
    Path("pets.csv").write_text(BODY)
    Path("new.csv").write_text("6.5,red,1.75\n")
    command = "predict", "pets.csv", "--label", "4", "-k", "1", "--file", "new.csv"
    assert knn_command(*command)[1].startswith("6.5,red,1.75,dog\n")
    exit_code, output = knn_command(*command, "--features", "3,2,1")
    assert exit_code == 2 and "Pass --features 1 2 3" in output


def test_single_feature_keeps_its_decimal_commas(predict_file, knn_command):
    training = "x;y\n" + "4,0;low\n4,2;low\n4,8;high\n5,0;high\n" * 3
    _, output = predict_file(training, "x\n4,1\n4,900\n")
    assert output.splitlines()[1:3] == ["4,1;low", "4,900;high"]
    _, output = knn_command("predict", "old.csv", "--label=y", "-k1", "--row", "4,9")
    assert "Predicted: high" in output


def test_single_feature_keeps_its_spaces(predict_file):
    training = "city,y\n" + "New York,a\nSan Jose,b\nNew York,a\n" * 3
    _, output = predict_file(training, "city\nSan Jose\nNew York\n")
    assert "\nSan Jose,b\nNew York,a\n" in output


def test_new_spelling_is_matched_only_if_unambiguous(predict_file):
    training = format_xy(["AA", "Aa", "aa", "B"], "pqrs")
    _, output = predict_file(training, "x\nAA\nAa\naa\nb\n", "--categorical", "x,y")
    assert output.splitlines()[1:5] == ["AA,p", "Aa,q", "aa,r", "b,s"]


def test_new_rows_have_the_training_unit_or_none(predict_file):
    training = format_xy(['"1,200.5 kg"', "3 kg", "900 kg"] * 2, "abc" * 2)
    _, output = predict_file(training, 'id,x\n1,"1,190 kg"\n2,4\n')
    assert output.splitlines()[1:3] == ['1,"1,190 kg",a', "2,4,b"]
    exit_code, output = predict_file(training, "x\n4 lb\n")
    assert exit_code == 2 and "'4 lb' on line 2 has another unit" in output


def test_repeated_sentinel_in_new_rows_stops_until_settled(predict_file):
    training = "x,z,y\n" + format_columns(SIZES, SIZES[::-1], LABELS)
    new = "x,z\n9999,0\n9999,1\n"
    exit_code, output = predict_file(training, new)
    assert exit_code == 2 and "--missing x=9999" in output and "--keep x" in output
    assert "imputed with" in predict_file(training, new, "--missing", "x=9999")[1]
    assert "far outside" in predict_file(training, new, "--keep", "x")[1]
