"""The Cogito board in a real JupyterLab: mouse, touch, keys, the coach and the kernel."""

import re

import pytest
from playwright.sync_api import expect

from cogito_edu import cogito
from cogito_edu.cogito.rules.layouts import PLACES
from tests.browser.board import Board
from tests.browser.jupyter import PANEL
from tests.views.cogito.deal import DEAL, LAYOUTS, LOST, MOVES, REDEAL, lost_game

pytestmark = pytest.mark.slow

START, STUCK = LAYOUTS[0], LAYOUTS[REDEAL]
KING_MOVE, MOVE = MOVES[:2]
SHOW = f"from cogito_edu import CogitoBoard, cogito\nboard = CogitoBoard({DEAL})\nboard"


@pytest.fixture(scope="module")
def notebook(lab):
    """Shared by all the tests, which leave the page and the kernel as they found them."""
    screen = {"viewport": {"width": 1100, "height": 1600}, "reduced_motion": "reduce"}
    return lab.open(SHOW, "board", **screen)


@pytest.fixture
def board_from(notebook):
    def board_from(arguments):
        source = SHOW.replace(f"({DEAL})", f"({arguments})")
        notebook.edit(0, source)
        notebook.run(0)
        return Board(notebook.output(0))

    yield board_from
    errors, notebook.errors[:] = list(notebook.errors), []
    assert errors == []


@pytest.fixture
def board(board_from):
    return board_from(DEAL)


def at(turn):
    return f"layout={str(LAYOUTS[turn])!r}"


def paper(board, card):
    script = "paper => getComputedStyle(paper).fill"
    return board.sprite(card).locator("use").first.evaluate(script)


def test_a_touched_card_changes_colour_before_the_next_frame_without_the_kernel(board):
    sent = board.card(MOVE.card).evaluate(
        """(card) => {
            const send = WebSocket.prototype.send;
            let sent = 0;
            WebSocket.prototype.send = function (data) { sent += 1; send.call(this, data) };
            card.click();
            return new Promise(requestAnimationFrame).then(() => {
                WebSocket.prototype.send = send;
                return [card.ariaPressed, sent];
            });
        }"""
    )
    assert sent == ["true", 0]
    assert paper(board, MOVE.card) != paper(board, KING_MOVE.card)
    board.card(MOVE.card).click()
    assert paper(board, MOVE.card) == paper(board, KING_MOVE.card)


def test_a_refused_move_says_why_and_changes_nothing(board):
    board.card(MOVE.card).click()
    board.place(KING_MOVE.to).click()
    expect(board.remark).to_have_text("The 9♠ cannot go there: a leftmost gap takes only a king.")
    expect(board.remark.get_by_role("img", name="9 of spades")).to_be_visible()
    board.expect_layout(START)


def test_touching_a_gap_fills_it_and_a_leftmost_gap_asks_which_king(board):
    board.place(KING_MOVE.to).tap()
    expect(board.remark).to_contain_text("takes any king")
    board.card(KING_MOVE.card).tap()
    board.place(MOVE.to).tap()
    board.expect_layout(LAYOUTS[2])
    expect(board.remark).to_contain_text(str(MOVE))


def test_a_useless_gap_says_why_it_is_useless(board_from):
    board = board_from(at(REDEAL))
    board.place(STUCK.gaps[0]).tap()
    expect(board.remark).to_contain_text("This gap is useless: it is right of")


def test_a_card_is_dragged_to_its_gap_and_returns_from_anywhere_else(board):
    mouse, centres = board.page.mouse, board.centres()
    for end, layout in [((5, 5), START), (centres[MOVE.to], START.after(MOVE))]:
        mouse.move(*centres[START.place_of(MOVE.card)])
        mouse.down()
        mouse.move(*end, steps=4)
        box = board.sprite(MOVE.card).bounding_box()
        assert box["x"] < end[0] < box["x"] + box["width"]
        mouse.up()
        board.expect_layout(layout)
        expect(board.root.locator("[aria-pressed=true]")).to_have_count(0)
    expect(board.place(MOVE.to)).to_be_focused()
    board.page.keyboard.press("w")
    expect(board.sprite(f"lit {MOVE.to}")).to_be_attached()


def test_a_finger_drags_a_card(board):
    centres, screen = board.centres(), board.page.context.new_cdp_session(board.page)
    (x, y), (end_x, end_y) = centres[START.place_of(MOVE.card)], centres[MOVE.to]
    path = [{"x": x + (end_x - x) * n / 4, "y": y + (end_y - y) * n / 4} for n in range(5)]
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": path[:1]})
    for point in path[1:]:
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    board.expect_layout(START.after(MOVE))


def test_pointing_at_a_gap_shows_its_card_and_at_a_card_its_place(board):
    partner = board.root.locator(".cogito-partner")
    board.place(MOVE.to).hover()
    expect(partner).to_have_attribute("aria-label", re.compile(f"^{MOVE.card.name},"))
    board.card(MOVE.card).hover()
    expect(partner).to_have_attribute("aria-label", re.compile(f"takes the {MOVE.card.name}"))
    expect(partner).to_have_css("outline-style", "solid")


def test_a_game_is_played_by_keys(board_from):
    board = board_from(f"{DEAL}, {at(REDEAL - 2)}")
    board.press_through(MOVES[REDEAL - 2 : REDEAL], LAYOUTS[REDEAL - 2])
    board.page.keyboard.type("uur")
    board.expect_layout(LAYOUTS[REDEAL - 1])
    board.page.keyboard.type("rn")
    board.expect_layout(LAYOUTS[REDEAL + 1])
    board.page.keyboard.press("g")
    expect(board.root.locator(":focus")).to_have_attribute("aria-label", re.compile("^gap"))


def test_no_key_after_a_click_anywhere_reaches_the_notebook(notebook, board_from):
    board = board_from(at(REDEAL))
    keyboard, summary = notebook.page.keyboard, board.root.locator("summary")
    summary.click()
    before, stops = notebook.contents().cells, 0
    for part in [".cogito-commentary p", ".cogito-score", ".cogito-keys", ".cogito-below > div"]:
        keyboard.press("Escape")
        expect(notebook.cell(0)).to_be_focused()
        board.root.locator(part).first.click()
        keyboard.type("rddm")
    board.root.locator("input").first.focus()
    while board.root.locator(":focus").count():
        keyboard.type("ddaxm00")
        keyboard.press("Tab")
        stops += 1
    assert stops == 16
    assert notebook.contents().cells == before
    board.expect_layout(STUCK)

    board.root.locator(".cogito-table").click(position={"x": 8, "y": 8})
    expect(board.root.locator(".cogito-place:focus")).to_have_count(1)
    board.button("New round").press("Enter")
    expect(board.root.locator(".cogito-place:focus")).to_have_count(1)


def test_from_the_board_ctrl_s_saves_and_shift_enter_moves_on(notebook, board):
    board.play(KING_MOVE, start=START)
    board.page.keyboard.press("Control+s")
    board.page.wait_for_function(f"!{PANEL}.model.dirty")
    board.button("Undo").press("Shift+Enter")
    board.page.wait_for_function(f"{PANEL}.content.activeCellIndex === 1")
    assert notebook.python("print(len(board.game.history))") == "2"


@pytest.mark.parametrize("width", [1100, 390])
def test_hints_lead_to_a_win_that_one_click_too_many_does_not_wipe(notebook, board_from, width):
    notebook.page.set_viewport_size({"width": width, "height": 1600})
    board = board_from(at(-4))
    board.button("Hint").click()
    expect(board.remark).to_contain_text("The coach sees a win in 3 moves.")
    expect(board.sprite("arrows")).to_be_visible()
    for left in ["2 moves", "1 move", "You won in 1 round!"]:
        board.button("Play it").click()
        expect(board.remark).to_contain_text(left)
    board.page.mouse.down()
    board.page.mouse.up()
    assert notebook.python("print(board.solved)") == "True"
    expect(board.button("Play another")).to_be_visible()
    notebook.page.set_viewport_size({"width": 1100, "height": 1600})


def test_a_long_search_shows_progress_and_stops(notebook, board_from):
    board = board_from(12)
    notebook.python(
        "from cogito_edu.cogito.coach import rounds\n"
        "usual, rounds.SEARCHES = rounds.SEARCHES, [(1, 220)] * 4 + [(2, 220)]\n"
        "def endless(*_):\n    while True: yield 0.5"
    )
    board.button("Hint").click()
    expect(board.remark).to_contain_text("found no win")
    notebook.python("search, rounds.search = rounds.search, endless")
    for stop in [board.button("Stop").click, lambda: board.page.keyboard.press("Escape")]:
        board.button("Think harder").click()
        expect(board.root.get_by_role("progressbar")).to_have_js_property("value", 0.5)
        stop()
        expect(board.remark).to_have_text("The coach has stopped.")
        expect(board.root.get_by_role("progressbar")).to_be_hidden()
        board.button("Hint").click()
    notebook.python("rounds.SEARCHES, rounds.search = usual, search")


def test_a_lost_round_is_reviewed_and_the_game_is_kept(notebook, board_from):
    game = lost_game()
    review, start = cogito.review(game), game.history[0].layout
    board = board_from(f"layout={str(start)!r}")
    board.play(*(moment.move for moment in game.history[1:]), start=start)
    board.button("Where did I lose the win?").click()
    board.expect_layout(review.layout)
    expect(board.root).to_contain_text("Review of round 1")
    assert notebook.axe() == []
    board.click_through(review.played, start=review.layout)
    expect(board.remark).to_contain_text("Try another.")
    board.expect_layout(review.layout)
    board.play(review.better[0], start=review.layout)
    expect(board.remark).to_contain_text("Yes!")
    board.button("Back to my game").click()
    board.expect_layout(LOST)

    board.button("Where did I lose the win?").click()
    board.expect_layout(review.layout)
    expect(board.root.get_by_text(f"Move {review.turn + 1}", exact=True)).to_be_visible()
    board.play(*review.better, start=review.layout)
    board.button("Go on from here in my game").click()
    expect(board.remark).to_contain_text("You won in 1 round!")
    assert notebook.python("print(board.solved)") == "True"


def test_a_review_knows_the_win_that_thinking_harder_found(notebook, board_from):
    board = board_from(1)
    notebook.python(
        "from cogito_edu.cogito.coach import rounds\n"
        "usual, rounds.SEARCHES = rounds.SEARCHES, [(1, 220)] * 4 + [(1000, 220)]"
    )
    board.button("Hint").click()
    expect(board.remark).to_contain_text("found no win")
    board.button("Think harder").click()
    expect(board.remark).to_contain_text("sees a win")
    board.button("Play it").click()
    expect(board.button("Undo")).to_be_enabled()
    board.root.locator("summary").click()
    board.button("Review round 1").click()
    expect(board.remark).to_contain_text("Round 1 can still be won")
    notebook.python("rounds.SEARCHES = usual")


def test_any_move_is_jumped_to_and_a_restart_is_undone_in_one_step(board):
    board.play(*MOVES[:6], start=START)
    slider = board.root.get_by_role("slider", name="Go to a move")
    slider.fill("2")
    board.expect_layout(LAYOUTS[2])
    for _ in range(3):
        slider.press("ArrowRight")
    board.expect_layout(LAYOUTS[5])
    expect(board.root.get_by_text("Move 6", exact=True)).to_be_visible()
    for control, turn in [("Restart", 0), ("Undo", 5), ("Undo", 4)]:
        board.button(control).click()
        board.expect_layout(LAYOUTS[turn])
    expect(slider).to_have_value("4")


@pytest.mark.parametrize("key", "wh")
@pytest.mark.parametrize("is_hasty", [False, True])
def test_escape_first_puts_away_a_chain_or_a_hint(notebook, board_from, key, is_hasty):
    board, keyboard = board_from(at(-4)), notebook.page.keyboard
    board.play(MOVES[-3], start=LAYOUTS[-4])
    keyboard.press("u")
    board.expect_layout(LAYOUTS[-4])
    keyboard.press(key)
    if not is_hasty:
        expect(board.root.locator("g[data-key^='lit']").first).to_be_attached()
    keyboard.press("Escape")
    keyboard.press("r")
    board.expect_layout(LAYOUTS[-3])
    keyboard.press("Escape")
    expect(notebook.cell(0)).to_be_focused()


def test_a_double_click_does_not_press_the_button_that_its_first_half_brought(notebook, board_from):
    game = lost_game()
    board = board_from(f"layout={str(game.history[0].layout)!r}")
    board.play(*(moment.move for moment in game.history[1:]), start=game.history[0].layout)
    board.button("Where did I lose the win?").click()
    board.button("Back to my game").click()
    expect(board.button("New round")).to_be_visible()
    board.button("New round").hover()
    board.page.mouse.down(click_count=2)
    board.page.mouse.up(click_count=2)
    assert notebook.python("print(board.game.round)") == "1"
    board.button("Undo").dblclick()
    board.expect_layout(game.history[-3].layout)


def test_a_students_rule_decides_what_is_offered(notebook, board_from):
    board = board_from(f"{DEAL}, fits=lambda card, left: card == '9S'")
    expect(board.root).to_contain_text("Your fits and the rules disagree.")
    board.place(KING_MOVE.to).click()
    expect(board.remark).to_contain_text('fits("9S", None) returned True, but the rules say no.')
    board.expect_layout(START)
    board.play(MOVE, start=START)
    assert notebook.axe() == []


@pytest.mark.parametrize("kind", ["backward", "forward"])
def test_why_draws_a_chain_and_plays_it(board, kind):
    chains = {place: cogito.forward_chain(START, place) for place in START.gaps}
    if kind == "backward":
        chains = {p: cogito.backward_chain(START, START[p]) for p in PLACES if START[p]}
    place, chain = min(chains.items(), key=lambda item: abs(len(item[1].moves) - 3))
    assert len(chain.moves) > 1
    board.button("Why?").click()
    board.place(place).click()
    expect(board.remark.get_by_role("listitem")).to_have_text([n.sentence for n in chain.links])
    numbers = [str(number + 1) for number in range(len(chain.links))]
    expect(board.sprite("arrows").locator("text")).to_have_text(numbers)
    board.button("Play the chain").click()
    layout = START
    for move in chain.moves:
        layout = layout.after(move)
    board.expect_layout(layout)
    expect(board.button("Why?")).to_have_attribute("aria-pressed", "false")


def test_watch_plays_until_it_is_paused_and_stops_at_a_win(notebook, board_from):
    board = board_from(at(-7))
    board.button("Watch").click()
    expect(board.button("Undo")).to_be_enabled()
    board.page.keyboard.press("Escape")
    expect(board.button("Watch")).to_be_focused()
    board.page.wait_for_timeout(500)
    played = notebook.python("print(len(board.game.history))")
    board.page.wait_for_timeout(2000)
    assert notebook.python("print(len(board.game.history))") == played
    for label in ["Watch", "Pause", "Watch"]:
        board.button(label).click()
    expect(board.remark).to_contain_text("The coach won")
    expect(board.button("Watch")).to_be_disabled()
    board.button("Play another").click()
    expect(board.root).to_contain_text("Won 0 of 1 game; 1 watched, not counted")


def test_a_deal_number_is_entered(board):
    field = board.root.get_by_label("Deal", exact=True)
    field.fill("seven")
    field.press("Enter")
    expect(board.remark).to_contain_text("A deal number is a whole number")
    field.fill("7")
    field.press("Enter")
    board.expect_layout(cogito.Game(7).layout)
    field.fill("8")
    board.button("New deal").click()
    board.expect_layout(cogito.Game(8).layout)
    board.button("New deal").click()
    expect(field).not_to_have_value("8")
    board.expect_layout(cogito.Game(int(field.input_value())).layout)


def test_a_game_that_a_new_deal_replaced_is_taken_up_again(board):
    board.play(KING_MOVE, start=START)
    for way_back in [f"Back to deal {DEAL}, 1 move", "Undo", f"Return to deal {DEAL}, 1 move"]:
        board.button("New deal").click()
        expect(board.root.get_by_label("Deal", exact=True)).not_to_have_value(str(DEAL))
        if way_back.startswith("Return"):
            board.root.locator("summary").click()
        board.button(way_back).click()
        board.expect_layout(LAYOUTS[1])
    field = board.root.get_by_label("Deal", exact=True)
    for deal, layout in [(7, cogito.Game(7).layout), (DEAL, LAYOUTS[1])]:
        field.fill(str(deal))
        field.press("Enter")
        board.expect_layout(layout)


def test_the_options_under_more(notebook, board_from):
    board = board_from(at(-4))
    board.root.locator("summary").click()
    board.button("Par").click()
    expect(board.remark).to_contain_text("Par is 1 round")
    board.root.get_by_label("Scattered gaps").check()
    board.button("Winnable deal").click()
    expect(board.remark).to_contain_text("can be won in one round")
    assert notebook.python("print(board.game.scatter)") == "True"


def test_a_puzzle_has_few_controls_and_says_when_it_is_solved(board_from):
    board = board_from(f"{DEAL}, goal=('Sort the K♠.', lambda layout: layout.sorted_counts[0])")
    buttons = board.root.locator(".cogito-button:visible")
    expect(buttons).to_have_text(["Undo", "Redo", "Restart", "Why?"])
    board.play(KING_MOVE, start=START)
    expect(board.remark).to_contain_text("Solved!")
    expect(board.root.locator(".cogito-banner")).to_be_hidden()
    board.button("Restart").click()
    expect(board.remark).to_have_text("Back at the start.")


def test_two_views_and_python_agree(notebook, board):
    notebook.run(1)
    other = Board(notebook.output(1))
    board.play(KING_MOVE, start=START)
    other.expect_layout(LAYOUTS[1])
    other.play(MOVE, start=LAYOUTS[1])
    board.expect_layout(LAYOUTS[2])
    notebook.python("board.game.undo()")
    board.expect_layout(LAYOUTS[1])
    other.expect_layout(LAYOUTS[1])


def waiting_for(file):
    """Code that keeps the kernel busy until the file is there."""
    return f"""import os, time
def wait():
    while not os.path.exists({str(file)!r}): time.sleep(0.05)
"""


def test_a_busy_kernel_is_noticed_and_no_move_is_lost(notebook, board, tmp_path):
    # Some versions of Jupyter serve widgets beside a running cell, so hold up the board itself.
    notebook.python(waiting_for(tmp_path / "free") + "board.game.observe(wait)")
    try:
        layout = board.click_through(*MOVES[:5], start=START)
        board.card(MOVES[5].card).click()
        expect(board.warning).to_contain_text("If the kernel is busy")
    finally:
        (tmp_path / "free").touch()
    board.expect_layout(layout)
    expect(board.warning).to_be_empty()


def test_moves_made_while_a_cell_runs_are_played(notebook, board, tmp_path):
    notebook.python(waiting_for(tmp_path / "free") + "wait()", wait=False)
    try:
        layout = board.click_through(*MOVES[:5], start=START)
    finally:
        (tmp_path / "free").touch()
    board.expect_layout(layout)
    assert notebook.python("print(len(board.game.history))") == "6"


def animations_during(board, action):
    """How many sprites were set moving."""
    board.root.evaluate(
        """(root) => {
            window.moved = new Set();
            SVGElement.prototype.animate = function (...how) {
                moved.add(this);
                return Element.prototype.animate.apply(this, how);
            };
        }"""
    )
    action()
    return board.page.evaluate("moved.size")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_glide_unless_motion_is_reduced(notebook, board_from, motion):
    notebook.page.emulate_media(reduced_motion=motion)
    board = board_from(f"{DEAL}, {at(REDEAL - 1)}")

    def redeal():
        board.button("New round").click()
        board.expect_layout(LAYOUTS[REDEAL + 1])

    counts = [
        animations_during(board, lambda: board.play(MOVES[REDEAL - 1], start=LAYOUTS[REDEAL - 1])),
        animations_during(board, redeal),
    ]
    notebook.page.emulate_media(reduced_motion="reduce")
    assert counts == ([0, 0] if motion == "reduce" else [1, 48 - sum(STUCK.sorted_counts)])
