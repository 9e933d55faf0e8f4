"""The build's work on Pyodide: checking a folder of it, downloading it, and precompiling in it."""

import json
import os
import subprocess
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from cogito_edu.authoring.site.imports import IMPORTED_LATE
from cogito_edu.files import write_files

EXTENSION = "extensions/cogito-edu"
WASM = "pyodide.asm.wasm"

_LOCK = "pyodide-lock.json"
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", WASM, "python_stdlib.zip", _LOCK)
_TIMEOUT_SECONDS = 20  # a network that blocks the CDN may hang, and not refuse


def cdn() -> str:
    return f"{_jupyterlite_constants().PYODIDE_CDN_URL}/"


def check_folder(folder: Path) -> list[str]:
    """Refuse a Pyodide folder that cannot start the kernel. Returns warnings."""
    for name in _CORE:
        if not (folder / name).is_file():
            raise ValueError(f"{folder} is not a Pyodide folder: it lacks {name}.")
    lock, wanted = json.loads((folder / _LOCK).read_bytes()), _jupyterlite_constants()
    if not lock["info"]["python"].startswith(f"{wanted.PYODIDE_PYTHON_VERSION}."):
        raise ValueError(
            f"{folder} holds Python {lock['info']['python']}. "
            f"The site needs Pyodide {wanted.PYODIDE_VERSION}."
        )

    def lacking(name: str) -> str:
        wheels = dict(_wheels(lock, name))
        return ", ".join(each for each in sorted(wheels) if not (folder / wheels[each]).is_file())

    if missing := lacking("ipython"):
        raise ValueError(f"{folder} lacks {missing}. Use Pyodide's full distribution.")
    return [
        f"{folder} lacks {missing}, so whatever needs {name} will not run."
        for name in IMPORTED_LATE
        if (missing := lacking(name))
    ]


def bytecode(site: Mapping[str, bytes], pyodide: Path | None) -> bytes:
    """Start the site's kernel in Deno, and return what it compiled. Raises OSError if that fails.

    Byte code fits only one version of Python, so the Python that builds the site cannot make it.
    """
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        source = pyodide.resolve() if pyodide else _download(root / "pyodide")
        copy = root / "site"
        write_files(copy, {name: site[name] for name in site if name.startswith(f"{EXTENSION}/")})
        folder = copy / EXTENSION
        settings = json.loads((folder / "kernel.json").read_bytes())
        settings["pyodide"] = f"{source.as_uri()}/"
        (folder / "kernel.json").write_text(json.dumps(settings), encoding="utf-8")
        (folder / "bytecode.deflate").write_bytes(zlib.compress(b""))
        command = [import_module("deno").find_deno_bin(), "run", "--no-config", "--no-remote"]
        command += ["--allow-read", "--allow-write=.", "precompile.js"]
        quiet = {"DENO_DIR": str(root / "cache"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        run = subprocess.run(command, cwd=folder, env=os.environ | quiet, capture_output=True)
        if run.returncode:
            raise OSError(f"Deno said: {run.stderr.decode(errors='replace')}")
        return (folder / "bytecode.bin").read_bytes()


def _download(folder: Path) -> Path:
    """Download the files of Pyodide that the kernel needs to start."""

    def fetch(name: str) -> None:
        try:
            with urlopen(cdn() + name, timeout=_TIMEOUT_SECONDS) as reply:
                write_files(folder, {name: reply.read()})
        except (OSError, HTTPException) as error:
            raise OSError(f"{cdn()}{name} could not be fetched: {error}") from None

    for name in _CORE:
        fetch(name)
    for name in dict(_wheels(json.loads((folder / _LOCK).read_bytes()), "ipython")).values():
        fetch(name)
    return folder


def _wheels(lock: Any, name: str) -> Iterator[tuple[str, str]]:
    """Yield the package and its dependencies, each with its wheel's name ("" if unknown)."""
    package = lock["packages"].get(name.replace("_", "-"), {"file_name": "", "depends": []})
    yield name, package["file_name"]
    for needed in package["depends"]:
        yield from _wheels(lock, needed)


def _jupyterlite_constants() -> Any:
    return import_module("jupyterlite_pyodide_kernel.constants")
