import pytest
from click.testing import CliRunner

from cogito_edu.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_bulgarian_prints_the_start_and_every_round():
    lines = run("bulgarian", "--start", "20,5,1,9,10").stdout.splitlines()
    assert lines[:2] == ["20 5 1 9 10", "19 4 8 9 5"]
    assert len(lines) == 40
    assert sorted(map(int, lines[-1].split())) == list(range(1, 10))


def test_a_seed_repeats_the_game():
    games = [run("bulgarian", "--seed", seed).stdout for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_a_cycle_is_printed_once_and_announced():
    result = run("bulgarian", "--start", "2")
    assert result.stdout == "2\n1 1\n"
    assert "repeats" in result.stderr


@pytest.mark.parametrize(
    ("start", "cause"), [("20,x", "'x' is not a number"), ("3,0", "at least one"), ("", "no piles")]
)
def test_a_bad_start_is_refused_in_one_line(start, cause):
    result = run("bulgarian", "--start", start)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
