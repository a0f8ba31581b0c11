"""Every example in the docs runs, and every link and name in them exists.

On a page, `>>>` lines are doctests. A `console` block is run in a new course directory:
each `$ knn` or `$ pytest` command must print the output shown. A block under
`<!-- file: NAME -->` is first appended to that file. A block under
`<!-- needs the dev extra -->` runs separately, with the solutions as the student's
answers, and is skipped without scikit-learn.
"""

import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import knn_from_scratch as knn
from knn_from_scratch import distances, norms, strings
from knn_from_scratch.grader import course
from knn_from_scratch.grader.runner.loading import ExerciseLoader

# matplotlib requires numpy, so this module is skipped where numpy is unavailable.
plots = pytest.importorskip("knn_from_scratch.plots", exc_type=ImportError)

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CHANGELOG = ROOT / "CHANGELOG.md"
PUBLIC_NAMES = {*knn.__all__, *plots.__all__}
for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"\$ (knn|pytest) (.*)\n((?:(?!\$ ).*\n)*)")
DEV_BLOCK = re.compile(r"<!-- needs the dev extra -->\n```pycon\n.*?```", re.DOTALL)


def assert_doctests_pass(text, name):
    parser = doctest.DocTestParser()
    test = parser.get_doctest(text.replace("```", ""), {}, name, None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.fixture(autouse=True)
def use_headless_backend():
    from matplotlib import pyplot

    pyplot.switch_backend("Agg")
    yield
    pyplot.close("all")


def test_package_doctests():
    modules = pkgutil.walk_packages(knn.__path__, "knn_from_scratch.")
    results = [
        doctest.testmod(importlib.import_module(module.name)) for module in modules
    ]
    assert sum(r.failed for r in results) == 0 < sum(r.attempted for r in results)


def test_solution_doctests():
    runner = doctest.DocTestRunner()
    for exercise, tasks in course.get_tasks_by_exercise().items():
        with ExerciseLoader(course.SOLUTIONS_DIRECTORY) as solutions:
            names = vars(solutions.load(exercise))
            for task in tasks:
                parse = doctest.DocTestParser().get_doctest
                runner.run(parse(names[task].__doc__, names, task, None, 0))
    assert runner.failures == 0 < runner.tries


def run_pytest(arguments):
    """Return the output of pytest in a new process, with Hypothesis seeded."""
    command = [sys.executable, "-m", "pytest", "--hypothesis-seed=0", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


@for_each_page
def test_page_examples(page, knn_command):
    text = page.read_text("utf-8")
    if "```console" in text:
        knn_command("init", ".")
    for filename, language, body in BLOCK.findall(text):
        if filename:
            Path(filename).parent.mkdir(parents=True, exist_ok=True)
            with open(filename, "a", encoding="utf-8") as file:
                file.write(body)
        elif language == "console":
            for program, command_line, expected in COMMAND.findall(body):
                arguments = shlex.split(command_line)
                if program == "knn":
                    _, actual = knn_command(*arguments)
                else:
                    actual = run_pytest(arguments)
                checker = doctest.OutputChecker()
                matches = checker.check_output(expected, actual, doctest.ELLIPSIS)
                assert matches, f"{program} {command_line} printed:\n{actual}"
    # A python block is source code, even if its docstring has >>> lines.
    text = re.sub(r"```python\n.*?```", "", text, flags=re.DOTALL)
    assert_doctests_pass(DEV_BLOCK.sub("", text), page.name)


def test_page_examples_that_need_the_dev_extra():
    pytest.importorskip("sklearn", exc_type=ImportError)
    blocks = [DEV_BLOCK.findall(page.read_text("utf-8")) for page in PAGES]
    assert any(blocks)
    with ExerciseLoader(course.SOLUTIONS_DIRECTORY):
        for page, page_blocks in zip(PAGES, blocks):
            assert_doctests_pass("\n".join(page_blocks), page.name)


def test_numpy_expressions_equal_the_lessons():
    np = pytest.importorskip("numpy", exc_type=ImportError)
    text = (ROOT / "docs/scikit-learn.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+\(.*)` \| `(.*)` \| `(.*)` \|$", text, re.MULTILINE)
    lessons = [distances, norms, strings]
    source = " ".join(" ".join(map(inspect.getsource, lessons)).split())
    names = {**vars(distances), **vars(norms), **vars(strings), "np": np, "p": 3}
    names |= {"a": np.array([1.5, -2, 7]), "b": np.array([4.0, 3, -1])}
    names |= {"s": np.array(list("cat")), "t": np.array(list("cog"))}
    assert rows
    for call, loop_body, expression in rows:
        assert loop_body in source
        assert eval(expression, names) == pytest.approx(eval(call, names)), call


def list_anchors(page):
    """Return the anchor that GitHub generates for each heading of `page`."""
    prose = BLOCK.sub("", page.read_text("utf-8"))
    return [
        re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        for heading in re.findall(r"(?m)^#+ (.*)", prose)
    ]


@pytest.mark.parametrize("page", [*PAGES, CHANGELOG], ids=lambda page: page.name)
def test_link_targets_and_anchors_exist(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in list_anchors(target), f"{path}#{anchor}"


def test_map_links_every_exercise_and_only_existing_definitions():
    topics, _ = (ROOT / "docs/map.md").read_text("utf-8").split("\n## ")
    links = re.findall(r"\[`(\w+)`\]\((\S+?)\)", topics)
    assert links
    for name, path in links:
        if path == "api.md":
            assert name in PUBLIC_NAMES
        else:
            assert name in course.parse_definitions((ROOT / "docs" / path).read_bytes())
    exercises = re.findall(r"exercises/(\w+)\.py", topics)
    assert set(exercises) == set(course.get_tasks_by_exercise())


def test_map_questions_name_tasks_of_every_exercise():
    _, questions = (ROOT / "docs/map.md").read_text("utf-8").split("\n## ")
    rows = re.findall(r"\| (`.*`) \| `knn show (\d+)`", questions)
    expected_numbers = map(course.get_exercise_number, course.get_tasks_by_exercise())
    assert {int(number) for _, number in rows} == set(expected_numbers)
    for tasks, number in rows:
        for task in re.findall(r"\w+", tasks):
            assert course.select_tasks(f"{number}.{task}")


def test_readme_quotes_the_lesson_verbatim():
    source = inspect.getsource(distances.dot)
    assert f"```python\n{source}```" in PAGES[0].read_text("utf-8")


def test_api_page_lists_every_public_name():
    documented_names = set(
        re.findall(r"^\| `(\w+)", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
    )
    assert documented_names == PUBLIC_NAMES


@pytest.mark.parametrize("exercise", course.get_tasks_by_exercise())
def test_exercise_and_chapter_link_to_each_other(exercise):
    assert f"{exercise}.py" in (ROOT / course.get_chapter_path(exercise)).read_text(
        "utf-8"
    )
