import base64
import csv
import hashlib
import io
import json
import posixpath
import re
import zipfile
from dataclasses import replace

import pytest
from click.testing import CliRunner

from cogito_edu import materials
from cogito_edu.authoring.handout import README, assignment, handout_files
from cogito_edu.cli import main
from cogito_edu.materials import files_in, lessons
from tests.test_imports import TREES, imported_by

WHEEL = re.compile(r"cogito_edu-[\w.]+-py3-none-any\.whl")


def handout(*arguments):
    return CliRunner().invoke(main, ["handout", *map(str, arguments)])


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def prose(notebook):
    cells = json.loads(notebook)["cells"]
    return "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def linked_from(path, files):
    targets = re.findall(r"\]\(([^):]+\.(?:ipynb|py))", prose(files[path]))
    return {posixpath.normpath(f"{posixpath.dirname(path)}/{target}") for target in targets}


@pytest.mark.parametrize(
    ("set", "exercise"),
    [("bulgarian", "bulgarian.ipynb"), ("further", "further.ipynb"), ("program", "program.py")],
)
def test_it_holds_its_own_exercise_and_nothing_of_the_instructors(set, exercise):
    files = handout_files(assignment(set))
    [wheel] = filter(WHEEL.fullmatch, files)
    pages = {name: files[name] for name in files.keys() - {wheel, README}}
    own = [name.partition("/")[2] for name in pages if name.startswith("exercises")]
    assert sorted(own) == [f"{set}.cases.json", exercise]
    assert {materials.START_PAGE, "notebooks/05-iteration.ipynb"} <= pages.keys()
    assert wheel in files[README].decode()
    assert f"exercises/{exercise}" in files[README].decode()

    kit = unzipped(files[wheel])
    bundled = {name.partition("/bundled/")[2]: kit[name] for name in kit if "/bundled/" in name}
    assert bundled == pages
    assert not [name for name in kit if re.search(r"solutions/|instructor\.ipynb|\.pyc", name)]


def test_the_wheel_has_what_students_need_and_no_worked_answer_of_the_instructors():
    files = handout_files(assignment("bulgarian"))
    kit = unzipped(files[next(filter(WHEEL.fullmatch, files))])
    assert not [name for name in kit if re.search("sample_class|example/|reports|exports", name)]
    [metadata] = [kit[name].decode() for name in kit if name.endswith("/METADATA")]
    assert all("extra" in line for line in re.findall("Requires-Dist: pyeryx.*", metadata))
    modules = {name[:-3].replace("/", ".").removesuffix(".__init__") for name in kit}
    for module in (modules & TREES.keys()) - {"cogito_edu", "cogito_edu.cli"}:
        assert set(imported_by(module)) <= modules, module


def test_the_wheel_records_each_of_its_files():
    files = handout_files(assignment("bulgarian"))
    kit = unzipped(files[next(filter(WHEEL.fullmatch, files))])
    [record] = [name for name in kit if name.endswith("/RECORD")]
    rows = {name: rest for name, *rest in csv.reader(kit.pop(record).decode().splitlines())}
    assert rows.pop(record) == ["", ""]
    assert rows.keys() == kit.keys()
    for name, (digest, size) in rows.items():
        recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (recorded, int(size)) == (hashlib.sha256(kit[name]).digest(), len(kit[name]))
    assert "cogito_edu/cogito/coach/weights.npz" in kit
    assert record.replace("RECORD", "licenses/LICENSE") in kit


@pytest.mark.parametrize("chosen", [[], ["05-iteration"], lessons()[::2], lessons()], ids=len)
def test_no_link_is_dead_and_the_start_page_leads_everywhere(chosen):
    files = handout_files(replace(assignment("bulgarian"), lessons=chosen))
    notebooks = {name for name in files if name.endswith(".ipynb")}
    assert len(notebooks) == len(chosen) + 2
    assert all(linked_from(name, files) <= notebooks for name in notebooks)
    assert linked_from(materials.START_PAGE, files) == notebooks - {materials.START_PAGE}
    start = prose(files[materials.START_PAGE])
    assert ("## The lessons" in start) == bool(chosen)
    assert "instructor" not in start


def test_a_title_stays_text():
    files = handout_files(replace(assignment("bulgarian"), title="<b>$5</b> [or](x) {more}"))
    assert not re.search(r"<b>|\$5|\[or]", prose(files[materials.START_PAGE]))
    assert files[README].startswith(b"<b>$5</b> [or](x) {more}\n")


def test_a_folder_and_a_zip_hold_the_same_and_can_be_written_twice(tmp_path):
    for dest in 2 * ["new/week 3", "new/week 3.ZIP"]:
        assert handout(tmp_path / dest, "--set", "further").exit_code == 0
    files = handout_files(assignment("further"))
    assert files_in(tmp_path / "new/week 3") == files
    assert unzipped((tmp_path / "new/week 3.ZIP").read_bytes()) == files


@pytest.mark.parametrize(
    ("dest", "mine"),
    [("h", "h"), ("h", "h/README.txt"), ("h", "h/answers.py"), ("h.zip", "h.zip")],
)
def test_it_never_overwrites_or_hands_out_what_was_there(tmp_path, dest, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_bytes(b"mine")
    result = handout(tmp_path / dest)
    assert result.exit_code == 1
    assert "exists and is not this handout" in result.output
    assert files_in(tmp_path) == {mine: b"mine"}


def test_an_unknown_set_writes_nothing(tmp_path):
    result = handout(tmp_path / "h", "--set", "nothing")
    assert result.exit_code == 1
    assert "nothing" in result.output
    assert not list(tmp_path.iterdir())
