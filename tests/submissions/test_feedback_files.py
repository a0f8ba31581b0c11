"""The files that `knn marks --feedback` writes."""

from submission_support import (
    EXERCISE,
    FILE_NAME,
    FIRST_TASK,
    STUB,
    make_notebook,
    run_marks,
    write_files,
)

from knn_from_scratch.grader import course
from knn_from_scratch.grader.submissions import reports
from knn_from_scratch.grader.submissions.grading import (
    GradedSubmission,
    SubmissionGrader,
)
from knn_from_scratch.grader.submissions.submission import Upload, read_submission


def test_locations_are_translated_to_notebook_cells(tmp_path):
    write_files(tmp_path, {"w.ipynb": make_notebook(b"x = 1\ny = 2", FIRST_TASK)})
    graded_submission = GradedSubmission(
        read_submission([Upload(tmp_path)]), course.select_tasks("3")
    )
    message = f"{EXERCISE}.py:3  wrong\n  One change on line 4"
    expected = "./w.ipynb, cell 3, line 1  wrong\n  One change on cell 3, line 2"
    assert reports.translate_locations(message, graded_submission) == expected


def test_trace_is_numbered_from_the_start_of_the_cell(tmp_path):
    answer = b"def cosine_breaks_identity():\n    x = [1]\n    return x, [0]"
    write_files(tmp_path, {"w.ipynb": make_notebook(b"a = 1\nb = 2", answer)})
    grader = SubmissionGrader(course.select_tasks("3"), localize=False)
    [graded_submission] = grader.grade_students([[Upload(tmp_path)]])
    assert {row.line for row in reports.list_results(graded_submission)[0].trace} == {
        2,
        3,
    }


def test_each_student_gets_a_file_inside_the_feedback_directory(capsys, tmp_path):
    names = ["../../ada", "CON", "con"]
    metadata = "submission_301:\n  :submitters:\n"
    metadata += "".join(f"  - :name: {name}\n" for name in names)
    notebook = make_notebook(b"x = 1", FIRST_TASK.replace(b"[2]", b"[1]"))
    contents = {"submission_301/w.ipynb": notebook}
    contents["submission_metadata.yml"] = metadata.encode()
    write_files(tmp_path / "class", contents)
    output_directory = tmp_path / "class/out"
    run_marks(capsys, tmp_path / "class", "3", "--feedback", output_directory)
    feedback_contents = [path.read_text("utf-8") for path in output_directory.iterdir()]
    assert len(feedback_contents) == len(list(tmp_path.rglob("*.txt"))) == len(names)
    for text in feedback_contents:
        assert "0 of 4 tasks passed" in text
        assert "./w.ipynb, cell 3, line 1  cosine_breaks_identity  wrong" in text


def test_rerun_replaces_only_unedited_files(capsys, tmp_path):
    output_directory = tmp_path / "out"  # inside the class, but not a student
    write_files(
        tmp_path, {f"{name}/{FILE_NAME}": STUB for name in ("ada", "bob", "cy")}
    )
    run_marks(capsys, tmp_path, "3", "--feedback", output_directory)
    original = (output_directory / "ada.txt").read_bytes()
    edited = {"ada.txt": original + b"Well done.", "cy.txt": b"See me.\n" + original}
    write_files(output_directory, edited)
    for exercise in ("8", "9"):
        _, rows, stderr = run_marks(
            capsys, tmp_path, exercise, "--feedback", output_directory
        )
    assert list(rows) == ["ada", "bob", "cy"] and "Kept ada.txt" in stderr
    contents = {path.name: path.read_bytes() for path in output_directory.iterdir()}
    assert {name: contents.pop(name) for name in edited} == edited
    assert sorted(contents) == ["ada.2.txt", "bob.txt", "cy.2.txt"]
    assert all(b"ex09_accuracy" in content for content in contents.values())
