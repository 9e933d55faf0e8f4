"""Spares the browser's Python from compiling its imports, which was over half of its start.

`kernel.js` has Python import this before anything else. When a site is built it starts with no
byte code, and `precompile.js` publishes what it has gathered.
"""

import _frozen_importlib_external
import marshal
import os
import zipimport
import zlib
from types import CodeType
from typing import Any

with open(os.path.join(os.path.dirname(__file__), "bytecode.bin"), "rb") as _file:
    _compiled: dict[tuple[str, int], bytes] = marshal.loads(_file.read() or marshal.dumps({}))


def _compile_once(source: bytes, path: str, *arguments: Any, **options: Any) -> CodeType:
    key = path, zlib.crc32(source)
    if key not in _compiled:
        _compiled[key] = marshal.dumps(compile(source, path, *arguments, **options))
    code: CodeType = marshal.loads(_compiled[key])
    return code


def gathered() -> bytes:
    return marshal.dumps(_compiled)


for _importer in zipimport, _frozen_importlib_external:
    vars(_importer)["compile"] = _compile_once
