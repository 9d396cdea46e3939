import pytest
from django.core.exceptions import ValidationError

from studies.design.fields import TypedNumber
from studies.design.parsing import StudyError, parse_design
from studies.models import Answer, CheckResult, Participant
from tests.support.studies import Visitor, edited, exported_table, make_study

pytestmark = pytest.mark.django_db

GAMING = '{id: gaming, type: choice, text: "Do you play?", options: [Yes, No]}'
SCALE = (
    "type: scale, labels: [A, B, C, D, E], "
    "items: [{id: one, text: One}, {id: two, text: Two, reverse: true}]"
)
COMPREHENSION = "type: comprehension, options: [Left, Right], correct: Right"


def asked(question):
    study = make_study((GAMING, f"{{id: x, text: A question, {question}}}"))
    return Visitor(study, "play").consent()


def stored():
    return dict(Answer.objects.values_list("question", "value"))


@pytest.mark.parametrize(
    ("question", "wrong", "right", "value"),
    [
        ("type: likert, labels: [Low, High]", "3", "2", 2),
        ("type: semantic-differential, left: Cold, right: Warm", "8", "7", 7),
        ("type: slider, left: Cold, right: Warm", "", "0", 0),
        ("type: slider, left: Cold, right: Warm, min: -5, max: 5", "6", "-5", -5),
        ("type: number, min: 0", "nan", "2.5", 2.5),
        ("type: number", "1,000", " 2,5", 2.5),
        ("type: choice, options: [A, B, C], multiple: true", ["A", "D"], ["A", "C"], ["A", "C"]),
        ("type: text", " ", "<b>", "<b>"),
        ("type: text, required: false", "x" * 5001, "", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_each_type_refuses_a_wrong_answer_and_stores_a_right_one(question, wrong, right, value):
    visitor = asked(question)
    assert visitor.submit(**{"q-x": wrong}).page == "questionnaire"
    assert visitor.submit(**{"q-x": right}).page == "instructions"
    assert stored() == {"x": value}


def test_a_scale_keeps_its_items_raw_and_scores_them_reversed():
    visitor = asked(SCALE)
    assert "A question" in visitor.text
    visitor.submit(**{"q-x.one": 5, "q-x.two": 2})
    assert stored() == {"x.one": 5, "x.two": 2, "x": 4.5}


@pytest.mark.parametrize(
    ("question", "answer", "page"),
    [
        ("type: choice, options: [A, B], accept: [A]", "A", "instructions"),
        ("type: choice, options: [A, B], accept: [A]", "B", "turned-away"),
        ("type: number, accept_min: 18", "18", "instructions"),
        ("type: number, accept_min: 18, accept_max: 65", "66", "turned-away"),
    ],
)
def test_screening(question, answer, page):
    assert asked(question).submit(**{"q-x": answer}).reload().page == page


def test_a_comprehension_check_gives_two_tries_and_a_double_click_uses_one():
    visitor = asked(COMPREHENSION)
    wrong = visitor.hidden_fields | {"q-x": "Left"}
    assert "not right" in visitor.send(wrong).text
    assert "not right" in visitor.send(wrong).text
    assert visitor.submit(**{"q-x": "Right"}).page == "instructions"
    assert list(CheckResult.objects.values_list("attempt", "passed")) == [(1, False), (2, True)]


def test_failing_it_twice_ends_the_study():
    visitor = asked(COMPREHENSION).submit(**{"q-x": "Left"}).submit(**{"q-x": "Left"})
    assert (visitor.page, Participant.objects.get().turned_away) == ("turned-away", "misunderstood")


def test_a_failed_attention_check_is_stored_without_comment():
    assert asked(COMPREHENSION.replace("comprehension", "attention")).submit(
        **{"q-x": "Left"}
    ).page == ("instructions")
    assert not CheckResult.objects.get().passed


def test_ready_blocks_are_spelled_out_in_the_design():
    blocks = "      blocks: [demographics, Gaming, how-did-you-tell]\n      questions:"
    [step, *_] = parse_design(edited(("      questions:", blocks)).encode()).play.steps
    assert {"gaming", "age", "gaming_skill", "how_did_you_tell"} < {q.id for q in step.questions}
    with pytest.raises(StudyError, match=r"line 8: .*blocks: expected demographics"):
        parse_design(edited(("      questions:", "      blocks: age\n      questions:")).encode())


@pytest.mark.parametrize(
    ("question", "answer", "cell"),
    [
        ("type: number", "12.345678901234", "12.345678901234"),
        ("type: number", "123456789012", "123456789012"),
        ("type: choice, options: [-1, 1]", "-1", "-1"),
        ("type: text", "-1+1", "'-1+1"),
        ("type: text", "a\r\n" * 2499 + "a", "a\n" * 2499 + "a"),
    ],
    ids=lambda value: value[:16],
)
def test_an_answer_is_exported_as_it_was_given(question, answer, cell):
    visitor = asked(question).submit(**{"q-x": answer})
    assert [row["answer"] for row in exported_table(visitor.phase.study, "answers")] == [cell]


@pytest.mark.parametrize(
    ("age", "said"),
    [("7.5", "at least 18"), ("17", "at least 18"), ("18.5", "whole"), ("18", ""), ("", "")],
)
def test_the_ready_age_question_agrees_with_the_consent(age, said):
    study = make_study(
        ("consent:", "consent:\n  minimum_age: 18"),
        ("- type: questionnaire", "- type: questionnaire\n      blocks: demographics"),
    )
    answers = {"q-gaming": "Yes", "q-gender": "Woman", "q-education": "School", "q-age": age}
    visitor = Visitor(study, "play").consent().submit(**answers)
    assert visitor.page == ("questionnaire" if said else "instructions")
    assert said in visitor.text


def test_a_whole_limit_is_named_without_a_decimal():
    with pytest.raises(ValidationError, match=r"equal to 120\.'"):
        TypedNumber(min_value=1.0, max_value=120.0).clean("121")
