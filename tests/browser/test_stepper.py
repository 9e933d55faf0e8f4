import pytest
from playwright.sync_api import expect

ROUND = "from cogito_edu import explain, show\nshow(explain.one_round([20, 5, 1, 9, 10]))"
WATCH = """from cogito_edu import watch
from time import sleep
def shrink(piles):
    piles[0] -= int(input("How many? "))
    sleep(3600)
    print("<i>left</i>", piles)
    return piles[9]
def leave():
    exit()
watch(shrink, [43, 1, 1], typed=[3])
watch(leave)"""
OTHERS = [
    "show(explain.diagonals([45]))",
    "from cogito_edu import cogito\nshow(explain.backward_chain(cogito.Game(7), 'QC'))",
    "from cogito_edu import BulgarianBoard\nBulgarianBoard([1] * 45, predict=True)",
    "from cogito_edu import quiz\nquiz.ask('double')",
    "quiz.ask('one big pile')",
]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def notebook(lab):
    return lab.open(ROUND, WATCH, *OTHERS)


def press(stepper, name):
    stepper.get_by_role("button", name=name, exact=True).click()


def test_each_watch_in_a_cell_appears_once_with_the_cells_code(notebook):
    expect(notebook.output(1)).to_have_count(2)
    stepper = notebook.output(1).first
    press(stepper, "Last")
    expect(stepper.locator(".cogito-caption")).to_contain_text("Line 7 fails with an IndexError")
    code, state = stepper.locator(".cogito-picture").all()
    expect(code).to_contain_text("return piles[9]")
    expect(state).to_contain_text("<i>left</i> [40, 1, 1]")
    assert notebook.python("print(shrink.__name__)") == "shrink"  # exit() left the kernel alive


def test_the_stepper_needs_no_kernel_and_keeps_its_keys(notebook):
    stepper = notebook.output(0)
    caption, counter = stepper.locator(".cogito-caption"), stepper.locator(".cogito-counter")
    expect(caption).to_have_text("45 cards in 5 piles: 20, 5, 1, 9, 10.")
    notebook.restart_kernel()

    card = stepper.locator('[data-key="19"]')
    left = card.bounding_box()["x"]
    press(stepper, "Forward")
    press(stepper, "Forward")
    expect(caption).to_have_text("Take a card from pile 1: 20 becomes 19.")
    card.evaluate("node => Promise.all(node.getAnimations().map(each => each.finished))")
    assert card.bounding_box()["x"] > left + 200

    for key, step in [("ArrowRight", 4), ("End", 9), ("ArrowLeft", 8), ("Home", 1)]:
        notebook.page.keyboard.press(key)
        expect(counter).to_have_text(f"Step {step} of 9")
    stepper.get_by_role("slider").fill("6")
    notebook.page.keyboard.press("ArrowRight")
    expect(counter).to_have_text("Step 8 of 9")
    press(stepper, "Back")
    press(stepper, "Play")
    expect(counter).to_have_text("Step 9 of 9")
    expect(stepper.get_by_role("button", name="Play")).to_be_visible()
    press(stepper, "First")

    stepper.locator(".cogito-stage").click()
    notebook.page.keyboard.type("dd ")
    expect(stepper.get_by_role("button", name="Pause")).to_be_visible()
    press(stepper, "Pause")
    expect(stepper.get_by_role("button", name="Play")).to_be_visible()


def test_every_kind_of_picture_is_accessible_and_fits_a_narrow_page(notebook):
    widgets = notebook.page.locator(".cogito-widget")
    expect(widgets).to_have_count(8)
    assert notebook.axe() == []
    notebook.theme("Dark")
    notebook.narrow(380)
    assert notebook.axe() == []
    assert widgets.evaluate_all("all => all.map(w => w.clientLeft + w.scrollWidth)") == [380] * 8
