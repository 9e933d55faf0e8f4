import subprocess

from cogito_edu import materials


def test_students_get_the_lessons_and_exercises_but_no_solution(tmp_path):
    materials.copy_missing(tmp_path)
    copied = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    exercises = {"exercises/bulgarian.ipynb", "exercises/further.ipynb", "exercises/program.py"}
    assert {name for name in copied if not name.startswith("notebooks/")} == exercises
    assert {f"notebooks/{name}.ipynb" for name in materials.lessons()} < copied
    assert materials.START_PAGE in copied


def test_only_what_is_missing_is_copied(tmp_path):
    mine, lost, *_ = materials.copy_missing(tmp_path)
    mine.write_text("my work", encoding="utf-8")
    lost.unlink()
    assert materials.copy_missing(tmp_path) == [lost]
    assert mine.read_text(encoding="utf-8") == "my work"


def test_every_file_that_is_committed_is_shipped():
    command = ["git", "-c", "safe.directory=*", "ls-files", "cogito_edu", "notebooks", "exercises"]
    committed = subprocess.check_output(command, cwd=materials.ROOT, text=True).split()
    shipped = [f"cogito_edu/{name}" for name in materials.own_files()]
    assert set(committed) <= {*shipped, *materials.pages(), *materials.SOLVED}


test_every_file_that_is_committed_is_shipped.__test__ = (materials.ROOT / ".git").exists()
