"""Conventions of the chapters: reading order, no spoilers, and defined terms."""

import ast
import re
from itertools import permutations
from pathlib import Path

import pytest

from knn_from_scratch.distances import cosine_distance, squared_euclidean
from knn_from_scratch.grader import course

ROOT = Path(__file__).parents[1]
CHAPTERS = {
    int(page.name[0]): page.read_text("utf-8")
    for page in sorted(ROOT.glob("docs/[1-9]-*.md"))
}
GLOSSARY = (ROOT / "docs/glossary.md").read_text("utf-8")
# Bold text that defines no term: a sentence, a number, an instruction or a button.
BOLD_NON_TERM = re.compile(r"(?s).*[.?:]|[\d.]+|Do|Compare|Read|Then read|Resample")
chapters_with_exercises = pytest.mark.parametrize("chapter", range(1, 9))


def read_file(path):
    return (ROOT / path).read_text("utf-8")


def get_section(chapter, title):
    return CHAPTERS[chapter].split(f"\n## {title}\n")[1].split("\n## ")[0]


def list_exercise_numbers(chapter):
    return [
        course.get_exercise_number(exercise)
        for exercise in course.get_tasks_by_exercise()
        if course.get_chapter_path(exercise).startswith(f"docs/{chapter}-")
    ]


def list_lesson_excerpts(chapter):
    """Return the source of each lesson that `chapter` links, truncated to the assigned part."""
    link_pattern = r"\(\.\./(knn_from_scratch/\w+\.py)\)(?:\s+as\s+far\s+as\s+`(\w+)`)?"
    excerpts = []
    for path, last_name in re.findall(link_pattern, CHAPTERS[chapter]):
        source = read_file(path)
        if last_name:
            end = course.parse_definitions(source.encode())[last_name].end_lineno
            source = "\n".join(source.splitlines()[:end])
        excerpts.append(source)
    return excerpts


def list_linked_tests(chapter):
    return re.findall(r"\(\.\./(tests/lessons/\w+\.py)\)", CHAPTERS[chapter])


@chapters_with_exercises
def test_chapter_ends_with_exercises_then_solutions_then_lesson(chapter):
    _, exercise_step, solution_step, lesson = re.split(
        r"(?m)^\d\. ", get_section(chapter, "Your turn")
    )
    assert list_exercise_numbers(chapter)
    for number in list_exercise_numbers(chapter):
        assert f"`knn grade {number}`" in exercise_step
        assert f"`knn solution {number}`" in solution_step
    earlier = CHAPTERS[chapter].partition(lesson)[0]
    for link in ["(../knn_from_scratch/", "(../tests/lessons/"]:
        assert link in lesson and link not in earlier


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_chapter_links_its_tests_except_those_of_the_projects(chapter):
    projects = read_file("docs/10-projects.md")
    paths = ROOT.glob(f"tests/lessons/test_{chapter}_*.py")
    expected = {path for path in paths if path.name not in projects}
    assert expected and expected == {ROOT / path for path in list_linked_tests(chapter)}


@chapters_with_exercises
def test_lesson_excerpt_contains_no_answer_to_a_later_exercise(chapter):
    assert list_lesson_excerpts(chapter)
    for excerpt in list_lesson_excerpts(chapter):
        markers = re.findall(r"# Read on after exercise (\d+)\.", excerpt)
        assert max(map(int, markers)) <= max(list_exercise_numbers(chapter))


def test_chapters_before_the_lab_import_only_lessons_data_and_plots():
    text = "".join(CHAPTERS.values())
    text_before_lab = text[: text.index("\n## The lab")]
    imports = re.findall(r">>> from knn_from_scratch(\S*) import (.*)", text_before_lab)
    assert imports
    for module, names in imports:
        if module == "":
            assert all(name.startswith("load_") for name in names.split(", "))
        elif module != ".plots":
            assert (ROOT / "knn_from_scratch" / f"{module[1:]}.py").exists()


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_chapter_and_its_tests_define_no_task(chapter):
    text = CHAPTERS[chapter] + "".join(map(read_file, list_linked_tests(chapter)))
    defined = set(re.findall(r"\b(?:def|class) (\w+)", text))
    for tasks in course.get_tasks_by_exercise().values():
        assert defined.isdisjoint(tasks)


def parse_points(passage):
    """Return each list or tuple of integers in `passage`, as in [1, -2] or (1, -2)."""
    matches = re.findall(r"(?:\[|(?<!\w)\()(-?\d+(?:, -?\d+)*)[])]", passage)
    return {ast.literal_eval(f"({numbers},)") for numbers in matches}


def violates_triangle_inequality(d, points):
    return any(
        d(x, z) > d(x, y) + d(y, z) + 1e-9
        for x, y, z in permutations(points, 3)
        if len(x) == len(y) == len(z)
    )


def find_answered_tasks(passages):
    """Return the tasks of exercise 3 whose distance and counterexample share a passage."""
    answers = set()
    for passage in passages:
        passage = passage.lower().replace("−", "-")
        points = parse_points(passage)
        if "cosine" in passage:
            directions = [point for point in points if any(point)]
            for x, y in permutations(directions, 2):
                if len(x) == len(y) and cosine_distance(x, y) < 1e-9:
                    answers.add("cosine_breaks_identity")
            if violates_triangle_inequality(cosine_distance, directions):
                answers.add("cosine_breaks_triangle")
        mentions_squared_euclidean = re.search(
            r"squared_euclidean|without (its|the) (square )?root", passage
        )
        if mentions_squared_euclidean and violates_triangle_inequality(
            squared_euclidean, points
        ):
            answers.add("squared_euclidean_breaks_triangle")
        if "manhattan" in passage and re.search(r"rotat|\bturn", passage) and points:
            answers.add("manhattan_changes_under_rotation")
    return answers


def test_exercise_3_answers_appear_only_after_the_exercise():
    spoiler_pattern = (
        r"(?s)<details><summary>[^<]*for after exercise 3</summary>.*?</details>"
    )
    pages = [CHAPTERS[1], CHAPTERS[2], CHAPTERS[3], read_file("docs/errata.md")]
    earlier_passages = []
    for page in pages:
        earlier_passages += re.sub(spoiler_pattern, "", page).split("\n\n")
    for chapter in (1, 2):
        for source in [
            *list_lesson_excerpts(chapter),
            *map(read_file, list_linked_tests(chapter)),
        ]:
            earlier_passages += source.split("\n\n\n")
    assert find_answered_tasks(earlier_passages) == set()

    later_passages = "".join(map(read_file, list_linked_tests(3))).split("\n\n\n")
    tasks = course.get_tasks_by_exercise()["ex03_counterexamples"]
    assert find_answered_tasks(later_passages) == set(tasks)


def parse_numbers(text):
    """Return the absolute values of the numbers in `text`, except the 1 of 1-NN."""
    return set(map(float, re.findall(r"\d+(?:\.\d+)?(?!-NN)", text)))


@chapters_with_exercises
def test_numbers_in_worked_answers_occur_in_the_problem_or_doctest(chapter):
    problems = re.findall(
        r"(?s)\*\*\d\.\*\*(.*?)<details>(.*?)```pycon(.*?)```\n</details>",
        get_section(chapter, "By hand"),
    )
    assert len(problems) == 2
    for problem, answer, doctest in problems:
        assert parse_numbers(answer) <= parse_numbers(problem + doctest)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_glossary_lists_exactly_the_terms_that_a_chapter_defines(chapter):
    # A chapter sets a term in bold where it defines it.
    prose = re.sub(r"(?s)```.*?```", "", CHAPTERS[chapter])
    bold_spans = re.findall(r"(?s)\*\*(.+?)\*\*", prose)
    defined = {
        " ".join(span.lower().split()).removesuffix("s")
        for span in bold_spans
        if not BOLD_NON_TERM.fullmatch(span)
    }
    row_pattern = rf"(?m)^\| (?:[^|]*\(here, )?([^|)]+)\)? \|.*\[{chapter}\]\("
    glossary_terms = {
        term.lower().removesuffix("s") for term in re.findall(row_pattern, GLOSSARY)
    }
    assert defined and defined == glossary_terms
