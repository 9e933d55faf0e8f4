"""The `cogito-edu` command. Each command imports what it needs, so that all start quickly."""

import os
import subprocess
import sys
from pathlib import Path

import click

from cogito_edu import materials
from cogito_edu.bulgarian import rules

FOLDER = click.Path(file_okay=False, path_type=Path)


class Commands(click.Group):
    """Reports bad input as one line that names the cause, without a traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="cogito-edu")
def main() -> None:
    """A Jupyter teaching kit built on Cogito Solitaire and Bulgarian Solitaire."""


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Copy the lessons and exercises to DIR. Files already there are left alone."""
    copies = materials.copy_missing(folder.expanduser())
    click.echo(f"Copied {len(copies)} files to {folder}." if copies else f"{folder} is complete.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[DIR] [JUPYTERLAB OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def lab(arguments: tuple[str, ...]) -> None:
    """Copy what is missing to DIR (default ~/cogito-edu-work) and open JupyterLab there."""
    if not arguments or arguments[0].startswith("-"):
        arguments = ("~/cogito-edu-work", *arguments)
    folder, options = Path(arguments[0]).expanduser().resolve(), arguments[1:]
    materials.copy_missing(folder)
    defaults = [f"--LabApp.default_url=/lab/tree/{materials.START_PAGE}", "--allow-root"]
    if not any(option.split("=")[0] in {"--ip", "--ServerApp.ip"} for option in options):
        defaults.append("--ip=localhost")
    command = [sys.executable, "-m", "jupyterlab", *(d for d in defaults if d not in options)]
    os.chdir(folder)
    if sys.platform == "win32":  # where exec would hand the console back while the server runs
        sys.exit(subprocess.call([*command, *options]))
    os.execv(sys.executable, [*command, *options])


@main.command()
@click.option("--start", metavar="20,5,1,9,10", help="The first piles. [default: 45 at random]")
@click.option("--seed", type=int, help="Deal the same random start every time.")
def bulgarian(start: str | None, seed: int | None) -> None:
    """Play Bulgarian Solitaire, printing one position a line."""
    game = rules.history(
        rules.random_piles(seed=seed) if start is None else rules.parse_piles(start)
    )
    for piles in game:
        click.echo(" ".join(map(str, piles)))
    if not rules.is_final(game[-1]):
        click.echo("These cards have no final position: from here the game repeats.", err=True)
