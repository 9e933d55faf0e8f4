"""Change right answers mechanically: a mutant loses marks exactly when it is ever wrong."""

import ast
from copy import deepcopy
from functools import cache

import pytest

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import partitions
from tests.sets.corpus import ANSWERS, checked, solved, solved_but

STYLES = {
    "step": ["one line", "in place, backwards"],
    "is_final": [
        "each size present",
        "nine different sizes",
        "sorted in place, against its length",
    ],
    "is_valid": ["isinstance and all", "a flag and a running total"],
}
COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
SWAPS = {ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mod: [ast.Mult], ast.NotIn: [ast.In]}
SWAPS |= {ast.And: [ast.Or], ast.Or: [ast.And]}
SWAPS |= {kind: [other for other in COMPARISONS if other is not kind] for kind in COMPARISONS}
NAMES = {"sum": "len", "len": "sum", "all": "any", "sorted": "list", "set": "list"}


def replacements(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        return [ast.Constant(not node.value)]
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return [ast.Constant(node.value + 1), ast.Constant(node.value - 1)]
    if isinstance(node, ast.Name) and node.id in NAMES:
        return [ast.Name(NAMES[node.id], node.ctx)]
    if isinstance(node, ast.Expr | ast.AugAssign | ast.If | ast.Delete):
        return [ast.Pass()]
    return [kind() for kind in SWAPS.get(type(node), [])]


def mutants(source):
    """The source with one node replaced, in every way."""
    tree = ast.parse(source)
    for parent in list(ast.walk(tree)):
        for field, value in list(ast.iter_fields(parent)):
            for place, node in enumerate(value if isinstance(value, list) else [value]):
                for other in replacements(node):
                    many = isinstance(value, list)
                    setattr(
                        parent,
                        field,
                        [*value[:place], other, *value[place + 1 :]] if many else other,
                    )
                    yield ast.unparse(ast.fix_missing_locations(deepcopy(tree)))
                setattr(parent, field, value)


@cache
def in_range(part):
    """Every input that the exercise allows, with the right answer, apart from the engine's own."""
    positions = [list(piles) for piles in partitions(45)]
    positions += [piles[::-1] for piles in positions[::7]] + [[3, 1, 2, 9, 8, 7, 4, 5, 6]]
    positions.append(list(range(1, 10)))
    if part == "step":
        return [(piles, sorted(bulgarian.step(piles))) for piles in positions]
    if part == "is_final":
        return [(piles, bulgarian.is_final(piles)) for piles in positions]
    invalid = [[], [22.5, 22.5], *map(list, [*partitions(44), *partitions(46)][::50])]
    for first, *rest in positions[::50]:
        invalid += [[0, first, *rest], [first, *rest, 0], [first, 0, *rest]]
        invalid += [[first + 1, *rest, -1], [-3, first + 3, *rest]]
    return [(piles, False) for piles in invalid] + [(piles, True) for piles in positions]


def is_ever_wrong(part, source):
    variables = {}
    exec(source, variables)
    answer = sorted if part == "step" else bool
    try:
        return any(answer(variables[part](piles[:])) != right for piles, right in in_range(part))
    except Exception:
        return True


MUTANTS = [
    pytest.param(part, mutant, id=f"{part}-{style}-{number}")
    for part, styles in STYLES.items()
    for style, source in enumerate(
        [solved("bulgarian")[part], *(a.source for a in ANSWERS if a.title in styles)]
    )
    for number, mutant in enumerate(mutants(source))
]


@pytest.mark.slow
@pytest.mark.parametrize(("part", "mutant"), MUTANTS)
def test_a_mutant_loses_marks_exactly_when_it_is_ever_wrong(part, mutant):
    marks = checked(solved_but(**{part: mutant}), f"check({part})")
    assert (marks.score < marks.max_score) == is_ever_wrong(part, mutant), mutant
