"""A Cogito board in a page, used as a player would use it."""

import re

from playwright.sync_api import expect

from cogito_edu.cogito.rules import place_name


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
        return self.root.locator(".cogito-place").nth(place[0] * 13 + place[1])

    def centre(self, place):
        box = self.place(place).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def play(self, move):
        self.card(move.card).click()
        self.place(move.to).click()
        self.expect_played(move)

    def expect_played(self, move):
        label = f"^{move.card.name}, {place_name(move.to)}(,|$)"
        expect(self.place(move.to)).to_have_attribute("aria-label", re.compile(label))

    def expect_layout(self, layout):
        """Every place is labelled with its card."""
        names = [card.name if card else "gap" for row in layout.rows for card in row]
        self.page.wait_for_function(
            """([root, names]) => [...root.querySelectorAll(".cogito-place")]
                .every((place, n) => place.ariaLabel.startsWith(names[n] + ","))""",
            arg=[self.root.element_handle(), names],
        )
