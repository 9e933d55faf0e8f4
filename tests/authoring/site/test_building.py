"""What `cogito-edu site` refuses and writes. tests/browser/test_site.py uses the site."""

import json
import re
import zlib
from urllib.error import URLError

import pytest
from click.testing import CliRunner

from cogito_edu.authoring.site import building, building_python
from cogito_edu.cli import main
from cogito_edu.materials import files_in

pytest.importorskip("jupyterlite_pyodide_kernel")


def site(*arguments):
    return CliRunner().invoke(main, ["site", *map(str, arguments)])


def refusal(*arguments):
    result = site(*arguments)
    assert result.exit_code == 1
    return result.output


def test_without_its_tools_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "find_spec", lambda _: None)
    assert 'pip install ".[site]"' in refusal(tmp_path / "site")
    assert not list(tmp_path.iterdir())


def test_it_publishes_nothing_else_that_lay_in_the_folder(tmp_path):
    (tmp_path / "answers.py").write_bytes(b"mine")
    assert "holds other files" in refusal(tmp_path)
    assert files_in(tmp_path) == {"answers.py": b"mine"}


def test_a_faulty_pyodide_folder_is_refused_with_the_cause(tmp_path):
    arguments = (tmp_path / "site", "--pyodide", tmp_path)
    assert "lacks pyodide.mjs" in refusal(*arguments)
    for name in ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]:
        (tmp_path / name).touch()
    ipython = {"file_name": "ipython.whl", "depends": []}
    for python, cause in [("3.12.1", "holds Python 3.12.1"), ("3.14.2", "lacks ipython")]:
        lock = {"info": {"python": python}, "packages": {"ipython": ipython}}
        (tmp_path / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
        assert cause in refusal(*arguments)
    assert not (tmp_path / "site").exists()


@pytest.mark.slow
def test_a_site_replaces_only_an_earlier_sites_files_and_names_the_cdn_even_if_that_is_down(
    tmp_path, monkeypatch
):
    def unreachable(url, timeout):
        raise URLError("no route")

    monkeypatch.setattr(building_python, "urlopen", unreachable)
    (tmp_path / "old.js").touch()
    (tmp_path / "CNAME").write_bytes(b"mine")
    manifest = {"format": 1, "files": ["old.js", "../not-the-sites"]}
    (tmp_path / building.MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    result = site(tmp_path, "--set", "further")
    assert result.exit_code == 0
    assert re.search(
        r"start more slowly.*pyodide\.mjs could not be fetched.*no route", result.output
    )

    files = files_in(tmp_path)
    assert files["CNAME"] == b"mine"
    assert "old.js" not in files
    assert (tmp_path / ".nojekyll").exists()
    exercises = [name for name in files if name.startswith("files/exercises/")]
    assert exercises == ["files/exercises/further.cases.json", "files/exercises/further.ipynb"]
    assert not [name for name in files if "instructor" in name or name.startswith("pyodide/")]
    assert zlib.decompress(files["extensions/cogito-edu/bytecode.deflate"]) == b""
    source = json.loads(files["extensions/cogito-edu/kernel.json"])["pyodide"]
    assert source.startswith("https://cdn.jsdelivr.net/pyodide/v")
    assert source.endswith("/full/")
