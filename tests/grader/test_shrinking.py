"""Shrinking reduces a failing case, within the task's preconditions."""

from student_files import flatten_message, grade_in_process

from knn_from_scratch.grader.feedback import shrinking


def shrink(case, is_valid, still_fails):
    return shrinking.apply_edits(
        case, shrinking.shrink_case(case, is_valid, still_fails)
    )


def is_valid_table(X, y, query):
    return len(X) == len(y) > 0 and all(len(row) == len(query) > 0 for row in X)


def test_rows_and_columns_are_deleted_from_parallel_arguments():
    case = [[1, 2, 3], [4, -50.25, 6], [7, 8, 9]], ["a", "b", "c"], [10, 20, 30]

    def has_negative_cell(case):
        assert is_valid_table(*case)
        return any(cell < 0 for row in case[0] for cell in row)

    assert shrink(case, is_valid_table, has_negative_cell) == ([[-1]], ["b"], [0])


def test_strings_are_shortened_and_integers_lowered():
    shrunk = shrink(
        ("kitten", 90), lambda *_: True, lambda case: "e" in case[0] and case[1] > 4
    )
    assert shrunk == ("e", 5)


def test_distinct_numbers_stay_distinct():
    shrunk = shrink(([40, 50, 40],), lambda values: len(values) == 3, lambda case: True)
    assert shrunk == ([0, 1, 0],)


def test_number_of_attempts_is_bounded():
    attempts = []
    shrinking.shrink_case((list(range(500)),), lambda *_: True, attempts.append)
    assert len(attempts) == shrinking.MAX_ATTEMPTS


def test_failing_stratified_split_is_shown_on_a_few_labels(tmp_path):
    source = """
        def stratified_split(y, fraction, rng):
            order = rng.sample(range(len(y)), len(y))
            count = round(fraction * len(y))
            return order[count:], order[:count]
    """
    result = grade_in_process(tmp_path, "stratified_split", source)
    labels = result.call.partition("]")[0]
    assert result.state == "failed" and labels.count(",") < 9, result


def test_shrinking_keeps_the_exception_and_survives_an_endless_loop(tmp_path):
    source = """
        def manhattan(a, b):
            while a == [0, 1, 2, 3, 4, 5][: len(a)] and len(a) > 3:
                pass
            if len(a) > 5:
                raise OSError
            return sum(abs(x - y) for x, y in zip(a, b))
    """
    result = grade_in_process(tmp_path, "manhattan", source)
    assert "raised OSError" in flatten_message(result) and result.call.count(",") == 11
