import pytest

from cogito_edu.bulgarian.prompts import TOPIC
from cogito_edu.running.prompts import Topic, reply

GAME = Topic(*TOPIC)


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("Press Enter for the next round, or q to quit", ""),
        ("Continue? (y/n)", "y"),
        ("Play again? [Y/n]", "n"),
        ("Do you want to enter your own piles? Type yes or no:", "no"),
        ("Would you like to go on?", "y"),
        ("How many cards?", "45"),
        ("Piles, from 10 to 20:", "10"),
        ("Delay in seconds:", "0"),
        ("Seed (blank for none):", ""),
        ("Type 'r' for a random start or 'm' to enter your own:", "r"),
        ("1 start, 2 exit: ", "1"),
        ("0 quit  1 new game", "1"),
        ("¿Seguir? (s/n)", "s"),
    ],
)
def test_a_prompt_gets_a_sensible_reply(prompt, typed):
    assert reply(prompt, 1, GAME) == typed


def test_the_pile_count_varies_with_the_seed():
    prompt = "Into how many piles shall the 45 cards go?"
    assert {reply(prompt, 1, GAME, seed=seed) for seed in range(99)} == set("3456")


def test_a_menu_is_played_once_and_then_left():
    screen = "1) Rules\n2) Play a game\n3) Quit"
    assert [reply(">", times, GAME, screen) for times in (1, 2)] == ["2", "3"]


def test_the_code_tells_that_a_number_is_wanted():
    assert reply("¿Montones?", 1, GAME, line='n = int(input("¿Montones?"))').isdecimal()
