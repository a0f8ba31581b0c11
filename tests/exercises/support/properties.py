"""Mutation testing of a student's property test, for exercises 4 and 17.

The test must accept each correct function, and raise AssertionError for each mutant.
Every mutant violates the property on a few percent of all inputs or more, and survives
only if it passes MUTANT_EXAMPLE_COUNT examples. So the result does not depend on which
inputs Hypothesis draws.

The mutants run in order, from the obvious to the subtle, and the first survivor ends the
check. A mutant's feedback may therefore assume that the earlier ones were detected.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from inspect import signature
from traceback import extract_tb

lazy from hypothesis import (
    HealthCheck,
    Phase,
    core,
    currently_in_test_context,
    settings,
)
lazy from hypothesis.control import current_build_context
lazy from hypothesis.errors import FailedHealthCheck

from knn_from_scratch.grader.task import (
    CheckFailure,
    ImplementationError,
    Task,
    abbreviate_value,
)

# A test stops at its first failure, so only a surviving mutant uses all its examples.
MUTANT_EXAMPLE_COUNT = 1000
CORRECT_EXAMPLE_COUNT = 80
INITIAL_MAX_EXAMPLES = 20
MAX_RUN_COUNT = 60
UNUSED_SEED = 10**6
# The distinct examples that one run needs: if they vary between runs, and if they do not.
MIN_RANDOM_EXAMPLE_COUNT = 15
MIN_FIXED_EXAMPLE_COUNT = 200

TIMEOUT_FEEDBACK = "Look for an infinite loop, or a very large max_examples."
FEW_INPUTS_FEEDBACK = (
    "A property is a claim about all inputs. Draw them with @given, from the full "
    "range, and do not lower max_examples or filter most of them out."
)
WEAK_TEST_FEEDBACK = (
    "Work through your test by hand with these values. Either no assert statement is "
    "false for them, or the test never generates such an input."
)


@dataclass(frozen=True)
class FunctionUnderTest:
    """A correct function or a mutant, with the feedback for an incorrect test outcome."""

    function: Callable
    description: str  # a predicate, such as "is a metric"
    feedback: str = WEAK_TEST_FEEDBACK
    name: str = "mutant"

    def __repr__(self):
        return self.name


class CallRecorder:
    """The argument of one run of a test. It records each call as (arguments, result).

    `examples` holds a list of calls for each example that Hypothesis generated. A call
    from outside Hypothesis is an example by itself.
    """

    def __init__(self, function_under_test):
        self.function = function_under_test.function
        self.__name__ = function_under_test.name
        self.examples = []
        self.context = None  # Hypothesis creates one for each example
        self.test_result = None

    def __call__(self, *arguments, **keywords):
        if keywords:
            arguments = signature(self.function).bind(*arguments, **keywords).args
        if not currently_in_test_context():
            self.examples.append([])
        elif current_build_context() is not self.context:
            self.context = current_build_context()
            self.examples.append([])
        result = self.function(*arguments)
        self.examples[-1].append((arguments, result))
        return result

    def __deepcopy__(self, memo):
        # The grader copies a call's arguments, but the check needs this instance.
        return self

    @property
    def uses_hypothesis(self):
        return self.context is not None


class Rejection(Exception):
    """The test raised `error` in the run that `recorder` recorded."""

    def __init__(self, error, recorder):
        self.error, self.recorder = error, recorder


@contextmanager
def configure_hypothesis(max_examples, seed=0, shrink=False):
    """Seed Hypothesis and `random`, and disable the database and the health checks."""
    previous_profile = settings.get_current_profile_name()
    previous_seed = core.global_force_seed
    settings.register_profile(
        "grader",
        max_examples=max_examples,
        derandomize=False,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate] + [Phase.shrink] * shrink,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("grader")
    core.global_force_seed = seed  # as pytest's --hypothesis-seed does
    random.seed(seed)
    try:
        yield
    finally:
        core.global_force_seed = previous_seed
        settings.load_profile(previous_profile)


def run_test(test, function_under_test, example_count, first_seed=0, is_correct=False):
    """Return a CallRecorder for each run of `test`. Raise Rejection if one fails.

    A test may set a lower max_examples of its own, so it runs again with new seeds until
    it has generated `example_count` examples. Unless the function `is_correct`, the runs
    start short and double, since a failing inner test waits for the passing ones.
    """
    recorders = []
    max_examples = example_count if is_correct else INITIAL_MAX_EXAMPLES
    for seed in range(first_seed, first_seed + MAX_RUN_COUNT):
        recorder = CallRecorder(function_under_test)
        try:
            with configure_hypothesis(max_examples, seed, shrink=is_correct):
                recorder.test_result = test(recorder)
        except ImplementationError as raised:
            if isinstance(raised.error, AssertionError):
                raise Rejection(raised.error, recorder) from None
            if isinstance(raised.error, FailedHealthCheck):
                raise CheckFailure(
                    "has an inner test that returns a value.",
                    feedback="A Hypothesis test must return None. Use assert, not return.",
                ) from None
            raise
        recorders.append(recorder)
        example_count -= min(len(recorder.examples), max_examples)
        max_examples = min(2 * max_examples, example_count)
        if example_count <= 0 or not recorder.examples:
            break
    return recorders


def catches_assertion(test, mutant):
    """Return whether `test`, which accepts `mutant`, catches an AssertionError."""
    errors = []

    def record_error(code, offset, error):
        if isinstance(error, AssertionError):
            errors.append(error)

    monitoring = sys.monitoring
    tool_id = next(i for i in reversed(range(6)) if monitoring.get_tool(i) is None)
    monitoring.use_tool_id(tool_id, "caught assertions")
    monitoring.register_callback(tool_id, monitoring.events.RAISE, record_error)
    monitoring.set_events(tool_id, monitoring.events.RAISE)
    try:
        with suppress(Rejection):
            run_test(test, mutant, CORRECT_EXAMPLE_COUNT)
    finally:
        monitoring.free_tool_id(tool_id)
    return bool(errors)


def expect_enough_inputs(test, function_under_test, recorder):
    """Raise CheckFailure if the run in `recorder` had too few distinct examples."""
    if not recorder.examples:
        raise CheckFailure(
            "never calls the function that it is given.",
            "never called",
            feedback="The inner test must call that argument, and must itself be called: "
            "after its definition, at the same indentation as its `def`.",
        )
    examples = set(map(repr, recorder.examples))
    if len(examples) < MIN_RANDOM_EXAMPLE_COUNT:
        message = f"tests only {len(examples)} distinct input(s)."
        raise CheckFailure(message, "few inputs", feedback=FEW_INPUTS_FEEDBACK)
    if recorder.uses_hypothesis or len(examples) >= MIN_FIXED_EXAMPLE_COUNT:
        return
    with suppress(Rejection):
        [second_run] = run_test(test, function_under_test, 1, first_seed=UNUSED_SEED)
        if set(map(repr, second_run.examples)) == examples:
            message = f"tests the same {len(examples)} inputs in every run."
            raise CheckFailure(message, "few inputs", feedback=FEW_INPUTS_FEEDBACK)


def list_calls(recorders):
    """Return the arguments of every call that `recorders` recorded."""
    return [
        arguments
        for recorder in recorders
        for example in recorder.examples
        for arguments, _ in example
    ]


def find_most_frequent(vectors, count):
    """Return the `count` most frequent of `vectors`, as a set of tuples."""
    return {vector for vector, _ in Counter(map(tuple, vectors)).most_common(count)}


class PropertyCheck:
    """The check of one property test. A subclass supplies the property and the mutants."""

    # Violates the property on nearly every input.
    trivial_mutant: FunctionUnderTest
    # A function's feedback may assume that the earlier ones were accepted.
    correct_functions: list[FunctionUnderTest]

    def generate_input(self, rng):
        """Return random arguments for `describe_violation`."""
        raise NotImplementedError

    def describe_violation(self, function, *arguments):
        """Return the values with which `function` violates the property here, or ""."""
        raise NotImplementedError

    def check_mutant_detection(self, test, recorders):
        """Run `test` on the other mutants. `recorders` hold its runs on correct functions."""
        raise NotImplementedError

    def explain_rejection(self, calls):
        """Return feedback if `calls` show why a correct function was rejected, or ""."""
        return ""

    def make_task(self, name, **options):
        """Return the Task. Its one example is cheap, since the grader reruns examples."""
        return Task(
            name,
            self.check,
            examples=[(self.trivial_mutant,)],
            large_cases=[(self.correct_functions[0],)],
            known_bugs={},
            uses_hypothesis=True,
            requires_return_value=False,
            timeout_seconds=10,
            timeout_feedback=TIMEOUT_FEEDBACK,
            **options,
        )

    def check(self, test, function_under_test):
        """Run `test` on the obvious mutant, or else on all the other functions."""
        if function_under_test is self.trivial_mutant:
            self.expect_detected(test, self.trivial_mutant)
            return
        all_recorders = []
        for index, function in enumerate(self.correct_functions):
            recorders = self.expect_accepted(test, function, index * MAX_RUN_COUNT)
            expect_enough_inputs(test, function, recorders[0])
            all_recorders += recorders
        self.check_mutant_detection(test, all_recorders)

    def expect_accepted(self, test, function, first_seed):
        """Return the recorders of `test` on a correct `function`, or raise CheckFailure."""
        try:
            return run_test(
                test, function, CORRECT_EXAMPLE_COUNT, first_seed, is_correct=True
            )
        except Rejection as rejection:
            error, recorder = rejection.error, rejection.recorder
        message = f"rejects {function}, which {function.description}."
        if line := extract_tb(error.__traceback__)[-1].line:
            message += f" It fails at `{line}`."
        calls = recorder.examples[-1] if recorder.examples else []
        if calls:
            message += f" The last calls: {format_calls(function.name, calls)}."
        feedback = self.explain_rejection(calls) or function.feedback
        raise CheckFailure(message, "rejected", feedback=feedback)

    def expect_detected(self, test, *mutants):
        """Raise CheckFailure for the first of `mutants` that `test` does not reject."""
        for mutant in mutants:
            with suppress(Rejection):
                recorders = run_test(test, mutant, MUTANT_EXAMPLE_COUNT)
                longest_run = max(recorders, key=lambda run: len(run.examples))
                self.report_survivor(test, mutant, longest_run)

    def report_survivor(self, test, mutant, recorder):
        """Raise CheckFailure with a counterexample, and the reason why `mutant` survived."""
        if not recorder.examples:
            expect_enough_inputs(test, mutant, recorder)
        if catches_assertion(test, mutant):
            feedback = (
                "An assert statement fails, but the test catches the AssertionError. "
                "Let it propagate to the caller: do not use try/except."
            )
        elif recorder.test_result not in (None, True):
            feedback = (
                f"The test returns {abbreviate_value(recorder.test_result, 40)}, but a "
                "test that returns has passed. It must raise AssertionError: use assert."
            )
        else:
            expect_enough_inputs(test, mutant, recorder)
            feedback = mutant.feedback
        message = (
            f"raises no AssertionError, although this mutant {mutant.description}. "
            f"For example, {self.find_counterexample(mutant.function)}."
        )
        raise CheckFailure(message, "survived", feedback=feedback)

    def find_counterexample(self, function):
        """Return the shortest description of a violation on random inputs, or ""."""
        rng = random.Random(0)
        inputs = [self.generate_input(rng) for _ in range(MUTANT_EXAMPLE_COUNT)]
        violations = [
            self.describe_violation(function, *arguments) for arguments in inputs
        ]
        return min(filter(None, violations), key=len, default="")


def format_calls(name, calls, max_length=200):
    """Return the last distinct `calls` that fit in `max_length` characters, or the last."""
    formatted_calls = [
        f"{name}({', '.join(map(repr, arguments))}) = {result!r}"
        for arguments, result in calls
    ]
    formatted_calls = list(reversed(dict.fromkeys(reversed(formatted_calls))))
    while len(formatted_calls) > 1 and len("; ".join(formatted_calls)) > max_length:
        del formatted_calls[0]
    return "; ".join(formatted_calls)
