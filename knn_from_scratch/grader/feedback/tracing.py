"""Trace one call: run it with instrumented versions of the student's functions."""

import ast
import gc
import traceback
from collections.abc import Container, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from ..case_run import Call
from .function_source import parse_source
from .instrumentation import RECORDER_PLACEHOLDER, Instrumenter
from .recorder import Probe, Recorder, TraceLimitExceeded, format_snapshot
from .trace_layout import TraceRow


class Tracer:
    """Traces the functions whose globals are one of `namespaces`.

    The functions and classes in `excluded_names` are not traced.
    """

    def __init__(
        self, namespaces: list[dict[str, Any]], excluded_names: Container[str] = ()
    ) -> None:
        self._recorder = Recorder()
        self._notes: dict[Probe, str] = {}
        self.was_aborted = False
        self._instrumented_code: dict[FunctionType, CodeType] = {}
        code_by_file: dict[str, list[CodeType]] = {}
        for function in _find_functions(namespaces):
            original = function.__code__
            if original.co_qualname.partition(".")[0] in excluded_names:
                continue
            if original.co_filename not in code_by_file:
                code_by_file[original.co_filename] = self._compile_file(function)
            matches = [
                code
                for code in code_by_file[original.co_filename]
                if _identify_code(code) == _identify_code(original)
            ]
            if len(matches) == 1:  # two lambdas on one line cannot be told apart
                self._instrumented_code[function] = matches[0]

    def trace_call(self, call: Call) -> Any:
        """Return `call()`. Raise TraceLimitExceeded after MAX_EVENTS events."""
        originals = {
            function: function.__code__ for function in self._instrumented_code
        }
        try:
            for function, code in self._instrumented_code.items():
                function.__code__ = code
            self._recorder.is_active = True
            return call()
        except BaseException as error:
            self._recorder.is_active = False
            self.was_aborted = isinstance(error, TraceLimitExceeded | KeyboardInterrupt)
            self._annotate_error(error)
            raise
        finally:
            self._recorder.is_active = False
            for function, code in originals.items():
                function.__code__ = code

    def list_rows(self) -> list[TraceRow]:
        """Return the rows of each function that was called, in order of first call."""
        probes = list(filter(_is_reached, self._recorder.probes))
        probes.sort(key=lambda probe: _get_outermost_probe(probe).first_event)
        rows = list(map(self._make_row, probes))
        entry = probes[0] if probes else None
        if not entry or entry.execution_count != 1 or "(self" in entry.code:
            return rows
        # The message shows this function's arguments already, so omit its def line.
        return [
            row._replace(code=row.code[2:])
            if _get_outermost_probe(probe) is entry
            else row
            for probe, row in zip(probes[1:], rows[1:])
        ]

    def _compile_file(self, function: FunctionType) -> list[CodeType]:
        """Return every instrumented code object of the file that defines `function`."""
        source = parse_source(function.__code__)
        if source is None:
            return []
        filename = function.__code__.co_filename
        tree = Instrumenter(self._recorder, filename, source).visit(source.tree)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        ast.fix_missing_locations(tree)
        module = compile(tree, filename, "exec", flags, dont_inherit=True)
        return list(_walk_code(_bind_recorder(module, self._recorder)))

    def _annotate_error(self, error: BaseException) -> None:
        """Add a note to the innermost traced statement in the traceback of `error`."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            statements = [
                probe
                for probe in self._recorder.probes
                if probe.filename == frame.f_code.co_filename
                and probe.execution_count
                and probe.line <= line <= (probe.node.end_lineno or 0)
            ]
            if not statements:
                continue
            if self.was_aborted:
                loops = [
                    statement
                    for statement in statements
                    if isinstance(statement.node, ast.While)
                ]
                self._notes[(loops or statements)[-1]] = "the trace was stopped here"
            else:
                variables = _format_variables(statements[-1], frame)
                self._notes[statements[-1]] = (
                    f"raised {type(error).__name__}{variables}"
                )
            return

    def _make_row(self, probe: Probe) -> TraceRow:
        values, count, priority = probe.values, probe.value_count, probe.priority
        if probe.keeps_last_only:
            values, count = [probe.last_value or "..."], 1
        if probe in self._notes:
            priority = 0
        note = self._notes.get(probe) or self._describe_execution(probe)
        return TraceRow(
            probe.line, probe.code, values, count, probe.last_value, note, priority
        )

    def _describe_execution(self, probe: Probe) -> str:
        """Return a note for a probe that has no values, and otherwise ""."""
        if probe.value_count:
            return ""
        if not probe.execution_count:
            if self.was_aborted:
                return "not reached"
            is_function = isinstance(probe.node, ast.FunctionDef)
            return "never called" if is_function else "never ran"
        if probe.template:  # an empty loop, or a statement that did not complete
            is_loop = isinstance(probe.node, ast.For)
            return "no iterations" if is_loop else "did not complete"
        count = probe.execution_count
        return "ran once" if count == 1 else f"ran {count} times"


def _find_functions(namespaces: list[dict[str, Any]]) -> list[FunctionType]:
    """Return every live function whose globals are one of `namespaces`.

    This includes methods, closures, and functions that only a decorator refers to.
    """
    return [
        referrer
        for referrer in gc.get_referrers(*namespaces)
        if type(referrer) is FunctionType
        and any(referrer.__globals__ is namespace for namespace in namespaces)
    ]


def _identify_code(code: CodeType) -> tuple[str, int, tuple[str, ...]]:
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def _bind_recorder(code: CodeType, recorder: Recorder) -> CodeType:
    """Return `code` with `recorder` in place of each RECORDER_PLACEHOLDER constant."""
    constants = []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constant = _bind_recorder(constant, recorder)
        constants.append(recorder if constant == RECORDER_PLACEHOLDER else constant)
    return code.replace(co_consts=tuple(constants))


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)


def _get_outermost_probe(probe: Probe) -> Probe:
    return _get_outermost_probe(probe.function) if probe.function else probe


def _is_reached(probe: Probe) -> bool:
    """Return whether `probe` ran, or is a statement of a function that was called."""
    if probe.execution_count or probe.value_count:
        return True
    is_statement = not isinstance(probe.node, ast.expr)
    return is_statement and bool(probe.function and probe.function.execution_count)


def _format_variables(probe: Probe, frame: FrameType) -> str:
    """Return " with i = 3, a = [1]" for the local variables that `probe` names, or ""."""
    node = probe.node
    header = getattr(node, "test", None) or getattr(node, "iter", None) or node
    names = {child.id for child in ast.walk(header) if isinstance(child, ast.Name)}
    variables = frame.f_locals
    formatted_values = [
        f"{name} = {format_snapshot(variables[name], 40)}"
        for name in sorted(names & set(variables))
        if name != "self" and not callable(variables[name])
    ]
    return (
        f" with {', '.join(sorted(formatted_values, key=len))}"
        if formatted_values
        else ""
    )
