import re

import pytest

from cogito_edu import quiz

OPTIONS = {2: "Count again.", 3: "It counts `items`."}


def pick(question, option):
    question.children[1].value = option
    return question.feedback.value


def guess(question, number):
    slider, button = question.children[1].children
    slider.value = number
    button.click()
    return question.feedback.value


def test_each_option_gets_its_own_feedback():
    question = quiz.choice("How long?", OPTIONS, answer=3)
    assert question.feedback.value == ""
    assert "Not quite.</strong> Count again." in pick(question, "2")
    assert "Yes.</strong> It counts <code>items</code>." in pick(question, "3")


def test_the_answer_to_prints_is_what_the_code_prints(capsys):
    code = """
        for n in [1, 2]:
            print(n)
        """
    question = quiz.prints(code, {"1, then 2": "", "2": ""})
    assert "Yes." in pick(question, "1, then 2")
    assert "Not quite." in pick(question, "2")
    assert "Yes." in pick(quiz.prints("pass", {"nothing": "", "None": ""}), "nothing")
    assert capsys.readouterr().out == ""


def test_a_guess_is_steered_until_it_is_close():
    question = quiz.number("How many?", 39, "Surprise.", up_to=100, within=3)
    assert "higher than 35" in guess(question, 35)
    assert "39" not in guess(question, 43)
    assert "lower than 43" in guess(question, 43)
    assert "Yes.</strong> It is 39. Surprise." in guess(question, 42)


@pytest.mark.parametrize(
    ("question", "secret"),
    [
        (quiz.choice("How long?", OPTIONS, answer=3), "Yes."),
        (quiz.number("How many?", 39, "Surprise.", up_to=100), "39"),
    ],
)
def test_the_saved_output_holds_the_answer_folded_away(question, secret):
    saved = question._repr_mimebundle_()
    assert secret in saved["text/html"]
    assert secret not in re.sub("</summary>.*?</details>", "", saved["text/html"])
    assert "<details open" not in saved["text/html"]
    assert secret not in saved["text/plain"]


def test_the_text_form_lists_the_options():
    assert repr(quiz.prints("print(3)", OPTIONS)) == (
        "Predict: What does this print?\nprint(3)\n- 2\n- 3"
    )


def test_markup_stays_text():
    question = quiz.choice("<q>?", {"<q>": "`<q>`"}, "<q>", code="<q>")
    assert "<q>" not in question._repr_mimebundle_()["text/html"] + pick(question, "<q>")


def test_a_question_that_cannot_be_got_right_is_refused():
    with pytest.raises(ValueError, match="'4', is not among the options"):
        quiz.prints("print(4)", OPTIONS)
    with pytest.raises(ValueError, match="not on a slider from 0 to 10"):
        quiz.number("How many?", 11, "", up_to=10)
