"""The `cogito-edu` command. Each command imports what it needs, so that all start quickly."""

import io
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cogito_edu import ONLY_FOR_STUDENTS, is_left_out, materials
from cogito_edu.bulgarian import rules
from cogito_edu.files import typed_path
from cogito_edu.marking.marks import DEFAULT_SEED


class TypedPath(click.Path):
    """A shell leaves the `~` in `--out=~/marks` as it is, and Windows leaves every one."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = typed_path(value)
        super().convert(path, param, ctx)
        return path


FOLDER = TypedPath(file_okay=False)
FILE = TypedPath(exists=True, dir_okay=False)
SET = click.option(
    "--set",
    metavar="SET",
    default="bulgarian",
    show_default=True,
    help="bulgarian, further, program, or a set's folder. `check` also takes a handout.",
)
SEED = click.option(
    "--seed", default=DEFAULT_SEED, show_default=True, help="Fixes the random part of marking."
)
UNCONFINED = click.option(
    "--unconfined",
    is_flag=True,
    help="Do without the sandbox. Unless Linux confines it, the code can then do all that you can.",
)


class Commands(click.Group):
    """Reports bad input as one line that names the cause, without a traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except ModuleNotFoundError as error:
            if not is_left_out(error):
                raise
            raise click.ClickException(ONLY_FOR_STUDENTS) from None


@click.group(cls=Commands)
@click.version_option(package_name="cogito-edu")
def main() -> None:
    """A Jupyter teaching kit built on Cogito Solitaire and Bulgarian Solitaire."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the console lacks
        sys.stdout.reconfigure(errors="replace")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Copy the lessons and exercises to DIR. Files already there are left alone."""
    copies = materials.copy_missing(folder)
    click.echo(f"Copied {len(copies)} files to {folder}." if copies else f"{folder} is complete.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[DIR] [JUPYTERLAB OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def lab(arguments: tuple[str, ...]) -> None:
    """Copy what is missing to DIR (default ~/cogito-edu-work) and open JupyterLab there."""
    if not arguments or arguments[0].startswith("-"):
        arguments = ("~/cogito-edu-work", *arguments)
    folder, options = typed_path(arguments[0]).resolve(), arguments[1:]
    materials.copy_missing(folder)
    defaults = [f"--LabApp.default_url=/lab/tree/{materials.START_PAGE}", "--allow-root"]
    defaults.append(f"--LabApp.extra_labextensions_path={materials.LAB_EXTENSIONS}")
    given = {option.split("=")[0] for option in options}
    if not given & {"--ip", "--ServerApp.ip"}:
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


@main.command()
@click.argument("file", type=FILE)
@SET
@SEED
@UNCONFINED
def check(file: Path, **options: Any) -> None:
    """Give the grader's verdict on one notebook or script."""
    from cogito_edu.submission.checking import check_file

    click.echo(str(check_file(file, **options).for_a_terminal()))


@main.command()
@click.argument("path", type=TypedPath(exists=True))
@click.option("--out", metavar="DIR", type=FOLDER, required=True, help="Where the reports go.")
@SET
@click.option(
    "--jobs", metavar="N", type=int, help="How many to mark at once. [default: all cores]"
)
@SEED
@click.option("--gradebook", type=FILE, help="The course site's sheet, to fill in a copy of.")
@click.option("--column", metavar="NAME", help="The column to fill, if the sheet has several.")
@click.option(
    "--late", metavar="10%", default="0", help="What late work loses: points, or a share of all."
)
@UNCONFINED
def grade(path: Path, out: Path, **options: Any) -> None:
    """Mark a class. PATH is a course site's download, a folder or one file.

    Run it again to go on after an interruption, or to apply DIR/overrides.csv and DIR/overrides/.
    """
    from cogito_edu.grading.batch import grade
    from cogito_edu.grading.lms.moodle import MOODLE

    try:
        results = grade(path, out, **options)
    except KeyboardInterrupt:
        click.echo("\nStopped. The finished marks are kept: run it again to go on.", err=True)
        sys.exit(130)
    click.echo(results.summary())
    if results.unchanged:
        click.echo(f"{results.unchanged} of them had code that was marked already.")
    click.echo(f"Open {out / 'class.html'}")
    if any(result.waiting for result in results):
        click.echo(f"To mark what is left: {_as_typed(['cogito-edu', 'mark', out])}")
    if results.gradebook and results.gradebook.read_bytes() == options["gradebook"].read_bytes():
        click.echo(f"There is nothing to upload: {results.gradebook} is the sheet as it was.")
    elif results.gradebook:
        click.echo(f"Upload {results.gradebook}")
    if any(result.site == MOODLE for result in results):
        click.echo(
            "Give Moodle the worksheet first, and feedback.zip after it. Once it has feedback, it "
            'skips the marks unless you tick "Allow updating records that have been modified more '
            'recently in Moodle".'
        )


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--as", "marker", metavar="NAME", help="Who is marking. [default: your user name]")
@click.option("--hide-names", is_flag=True, help="Start with the students' names hidden.")
@click.argument("options", metavar="[JUPYTER OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def mark(folder: Path, marker: str | None, hide_names: bool, options: tuple[str, ...]) -> None:
    """Open the marking screen on DIR, which `grade` wrote."""
    # Jupyter's schema checker takes seconds to load this optional library, for no use here.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from cogito_edu.screen.server import serve
    from cogito_edu.screen.session import MarkingSession

    serve(MarkingSession(folder, marker, hide_names), options)


@main.command()
@click.argument("system", type=click.Choice(["gradescope", "nbgrader"]))
@click.argument("dest", type=TypedPath())
@SET
def export(system: str, dest: Path, set: str) -> None:
    """Write an autograder zip for Gradescope, or a source notebook for nbgrader, to DEST."""
    home = "grading.exports" if system == "gradescope" else "authoring"
    written = import_module(f"cogito_edu.{home}.{system}").export(dest, set)
    click.echo(f"Wrote {written}")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--from", "original", metavar="SET", help="Copy `bulgarian` or `further`, to change.")
def new(folder: Path, original: str | None) -> None:
    """Start an assignment of your own in DIR: a set to edit. It never overwrites."""
    from cogito_edu.authoring.new_set import write_new_set
    from cogito_edu.marking.sets import bundled_sets
    from cogito_edu.words import listed

    files = listed([path.name for path in write_new_set(folder, original)])
    place = os.path.join(".", folder) if str(folder) in bundled_sets() else folder
    command = ["cogito-edu", "handout", "handout.zip", "--set", place]
    click.echo(f"Wrote {files} in {folder}. Edit them, and then:\n{_as_typed(command)}")


@main.command()
@click.argument("dest", type=TypedPath())
@SET
def handout(dest: Path, set: str) -> None:
    """Write all that students need to DEST, a folder or a .zip. It never overwrites."""
    from cogito_edu.authoring.handout import write_handout

    write_handout(dest, set)
    click.echo(f"Wrote {dest}. Its README.txt tells students how to start.")


@main.command()
@click.argument("dest", type=FOLDER)
@SET
@click.option(
    "--pyodide",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A Pyodide folder to serve with the site. [default: browsers use Pyodide's CDN]",
)
def site(dest: Path, set: str, pyodide: Path | None) -> None:
    """Write the handout to DEST as a web site, on which students need to install nothing."""
    from cogito_edu.authoring.site.building import write_site

    for warning in write_site(dest.expanduser(), set, pyodide):
        click.echo(warning, err=True)
    click.echo(f"Wrote {dest}. To try it, run `python -m http.server` there, and open its address.")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def sample_class(folder: Path) -> None:
    """Write a made-up class's download and gradebook to DIR, to try `grade` on."""
    from cogito_edu.grading.sample_class import write_sample_class

    download, gradebook = write_sample_class(folder)
    command = ["cogito-edu", "grade", download, "--out", folder / "marks", "--gradebook", gradebook]
    click.echo(f"Wrote a made-up class. To mark it:\n{_as_typed(command)}")


def _as_typed(command: Sequence[object]) -> str:
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(map(str, command))
