"""`knn init`, assignments, and adding an exercise as docs/development.md says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from knn_from_scratch.grader import course, files

ROOT = Path(__file__).parents[2]


def list_exercise_numbers(directory):
    return [
        course.get_exercise_number(path.stem)
        for path in sorted(Path(directory).glob("ex*.py"))
    ]


def run_python(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], text=True, **options)


def test_assignment_has_only_its_exercises_and_no_broken_links(
    knn_command, monkeypatch
):
    knn_command("init", "out", "1-3", "5")
    monkeypatch.chdir("out")
    assert (
        list_exercise_numbers("exercises")
        == list_exercise_numbers("solutions")
        == [1, 2, 3, 5]
    )
    exit_code, output = knn_command("grade")
    assert exit_code == 0 and "0 of 14 tasks" in output and "Not in" not in output
    assert not {"instructors.md", "development.md", "9-tree.md"} & set(
        os.listdir("docs")
    )
    assert Path("docs/glossary.md").is_file()
    assert not Path("lessons/fast").exists() and not Path("knn_from_scratch").exists()
    for page in Path().rglob("*.md"):
        for link in re.findall(
            r"\]\((?!http)([^)#]*[./][^)#]+)", page.read_text("utf-8")
        ):
            assert (page.parent / link).is_file(), (page, link)
    assert "(../lessons/distances.py)" in Path("docs/2-distances.md").read_text("utf-8")
    tests = ["tests/lessons/test_7_scaling.py", "tests/exercises"]
    assert re.search(r"\d passed, 14 skipped", run_python("-m", "pytest", "-q", *tests))


def test_assignment_readme_requires_python_315_and_runs_a_lesson(knn_command):
    knn_command("init", ".", "2-3")
    readme = Path("README.md").read_text("utf-8")
    assert "`knn grade 2`" in readme and "Python 3.15" in readme
    [command] = re.findall(r"(?m)^python (.*lessons.*)", readme)
    [call] = re.findall(r"`(p_norm.*?)`", readme)
    assert run_python(*command.split(), input=call + "\n") == "5.0\n"


def test_link_rewriting_preserves_code_formulas_and_html():
    page = "`ds[0](x, y)` $[a](b)$ <details>[far](9-tree.md#a) ![A](figures/a.png)</details>"
    expected = page.replace("[far](9-tree.md#a)", "far")
    assert files._rewrite_links(page, {"docs/figures/a.png"}) == expected


def test_init_restores_only_the_exercises_of_an_assignment(knn_command):
    knn_command("init", ".", "1-2")
    shutil.rmtree("solutions")
    Path("exercises/ex02_distances.py").unlink()
    assert knn_command("init")[0] == 0
    assert (
        list_exercise_numbers("exercises") == [1, 2] and not Path("solutions").exists()
    )


@pytest.mark.parametrize("name", ["1-8", "3"])
def test_init_rejects_an_exercise_number_as_the_directory(knn_command, name):
    exit_code, output = knn_command("init", name)
    assert exit_code == 2 and f"knn init my-course {name}" in output
    assert not Path(name).exists()


def test_init_lists_the_prerequisites_of_a_project(knn_command):
    assert "15 needs your answers to 8-9 12." in knn_command("init", "a", "15")[1]
    assert "needs" not in knn_command("init", "a", "8-9", "12", "15")[1]


def test_documented_steps_add_an_exercise_that_rejects_hard_coded_answers(tmp_path):
    for part in ("knn_from_scratch", "solutions", "tests/exercises"):
        shutil.copytree(ROOT / part, tmp_path / part)
    page = (ROOT / "docs/development.md").read_text("utf-8")
    steps = page.partition("## Adding an exercise")[2].partition("\n## ")[0]
    for name, text in re.findall(
        r"file: (\S+) -->\n```python\n(.*?)```", steps, re.DOTALL
    ):
        (tmp_path / name).write_text(text, "utf-8")
    for command in re.findall(r"`knn (.*?)`", steps):
        output = run_python("-m", "knn_from_scratch", *command.split(), cwd=tmp_path)
    assert "1 of 1 tasks passed" in output
    stub = (tmp_path / "exercises/ex99_midpoint.py").read_text("utf-8")
    assert (
        list(course.parse_definitions(stub)) == ["midpoint"]
        and "average_pair(" not in stub
    )
    (tmp_path / "exercises/ex99_midpoint.py").write_text(
        "def midpoint(a, b): return {(0, 0): [1, 2]}.get(tuple(a), a)"
    )
    command = [sys.executable, "-m", "knn_from_scratch", "grade", "99"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 1 and "Expected: " in process.stdout


@pytest.mark.parametrize("other_exercises", [[], ["ex02_distances"]])
def test_assignment_with_an_exercise_that_the_package_lacks_is_an_error(
    knn_command, other_exercises
):
    exercises = [*other_exercises, "ex77_new"]
    Path("exercises").mkdir()
    Path("exercises/hand-out.txt").write_text("\n".join(exercises))
    for exercise in exercises:
        Path("exercises", f"{exercise}.py").touch()
    exit_code, output = knn_command("grade")
    assert exit_code == 2 and "ex77_new, which the installed" in output
