import signal

import pytest
from playwright.sync_api import expect

from cogito_edu.screen.session import MarkingSession
from tests.browser.jupyter import PATIENCE, axe
from tests.browser.marking import Screen, mark_command
from tests.grading.essays import Course, essay, png
from tests.grading.handing_in import PDF
from tests.own_set import write_set

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_workers")]

NAMES = ["Ada", "Bo", "Cy", "Di"]
MARKUP = "<img src=x onerror='document.title=1'><script>document.title=1</script>"


def graded(folder):
    course = Course(folder, write_set(folder / "lab"), NAMES)
    picture = {"a.png": {"image/png": png()}}
    course.hand_in("Ada", essay(f"As $p = p_0$. {MARKUP}", attachments=picture))
    course.hand_in("Bo", essay("No idea."), late=True)
    course.hand_in("Cy", essay("No idea."))
    course.hand_in("Di", PDF, "pdf")
    course.grade(late="10%", jobs=1)
    return course


def test_a_class_is_marked_from_start_to_end_by_keyboard(browser, tmp_path):
    course = graded(tmp_path)
    with mark_command(course.out, "--as", "Tia") as (server, url), browser.new_context() as tab:
        page, address = tab.new_page(), url.partition("?")[0]
        assert tab.request.post(address, data={"action": ["look"]}).status == 403
        page.goto(url)
        screen = Screen(page)
        screen.press("m", "9", "Enter", "Enter", "f", "a", "Enter")
        assert screen.text(".left") == "3 left"
        expect(screen.root.locator(".own :is(msub, .picture)")).to_have_count(2)
        assert MARKUP in screen.text(".own")
        screen.press("n", "No cause", "Tab", "2", "Enter")
        for scheme, width in ("light", 380), ("dark", 1280):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 720})
            assert axe(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width

        # All these keys come before the reply to the first, and each must find its own answer.
        held = []
        page.route(address, lambda route: held.append(route), times=1)
        page.clock.install()
        page.clock.pause_at("2100-01-01")
        for key in (
            "Enter",
            "m",
            "1",
            "Enter",
            "e",
            "c",
            "H",
            " ",
            "i",
            "Enter",
            "f",
            "Escape",
            "Enter",
            "1",
        ):
            page.keyboard.press(key)
        held[0].continue_()
        page.clock.resume()
        screen.press("0", "u", "w")
        assert course.uploaded() == {"Ada": 18, "Bo": 16, "Cy": 18, "Di": 9}
        with page.expect_download() as download:
            screen.root.get_by_role("button", name="Download sheet-filled.csv").click()
        assert download.value.path().read_bytes() == (course.out / "sheet-filled.csv").read_bytes()
        assert axe(page) == []
        assert page.title() == "Marking"

        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
        screen.press("f")
        assert "nothing more is saved" in screen.text(".alert")
    results = MarkingSession(course.out, "", False).tasks.results
    assert [result.comments_on("Essay") for result in results.values()] == [
        ["-2: No cause"],
        ["H i\nf"],
        ["-2: No cause"],
        [],
    ]


def test_in_a_notebook_it_keeps_its_keys_and_a_killed_kernel_loses_nothing(lab):
    graded(lab.folder / "course")
    notebook = lab.open('from cogito_edu import MarkingScreen\nMarkingScreen("course/marks")', "1")
    screen = Screen(notebook.page)
    screen.root.locator(".answer").click()
    screen.press("0", "Enter", "dd", "f", "a", "Enter", "c", "Half typed")
    expect(screen.root.locator(".history")).to_contain_text("Changed by")
    assert len(notebook.contents().cells) == 2
    assert notebook.axe() == []
    notebook.theme("Dark")
    assert notebook.axe() == []
    assert notebook.errors == []

    notebook.restart_kernel()
    expect(screen.root.get_by_role("alert")).to_contain_text("run this cell again")
    notebook.run(0)
    expect(screen.root.get_by_role("alert")).to_have_text("")
    expect(screen.root.locator(".left")).to_contain_text("3 left")
    expect(screen.root.get_by_label("Comment for the student")).to_have_value("Half typed")
