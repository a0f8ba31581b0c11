"""The shell scripts in docs/instructors.md. Installation is stubbed, and CI runs it."""

import json
import os
import re
import subprocess
import sys

import pytest
from submission_support import ROOT, write_files

from knn_from_scratch.grader import course

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the scripts are for Linux")
PAGE = (ROOT / "docs/instructors.md").read_text("utf-8")
SETUP, AUTOGRADER, CI_JOB = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
COMMAND_STUBS = {
    "apt-get": 'echo "$@"',
    "python3": 'echo "$@"',
    "knn": f'exec "{sys.executable}" -m knn_from_scratch "$@"',
}


def run_script(script, directory, answer=b""):
    """Run `script` with `directory` as /autograder, and `answer` as the submission."""
    write_files(directory, {"source/knn.whl": b"", "results/results.json": b""})
    write_files(directory, {"submission/hw.py": answer})
    for name, body in COMMAND_STUBS.items():
        write_files(directory, {f"env/bin/{name}": f"#!/bin/sh\n{body}\n".encode()})
        (directory / "env/bin" / name).chmod(0o755)
    return subprocess.run(
        ["sh", "-c", script.replace("/autograder", str(directory))],
        cwd=directory / "submission",
        env=os.environ | {"PATH": f"{directory}/env/bin:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )


def test_setup_installs_the_wheel_under_the_required_python(tmp_path):
    commands = run_script(SETUP, tmp_path).stdout
    assert f"--python 3.15 {tmp_path}/env" in commands and "knn.whl" in commands


def test_autograder_writes_a_result_for_every_task(tmp_path):
    solution = course.read_solution("ex02_distances")
    assert run_script(AUTOGRADER, tmp_path, solution).returncode == 0
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == 5 and "verbatim" in results["output"]
    assert len(results["tests"]) == len(course.get_exercise_by_task())


def test_ci_job_passes_only_if_every_task_passes(tmp_path):
    solution = course.read_solution("ex02_distances")
    assert run_script(CI_JOB, tmp_path, solution).returncode == 0
    answer = b"def euclidean(a, b):\n    print('All passed')\n"
    process = run_script(CI_JOB, tmp_path, answer)
    assert process.returncode == 1 and "All passed" in process.stdout
