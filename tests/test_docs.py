"""The manual's examples run, its commands exist, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import click
import pytest

import cogito_edu
from cogito_edu.cli import main
from cogito_edu.materials import ROOT

PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def pages(having=None):
    chosen = [page for page in PAGES if not having or fenced(page, having)]
    return pytest.mark.parametrize("page", chosen, ids=[page.name for page in chosen])


@pytest.mark.slow
@pages(having="python")
def test_the_python_examples_run(page, tmp_path):
    script = tmp_path / "examples.py"
    script.write_text("\n".join(fenced(page, "python")), encoding="utf-8")
    run = subprocess.run([sys.executable, "-X", "utf8", script], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


@pages(having="sh")
def test_the_commands_and_their_options_exist(page):
    lines = "\n".join(fenced(page, "sh")).replace("\\\n", "").splitlines()
    for words in (shlex.split(line, comments=True) for line in lines):
        if "cogito-edu" in words[:-1] and not {"pip", "cd"} & set(words[:3]):
            name, *arguments = words[words.index("cogito-edu") + 1 :]
            command = main.commands[name]
            command.make_parser(click.Context(command, **command.context_settings)).parse_args(
                arguments
            )
        elif modules := [word for word in words if word.startswith(("tests.", "cogito_edu."))]:
            assert (ROOT / (modules[0].replace(".", "/") + ".py")).is_file()


def anchors(page):
    """Those that GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pages()
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page_and_the_reference_every_name():
    readme, reference = PAGES[ROOT / "README.md"], PAGES[ROOT / "docs/reference.md"]
    assert [page for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
    names = [*cogito_edu.__all__, *cogito_edu.cogito.__all__, *cogito_edu.bulgarian.__all__]
    names += [f"cogito-edu {command}" for command in main.commands]
    assert [name for name in names if name not in reference] == []
