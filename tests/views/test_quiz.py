import re

import pytest

from cogito_edu import quiz

OPTIONS = {2: "Count again.", 3: "It counts `items`."}


def replies(question):
    return dict(question._asked["options"])


def test_each_option_gets_its_own_feedback():
    assert replies(quiz.choice("How long?", OPTIONS, answer=3)) == {
        "2": "<strong>✗ Not quite.</strong> Count again.",
        "3": "<strong>✓ Right.</strong> It counts <code>items</code>.",
    }


def test_the_answer_to_prints_is_what_the_code_prints(capsys):
    code = """
        for n in [1, 2]:
            print(n)
        """
    question = quiz.prints(code, {"1, then 2": "", "2": ""})
    assert "Right." in replies(question)["1, then 2"]
    assert "Not quite." in replies(question)["2"]
    assert "Right." in replies(quiz.prints("pass", {"nothing": "", "None": ""}))["nothing"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("question", "secret"),
    [
        (quiz.choice("How long?", OPTIONS, answer=3), "Right."),
        (quiz.number("How many?", 39, "Surprise.", up_to=100), "39"),
    ],
)
def test_the_saved_output_holds_the_answer_folded_away(question, secret):
    saved, _ = question._repr_mimebundle_()
    assert secret in saved["text/html"]
    assert secret not in re.sub("</summary>.*?</details>", "", saved["text/html"])
    assert "<details open" not in saved["text/html"]
    assert secret not in saved["text/plain"]


def test_the_text_form_lists_the_options():
    assert repr(quiz.prints("print(3)", OPTIONS)) == (
        "Predict: What does this print?\nprint(3)\n- 2\n- 3"
    )


def test_markup_stays_text():
    for question in [
        quiz.choice("<q>?", {"<q>": "`<q>`"}, "<q>", code="<q>"),
        quiz.number("<q>?", 1, "<q>", up_to=2),
    ]:
        assert "<q>" not in question._still() + str(question._asked)


def test_a_question_that_cannot_be_got_right_is_refused():
    with pytest.raises(ValueError, match="'4', is not among the options"):
        quiz.prints("print(4)", OPTIONS)
    with pytest.raises(ValueError, match="not on a slider from 0 to 10"):
        quiz.number("How many?", 11, "", up_to=10)


def test_a_lessons_question_is_asked_by_name():
    assert "Right." in replies(quiz.ask("the new pile"))["4"]
    with pytest.raises(ValueError, match=r"no question called 'new pile'\. Is it 'the new pile'"):
        quiz.ask("new pile")


def test_no_two_questions_share_a_name():
    topics = quiz.about_bulgarian, quiz.about_cogito, quiz.about_python
    assert len(quiz.QUESTIONS) == sum(len(topic.QUESTIONS) for topic in topics)
