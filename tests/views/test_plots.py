from itertools import combinations

import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from cogito_edu import bulgarian, plots

PLOTS = [
    (plots.rounds, 10),
    (plots.rounds, 1),
    (plots.game, [5, 3]),
    (plots.game, [1]),
    (plots.dealing, 10),
    (plots.cycles, 10),
    (plots.cycles, 1),
    (plots.tree, 1),
    (plots.tree, 5),
]


@pytest.fixture(autouse=True)
def _no_windows():
    matplotlib.use("agg")
    yield
    pyplot.close("all")


@pytest.mark.parametrize(("plot", "subject"), PLOTS)
def test_a_plot_labels_the_axes_it_is_given_and_opens_no_figure(plot, subject):
    ax = Figure().add_subplot()
    assert plot(subject, ax=ax) is ax
    assert all([ax.get_title(), ax.get_xlabel(), ax.get_ylabel()])
    assert pyplot.get_fignums() == []


def test_the_bars_count_positions_and_gardens():
    everyone, gardens = plots.rounds(6, gardens=True).containers
    heights = {round(bar.get_center()[0]): bar.get_height() for bar in everyone}
    assert heights == {0: 1, 1: 1, 2: 2, 3: 3, 4: 2, 5: 1, 6: 1}
    assert sorted(round(bar.get_center()[0]) for bar in gardens) == [3, 4, 6]


def test_the_lines_of_a_game_pass_through_every_pile_of_every_round():
    lines = [line.get_xydata() for line in plots.game([20, 5, 1, 9, 10]).lines]
    falls = [ends for ends in lines if len(ends) == 2]
    for now, piles in enumerate(bulgarian.history([20, 5, 1, 9, 10])):
        drawn = [size + born - now for (born, size), (end, _) in falls if born <= now <= end]
        assert sorted(filter(None, drawn)) == sorted(piles)


def test_each_way_of_dealing_has_its_own_dashes_and_reaches_all_games():
    lines = plots.dealing(10).lines
    assert len({line.get_linestyle() for line in lines}) == 3
    assert [line.get_ydata()[-1] for line in lines] == pytest.approx([100] * 3)
    assert f"{bulgarian.mean_rounds('coin', 10):.1f}" in lines[1].get_label()


def test_only_triangular_totals_are_drawn_as_ending():
    circling, ending = plots.cycles(15).lines
    assert list(ending.get_xdata()) == [1, 3, 6, 10, 15]
    assert [length for total, length in circling.get_xydata() if total == 8] == [2, 4]


@pytest.mark.parametrize(("total", "arrows"), [(6, 10), (8, 22), (plots.MAX_TREE, 77)])
def test_a_tree_shows_every_position_and_none_covers_another(total, arrows):
    ax = plots.tree(total)
    ax.figure.draw_without_rendering()
    labels = [text for text in ax.texts if text.get_text()]
    shown = [tuple(map(int, label.get_text().split())) for label in labels]
    assert sorted(shown) == sorted(bulgarian.all_positions(total))
    assert len(ax.texts) - len(labels) == arrows
    boxes = [label.get_bbox_patch().get_window_extent() for label in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("plot", "subject", "reason"),
    [
        (plots.tree, 45, "the limit is 12 cards"),
        (plots.tree, 0, "whole number"),
        (plots.rounds, 100, "the limit is 55 cards"),
        (plots.cycles, 100, "the limit is 55 cards"),
        (plots.dealing, 100, "the limit is 55 cards"),
        (plots.game, [3, 0], "at least one card"),
    ],
)
def test_a_refusal_leaves_no_empty_figure(plot, subject, reason):
    with pytest.raises(ValueError, match=reason):
        plot(subject)
    assert pyplot.get_fignums() == []
