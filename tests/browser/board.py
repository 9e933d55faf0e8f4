"""A Cogito board in a page, used as a player would use it."""

from playwright.sync_api import expect

from cogito_edu.cogito.rules.layouts import PLACES


class Board:
    def __init__(self, output):
        self.root, self.page = output.locator(".cogito-board"), output.page
        self.remark = self.root.get_by_role("status")
        self.warning = self.root.get_by_role("alert")
        self.root.wait_for()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def card(self, card):
        return self.root.locator(f".cogito-place[aria-label^='{card.name},']")

    def place(self, place):
        return self.root.locator(".cogito-place").nth(PLACES.index(place))

    def sprite(self, key):
        return self.root.locator(f"g[data-key='{key}']")

    def centres(self):
        """The middle of each place, in the window."""
        self.root.scroll_into_view_if_needed()
        boxes = self.root.locator(".cogito-place").evaluate_all(
            "places => places.map(place => place.getBoundingClientRect())"
        )
        middles = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
        return dict(zip(PLACES, middles, strict=True))

    def click_through(self, *moves, start):
        """Click each card and its gap, never waiting for the board. Returns where that leads."""
        centres, layout = self.centres(), start
        for move in moves:
            self.page.mouse.click(*centres[layout.place_of(move.card)])
            self.page.mouse.click(*centres[move.to])
            layout = layout.after(move)
        return layout

    def play(self, *moves, start):
        self.expect_layout(self.click_through(*moves, start=start))

    def press_through(self, moves, layout):
        """Play by keys alone, from the top left corner."""
        self.place((0, 0)).focus()
        row = column = 0
        for move in moves:
            for (to_row, to_column), key in [
                (layout.place_of(move.card), "Enter"),
                (move.to, "Space"),
            ]:
                down, right = to_row - row, to_column - column
                steps = ["ArrowDown"] * down + ["ArrowUp"] * -down
                for step in [*steps, *["ArrowRight"] * right, *["ArrowLeft"] * -right, key]:
                    self.page.keyboard.press(step)
                row, column = to_row, to_column
            layout = layout.after(move)
        self.expect_layout(layout)

    def expect_layout(self, layout):
        """Wait until every place is labelled with its card, and that card is drawn there."""
        cards = [layout[place] for place in PLACES]
        self.page.wait_for_function(
            """([root, cards]) => [...root.querySelectorAll(".cogito-place")].every((place, n) => {
                const [name, key] = cards[n];
                const [box, drawn] = [place, root.querySelector(`[data-key="${key}"]`) ?? place]
                    .map((node) => node.getBoundingClientRect());
                const distance = Math.hypot(box.x - drawn.x, box.y - drawn.y);
                return place.ariaLabel.startsWith(name + ",") && distance < box.width / 4;
            })""",
            arg=[self.root.element_handle(), [[c.name if c else "gap", str(c)] for c in cards]],
            polling=100,
        )


def expect_first_screen(board):
    """The aim, the whole table and Hint are in sight, and nothing asks for anything else."""
    page = board.page
    aim = page.locator("p", has_text="Sort each row into")
    for part in aim, board.sprite("felt"), board.button("Hint"):
        expect(part).to_be_in_viewport(ratio=0.99)
    for text in "Shift+Enter", "Python is starting", "Jupyter news", "import CogitoBoard":
        for each in page.get_by_text(text).all():
            expect(each).not_to_be_in_viewport()
