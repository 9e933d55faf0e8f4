"""Building a handout into a static JupyterLite site."""

import json
import re
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from jupyter_core.paths import jupyter_path

from cogito_edu import materials
from cogito_edu.authoring.handout import README, Assignment, assignment, handout_files
from cogito_edu.authoring.site import building_python
from cogito_edu.authoring.site.building_pages import for_the_site, runner_of
from cogito_edu.authoring.site.building_python import EXTENSION, WASM
from cogito_edu.files import write_files, zipped
from cogito_edu.materials import files_in

STATIC = Path(__file__).parent / "static"
MANIFEST = ".cogito-edu-site.json"

_ENTRY = materials.LAB_EXTENSIONS / "cogito-edu-lessons" / "static" / "entry.js"
_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_LAB_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
# What the kit needs in a browser and Pyodide lacks.
_WIDGETS = ("anywidget", "comm", "ipywidgets", "psygnal", "typing_extensions")
_LOG_TAIL = 2000  # characters of a failed build's log; its traceback comes last
_STARTING = "Python is starting in your browser. The first visit takes a few seconds."


def write_site(dest: Path, set: str, pyodide: Path | None = None) -> list[str]:
    """Write the site to `dest`, in place of an earlier one. Returns warnings."""
    _require_tools()
    earlier = _earlier_site(dest)
    warnings = building_python.check_folder(pyodide) if pyodide else []
    files = _site_files(assignment(set), pyodide)
    try:
        bytecode = building_python.bytecode(files, pyodide)
    except OSError as error:
        bytecode = b""
        warnings.append(f"The site will start more slowly: Python was not precompiled. {error}")
    files[f"{EXTENSION}/bytecode.deflate"] = zlib.compress(bytecode)
    for name in files.keys() - earlier:
        if (dest / name).exists() and (dest / name).read_bytes() != files[name]:
            raise ValueError(f"{dest / name} is not the site's, and is in its way. Move it away.")
    # Every file is listed before it is written, so that a build cut short can be done again.
    write_files(dest, {MANIFEST: _json({"format": 1, "files": sorted(earlier | files.keys())})})
    for name in earlier - files.keys():
        (dest / name).unlink()
    write_files(dest, {**files, MANIFEST: _json({"format": 1, "files": sorted(files)})})
    return warnings


def _require_tools() -> None:
    if sys.version_info < (3, 11):
        raise ValueError("JupyterLite, which builds the site, needs Python 3.11 or later.")
    has_tools = find_spec("jupyterlite_pyodide_kernel") and find_spec("deno")
    if not has_tools or metadata.version("ipywidgets")[:2] == "7.":
        raise ValueError(
            "Building a site needs the kit's extra `site`. In the kit's folder, run:\n"
            'python -m pip install ".[site]"'
        )


def _earlier_site(dest: Path) -> set[str]:
    """List the files of an earlier site in `dest`. Refuse a folder that holds something else."""
    present = files_in(dest).keys()
    if (dest / MANIFEST).is_file():
        return present & set(json.loads((dest / MANIFEST).read_bytes())["files"])
    if present:
        raise ValueError(
            f"{dest} holds other files, which would be published with the site. "
            "Name a new folder, or that of an earlier site."
        )
    return set()


def _site_files(assignment: Assignment, pyodide: Path | None) -> dict[str, bytes]:
    """Return every file of the site but the byte code, by its path."""
    pages = handout_files(assignment)
    del pages[README]
    wheels = {name: pages.pop(name) for name in list(pages) if name.endswith(".whl")}
    wheels["libraries.zip"] = zipped(_libraries())
    pages = for_the_site(pages, assignment.hand_in)

    files = _jupyterlite(pages)
    ours = files_in(STATIC) | {"entry.js": _ENTRY.read_bytes()}
    files["index.html"] = ours.pop("index.html")
    head = f'<link rel="stylesheet" href="../{EXTENSION}/page.css">'
    head += f'<script type="module" src="../{EXTENSION}/starting.js"></script></head>'
    page = files["lab/index.html"].replace(b"</head>", head.encode())
    files["lab/index.html"] = page.replace(b"Loading JupyterLite...", _STARTING.encode())
    files["service-worker.js"] = ours.pop("offline.js") + files["service-worker.js"]
    files[".nojekyll"] = b""  # or GitHub Pages leaves out names that start with an underscore
    source = "pyodide/" if pyodide else building_python.cdn()
    ours["kernel.json"] = _json({"pyodide": source, "wheels": list(wheels)})
    worker = next(name for name in files if re.search(r"/comlink\.worker\.\w+\.js$", name))
    ours["worker.js"] = f'import "./kernel.js";\nimport "../../{worker}";\n'.encode()
    files |= {f"{EXTENSION}/{name}": content for name, content in (ours | wheels).items()}
    if pyodide:
        files |= {f"pyodide/{name}": content for name, content in files_in(pyodide).items()}
        files[f"pyodide/{WASM}.deflate"] = zlib.compress(files[f"pyodide/{WASM}"])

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
    """Gather the Python files of JupyterLite's kernel and of the widget libraries."""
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
    """Run `jupyter lite build` on these pages, and return the files that it makes."""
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
        write_files(folder / "files", pages)
        write_files(folder, {"jupyter_lite_config.json": _json({"LiteBuildConfig": build})})
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise ValueError(f"JupyterLite could not build the site:\n{run.stderr[-_LOG_TAIL:]}")
        return files_in(folder / "_output")


def _lab_extension(name: str) -> Path:
    for folder in jupyter_path("labextensions", name):
        if Path(folder).is_dir():
            return Path(folder)
    raise ValueError(f"The JupyterLab extension {name} is missing. Install the kit again.")


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1).encode()
