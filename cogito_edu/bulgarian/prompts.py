"""The prompts that a program of this game is likely to show, so that the kit can answer them."""

from cogito_edu.bulgarian.rules import CARDS

_TOTAL = r"(number of|how many|total) cards(?!.*\b(pile \d|this|next))|deck|total"

# The fields of a `running.prompts.Topic`.
TOPIC = ("piles|stacks", ((_TOTAL, str(CARDS)),), (20, 5, 1, 9, 10))
