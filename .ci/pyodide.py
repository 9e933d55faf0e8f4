"""Assemble .ci/pyodide, a Pyodide folder for the site's tests, from npm and PyPI alone.

Its core comes from `npm --prefix .ci install`. PyPI has no matplotlib that runs in a browser.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

CORE = Path(__file__).parent / "node_modules/pyodide"
FOLDER = Path(__file__).parent / "pyodide"


def with_dependencies(packages, names):
    for name in names:
        name = name.replace("_", "-")
        yield name
        yield from with_dependencies(packages, packages[name]["depends"])


def main():
    lock = json.loads((CORE / "pyodide-lock.json").read_bytes())
    packages, info = lock["packages"], lock["info"]
    pure = set(with_dependencies(packages, ["ipython", "micropip", "tqdm"]))
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(CORE, FOLDER, ignore=shutil.ignore_patterns("*.map", "*.ts", "*.html"))
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", FOLDER, "--no-deps"]
    download += ["--only-binary=:all:", "--pre", f"--python-version={info['python']}"]
    download += [f"--platform=pyemscripten_{info['abi_version']}_wasm32"]
    pins = [f"{name}=={packages[name]['version']}" for name in pure]
    subprocess.run([*download, *pins, "numpy"], check=True)
    for wheel in FOLDER.glob("*.whl"):
        name, version, *_ = wheel.name.split("-")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[name.lower().replace("_", "-")].update(
            file_name=wheel.name, version=version, sha256=digest
        )
    (FOLDER / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


if __name__ == "__main__":
    main()
