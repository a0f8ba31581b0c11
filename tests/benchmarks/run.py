"""The benchmark: python tests/benchmarks/run.py [WORD ...]

Prints Markdown tables. With words, it runs only the rows that contain one of them.
It needs the dev extra, and exits with 1 if two implementations disagree.
"""

import math
import os
import sys
import time
import tracemalloc

lazy import commands
lazy from workloads import WORKLOADS

MAX_ROUNDS = 7
TIME_BUDGET_SECONDS = 3


def get_cpu_seconds():
    """Return the CPU time of this process and of its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def time_alternately(*functions):
    """Return each function's result and its minimum CPU time, over alternating rounds."""
    results, min_seconds = [None] * len(functions), [math.inf] * len(functions)
    deadline = get_cpu_seconds() + TIME_BUDGET_SECONDS
    for round_index in range(MAX_ROUNDS):
        for i, function in enumerate(functions):
            start = get_cpu_seconds()
            results[i] = function()
            min_seconds[i] = min(min_seconds[i], get_cpu_seconds() - start)
        if round_index and get_cpu_seconds() > deadline:
            break
    return results, min_seconds


def measure_peak_megabytes(function):
    """Return the peak memory that Python allocates during a call of `function`."""
    tracemalloc.start()
    function()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 1e6


def describe_agreement(comparison, results):
    pairs = enumerate(zip(*results, strict=True))
    mismatch_indices = [
        i for i, (a, b) in pairs if not math.isclose(a, b, abs_tol=1e-12)
    ]
    if not all(map(comparison.is_tied_at, mismatch_indices)):
        return "DISAGREE"
    return f"same but for {len(mismatch_indices)} tied" if mismatch_indices else "same"


def print_comparisons(is_selected):
    """Print a row for each selected workload. Return whether all the results agree."""
    print("| workload | peer | library, s | peer, s | ratio | library MB | results |")
    print("|---|---|--:|--:|--:|--:|---|")
    agreements = []
    for peer, workloads in WORKLOADS.items():
        for name in filter(is_selected, workloads):
            comparison = workloads[name]()
            results, (seconds, peer_seconds) = time_alternately(
                comparison.run_library, comparison.run_peer
            )
            agreements.append(describe_agreement(comparison, results))
            memory = ""
            if "process" not in name and seconds < 1:  # tracemalloc is slow
                memory = f"{measure_peak_megabytes(comparison.run_library):.1f}"
            print(
                f"| {name} | {peer} | {seconds:.3f} | {peer_seconds:.3f} "
                f"| {peer_seconds / seconds:.2g} | {memory} | {agreements[-1]} |",
                flush=True,
            )
    return "DISAGREE" not in agreements


def main(words):
    def is_selected(name):
        return not words or any(word in name for word in words)

    # One thread for scikit-learn. numpy reads these when the lazy import loads it.
    os.environ.update(
        OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1"
    )
    all_agree = print_comparisons(is_selected)
    print("\n| command | seconds | peak MB |\n|---|--:|--:|")
    for name, seconds, megabytes in commands.time_commands(is_selected):
        print(f"| {name} | {seconds:.2f} | {megabytes} |", flush=True)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
