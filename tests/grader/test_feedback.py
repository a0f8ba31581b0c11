"""The feedback on implementations that are in no list of known bugs."""

import re
from dataclasses import replace

import pytest
from student_files import (
    ALL_TASKS,
    CORRECT_BODY,
    EX02,
    NO_ABS_BODY,
    assert_message_fits,
    flatten_message,
    grade_in_process,
    write_exercise,
)

from knn_from_scratch.grader.feedback import scoreboard
from knn_from_scratch.grader.task import load_tasks

# For each source, a regular expression that its message must match.
EXPECTED_PATTERNS = {
    "def manhattan(a, b): return sum(abs(int(x - y)) for x, y in zip(a, b))": r"\[0\.5\]",
    "def chebyshev(a, b): return max(abs(max(x, 0) - max(y, 0)) for x, y in zip(a, b))": (
        r"\[-1\]"
    ),
    "def euclidean(a, b): return math.dist(a[:4], b[:4])": (
        r"euclidean\(\[\S+, \S+, \S+, \S+, \S+\],"
    ),
    "def hamming(a, b):\n if not a or not b: return 1\n if len(a) != len(b): raise ValueError\n"
    " return sum(x != y for x, y in zip(a, b))": r"hamming\(.*''.* returned 1",
    "def majority_vote(labels): return max(labels, key=lambda x: labels.count(x) + 0 * +x)": (
        "raised TypeError with x = '"
    ),
    "def error_rate(a, b):\n wrong = 1 + sum(x != y for x, y in zip(a, b))\n"
    " return wrong / len(a)": r"wrong = 1 \+ .*\)\) 1 ",
    "def accuracy(a, b): return sum(str(t) in str(p) for t, p in zip(a, b)) / len(a)": (
        "substring"
    ),
    "def p_norm(v, p):\n if p > 50: return max(map(abs, v))\n"
    " return sum(abs(x) ** p for x in v) ** (1 / p)": "large p",
    "def check_symmetry(d): assert d([0, 0], [1, 2]) == d([1, 2], [0, 0])": "@given",
    "def stratified_split(y, f, rng):\n test = []\n for c in set(y):\n"
    "  rows = [i for i in range(len(y)) if y[i] == c]\n"
    "  test += rng.sample(rows, round(f * len(rows)))\n"
    " return [i for i in range(len(y)) if i not in test], test": "Sort the classes",
    "def holdout_split(X, y, n, rng):\n test = rng.choices(range(len(X)), k=n)\n"
    " parts = [i for i in range(len(X)) if i not in test], test\n"
    " return [[t[i] for i in p] for t in (X, y) for p in parts]": "more than once",
    "def holdout_split(X, y, n, rng):\n"
    " test = [i for i in range(len(X)) if rng.random() > 0.7]\n"
    " parts = [i for i in range(len(X)) if i not in test], test\n"
    " return [[t[i] for i in p] for t in (X, y) for p in parts]": (
        r"^(?!.*(slices|off by one)).*len\(X_test\) is"
    ),
    "def check_identity(d):\n @given(points, points)\n def test(x, y):\n"
    "  assert d(x, x) == 0 and (x == y or d(x, y) != 0)\n"
    " try: test()\n except AssertionError: print('no')": "catches the AssertionError",
    "def check_symmetry(d):\n @given(points, points)\n def test(x, y, z):\n"
    "  assert d(x, y) == d(y, x)\n test()": (
        r"raised TypeError\. @given on line \d+ has 2 strategies, but test\(x, y, z\) needs 3"
    ),
    "def check_symmetry(d):\n @given(points, points, points)\n def test(x, y):\n"
    "  assert d(x, y) == d(y, x)\n test()": r"has 3 strategies, but test\(x, y\) needs 2",
    "def check_symmetry(d):\n @given(points, points)\n def test(x, y):\n"
    "  assert d(x, y) == d(y, x)\n  test()": r"test\(\) on line \d+ is inside test itself",
    "def check_symmetry(d):\n @given(points, points)\n def test(x, y): d(x, y)\n"
    " test(points, points)": r"raised TypeError\. Call test\(\) with no arguments",
    "def check_symmetry(d):\n @given(a=points, y=points)\n def test(x, y): d(x, y)\n"
    " test()": "@given names a, which is no parameter of test",
    "def align(a, b): pass": "returned None, expected a list of pairs",
    "def check_classifier(predict):\n"
    " @given(st.lists(st.lists(st.integers()), min_size=3, unique=True))\n"
    " def test(X): pass\n test()": "unique_by=tuple",
    "class MyDefault:\n def fit(self, X, y): return Self": "return self",
    "def scale_train_test(a, b):\n ends = [(min(c), max(c)) for c in zip(*a)]\n"
    " f = lambda row: [(x - l) / (h - l) for x, (l, h) in zip(row, ends)]\n"
    " return list(map(f, a)), list(map(f, b))": r"returned.*That maps to \[0, 1\]",
    "def lookup(X, y, q):\n rows = list(X).reverse()\n return rows[0]": (
        r"list\(X\)\.reverse\(\) changes the list in place"
    ),
    "def lookup(X, y, q): return [row[0] for row in list(X).sort()]": (
        r"list\(X\)\.sort\(\) changes the list in place"
    ),
    "def lookup(X, y, q):\n list(X).sort()\n return print(X)[0]": "^(?!.*in place).*NoneType",
}
# For each body of `manhattan`, a phrase that its message must contain.
EXPECTED_PHRASES = {
    "import pdb; pdb.set_trace()\n" + NO_ABS_BODY: "Grading skips breakpoints",
    "return sum(abs(a - b))": "Lists are not arrays: no operation",
    "return sum(abs(a - y) for y in b)": "One operand is a list",
    "return sum(a == b)": "Lists are not arrays: ==",
    "return manhattan(a, b)": "exceeded the recursion limit",
    "import sys; sys.exit(0)": "called exit()",
    "print(sum(abs(x - y) for x, y in zip(a, b)))": "Use return.",
    "pass": "from a missing return",
    "total = 0\nraise NotImplementedError": "Delete that line",
    "return [0]": "which is a sequence of 1; expected a number",
    "return (0,)": "returned (0,),",
    "a.sort()\n" + CORRECT_BODY: "changed its argument",
    "a = manhattan.__dict__.setdefault('a', a)\n"
    + CORRECT_BODY: "kept from call to call",
    "print('\\x1b[2J')\nreturn -1": r"It printed: \x1b[2J",
}
CORRECT_SOURCES = [
    "def match_scikit_learn(k, seed):\n from ex02_distances import euclidean\n"
    " from ex08_knn import knn_predict\n X, y = load_breast_cancer(return_X_y=True)\n"
    " a, b, c, d = train_test_split(X, y, test_size=0.33, random_state=seed)\n"
    " return mean(p == t for p, t in zip(knn_predict(a, c, b, k, math.dist), d))\nimport math",
    "def beat_the_baselines(a, b, c, d):\n from ex02_distances import euclidean\n"
    " from ex08_knn import knn_predict, majority_vote\n"
    " from ex11_scaling import scale_train_test\n a, b = scale_train_test(a, b)\n"
    " y_pred = knn_predict(a, c, b, 5, math.dist)\n"
    " score = mean(p == t for p, t in zip(y_pred, d))\n"
    " return score, d.count(majority_vote(c)) / len(d), 1 / len(set(c))\nimport math",
]


def get_task_name(source):
    return re.match(r"\w+ (\w+)", source)[1]


def define_manhattan(body):
    return "def manhattan(a, b):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize("source", EXPECTED_PATTERNS, ids=get_task_name)
def test_wrong_implementation_gets_true_feedback(tmp_path, source):
    result = grade_in_process(tmp_path, get_task_name(source), source)
    assert result.state == "failed"
    assert re.search(EXPECTED_PATTERNS[source], flatten_message(result)), result
    assert_message_fits(result)


@pytest.mark.parametrize("body", EXPECTED_PHRASES, ids=EXPECTED_PHRASES.values())
def test_common_error_is_explained(tmp_path, body):
    result = grade_in_process(tmp_path, "manhattan", define_manhattan(body))
    assert result.state == "failed" and EXPECTED_PHRASES[body] in flatten_message(
        result
    )
    assert_message_fits(result)


def test_random_failure_is_not_attributed_to_state(tmp_path):
    source = "import random\nrng = random.SystemRandom()\n" + define_manhattan(
        CORRECT_BODY + " + (rng.random() < 0.2) * rng.random()"
    )
    result = grade_in_process(tmp_path, "manhattan", source)
    assert result.state == "failed" and "from call to call" not in flatten_message(
        result
    )


@pytest.mark.parametrize("source", CORRECT_SOURCES, ids=get_task_name)
def test_lab_may_use_the_students_own_knn(tmp_path, source):
    for task_name in ("euclidean", "knn_predict", "scale_train_test"):
        write_exercise(tmp_path, task_name, "")
    result = grade_in_process(tmp_path, get_task_name(source), source)
    assert result.state == "passed", result


def raise_key_error(*arguments):
    raise KeyError("bug in the check file")


def raise_after_call(implementation, *case):
    implementation(*case)
    raise_key_error()


@pytest.mark.parametrize(
    "field, function",
    [
        ("check", raise_key_error),
        ("check", raise_after_call),
        ("generate_case", raise_key_error),
        ("derive", raise_key_error),
        ("is_valid_case", raise_key_error),
    ],
)
def test_crash_in_a_check_file_is_an_internal_error(
    tmp_path, monkeypatch, field, function
):
    broken_task = replace(ALL_TASKS["manhattan"], **{field: function})
    monkeypatch.setitem(load_tasks(EX02), "manhattan", broken_task)
    result = grade_in_process(tmp_path, "manhattan", define_manhattan("return 77"))
    assert result.state == "internal_error"
    assert "in raise_key_error" in result.format_message()
    assert "0 wrong" in scoreboard.format_progress([result])
    assert "All passed" not in scoreboard.format_next_step([result], tmp_path)
    [test] = scoreboard.make_gradescope_results([result])["tests"]
    assert (
        test["extra_data"] == {"state": "internal_error"}
        and "Traceback" in test["output"]
    )


@pytest.mark.parametrize("value, state", [("{}", "failed"), ("-1", "internal_error")])
def test_check_error_is_the_students_only_if_the_result_is_malformed(
    tmp_path, monkeypatch, value, state
):
    def assert_non_negative(implementation, *case):
        assert implementation(*case) >= 0

    task = replace(ALL_TASKS["manhattan"], check=assert_non_negative, known_bugs={})
    monkeypatch.setitem(load_tasks(EX02), "manhattan", task)
    result = grade_in_process(
        tmp_path, "manhattan", define_manhattan(f"return {value}")
    )
    assert result.state == state
