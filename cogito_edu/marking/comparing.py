"""When a student's answer counts as the right one."""

from collections.abc import Callable
from math import isclose, isnan
from typing import Any

from cogito_edu.running.plain import Opaque

Same = Callable[[Any, Any], bool]

ANY_ORDER = "any order"


def same_value(value: Any, expected: Any) -> bool:
    """Lists equal tuples, floats may be close, and `1` and `0` will do for `True` and `False`."""
    if isinstance(expected, list | tuple):
        is_as_long = isinstance(value, list | tuple) and len(value) == len(expected)
        return is_as_long and all(map(same_value, value, expected))
    if isinstance(expected, dict):
        has_the_keys = isinstance(value, dict) and value.keys() == expected.keys()
        return has_the_keys and all(same_value(value[key], expected[key]) for key in expected)
    if type(value) is bool and type(expected) is not bool:
        return False
    if {type(value), type(expected)} in ({float}, {int, float}) and abs(value) < 1e300:
        return isclose(value, expected, abs_tol=1e-9)
    if type(value) is type(expected) is float and isnan(expected):
        return isnan(value)
    return bool(value == expected)


def in_any_order(value: Any, expected: Any, same: Same = same_value) -> bool:
    """The same items equally often. A set will do."""
    kinds = (list, tuple, set, frozenset)
    if not (isinstance(value, kinds) and isinstance(expected, kinds)):
        return same(value, expected)
    unmatched = list(value)
    for wanted in expected:
        place = next((n for n, item in enumerate(unmatched) if same(item, wanted)), None)
        if place is None:
            return False
        del unmatched[place]
    return not unmatched


def same_truth(value: object, truth: bool) -> bool:
    """`1` and `None` will do, as they would in an `if`. Text and strange objects will not."""
    return not isinstance(value, Opaque | str) and bool(value) == truth
