"""The site's files, with no cell run. No work is lost to a correction, a tab or an upload."""

import json
import shutil
import time
from functools import partial

import nbformat
import pytest
from playwright.sync_api import expect

from cogito_edu import materials
from tests.browser.hosting import EXERCISE, OWN_EXERCISE
from tests.browser.jupyter import PANEL, PATIENCE

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_python")]


def test_a_correction_arrives_and_no_answer_is_lost(visit, host):
    folder = shutil.copytree(host.folder / "course/week 1", host.folder / "corrected")
    visit = partial(visit, site=f"{host.url}corrected/")
    tab = visit(EXERCISE)
    tab.edit(tab.index("answer-play"), "# my play")
    tab.edit(tab.index("answer-is_valid"), "# my is_valid")
    tab.add("# my own cell")
    tab.wait_until_saved()
    tab.page.close()

    notebook = nbformat.read(folder / "files" / EXERCISE, 4)
    for cell in notebook.cells:
        if cell.id in {"statement-play", "answer-is_valid", "answer-random_piles"}:
            cell.source += "\n# corrected"
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell("Due on Friday", id="due"))
    nbformat.write(notebook, folder / "files" / EXERCISE)

    tab = visit(EXERCISE)
    expect(tab.page.get_by_text("Your teacher has corrected this file")).to_be_visible()
    sources = [cell.source for cell in tab.contents().cells]
    assert sources[1] == "Due on Friday"
    assert sources[-1] == "# my own cell"
    assert sources[tab.index("answer-play")] == "# my play"
    assert sources[tab.index("statement-play")].endswith("# corrected")
    assert sources[tab.index("answer-random_piles")].endswith("# corrected")
    note, mine = sources[tab.index("answer-is_valid") - 1 :][:2]
    assert ("# corrected" in note, mine) == (True, "# my is_valid")
    tab.close_files()
    tab.open(EXERCISE)
    assert [cell.source for cell in tab.contents().cells] == sources


def test_two_tabs_merge_by_cell_and_keep_the_losing_text(visit):
    a, b = visit(EXERCISE), visit(EXERCISE)
    count = len(a.contents().cells)

    # Both at the same moment, several times.
    for turn in range(3):
        for tab, part in (a, "play"), (b, "main"):
            tab.edit(tab.index(f"answer-{part}"), f"# {part} {turn}")
        for tab in a, b:
            tab.page.evaluate(f"void {PANEL}.context.save()")
    for tab in a, b, a:
        tab.command("docmanager:save")
    for tab in a, b:
        assert [tab.source("answer-play"), tab.source("answer-main")] == ["# play 2", "# main 2"]
        assert len(tab.contents().cells) == count

    # A script has no cells, so the other tab's is kept as a file.
    for tab in a, b:
        tab.open("exercises/names.csv")
    for tab, text in (b, "from B"), (a, "from A"):
        tab.page.evaluate(f"text => {PANEL}.context.model.fromString(text)", text)
        tab.command("docmanager:save")
    expect(a.bar).to_contain_text("That version is kept as earlier/")
    a.open(a.bar.inner_text().partition("kept as ")[2].strip(". "))
    expect(a.page.locator(".jp-FileEditor:visible .cm-content")).to_have_text("from B")

    # One after the other, while a student types.
    for tab in a, b:
        tab.open(EXERCISE)
    b.edit(b.index("answer-step"), "# only in B")
    b.edit(b.index("answer-is_final"), "# B's is_final")
    b.add("# B's own cell")
    b.wait_until_saved()
    b.page.close()

    a.edit(a.index("answer-is_final"), "# A's is_final")
    a.edit(a.index("answer-by_hand"), "")
    a.cell(a.index("answer-by_hand")).locator(".cm-content").click()
    typed = "# typed in A while it saves"
    a.page.keyboard.type(typed, delay=40)
    a.wait_until_saved()
    expect(a.page.locator(".jp-Dialog")).to_have_count(0)
    cells = a.contents().cells
    assert [a.source(f"answer-{part}") for part in ("by_hand", "step", "is_final")] == [
        typed,
        "# only in B",
        "# A's is_final",
    ]
    note = cells[a.index("answer-is_final") - 1]
    assert (note.cell_type, "# B's is_final" in note.source) == ("markdown", True)
    assert cells[-1].source == "# B's own cell"


def test_an_upload_must_be_this_notebook_and_can_be_undone(visit, host, tmp_path):
    tab = visit(EXERCISE)
    tab.edit(tab.index("answer-main"), "# from week 1")
    assert tab.download(tmp_path / "bulgarian (2).ipynb") == "bulgarian.ipynb"
    with tab.page.expect_download() as from_the_menu:
        tab.command("docmanager:download")
    assert from_the_menu.value.suggested_filename == "bulgarian.ipynb"
    assert "File → Download" not in str(tab.contents())
    tab.page.close()

    other = shutil.copytree(host.folder / "course/week 1", host.folder / "course/week-3")
    published = other / "files" / EXERCISE
    published.write_bytes(published.read_bytes().replace(b"Part 1.", b"Part one."))
    tab = visit(EXERCISE, f"{host.url}course/week-3/")
    assert "# from week 1" not in str(tab.contents())
    expect(tab.page.get_by_text("Python could not start")).to_be_visible()

    tab.edit(tab.index("answer-main"), "# from week 3")
    junk = {"empty": b"", "object": b"{}", "photo": b"\xff\xd8", "cells": b'{"cells": [1]}'}
    for name, content in junk.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
        tab.upload(tmp_path / f"{name}.ipynb")
        told = f"{name}.ipynb is not a notebook, or it is damaged, so nothing was changed."
        expect(tab.bar.locator("p")).to_have_text(told)
    for path in OWN_EXERCISE, "notebooks/00-start.ipynb", "notebooks/05-iteration.ipynb":
        tab.upload(other / "files" / path)
        expect(tab.bar).to_contain_text(f"{path.partition('/')[2]} is a different notebook")
    assert tab.source("answer-main") == "# from week 3"

    tab.edit(tab.index("answer-main"), "# typed at the last moment")
    tab.upload(tmp_path / "bulgarian (2).ipynb")
    expect(tab.bar).to_contain_text("corrected")
    assert tab.source("answer-main") == "# from week 1"
    assert "Part one." in str(tab.contents())
    tab.bar.get_by_role("button", name="Undo that").click()
    expect(tab.bar).to_contain_text("That is undone")
    assert tab.source("answer-main") == "# typed at the last moment"

    # As Colab saves it, with no ids.
    copy = json.loads((tmp_path / "bulgarian (2).ipynb").read_bytes())
    cells = [{key: cell[key] for key in cell.keys() - {"id"}} for cell in copy["cells"]]
    copy |= {"cells": cells, "nbformat_minor": 0, "metadata": {}}
    (tmp_path / "colab.ipynb").write_text(json.dumps(copy), encoding="utf-8-sig")
    tab.upload(tmp_path / "colab.ipynb")
    expect(tab.bar).to_contain_text("This is now your file colab.ipynb")
    assert "# from week 1" in str(tab.contents())

    # The file browser's own button asks first, and keeps what it replaces.
    tab.close_files()
    tab.command("filebrowser:go-to-path", path="exercises")
    shutil.copy(other / "files" / OWN_EXERCISE, tmp_path / "bulgarian.ipynb")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_title("Upload Files").first.click()
    chooser.value.set_files(tmp_path / "bulgarian.ipynb")
    tab.page.get_by_role("button", name="Overwrite").click()
    listing = "jupyterapp.serviceManager.contents.get('earlier', {content: true})"
    deadline = time.monotonic() + PATIENCE
    while len(kept := tab.page.evaluate(listing)["content"]) < 4:
        assert time.monotonic() < deadline
    assert "# from week 1" in str(max(kept, key=lambda file: file["name"])["content"])


def test_every_page_reads_as_it_does_in_jupyterlab(visit, host, lab):
    """With cells that are out of sight drawn too, and no kernel to wait for."""
    folder = host.folder / "course/untouched"
    folder.symlink_to("week 1")
    shutil.copytree(folder / "files", lab.folder / "site")
    tab, notebook = visit(EXERCISE, f"{host.url}course/untouched/"), lab.open("", run=False)
    tab.close_files()
    paths = sorted(path.relative_to(folder / "files") for path in folder.glob("files/*/*.ipynb"))
    assert len(paths) > len(materials.lessons())
    for path in paths:
        here, there = text_of(tab, path.as_posix()), text_of(notebook, f"site/{path.as_posix()}")
        assert here == there
        assert len(here) > 3


def text_of(notebook, path):
    """Of each piece of prose and each saved output, once all are drawn."""
    notebook.command("docmanager:open", path=path, kernelPreference={"shouldStart": False})
    settings = f"{PANEL}.content.notebookConfig"
    notebook.page.evaluate(f"void ({settings} = {{ ...{settings}, windowingMode: 'none' }})")
    drawn = f"""() => {{
        const {{ content, context }} = {PANEL};
        const parts = content.widgets.flatMap((cell) => {{
            const found = [...cell.node.querySelectorAll("[data-mime-type]")];
            const wanted = cell.model.outputs?.length ?? 1;
            return found.length === wanted ? found.map((part) => part.innerHTML && part) : [null];
        }});
        // A heading gets its ¶ a moment later.
        const text = (part) => part.textContent.replaceAll("¶", "");
        return context.isReady && parts.every(Boolean) && parts.map(text);
    }}"""
    text = notebook.page.wait_for_function(drawn, polling=100).json_value()
    notebook.close_files()
    return text
