"""Which student each upload belongs to. No student's code is run."""

import pytest
from submission_support import (
    CORRECT,
    FILE_NAME,
    STUB,
    make_notebook,
    make_zip,
    run_marks,
    write_files,
)

from knn_from_scratch.grader.submissions import reports

METADATA = b"""---
submission_301:
  :submitters:
  - :name: Ada Lovelace
    :sid: '0071'
    :email: ada@example.com
  - :email: zoe@example.com
    :sid:
    :name: "Z\\xF6\xc3\xab"
  :history:
  - :submitters:
    - :name: Former Partner
submission_302:
  :submitters:
  - :name: Ada Lovelace
    :sid: '72'
...
submission_304:
  :submitters:
  - :name: 'O''Neil: no files'
"""
TIMESTAMP = "2026-10-01-10-52-33"
# For each case: the platform, the files, and each student's (id, late, source paths).
DOWNLOADS = {
    "canvas": (
        "canvas",
        {
            "leejo_1001_50001_ex3.py": CORRECT,
            "leejo_LATE_1001_50002_ex3-1.py": CORRECT,
            "leejo_1002_50003_w.zip": make_zip({"a.zip": make_zip({"q.py": CORRECT})}),
            "müllerzoë_1003_50004_answers.pdf": b"",
            "van_der_berg_1005_50005_Bo_7_assignsubmission_file.py": CORRECT,
            "wuan_LATE_1004_text.html": b"",
            "index.html": b"",
            "feedback/leejo.txt": b"",
        },
        {
            "leejo (1001)": ("1001", "yes", "ex3.py ex3-1.py"),
            "leejo (1002)": ("1002", "no", "w.zip/a.zip/q.py"),
            "müllerzoë": ("1003", "no", ""),
            "van_der_berg": ("1005", "no", "Bo_7_assignsubmission_file.py"),
            "wuan": ("1004", "yes", ""),
        },
    ),
    "canvas, anonymous": (
        "canvas",
        {
            "anon_aB3xZ_50001_hw.py": CORRECT,
            "anon_ab3xz_50002_hw_1_234_b.py": CORRECT,
            "LATE_anon_Q7pLm_50003_hw.py": CORRECT,
        },
        {
            "anon_aB3xZ": ("anon_aB3xZ", "no", "hw.py"),
            "anon_ab3xz": ("anon_ab3xz", "no", "hw_1_234_b.py"),
            "anon_Q7pLm": ("anon_Q7pLm", "yes", "hw.py"),
        },
    ),
    "canvas, one student": (
        "canvas",
        {"ada_1001_50001_hw.py": CORRECT},
        {"ada": ("1001", "no", "hw.py")},
    ),
    "blackboard": (
        "blackboard",
        {
            f"HW_1_s_lee_attempt_{TIMESTAMP}_ex2.py": CORRECT,
            f"HW_1_s_lee_attempt_{TIMESTAMP}.txt": b"Name: A (Al) Lee (s_lee)\r\nHW (1)",
            f"HW_1_s_kim_attempt_{TIMESTAMP}.txt": b"Name: B Kim (s_kim)\n",
        },
        {"s_lee": ("s_lee", "", f"{TIMESTAMP}/ex2.py"), "s_kim": ("s_kim", "", "")},
    ),
    "moodle": (
        "moodle",
        {
            "Ada L_101_assignsubmission_file/hw.py": CORRECT,
            "Ada L_101_assignsubmission_onlinetext/onlinetext.html": b"",
            "Ada L_103_assignsubmission_file_/b.py": CORRECT,
            "李 雷_102_assignsubmission_file_hw_1_234_b.py": CORRECT,
            "Default group_assignsubmission_file/c.py": CORRECT,
        },
        {
            "Ada L (101)": ("101", "", "hw.py"),
            "Ada L (103)": ("103", "", "b.py"),
            "李 雷": ("102", "", "hw_1_234_b.py"),
            "Default group": ("", "", "c.py"),
        },
    ),
    "gradescope": (
        "gradescope",
        {
            "assignment_77_export/submission_301/hw.py": CORRECT,
            "assignment_77_export/submission_302/notes.txt": b"",
            "assignment_77_export/submission_303/hw.py": CORRECT,
            "assignment_77_export/submission_metadata.yml": METADATA,
        },
        {
            "Ada Lovelace (submission_301)": ("0071", "", "hw.py"),
            "Zöë (submission_301)": ("zoe@example.com", "", "hw.py"),
            "Ada Lovelace (submission_302)": ("72", "", ""),
            "submission_303": ("", "", "hw.py"),
            "O'Neil: no files (submission_304)": ("", "", ""),
        },
    ),
    "github, one student": (
        "github",
        {
            "knn-submissions/knn-ada/hw.py": CORRECT,
            "knn-submissions/knn-ada/.git/a.py": CORRECT,
        },
        {"knn-ada": ("", "", "hw.py")},
    ),
}
CANVAS_ZIP = make_zip({"cy_1001_50001_hw.py": CORRECT, "di_1002_50002_hw.py": CORRECT})
DUTCH_FILES = {
    f"Opdracht_1_4410023_poging_{TIMESTAMP}_hw.py": CORRECT,
    f"Opdracht_1_4410024_poging_{TIMESTAMP}_hw.py": CORRECT,
}
HOMEWORK_ZIP = make_zip({"hw.py": CORRECT})


@pytest.fixture
def read_roster(capsys, monkeypatch):
    """Return a function that gives each row's (id, late, source paths), and stderr."""

    def list_source_paths(graded_submission):
        return [
            " ".join(
                str(source.path) for source in graded_submission.submission.sources
            )
        ]

    def read_rows(path, *options):
        # No file has a task of exercise 9, so nothing is graded.
        exit_code, rows, stderr = run_marks(capsys, path, "9", *options)
        assert exit_code == 0, stderr
        items = rows.items()
        return {name: (r["id"], r["late"], r["notes"]) for name, r in items}, stderr

    monkeypatch.setattr(reports, "list_notes", list_source_paths)
    return read_rows


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
@pytest.mark.parametrize("case", DOWNLOADS)
def test_download_gives_one_row_per_student(read_roster, tmp_path, case, wrapper):
    platform, contents, expected = DOWNLOADS[case]
    contents = {wrapper + name: content for name, content in contents.items()}
    contents["__MACOSX/._hw.py"] = b"\0"
    write_files(tmp_path / "unzipped", contents)
    write_files(tmp_path, {"outer/class.zip": make_zip(contents)})
    for path in ("unzipped", "outer/class.zip", "outer"):
        rows, stderr = read_roster(tmp_path / path)
        assert rows == expected, path
        assert f"platform {platform}, students {len(expected)}" in stderr


def test_directory_or_archive_is_a_student_unless_it_is_a_download(
    read_roster, tmp_path
):
    contents = {
        "class/cs_101_2026_ada/draft/hw.py": CORRECT,
        "class/cs_101_2026_ada/final/hw.py": CORRECT,
        "class/cs_101_2026_ada/plot_1_100_a.png": b"",
        "class/cs_101_2026_ada/figure_2_100_a.png": b"",
        "class/bob.zip": HOMEWORK_ZIP,
        "class/bob/hw.py": CORRECT,
        "class/cy/mail.py": CORRECT,
        "class/submissions.zip": CANVAS_ZIP,
        "class/eve.tar.gz": b"",
    }
    write_files(tmp_path, contents | {"class.zip": make_zip(contents)})
    for path in ("class", "class.zip"):
        assert read_roster(tmp_path / path)[0] == {
            "cs_101_2026_ada": ("", "", "draft/hw.py final/hw.py"),
            "bob": ("", "", "hw.py hw.py"),
            "cy": ("", "", "mail.py"),
            "cy (1001)": ("1001", "no", "hw.py"),
            "di": ("1002", "no", "hw.py"),
            "eve": ("", "", ""),
        }


@pytest.mark.parametrize("directory", ["late", "zlate.zip"])
def test_students_are_keyed_by_id_across_downloads(read_roster, tmp_path, directory):
    late_files = {"cy_LATE_1001_50008_a.py": b"", "cy_LATE_1001_50009_b.py": b""}
    if directory.endswith(".zip"):
        write_files(tmp_path, {directory: make_zip(late_files)})
    else:
        write_files(tmp_path / directory, late_files)
    write_files(tmp_path, {"main.zip": CANVAS_ZIP, "renamed/dee_1002_50010_c.py": b""})
    rows = read_roster(tmp_path)[0]
    assert {name: (*row[:2], set(row[2].split())) for name, row in rows.items()} == {
        "cy": ("1001", "yes", {"hw.py", "a.py", "b.py"}),
        "di": ("1002", "no", {"hw.py", "c.py"}),
    }


def test_gradescope_students_are_keyed_by_sid(read_roster, tmp_path):
    for number in (301, 402):
        metadata = f"submission_{number}:\n  :submitters:\n  - :name: Al\n    :sid: 7\n"
        contents = {f"submission_{number}/a{number}.py": b""}
        contents["submission_metadata.yml"] = metadata.encode()
        write_files(tmp_path / f"export_{number}", contents)
    rows = read_roster(tmp_path)[0]
    assert rows == {"Al (submission_301)": ("7", "", "a301.py a402.py")}


@pytest.mark.parametrize(
    ("names", "expected_names"),
    [
        (
            ["HW_1_4410023_ada.zip", "HW_1_4410024_bob.zip"],
            {"HW_1_4410023_ada", "HW_1_4410024_bob"},
        ),
        (
            ["cs_1_2026_ada.zip", "cs_1_2026_bob.zip"],
            {"cs_1_2026_ada", "cs_1_2026_bob"},
        ),
        (["hw_1_4410023_ada/a.py", "bob/a.py"], {"hw_1_4410023_ada", "bob"}),
        (["ada/hw_1_2345_final.py", "bob/hw.py"], {"ada", "bob"}),
    ],
)
def test_name_that_resembles_canvas_is_not_a_download(
    read_roster, tmp_path, names, expected_names
):
    write_files(tmp_path, dict.fromkeys(names, b""))
    assert set(read_roster(tmp_path)[0]) == expected_names


@pytest.mark.parametrize(
    "contents",
    [
        {"hw.py": CORRECT},
        {"submissions/hw.py": CORRECT},
        {"draft/hw.py": CORRECT, "hw.py": CORRECT},
        {"hw (1).py": CORRECT, "hw.py": CORRECT},
        {"Draft 2/a.py": CORRECT, "final/b.py": CORRECT},
        {"hw - Copy/a.py": CORRECT, "hw_v2/a.py": CORRECT},
        {f"exercises/{FILE_NAME}": CORRECT, f"mine/{FILE_NAME}": CORRECT},
        {"week1/a.py": CORRECT, "week2/a.py": b"def euclidean(a, b): pass"},
    ],
)
def test_only_student_is_not_read_as_a_class(read_roster, tmp_path, contents):
    write_files(tmp_path / "ada", contents)
    assert read_roster(tmp_path)[0] == {"ada": ("", "", " ".join(contents))}


@pytest.mark.parametrize(
    ("contents", "options", "expected"),
    [
        (
            DUTCH_FILES | {"Opdracht_1_4410023_poging_2026-10-02_hw.py": b""},
            ["--student-pattern", r"_1_(?P<id>\d+)_poging_[\d-]+"],
            {
                "4410023": ("4410023", "", "hw.py hw.py"),
                "4410024": ("4410024", "", "hw.py"),
            },
        ),
        (
            {"zips/Li (7)/a.py": b"", "zips/Li (8)/b.py": b""},
            ["--student-pattern", r"(?P<name>\w+) \((?P<id>\d+)\)"],
            {"Li (7)": ("7", "", "a.py"), "Li (8)": ("8", "", "b.py")},
        ),
        (
            {"ada_1001_50001_a.py": b"", "ada_1001_50002_b.py": b""},
            ["--platform", "Canvas"],
            {"ada": ("1001", "no", "a.py b.py")},
        ),
        (
            {"hw_1_441_al.zip": HOMEWORK_ZIP, "hw_1_442_bo.zip": HOMEWORK_ZIP},
            ["--platform", "none"],
            {"hw_1_441_al": ("", "", "hw.py"), "hw_1_442_bo": ("", "", "hw.py")},
        ),
        (
            {"ada/mon/a.py": CORRECT, "ada/tue/a.py": CORRECT},
            ["--platform", "none"],
            {"ada": ("", "", "mon/a.py tue/a.py")},
        ),
    ],
)
def test_option_determines_identity(read_roster, tmp_path, contents, options, expected):
    write_files(tmp_path, contents)
    assert read_roster(tmp_path, *options)[0] == expected


@pytest.mark.parametrize(
    ("names", "options", "expected_message"),
    [
        (["lee/hw.py", "stray.ipynb"], [], "no student: stray.ipynb"),
        (["ada_1001_50001_hw.py", "late/hw.py"], [], "no student: late/hw.py"),
        (["ada_1001_50001_a.py", "Bo_2_assignsubmission_file/a.py"], [], "no student"),
        (DUTCH_FILES, [], "--student-pattern"),
        ([f"gradebook/{name}" for name in DUTCH_FILES], [], "one student or several"),
        (["hw_1_4410023_ada.zip", "hw_1_4410024_bob.zip"], [], "one student, hw. Name"),
        (["hw_1_441_al.zip", "hw_1_442_bo.zip", "hw_2_441_al.zip"], [], "student, hw"),
        (["a/hw_1_441_al.zip", "b/hw_1_442_bo.zip"], [], "one student, hw"),
        (["hw_1_441_al.zip", "lab_1_442_bo.zip"], [], "hw and lab both have the id 1"),
        (["a/mon/hw.py", "a/tue/hw.py"], [], "whether a is one student or several"),
        (["a/b/ada/hw.py", "a/b/bob.zip"], [], "ada and bob.zip, inside it"),
        (["s1/a/h.py", "s1/b/h.py", "s2/c/h.py", "s2/d/h.py"], [], "whether s1 is one"),
        (["ada/hw.py", "bob/hw.py", "late/ada.zip"], [], "it holds ada, another"),
        (["ada/hw.py", "bob/hw.py", "email/ada.py"], [], "it holds ada, another"),
        (["ada/hw.py", "Late work/cy.py"], [], "a directory of late work"),
        (["ada/hw.py", "mail/cy/hw.py", "mail/di/hw.py"], [], "cy and di, inside it"),
        (["ada/hw.py", "mail/s1.zip", "mail/s2.zip"], [], "s1.zip and s2.zip, inside"),
        (["ada/hw.py", "m/cy_final/a.py", "m/di_final/a.py"], [], "whether m is one"),
        (["ada/hw.py", "m/newton/a.py", "m/ton/a.py"], [], "whether m is one"),
        ([f"exercises/{FILE_NAME}"], [], "knn grade --from"),
        (["index.html"], [], "holds no students"),
        (["ada/hw.py"], ["--platform", "moodle"], "matches moodle"),
        (DUTCH_FILES, ["--student-pattern", r"(?P<id>\d+)"], "one student, 1"),
        (DUTCH_FILES, ["--student-pattern", r"(\d+)"], "needs (?P<name>"),
        (DUTCH_FILES, ["--student-pattern", "(?P<id>"], "is invalid"),
    ],
)
def test_uncertain_identity_stops_before_grading(
    capsys, tmp_path, names, options, expected_message
):
    content_by_suffix = {"zip": make_zip({"hw.py": STUB + CORRECT})}
    content_by_suffix["ipynb"] = make_notebook(CORRECT)
    for name in names:
        content = content_by_suffix.get(name.split(".")[-1], CORRECT)
        write_files(tmp_path, {name: content})
    exit_code, rows, stderr = run_marks(capsys, tmp_path, "3", *options)
    assert (exit_code, rows) == (2, {})
    assert expected_message in stderr


def test_corrupt_class_zip_is_an_input_error(capsys, tmp_path):
    write_files(tmp_path, {"class.zip": b"corrupt"})
    exit_code, _, stderr = run_marks(capsys, tmp_path / "class.zip")
    assert exit_code == 2 and "Cannot unzip class.zip" in stderr
