import pytest

from cogito_edu.sets.printed.readers import rows_of, shown_in


@pytest.mark.parametrize(
    "text",
    [
        "Step 12: [19, 4, 22]",
        "3.  19, 4, 22",
        "7 19 4 22 45",
        "19-4-22",
        "[np.int64(19), np.int64(4), np.int64(22)]",
        "\x1b[31m19\x1b[0m|\x1b[32m4\x1b[0m|22",
        "array([19.,  4.,\n       22.])",
        "{0: 19, 1: 4, 2: 22}",
        "Pile 1: 19 cards\nPile 2: 4 cards\nPile 3: 22 cards",
        "Round 3\n19\n4\n22",
        " | ".join(" ".join("*" * size) for size in (19, 4, 22)),
        "Round 3\n" + "\n".join(str([c] * n) for c, n in [("AH", 19), ("KS", 4), ("QD", 22)]),
        "1 pile of 19, 1 pile of 4, 1 pile of 22",
        "\n".join("#" * size for size in (19, 4, 22)),
        "\n".join(["[] [] []"] * 4 + ["[] []"] * 15 + ["[]"] * 3),
        str([["AH"] * size for size in (19, 4, 22)]),
    ],
)
def test_a_position_is_seen_in_any_format(text):
    assert (4, 19, 22) in shown_in(rows_of([("0:1", text)]))
