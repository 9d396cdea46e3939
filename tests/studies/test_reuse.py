"""Taking an earlier study's runs: whose, by whom, and what the later study then says."""

import pandas as pd
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from agents.saved import SavedAgent
from lab import store
from replays.models import Clip, Run
from studies.checklist import checklist
from studies.design.parsing import StudyError, parse_design
from studies.design.sharing import shared_design
from studies.ethics.deletion import hide
from studies.ethics.erasure import erase
from studies.findings.methods import clips
from studies.judging.candidates import open_to
from studies.models import Role, Study
from studies.pool.dropping import drop
from studies.pool.origins import family_of, origin_of
from studies.pool.reuse.describing import doubts_on_reuse
from tests.support.console import computed
from tests.support.editor import errors, fields, soup, upload
from tests.support.reuse import LATER, add_player, earlier_study, later_study, players_in
from tests.support.studies import STUDY, Visitor, exported, lend_videos, make_study, set_state

pytestmark = pytest.mark.django_db


def logged_in(client, *owned, role=Role.OWNER):
    user = User.objects.create_user(f"researcher-{User.objects.count()}")
    for study in owned:
        study.team.create(user=user, role=role)
    client.force_login(user)
    return user


def test_players_are_asked_only_where_the_study_says_so():
    assert Visitor(make_study(), "play").consent(reuse="on").participant.allows_reuse is None
    # An amendment asks those who come after it.
    study = earlier_study()
    ticks = [{"reuse": "on"}, {}]
    assert [Visitor(study, "play").consent(**each).participant.allows_reuse for each in ticks] == [
        True,
        False,
    ]


def test_a_design_without_the_new_fields_is_stored_without_them():
    content = parse_design(STUDY.encode()).model_dump(mode="json", exclude_none=True)
    assert not {"reuse", "held_out", "humans", "challenges", "play"} & content["pool"].keys()
    assert "ask_to_reuse" not in content["consent"]


def test_only_eligible_runs_are_taken_and_the_rest_are_accounted_for():
    earlier = earlier_study()
    busy, other, named, taught, flagged = (add_player(earlier, runs) for runs in (3, 1, 1, 1, 1))
    for unfit in (
        *({"allows_reuse": each} for each in (None, False)),
        *({each: True} for each in ("pilot", "simulated")),
        {"excluded_because": "speeding"},
    ):
        add_player(earlier, **unfit)
    Run.objects.filter(round__participant=flagged).update(flags=["paused"])
    store.save(SavedAgent("taught", "greedy-v1"), earlier, [taught.pk, other.pk], {str(other.pk)})
    store.save(SavedAgent("derived", "greedy-v1", parent="taught-v1"), None)

    later = later_study(("[greedy]", f"[derived+hands]\n  sets: 2\n  held_out: {named}"))

    assert players_in(later) == sorted([busy.pk, other.pk])
    assert " ".join(clips.sentences(later, later.design.pool)).startswith(
        "This study had no playing phase: it reused runs whose players had agreed to that. Of "
        "the 12 scored runs that the earlier study “A small study” (small) then had, the pool "
        "took 2, and "
        "left out 10: 1 from a pilot; 1 played by a script; 1 whose player was not asked about "
        "reuse; 1 whose player did not agree to reuse; 1 whose player was excluded; 1 flagged or "
        "not finished; 1 whose player an agent was trained or tuned on; 1 whose player the "
        "researchers held out; 1 beyond the limit for one player; 1 beyond the number of sets."
    )
    assert "Their runs are among those left out." in " ".join(
        clips.sentences(later, later.design.pool)
    )
    assert "held_out" not in shared_design(later.design, later.mask)["pool"]
    assert origin_of(later.sets.first()) == earlier
    assert family_of(later) == family_of(earlier) == [earlier, later]


def test_loading_again_adds_only_new_runs_and_another_agent_starts_afresh(tmp_path, capsys):
    earlier = earlier_study()
    add_player(earlier)
    first = later_study().sets.get()
    add_player(earlier)
    (file := tmp_path / "later.yaml").write_text(LATER)
    call_command("loadstudy", file)
    assert "Runs taken from 'small': 2. Left out: none." in capsys.readouterr().out
    later = Study.objects.get(slug="later")
    assert (later.version.number, later.sets.count(), later.reuses.get().taken) == (1, 2, 2)
    lend_videos()
    drop(first.members.first(), "it stands still")

    later = later_study(("[greedy]", "[random]"))
    lend_videos()

    assert list(later.sets.exclude(dropped_because="")) == [first]
    assert {each.source for each in later.sets.kept().get().members.all()} == {"human", "random-v1"}
    assert later.reuses.get().taken == 2
    assert not Run.objects.filter(round=None, memberships=None)
    assert not Clip.objects.filter(memberships=None)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (("reuse: small", "reuse: smal"), "no study here has the slug “smal”"),
        (("reuse: small", "reuse: later"), "other studies than this one"),
        (("[greedy]", "[nobody]"), "agents: .*nobody"),
        (("  start: 1", "  start: 100"), "too short"),
        (("  start:", "  challenges: sneak\n  start:"), "played houses, not sneak"),
        (("  start:", "  held_out: 0123abcd\n  start:"), "no player .* has the id “0123abcd”"),
        (("  start:", "  humans: false\n  start:"), "cannot be reused with a pool without humans"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_stored(change, refusal):
    earlier_study()
    with pytest.raises(StudyError, match=refusal):
        later_study(change)
    assert Study.objects.count() == 1


def test_a_chain_is_sent_to_its_source_and_judges_can_try_the_game():
    earlier_study()
    later = later_study(("  try_the_game: false\n", ""))
    tutorial, practice, *_ = later.design.judge.steps
    assert (tutorial.type, practice.practice, practice.seconds) == ("tutorial", True, 5)
    with pytest.raises(StudyError, match="Name its source: small"):
        later_study(("slug: later", "slug: third"), ("reuse: small", "reuse: later"))


def test_only_an_owner_of_the_earlier_study_can_take_its_runs(client):
    earlier = earlier_study()
    add_player(earlier)
    later = later_study()
    add_player(earlier)
    user = logged_in(client, later)
    earlier.team.create(user=user, role=Role.ANALYST)
    naming, of_later = {"title": "Mine", "slug": "mine"}, "/console/studies/later/"
    typed = fields(soup(client.get(of_later + "design/pool/")))

    for address, data in (
        ("/console/new/", naming | {"file": upload(LATER)}),
        (of_later + "duplicate/", naming),
        (of_later + "design/import/", {"file": upload(LATER), "version": 1}),
        (of_later + "design/pool/", typed | {"sets_per_player": "3"}),
        (of_later + "next-agent/", naming | {"agents": "greedy"}),
        (of_later + "pool/take/", {}),
    ):
        said = soup(client.post(address, data, follow=True)).text
        assert "o study that you own has the slug “small”" in said, address
    assert (Study.objects.count(), later.sets.count()) == (2, 1)

    basics = fields(soup(client.get(of_later + "design/basics/"))) | {"title": "Reworded"}
    client.post(of_later + "design/basics/", basics)
    assert (Study.objects.get(slug="later").title, later.sets.count()) == ("Reworded", 1)
    earlier.team.update(role=Role.OWNER)
    client.post(of_later + "pool/take/")
    assert later.sets.count() == 2


def test_the_checklist_names_a_sibling_whose_judges_saw_the_humans_and_a_deleted_source(client):
    earlier, sibling = earlier_study(), later_study()
    sibling.phases.update(state="closed", opened_at="2026-01-01T00:00Z")
    third = later_study(("slug: later", "slug: third"))
    user = logged_in(client, sibling)
    assert not list(doubts_on_reuse(third))
    third.team.create(user=user, role=Role.OWNER)
    [doubt] = doubts_on_reuse(third)
    assert doubt.startswith("The judges of “later” have seen these humans")
    hide(earlier)
    assert list(doubts_on_reuse(third)) == ["“small” has been deleted, and its runs with it."]


def test_a_held_out_player_who_withdraws_bars_no_change_and_no_copy(admin_client):
    earlier, of_later = earlier_study(), "/console/studies/later/"
    player = add_player(earlier)
    later = later_study(
        ("reuse: small", f"reuse: small\n  held_out: ['{player.pk}']"),
        ("judge:\n", "judge:\n  pay: {amount: 2, mean_bonus: 1, currency: GBP}\n"),
    )
    erase(player)
    add_player(earlier)
    admin_client.post(of_later + "pool/take/")
    assert later.sets.count() == 1

    typed = fields(soup(admin_client.get(of_later + "design/pool/"))) | {"held_out": "deadbeef"}
    page = soup(admin_client.post(of_later + "design/pool/", typed))
    assert errors(page)["held_out"].startswith("No player of the reused studies has the id")

    for action in "duplicate", "next-agent":
        admin_client.post(f"{of_later}{action}/", {"title": action, "agents": "random"})
        copy = Study.objects.get(slug=action).design
        assert copy.pool.held_out == []
        assert (copy.judge.pay.amount, copy.judge.pay.mean_bonus) == (2, None)


def test_from_the_consoles_action_to_an_export(client):
    earlier = earlier_study(("play:\n", "play:\n  completion_code: PAYME\n"))
    player = Visitor(earlier, "play").play_through(reuse="on")
    open_one = add_player(earlier, allows_sharing=True)
    logged_in(client, earlier)
    action = soup(client.get("/console/studies/small/")).select_one("#reuse .button")["href"]
    lend_videos()

    given = {"title": "Next", "slug": "next", "agents": "random", "keep": "greedy-v1"}
    page = soup(client.post(action, given, follow=True))
    lend_videos()

    later = Study.objects.get(slug="next")
    assert later.design.pool.sources == ["human", "random-v1", "greedy-v1"]
    assert page.select_one("#reused tbody tr").get_text(" ", strip=True) == "Taken 2"
    assert not [each for each in checklist(later.phases.get()) if each.blocks and each.problems]
    set_state(later, "judge", "open")
    # The player's browser is known by the earlier study's cookie.
    judge = Visitor(later, "judge", player.client).consent()
    assert (
        judge.participant.trials.get().showings.get().member.clip_set.round.participant == open_one
    )
    assert not open_to(judge.participant).exists()
    judge.rate()
    set_state(later, "judge", "closed")
    assert "Analysed2" in computed(client, "/console/studies/next/scores/").get_text(strip=True)

    tables = {name: pd.DataFrame(rows) for name, rows in exported(later).items()}
    people = tables["participants"].set_index("participant")
    assert (
        set(tables["sets"]["from_study"])
        == set(people.loc[tables["sets"]["player"], "from_study"])
        == {"small"}
    )
    assert set(tables["clips"]["run"]) == set(tables["runs"]["run"])
    assert set(tables["runs"]["verified"]) == {"true"}
    assert tables["answers"].empty
    assert "PAYME" not in people.to_csv()
    shared = exported(later, for_sharing=True)
    assert [each["player"] for each in shared["sets"]] == [str(open_one.pk)]
    assert str(player.participant.pk) not in str(shared)
