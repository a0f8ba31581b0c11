"""The details and feedback for each type of failure.

A parameter named `base` is a failed result that has only its task and its line.
"""

import ast
import linecache
import traceback
from dataclasses import replace
from typing import Any

from ...library.messages import escape_text
from ..case_run import MUTATION_FEEDBACK, CaseRun
from ..course import Definition, get_exercise_number, is_unimplemented
from ..source_names import find_bound_names, find_global_reads
from ..task import abbreviate_value
from .errors import (
    FILTERING_FEEDBACK,
    PYTHON_VERSION,
    SkippedStatement,
    describe_exception,
    explain_exception,
)
from .task_result import LINE_WIDTH, TaskResult
lazy from .source_errors import explain_given_misuse, explain_none_error, filters_inputs

STATE_FEEDBACK = (
    "This call is correct if it comes first, and wrong after other calls. State is "
    "kept from call to call: look for a global variable, a class attribute, or a list "
    "as a default argument."
)


def report_failed_run(
    base: TaskResult, run: CaseRun, namespace: dict[str, Any]
) -> TaskResult:
    """Return the result for the failed `run`. `namespace` is the student's globals."""
    result = replace(base, call=run.task.format_call(run.arguments))
    if run.error is not None:
        _add_exception(result, run.error, namespace)
    else:
        _add_check_failure(result, run)
    if run.task.uses_hypothesis and (cause := explain_given_misuse(run.implementation)):
        result.feedback, result.is_diagnosed = cause, True
        if run.error is not None:  # its message has Hypothesis's internal names
            result.details = [f"{result.call} raised {type(run.error).__name__}."]
    if output := run.output.strip():
        result.details.append(f"It printed: {escape_text(output, 72)}")
    return result


def _add_check_failure(result: TaskResult, run: CaseRun) -> None:
    parts = [result.call, str(run.check_failure).removeprefix("which is None; ")]
    if run.task.requires_return_value:
        parts.insert(1, f"returned {abbreviate_value(run.result)},")
    sentence = " ".join(parts)
    fits_on_line = len(sentence.partition("\n")[0]) < LINE_WIDTH - 2
    result.details = [sentence] if fits_on_line else parts
    if run.check_failure and run.check_failure.feedback:
        result.feedback = run.check_failure.feedback
        # For a mutated argument, a trace is still needed to show the line.
        result.is_diagnosed = run.check_failure.feedback != MUTATION_FEEDBACK
    elif run.result is None and run.task.requires_return_value:
        result.feedback = (
            "None comes from a missing return, from a variable that this input never "
            "sets, or from a method such as sort, which works in place."
        )
        if run.output.strip():
            result.feedback = "print shows a value, but does not return it. Use return."


def _add_exception(
    result: TaskResult, error: BaseException, namespace: dict[str, Any]
) -> None:
    """Add `error`, and the student's innermost line in its traceback, to `result`."""
    result.details = [f"{result.call} {describe_exception(error)}"]
    function_name, source_line = result.task, ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            function_name, result.line = frame.f_code.co_name, line
            source_line = linecache.getline(frame.f_code.co_filename, line).strip()
    if source_line:
        result.details.append(f"at: {escape_text(source_line, 80)}")
    if not isinstance(error, NotImplementedError):
        cause = explain_none_error(error, namespace)
        result.feedback = cause or explain_exception(error, source_line)
        # Feedback that only describes the exception is shown with a trace.
        result.is_diagnosed = bool(cause or (result.feedback and not source_line))
    elif function_name != result.task:
        result.feedback = f"It needs {function_name}, which is not written yet."
        result.is_diagnosed = True
    else:
        result.feedback = (
            "Delete that line: your code replaces it, and ends with a return."
        )


def add_known_bug(result: TaskResult, feedback: str, run: CaseRun) -> TaskResult:
    """Return `result` with the `feedback` of the known bug that `run` matches."""
    if result.is_diagnosed:
        return result
    if run.error is not None:  # other bugs may raise the same exception
        return replace(result, feedback=f"A common cause of this error: {feedback}")
    # Equal results identify a bug. A violated rule is a symptom, so it needs a trace.
    is_diagnosed = run.task.requires_return_value and not run.rule
    return replace(result, feedback=feedback, is_diagnosed=is_diagnosed)


def report_timeout(
    base: TaskResult, run: CaseRun, is_total_timeout: bool
) -> TaskResult:
    """Return the result for a call of `run` that exceeds its own or the task's timeout."""
    task = run.task
    if is_total_timeout:
        problem = "was still running when the time for all the calls ran out."
        feedback = (
            "The calls are too slow in total. Look for a sleep, or repeated work."
        )
    else:
        problem = f"did not finish in {task.timeout_seconds:g} seconds."
        feedback = task.timeout_feedback
    call = task.format_call(run.arguments)
    return replace(
        base,
        failure_type="timeout",
        call=call,
        details=[f"{call} {problem}"],
        feedback=feedback,
    )


def add_timeout_cause(result: TaskResult, run: CaseRun) -> TaskResult:
    """Return the timeout `result`, with feedback if `run` discards Hypothesis's inputs."""
    if run.task.uses_hypothesis and filters_inputs(run.implementation):
        return replace(result, feedback=FILTERING_FEEDBACK, is_diagnosed=True)
    return result


def report_crash(result: TaskResult) -> TaskResult:
    """Return the result for a call during which the interpreter exited."""
    return replace(
        result,
        failure_type="crashed",
        details=[f"{result.call} terminated the Python process."],
        feedback="Look for os._exit, a very deep recursion, or a very large list.",
    )


def report_internal_error(result: TaskResult, traceback_text: str) -> TaskResult:
    """Return the result for a crash of the grader or of a check, on `result`'s task."""
    return TaskResult(
        result.exercise,
        result.task,
        "internal_error",
        result.line,
        details=[
            "The grader crashed on this task. That is a bug in the grader or in its "
            "checks, and not a wrong answer. Send this traceback to your instructor."
        ],
        traceback=traceback_text,
        is_in_notebook=result.is_in_notebook,
    )


def report_load_timeout(
    base: TaskResult, skipped: list[SkippedStatement]
) -> TaskResult:
    """Return the result for a file with too many statements that do not finish."""
    result = replace(
        base,
        failure_type="load error",
        line=skipped[0].line,
        details=["The file did not finish loading."],
        feedback='Put your own top-level code under `if __name__ == "__main__":`.',
    )
    return add_skipped_statements(result, skipped)


def report_load_error(base: TaskResult, error: Exception, source: bytes) -> TaskResult:
    """Return the result for a file whose `source` raised `error` when it was compiled."""
    result = replace(base, failure_type="load error")
    if not _is_utf8(source):
        result.details = ["The file is not UTF-8 text."]
        result.feedback = 'Save it as UTF-8. Most editors offer that under "Save as".'
    elif isinstance(error, SyntaxError):
        result.line = error.lineno or 1
        result.details = [f"{type(error).__name__}: {escape_text(error.msg, 200)}"]
        if error.text:
            result.details.append(f"at: {escape_text(error.text.strip(), 80)}")
        result.feedback = (
            f"{PYTHON_VERSION} cannot read the file. Look at this line, and the one "
            "before it."
        )
    else:
        result.details = [f"Loading the file {describe_exception(error)}"]
    return result


def _is_utf8(source: bytes) -> bool:
    return b"\0" not in source and source.decode(errors="ignore").encode() == source


def explain_hidden_definitions(tree: ast.Module) -> dict[str, str]:
    """Return, by name, why loading `tree` may not bind a definition that is not a stub."""
    causes: dict[str, str] = {}
    later_names: set[str] = set()
    for statement in reversed(tree.body):
        names = find_bound_names(statement)
        if isinstance(statement, ast.If) and "__name__" in find_global_reads(statement):
            names, block = set(), 'under `if __name__ == "__main__":`'
        else:
            block = "inside another block"
        for node in ast.walk(statement):
            if not isinstance(node, Definition) or is_unimplemented(node):
                continue
            if node.name in names & later_names:
                causes[node.name] = "replaced by a later statement, such as a stub"
            elif node is not statement:
                causes[node.name] = f"indented {block}, so an import does not define it"
        later_names |= names
    return causes


def report_missing(base: TaskResult, source: bytes) -> TaskResult:
    """Return the result for a task that is not a callable after `source` is loaded."""
    result, tree = replace(base, failure_type="missing"), ast.parse(source)
    if cause := explain_hidden_definitions(tree).get(base.task):
        result.details = [f"Your {base.task} is {cause}."]
        result.feedback = "Define it once, at the top level of the file."
    elif base.task in find_bound_names(tree):
        result.details = [
            f"The file defines {base.task}, but it is not there after loading."
        ]
    else:
        noun = "class" if base.task[0].isupper() else "function"
        result.details = [f"The file has no {noun} named {base.task}."]
        command = f"knn reset {base.exercise}.{base.task}"
        result.feedback = f"Restore its name, or get a new stub: {command}"
    return result


def report_delegation(base: TaskResult, delegate: str) -> TaskResult:
    """Return the result for an implementation that has `delegate` compute its results."""
    return replace(
        base,
        failure_type="delegated",
        details=[f"{base.task} delegates its work to {delegate}."],
        feedback="Write this one yourself, with plain lists and loops.",
    )


def add_package_use(result: TaskResult, package: str) -> TaskResult:
    """Return `result` as a failure for using `package`, stating whether it was correct."""
    note = f"{package} is not allowed here. Write it with plain lists and loops."
    result = replace(result, failure_type="delegated", note=note)
    if result.state != "passed":
        return result
    detail = (
        f"{result.task} gives correct results, but delegates its work to {package}."
    )
    return replace(result, state="failed", details=[detail])


def report_failed_dependency(result: TaskResult, dependency: TaskResult) -> TaskResult:
    """Return the result for a failed task that uses `dependency`, which does not pass."""
    file = f"{dependency.exercise}.py"
    if dependency.state == "missing_file":
        number = get_exercise_number(dependency.exercise)
        detail = f"It uses {file}, which is not in this directory."
        feedback = f"Put it back, or get a new one: knn reset {number}"
    else:
        is_stub = dependency.state == "not_started"
        problem = "is not written yet" if is_stub else "does not pass yet"
        detail = f"It uses your {dependency.task}, from {file}, which {problem}."
        feedback = f"Start there: knn grade {dependency.task}"
    return TaskResult(
        result.exercise,
        result.task,
        "failed",
        result.line,
        "failed dependency",
        details=[detail],
        feedback=feedback,
        failed_dependency=dependency,
        skipped_statements=result.skipped_statements,
    )


def add_breakpoint_note(result: TaskResult) -> TaskResult:
    """Return `result` with a note on how to reach a breakpoint."""
    command = f"knn grade {result.task} --debug"
    action = "call it yourself" if result.is_in_notebook else command
    return _add_note(
        result, f"Grading skips breakpoints. To stop in your code: {action}"
    )


def add_skipped_statements(
    result: TaskResult, skipped: list[SkippedStatement]
) -> TaskResult:
    """Return `result` with the `skipped` top-level statements, and a note on them."""
    if not skipped:
        return result
    note = escape_text(str(skipped[0]), 150)
    if len(skipped) > 1:
        note += f" ({len(skipped) - 1} more skipped.)"
    return _add_note(replace(result, skipped_statements=list(skipped)), note)


def _add_note(result: TaskResult, note: str) -> TaskResult:
    if note in result.note:
        return result
    return replace(result, note=f"{result.note} {note}".strip())
