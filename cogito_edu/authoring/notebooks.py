"""Notebooks as the bytes that a handout holds."""

import nbformat
from nbformat import NotebookNode

# Metadata that names no version of Python, so a notebook is the same on every machine.
ANY_PYTHON = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def from_bytes(content: bytes) -> NotebookNode:
    notebook: NotebookNode = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    return notebook


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
