"""Mutation testing of the checks: python tests/mutation/run.py [EXERCISE ...]

cosmic-ray's operators make mutants of each solution, and the checks must fail each one.
A mutant that passes must be listed in an equivalent*.txt file in this directory, under
the reason why it is still correct. Needs the `mutation` extra, and os.fork.
"""

import ast
import os
import random
import resource
import signal
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from types import ModuleType

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from knn_from_scratch.grader import course
from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.task import load_tasks

# A mutant may use this multiple of the solution's CPU time, plus the constant.
TIMEOUT_FACTOR = 5
MIN_TIMEOUT_SECONDS = 0.3
MAX_MEMORY_BYTES = 2**31


def generate_mutants(source):
    """Yield each mutant of `source` that one of cosmic-ray's operators makes."""
    nodes = list(ast_nodes(get_ast(source)))
    for operator_class in map(get_operator, operator_names()):
        if operator_class.arguments():
            continue
        operator = operator_class()
        positions = [
            position for node in nodes for position in operator.mutation_positions(node)
        ]
        for occurrence in range(len(positions)):
            yield mutate_code(source, operator, occurrence)


def find_changed_line(source, mutant):
    """Return the number and the text of the first line in which `mutant` differs."""
    for line_number, old, new in zip(count(1), source.split("\n"), mutant.split("\n")):
        if old != new:
            return line_number, new.strip()
    raise ValueError("mutant is identical to source")


def select_affected_tasks(source, line_number, tasks):
    """Return the task that is defined at `line_number`, or all `tasks` if none is."""
    for node in ast.parse(source).body:
        name = getattr(node, "name", None)
        if name in tasks and node.lineno <= line_number <= node.end_lineno:
            return [tasks[name]]
    return list(tasks.values())


def passes_checks(source, exercise, tasks):
    """Return whether the code in `source` passes every case of `tasks`."""
    module = sys.modules[exercise] = ModuleType(exercise)
    exec(compile(source, f"{exercise}.py", "exec"), vars(module))
    for task in tasks:
        random.seed(0)
        implementation = getattr(module, task.name)
        for case in task.cases + task.large_cases:
            if CaseRun(task, implementation, case).run().failed:
                return False
    return True


def grade_mutant(mutant, exercise, tasks, timeout_seconds):
    """Grade `mutant` in a child process. Return "survived", "failed" or "timed out"."""
    process_id = os.fork()
    if process_id == 0:
        exit_code = 1
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
            signal.setitimer(signal.ITIMER_PROF, timeout_seconds)
            if passes_checks(mutant, exercise, tasks):
                exit_code = 0
        finally:
            os._exit(exit_code)
    _, status = os.waitpid(process_id, 0)
    outcomes = {0: "survived", -signal.SIGPROF: "timed out"}
    return outcomes.get(os.waitstatus_to_exitcode(status), "failed")


def grade_mutants(exercise):
    """Yield the changed line and the outcome of each mutant of the exercise's solution."""
    source = course.read_solution(exercise).decode().partition("if __name__")[0]
    tasks = load_tasks(exercise)
    cpu_seconds = {}
    for task in tasks.values():
        start = time.process_time()
        if not passes_checks(source, exercise, [task]):
            raise RuntimeError(f"the unmutated solution of {task.name} fails its check")
        cpu_seconds[task.name] = time.process_time() - start
    for mutant in generate_mutants(source):
        line_number, line = find_changed_line(source, mutant)
        affected_tasks = select_affected_tasks(source, line_number, tasks)
        solution_seconds = sum(cpu_seconds[task.name] for task in affected_tasks)
        timeout_seconds = MIN_TIMEOUT_SECONDS + TIMEOUT_FACTOR * solution_seconds
        yield line, grade_mutant(mutant, exercise, affected_tasks, timeout_seconds)


def read_equivalent_mutants():
    """Return the lines of every equivalent*.txt file."""
    paths = Path(__file__).parent.glob("equivalent*.txt")
    return {line for path in paths for line in path.read_text("utf-8").splitlines()}


def main(names):
    """Print each unlisted survivor, and the counts. Return 1 if there is one, else 0."""
    # The projects import the solutions of earlier exercises.
    sys.path.insert(0, str(course.SOLUTIONS_DIRECTORY))
    equivalent_mutants, counts = read_equivalent_mutants(), Counter()
    exercises = [exercise for name in names for exercise in course.select_tasks(name)]
    for exercise in exercises or course.get_tasks_by_exercise():
        for line, outcome in grade_mutants(exercise):
            entry = f"{exercise[:4]}: {line}"
            if outcome == "survived" and entry in equivalent_mutants:
                outcome = "equivalent"
            elif outcome == "survived":
                print(entry, flush=True)
            counts[outcome] += 1
    print(
        f"{counts.total()} mutants: {counts['failed']} failed, "
        f"{counts['timed out']} timed out, {counts['equivalent']} are listed as "
        f"equivalent, and {counts['survived']} survived unlisted"
    )
    return int(counts["survived"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
