"""Builds take only the kit's own files, whatever else has gathered in a checkout."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class OwnFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        materials = runpy.run_path(str(Path(self.root, "cogito_edu", "materials.py")))
        bundled = "cogito_edu/bundled/" if self.target_name == "wheel" else ""
        files = {f"cogito_edu/{name}": f"cogito_edu/{name}" for name in materials["own_files"]()}
        files |= {name: bundled + name for name in (*materials["pages"](), *materials["SOLVED"])}
        build_data["force_include"].update(files)
