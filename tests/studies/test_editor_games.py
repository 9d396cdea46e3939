"""Choosing a game in the editor."""

import pytest
from pydantic import Field

from replays.schema import Part
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.versions import store_design
from tests.support import builds, corridor, toy_games
from tests.support.editor import DESIGN, errors, fields, save, small, soup
from tests.support.recruiting import words
from tests.support.studies import make_study, set_state

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def with_the_toys():
    with corridor.added(toy_games.ALL):
        yield


def start(client, game):
    return client.post("/console/new/", {"title": "Small", "template": f"game:{game}"})


@pytest.mark.parametrize(
    ("game", "agents", "control"),
    [("points", ["walker", "random"], "random"), ("bare", ["random"], "none")],
)
def test_a_new_study_suits_its_game(admin_client, game, agents, control):
    assert f"A first study on {game}" in admin_client.get("/console/new/").text
    start(admin_client, game)
    design = small().design
    assert (design.game.name, design.pool.agents, design.pool.control) == (game, agents, control)
    assert design.pool.start + design.pool.seconds == 8
    assert not {"Tutorial", "Commentary"} & {a.text for a in soup(admin_client.get(DESIGN))("a")}
    offers = soup(admin_client.get(DESIGN + "pool/")).select("[data-name=agents] [data-offer]")
    assert [offer.text for offer in offers] == agents


@pytest.mark.usefixtures("own_storage")
def test_a_web_build_offers_what_was_uploaded(admin_client):
    start(admin_client, "build")
    builds.upload(small(), name="game")
    for address, box, offers in (
        ("pool/", "agents", ["walker"]),
        ("play/steps/2/", "levels", ["hall"]),
    ):
        page = soup(admin_client.get(DESIGN + address))
        assert [each.text for each in page.select(f"[data-name={box}] [data-offer]")] == offers
    assert "fingerprint" not in fields(page)
    save(admin_client, "play/steps/2/", {"levels": "hall"})
    tried = small().design.judge.steps[1]
    assert (tried.levels, tried.fingerprint) == (["hall"], small().builds.get().fingerprint)


def test_a_game_that_needs_a_setting_asks_for_it(admin_client, monkeypatch):
    class Needy(Part):
        squares: int = Field(description="It has no default.")

    monkeypatch.setattr(toy_games.Bare, "Settings", Needy)
    assert "squares: Field required" in start(admin_client, "bare").text
    make_study(play=None)
    address = "play/steps/3/?game=bare"
    assert errors(save(admin_client, address)) == {"squares": "Fill this in."}
    save(admin_client, address, {"squares": "6"})
    assert small().design.play.scored[0].squares == 6


def test_every_kind_of_setting_has_a_box(admin_client):
    start(admin_client, "points")
    page = save(admin_client, "play/steps/2/")
    assert "nothing to change" in page.text and page.select_one("[for=id_start]").text == "Start"
    assert errors(save(admin_client, "play/steps/2/", {"options": "{a", "lanes": "3"})).keys() == {
        *("options", "lanes")
    }
    typed = {"title": "Run", "floor": "ice", "lanes": "2", "lit": "False", "seeds": "7\n8"}
    page = save(admin_client, "play/steps/2/", typed | {"options": '{"doors": 3}'})
    stored = small().version.content["play"]["steps"][1]
    assert [stored[name] for name in (*typed, "options")] == [
        "Run",
        "ice",
        2,
        False,
        [7, 8],
        {"doors": 3},
    ]
    assert fields(page)["lit"] == ["False"]

    set_state(small(), "play", "open")
    assert "title" not in fields(soup(admin_client.get(DESIGN + "play/steps/2/")))
    content = small().version.content
    content["play"]["steps"][1]["title"] = "Sprint"
    with pytest.raises(StudyError, match=r"frozen: play\.steps\.2\.title"):
        store_design(Design.model_validate(content))


def test_another_game_keeps_what_still_applies(admin_client):
    make_study(
        ("    - type: play\n", "    - type: tutorial\n    - type: play\n      rounds: 3\n"),
        ("    - type: debrief", "    - type: commentary\n    - type: debrief"),
        ("start: 1\n  seconds: 1", "seconds: 30\n  least_seconds: 2\n  match_score: 0.5"),
        ("  try_the_game: false\n", ""),
        ("trials: 1", "trials: 1\n      sources: [human, greedy]"),
        play=None,
    )
    page = soup(admin_client.get(DESIGN + "play/steps/4/?game=points"))
    for said in "“Seconds a round”", "Tutorial step is removed", "become walker and random":
        assert said in words(page.select_one("#consequences"))
    assert small().version.number == 1

    for _ in range(2):
        save(admin_client, "play/steps/4/?game=points", {"squares": "14"}, page)
    design = small().design
    assert small().version.number == 2
    assert [step.type for step in design.play.steps][2:] == ["play", "debrief"]
    played, tried = design.play.scored[0], design.judge.steps[0]
    assert (played.game, played.rounds, tried.game, tried.squares) == ("points", 3, "points", 14)
    assert (design.pool.seconds, design.pool.match_score) == (7, None)

    save(admin_client, "play/steps/3/?game=corridor")
    assert small().design.play.scored[0].squares == 14
    save(admin_client, "play/steps/3/", {"squares": "20"})
    save(admin_client, "play/steps/3/?game=points")
    assert small().design.play.scored[0].squares == 12
    save(admin_client, "play/steps/3/?game=scavenge")
    assert [step.type for step in small().design.judge.steps][:2] == ["tutorial", "play"]

    set_state(small(), "play", "open")
    assert not soup(admin_client.get(DESIGN + "play/steps/3/")).select("#game")
    assert "frozen" in words(
        save(admin_client, "play/steps/3/?game=bare").select_one("[role=alert]")
    )


@pytest.mark.parametrize(("game", "said"), [("bare", "gives no score"), ("corridor", "a share")])
def test_sets_are_matched_only_by_a_score_that_the_game_gives(game, said):
    changes = [("game: corridor", f"game: {game}"), ("[walker]", "[random]\n  control: none")]
    changes += [("seconds: 2", "match_score: 1" if game == "bare" else "match_score: 5")]
    with pytest.raises(StudyError, match=said):
        make_study(*changes, text=corridor.STUDY)
