"""What a submission may read: libraries and the games, but neither solutions nor the judge."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cogito_edu import materials

PACKAGE = materials.PACKAGE.resolve()
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/random", "/dev/urandom"),
    *("/System/Library", "/Library/Fonts"),
)
# All of the kit that it needs. The rest knows the right answers.
STUDENTS_SIDE = ("__init__.py", "files.py", "words.py", "running", "bulgarian", "cogito")


class AllowedPaths(NamedTuple):
    """Real paths. Each stands for itself and all that lies under it."""

    readable: list[str]
    listable: list[str]  # Python lists a folder before it imports from it


def site_packages() -> list[str]:
    """List the folders of installed libraries. The rest of `sys.path` may be the instructor's."""
    return [entry for entry in sys.path if Path(entry).name in {"site-packages", "dist-packages"}]


@cache
def allowed_paths(secret: Path | None = None) -> AllowedPaths:
    stdlib = Path(os.__file__).parent
    sites = [Path(entry) for entry in site_packages()]
    # Not `sys.prefix`: after `python -m venv .` that is the course folder.
    python = [stdlib, *(Path(sys.base_prefix, name) for name in ("lib", "DLLs", "Library"))]
    system = [Path(name) for name in (*_SYSTEM, os.environ.get("SYSTEMROOT")) if name]
    linked = [Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    system += [path for path in linked if path.is_absolute() and path.name in {"lib", "lib64"}]
    libraries = _existing([*python, *sites, *system])
    kits = [PACKAGE, *(site / PACKAGE.name for site in (*sites, stdlib / "site-packages"))]
    hidden = _existing([*kits, materials.SOLUTIONS])
    secrets = _existing([secret or PACKAGE])
    readable = {
        # A library may lie inside the secret folder, as after `python -m venv` there.
        *(p for each in libraries for p in _without(each, hidden | secrets - {*each.parents})),
        *_existing([PACKAGE / name for name in STUDENTS_SIDE]),
    }
    return AllowedPaths(sorted(map(str, readable)), sorted(map(str, {*libraries, PACKAGE})))


def _existing(paths: list[Path]) -> set[Path]:
    return {path.resolve() for path in paths if os.path.exists(path)}


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield the fewest paths that cover all of `path` but `hidden`, as Landlock cannot deny."""
    if not hidden.isdisjoint((path, *path.parents)):
        return
    above = {folder for secret in hidden for folder in secret.parents}
    if path not in above:
        yield path
        return
    for entry in path.iterdir():
        if entry.is_symlink():
            for target in _existing([entry]) - above:
                yield from _without(target, hidden)
        elif entry in above:
            yield from _without(entry, hidden)
        elif entry not in hidden:
            yield entry
