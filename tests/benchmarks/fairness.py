"""Right answers under 50 grader seeds, and what check() costs."""

import time

import click
from tqdm import tqdm

from cogito_edu.submission.confined import mark_cells
from tests.sets.corpus import ANSWERS, notebook_holding, solved_but
from tests.sets.program.corpus import RIGHT


def seconds(variables, call):
    start = time.perf_counter()
    eval(call, variables)
    return time.perf_counter() - start


@click.command()
@click.option("--seeds", default=50, show_default=True)
@click.option("--program-seeds", default=50, show_default=True, help="For each whole program.")
def main(seeds, program_seeds):
    solved = notebook_holding(solved_but(by_hand="by_hand = [18, 3, 7, 8, 4, 5]"))
    for call in ("check(step)", "check(is_final)", "check(random_piles)", "check(main)", "check()"):
        click.echo(f"{call}, right: {seconds(solved, call):.2f} s")
    for answer in ANSWERS:
        if answer.code in {"never-ends", "never-stops"}:
            variables = notebook_holding(answer.cells)
            one, whole = seconds(variables, f"check({answer.part})"), seconds(variables, "check()")
            click.echo(f"{answer}: stopped in {one:.2f} s, the whole set in {whole:.2f} s")
    right = [answer for answer in ANSWERS if answer.is_right]
    runs = [(seed, answer) for seed in range(seeds) for answer in right]
    lost = [(seed, str(a)) for seed, a in tqdm(runs, disable=None) if a.score_with(seed) < a.score]
    click.echo(f"{len(right)} right and {len(ANSWERS) - len(right)} wrong answers in the corpus")
    click.echo(f"{len(lost)} of {len(runs)} markings of a right answer lost points {lost or ''}")
    # With fewer seeds each, the programs still cover all of them between them.
    runs = [((n + k) % seeds, s) for k in range(program_seeds) for n, s in enumerate(RIGHT)]
    marks = (
        (seed, s, mark_cells(s.cells, "program", seed)) for seed, s in tqdm(runs, disable=None)
    )
    lost = [(seed, s.name) for seed, s, m in marks if (m.score, m.status) != (100, s.status)]
    click.echo(f"{len(lost)} of {len(runs)} markings of a right program lost points {lost or ''}")


if __name__ == "__main__":
    main()
