"""Refresh notebooks' saved outputs: `python -m cogito_edu.authoring.lessons [NOTEBOOK...]`."""

import os
import tempfile
from copy import deepcopy
from pathlib import Path

import click
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from cogito_edu import materials
from cogito_edu.authoring.notebooks import ANY_PYTHON, from_bytes, to_bytes
from cogito_edu.files import write_atomically

CELL_SECONDS = 300  # only to end a hung run: no lesson's cell comes near it

_METADATA_OF_A_RUN = ("collapsed", "execution", "scrolled", "trusted")


def executed(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run a copy of the notebook in `folder`, and return it with nothing of this machine in it.

    Cells keep their ids. Widgets leave only their still copies, because a saved widget view
    shows "model not found". A cell tagged `spoiler` keeps no output: it would give an answer
    away, and not every front end folds it. A cell that fails raises a ValueError, unless it is
    tagged `raises-exception`.
    """
    notebook = deepcopy(notebook)
    # With no folders to search, the only kernel is the Python that is running now.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        kernel,
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        extra_arguments=["--log-level=ERROR"],
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    )
    # Started from inside a notebook, the kernel would inherit this and save each still twice.
    environment = {name: value for name, value in os.environ.items() if name != "JPY_SESSION_NAME"}
    try:
        client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
    except (CellExecutionError, TimeoutError) as error:
        raise ValueError(str(error)) from None
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(ANY_PYTHON)
    for cell in notebook.cells:
        for name in _METADATA_OF_A_RUN:
            cell.metadata.pop(name, None)
        if cell.metadata.get("jupyter", {}).get("outputs_hidden"):
            cell.metadata.collapsed = True  # or JupyterLab adds it, and calls the file changed
        if "spoiler" in cell.metadata.get("tags", ()):
            cell.outputs = []
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(materials.WIDGET_VIEW, None)
    return notebook


def refresh(path: Path) -> None:
    """Run the notebook and save it with its new outputs. If a cell fails, the file is untouched."""
    try:
        notebook = from_bytes(path.read_bytes())
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError("It is not a notebook.") from None
    with tempfile.TemporaryDirectory() as empty:
        # The instructor's notebook goes on from the folder that it left, so it must find none.
        is_instructors = path.name == Path(materials.INSTRUCTORS_NOTEBOOK).name
        notebook = executed(notebook, Path(empty) if is_instructors else path.parent)
    write_atomically(path, to_bytes(notebook))


@click.command()
@click.argument("notebooks", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(notebooks: tuple[Path, ...]) -> None:
    """Run NOTEBOOKS (by default every lesson) and save them with fresh outputs."""
    for path in notebooks or sorted(materials.NOTEBOOKS.glob("*.ipynb")):
        try:
            refresh(path)
        except (ValueError, OSError) as error:
            raise click.ClickException(f"{path} was left as it was. {error}") from None
        click.echo(f"{path.name}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
