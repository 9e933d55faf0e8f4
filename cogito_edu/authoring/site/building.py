"""A handout as a static JupyterLite site."""

import json
import re
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from cogito_edu import materials
from cogito_edu.authoring.handout import README, Assignment, assignment, handout_files
from cogito_edu.authoring.site.building_pages import for_the_site, runner_of
from cogito_edu.authoring.site.imports import IMPORTED_LATE
from cogito_edu.authoring.wheel import files_in
from cogito_edu.files import zipped

STATIC = Path(__file__).parent / "static"
MANIFEST = ".cogito-edu-site.json"

_EXTENSION = "extensions/cogito-edu"
_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_LAB_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
# What the kit needs in a browser and Pyodide lacks.
_WIDGETS = ("anywidget", "comm", "ipywidgets", "psygnal", "typing_extensions")
_WASM = "pyodide.asm.wasm"
_PYODIDE_CORE = ("pyodide.mjs", "pyodide.asm.mjs", _WASM, "python_stdlib.zip", "pyodide-lock.json")
_STARTING = "Python is starting in your browser. The first visit takes a few seconds."


def write_site(dest: Path, set: str, pyodide: Path | None = None) -> list[str]:
    """Write the site to `dest`, in place of an earlier one. Returns warnings."""
    _require_tools()
    earlier = _earlier_site(dest)
    warnings = _check_pyodide(pyodide) if pyodide else []
    files = _site_files(assignment(set), pyodide)
    for name in files.keys() - earlier:
        if (dest / name).exists() and (dest / name).read_bytes() != files[name]:
            raise ValueError(f"{dest / name} is not the site's, and is in its way. Move it away.")
    # Every file is listed before it is written, so that a build cut short can be done again.
    _write(dest, {MANIFEST: _json({"format": 1, "files": sorted(earlier | files.keys())})})
    for name in earlier - files.keys():
        (dest / name).unlink()
    _write(dest, {**files, MANIFEST: _json({"format": 1, "files": sorted(files)})})
    return warnings


def _require_tools() -> None:
    if sys.version_info < (3, 11):
        raise ValueError("JupyterLite, which builds the site, needs Python 3.11 or later.")
    if not find_spec("jupyterlite_pyodide_kernel") or metadata.version("ipywidgets")[:2] == "7.":
        raise ValueError(
            "Building a site needs the kit's extra `site`. In the kit's folder, run:\n"
            'python -m pip install ".[site]"'
        )


def _earlier_site(dest: Path) -> set[str]:
    """The files in `dest` that this command wrote."""
    present = files_in(dest).keys()
    if (dest / MANIFEST).is_file():
        return present & set(json.loads((dest / MANIFEST).read_bytes())["files"])
    if present:
        raise ValueError(
            f"{dest} holds other files, which would be published with the site. "
            "Name a new folder, or that of an earlier site."
        )
    return set()


def _check_pyodide(folder: Path) -> list[str]:
    for name in _PYODIDE_CORE:
        if not (folder / name).is_file():
            raise ValueError(f"{folder} is not a Pyodide folder: it lacks {name}.")
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    if not lock["info"]["python"].startswith(f"{_lite().PYODIDE_PYTHON_VERSION}."):
        raise ValueError(
            f"{folder} holds Python {lock['info']['python']}. "
            f"The site needs Pyodide {_lite().PYODIDE_VERSION}."
        )

    def lacking(name: str) -> Iterator[str]:
        package = lock["packages"].get(name.replace("_", "-"))
        if not package or not (folder / package["file_name"]).is_file():
            yield name
        else:
            yield from (each for needed in package["depends"] for each in lacking(needed))

    if missing := sorted(set(lacking("ipython"))):
        raise ValueError(f"{folder} lacks {', '.join(missing)}. Use Pyodide's full distribution.")
    return [
        f"{folder} lacks {', '.join(missing)}, so whatever needs {name} will not run."
        for name in IMPORTED_LATE
        if (missing := list(lacking(name)))
    ]


def _site_files(assignment: Assignment, pyodide: Path | None) -> dict[str, bytes]:
    pages = handout_files(assignment)
    del pages[README]
    wheels = {name: pages.pop(name) for name in list(pages) if name.endswith(".whl")}
    wheels["libraries.zip"] = zipped(_libraries())
    pages = for_the_site(pages, assignment.hand_in)

    files = _jupyterlite(pages)
    ours = files_in(STATIC)
    files["index.html"] = ours.pop("index.html")
    head = f'<link rel="stylesheet" href="../{_EXTENSION}/page.css">'
    head += f'<script type="module" src="../{_EXTENSION}/starting.js"></script></head>'
    page = files["lab/index.html"].replace(b"</head>", head.encode())
    files["lab/index.html"] = page.replace(b"Loading JupyterLite...", _STARTING.encode())
    files["service-worker.js"] = ours.pop("offline.js") + files["service-worker.js"]
    files[".nojekyll"] = b""  # or GitHub Pages leaves out names that start with an underscore
    source = "pyodide/" if pyodide else f"{_lite().PYODIDE_CDN_URL}/"
    ours["kernel.json"] = _json({"pyodide": source, "wheels": list(wheels)})
    worker = next(name for name in files if re.search(r"/comlink\.worker\.\w+\.js$", name))
    ours["worker.js"] = f'import "./kernel.js";\nimport "../../{worker}";\n'.encode()
    files |= {f"{_EXTENSION}/{name}": content for name, content in (ours | wheels).items()}
    if pyodide:
        files |= {f"pyodide/{name}": content for name, content in files_in(pyodide).items()}
        files[f"pyodide/{_WASM}.deflate"] = zlib.compress(files[f"pyodide/{_WASM}"])

    settings = json.loads(files["jupyter-lite.json"])
    config = settings["jupyter-config-data"]
    config["federated_extensions"] += [{"name": "cogito-edu", "load": "entry.js", "extension": "."}]
    config |= json.loads((Path(__file__).parent / "settings.json").read_bytes())
    config["litePluginSettings"][f"{_KERNEL}:kernel"]["disablePyPIFallback"] = bool(pyodide)
    runner = runner_of(assignment.hand_in)
    config["cogitoEdu"] = {  # `Site` in page.js
        "start": assignment.hand_in if runner else materials.START_PAGE,
        "files": sorted(pages),
        "handIn": assignment.hand_in,
        "runner": runner,
    }
    return files | {"jupyter-lite.json": _json(settings)}


def _libraries() -> dict[str, bytes]:
    """JupyterLite's kernel and the widgets' Python, ready to unpack."""
    files = {}
    for name in _WIDGETS:
        for file in metadata.files(name) or []:
            is_wanted = file.suffix == ".py" or file.name == "METADATA" or "licenses" in file.parts
            if is_wanted and not {"..", "tests"} & set(file.parts):
                files[file.as_posix()] = Path(file.locate()).read_bytes()
    for wheel in sorted(_lab_extension(_KERNEL).glob("static/pypi/*.whl")):
        if not wheel.name.startswith("widgetsnbextension"):
            with zipfile.ZipFile(wheel) as archive:
                files |= {name: archive.read(name) for name in archive.namelist()}
    return files


def _jupyterlite(pages: Mapping[str, bytes]) -> dict[str, bytes]:
    """What `jupyter lite build` makes of these pages, with only the extensions that they need."""
    extensions = [*map(_lab_extension, _LAB_EXTENSIONS), *materials.LAB_EXTENSIONS.iterdir()]
    build = {
        "apps": ["lab"],
        "federated_extensions": list(map(str, extensions)),
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _write(folder / "files", pages)
        _write(folder, {"jupyter_lite_config.json": _json({"LiteBuildConfig": build})})
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise ValueError(f"JupyterLite could not build the site:\n{run.stderr[-2000:]}")
        return files_in(folder / "_output")


def _lab_extension(name: str) -> Path:
    for folder in jupyter_path("labextensions", name):
        if Path(folder).is_dir():
            return Path(folder)
    raise ValueError(f"The JupyterLab extension {name} is missing. Install the kit again.")


def _lite() -> Any:
    return import_module("jupyterlite_pyodide_kernel.constants")


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1).encode()


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
