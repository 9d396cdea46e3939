"""Leaving for an outside questionnaire, and coming back."""

import random
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from console.monitor.steps import funnels
from studies.design.parsing import StudyError, parse_design
from studies.design.survey import Survey
from studies.models import Participant
from studies.models.surveys import Handover
from studies.recruiting.places import places_of
from studies.rehearsal.answers import expected_answers, fill
from studies.versions import store_design
from tests.support.recruiting import PROLIFIC, arrive, in_play
from tests.support.studies import Visitor, edited
from tests.support.surveys import (
    ADDRESS,
    FIRST,
    code_for,
    come_back,
    leave,
    return_address,
    surveying,
)


def at_the_step(*changes, **options):
    return Visitor(surveying(*changes, **options), "play").consent()


def has_own_link(visitor):
    return str(visitor.participant.secret) in visitor.response.text


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("https://a.example/f", "https://a.example/f?key=K"),
        ("https://a.example/f?q=1#top", "https://a.example/f?q=1&key=K#top"),
        (
            "https://a.example/?r={key}&c={condition}&l={language}",
            "https://a.example/?r=K&c=b&l=de",
        ),
        ("https://a.example/f?entry.12=%7BKEY%7D", "https://a.example/f?entry.12=K"),
    ],
)
def test_the_link_is_filled_in(address, link):
    assert Survey(type="survey", address=address).link("K", "b", "de") == link


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("javascript:alert(1)//https://a.example", "starts with https://"),
        ("//a.example/f", "starts with https://"),
        ("https://a.example@b.example/", "starts with https://"),
        ("https://a.example/f?p={id}", "not {id}"),
        ("https://a.example/f?p={{%PROLIFIC_PID%}}", "can be filled in"),
        ("https://{key}.example/", "plain site name"),
        ("https://a.example/a b", "without spaces"),
        ("https://a.example/?key=", "where the participant's key"),
    ],
)
def test_a_bad_address_is_refused_in_every_language(address, said):
    other = f'address: "{ADDRESS}", addresses: [{{language: de, address: "{address}"}}]'
    for fields in f'address: "{address}"', other:
        with pytest.raises(StudyError, match=said):
            parse_design(edited((FIRST, f"    - {{type: survey, {fields}}}\n{FIRST}")).encode())


def test_there_and_back_tells_the_other_site_only_a_key_and_keeps_the_link_to_their_data(db):
    visitor = arrive(surveying(in_play(f"recruiter: {PROLIFIC}")))
    assert "on another site (survey.example)" in visitor.text
    assert code_for(visitor.consent()) not in visitor.response.text
    away, again = leave(visitor), leave(visitor)
    assert away["Location"] == again["Location"] == f"{ADDRESS}?key={Handover.objects.get().key}"
    assert away["Referrer-Policy"] == "no-referrer"
    assert visitor.reload().page == "survey"

    for _ in range(2):
        assert come_back(visitor).page == "questionnaire"
        assert has_own_link(visitor)
    assert Handover.objects.get().outcome == "redirect"
    from_an_old_page = visitor.client.get("/s/small/play/survey/open/survey/")
    assert from_an_old_page["Location"].startswith("/s/small/play/?visit.key=")


def test_nothing_counts_before_they_have_left_or_with_another_steps_code(db):
    second = f"    - {{type: survey, id: second, address: '{ADDRESS}'}}\n"
    visitor = at_the_step((FIRST, second + FIRST))
    assert come_back(visitor).soup.main["data-step"] == "survey"
    for sent in {"code": code_for(visitor)}, {"skip": "yes"}:
        assert "open the questionnaire first" in visitor.submit(**sent).text
    leave(visitor)
    assert come_back(visitor, 1).soup.main["data-step"] == "survey"
    leave(come_back(visitor))
    assert come_back(visitor).soup.main["data-step"] == "second"
    assert [each.outcome for each in Handover.objects.all()] == ["redirect", ""]


def test_a_wrong_return_address_is_named_and_keeps_the_link_to_their_data(db):
    visitor = at_the_step()
    visitor.url = "/s/small/play/survey/done/AAAAAA/"
    assert "wrong address" not in visitor.client.get(visitor.url, follow=True).text
    leave(visitor)
    assert "sent you back to the wrong address" in visitor.reload().text
    assert has_own_link(visitor)
    assert Handover.objects.get().outcome == ""
    assert visitor.submit(skip="yes").page == "questionnaire"
    assert has_own_link(visitor)
    later = visitor.client.get("/s/small/play/survey/done/AAAAAA/")
    assert later["Location"] == "/s/small/play/"


def test_someone_who_only_resumed_does_not_inherit_the_link_to_the_data(db):
    visitor = at_the_step()
    leave(visitor)
    next_person = Visitor(visitor.phase.study, "play", visitor.client)
    leave(next_person)
    assert come_back(next_person).page == "questionnaire"
    assert str(visitor.participant.secret) not in next_person.response.text


def test_another_browser_shows_the_code_for_typing_in_the_first(db):
    visitor = at_the_step()
    leave(visitor)
    code = code_for(visitor)
    assert code in Client().get(return_address(visitor)).text
    guessed = Client().get("/s/small/play/survey/done/AAAAAA/")
    assert guessed.status_code == 404
    assert code not in guessed.text

    assert "That is not the code" in visitor.submit(code="ÄAAAAA").text
    assert visitor.submit(code=f" {code[:3].lower()} {code[3:]}.").page == "questionnaire"
    assert has_own_link(visitor)
    assert Handover.objects.get().outcome == "code"


def test_nobody_is_trapped_and_a_late_return_is_still_recorded(db):
    visitor = at_the_step()
    leave(visitor)
    assert visitor.submit(skip="yes").page == "questionnaire"
    assert Handover.objects.get().outcome == "skipped"
    assert come_back(visitor).page == "questionnaire"
    assert Handover.objects.get().outcome == "redirect"


def test_their_place_is_held_for_as_long_as_the_questionnaire_takes(db):
    visitor = at_the_step(more="minutes: 30")
    phase = visitor.phase

    def holding(minutes):
        then = timezone.now() + timedelta(minutes=minutes)
        (funnel,) = funnels(phase.study, then)
        balanced = phase.participants.holding_a_place(then).count()
        return {places_of(phase, then).under_way, funnel["total"]["here"], balanced}

    assert holding(20) == {0}
    leave(visitor)
    assert (holding(44), holding(46)) == ({1}, {0})
    come_back(visitor)
    assert holding(20) == {0}


def test_an_amendment_moves_only_newcomers_and_keeps_the_way_back(db):
    early = at_the_step()
    before = return_address(early)
    moved = "    - {type: survey, address: 'https://new.example/f'}\n"
    study = store_design(parse_design(edited((FIRST, moved + FIRST)).encode()))
    late = Visitor(study, "play").consent()
    assert leave(early)["Location"].startswith(ADDRESS)
    assert leave(late)["Location"].startswith("https://new.example/f")
    assert return_address(late) == before
    assert come_back(early).page == "questionnaire"


def test_each_language_has_its_address(db):
    study = surveying(
        ("consent:", "languages: [en, de]\nconsent:"),
        more="addresses: [{language: de, address: 'https://umfrage.example/?r={key}'}]",
    )
    visitor = Visitor(study, "play", query="?lang=de")
    assert "umfrage.example" in visitor.text
    assert leave(visitor.consent())["Location"].startswith("https://umfrage.example/?r=LK")


def test_a_script_goes_past_without_leaving(db):
    visitor = at_the_step()
    Participant.objects.update(simulated=True)
    answers = fill(visitor.soup.main, expected_answers(visitor.phase.design), random.Random(1))
    assert visitor.send(answers).page == "questionnaire"
    assert Handover.objects.get().opened_at is None


def test_a_withdrawal_says_what_it_cannot_erase_and_keeps_no_key(db):
    visitor = at_the_step()
    own = f"/my/{visitor.participant.secret}/"
    assert "cannot show or erase" not in visitor.client.get(own + "withdraw/").text
    leave(visitor)
    said = f"on survey.example is stored there, under the key {Handover.objects.get().key}"
    assert said in visitor.client.get(own).text
    assert said in visitor.client.get(own + "withdraw/").text
    erased = visitor.client.post(own + "withdraw/").text
    assert said in erased
    assert "Write the key down" in erased
    assert not Handover.objects.exists()
    assert visitor.client.get(return_address(visitor)).status_code == 200
