import asyncio
import json
from datetime import timedelta
from http.cookies import SimpleCookie
from threading import Event, Thread

import pytest
from bs4 import BeautifulSoup
from django.utils.html import json_script

import agents
from replays.games.scavenge.arcade import matches, views
from replays.games.scavenge.arcade.playing import AgentProcess
from replays.games.scavenge.arcade.shows import Repertoire
from replays.templatetags.game_data import game_data
from scavenge.challenges import CHALLENGES
from scavenge.keys import decode, encode
from scavenge.rules import ADVANTAGES
from tests.support.sockets import connected

# No test here has the database, so any query at all would fail it.


def game_in(response):
    return json.loads(BeautifulSoup(response.text, "html.parser").find(id="game-data").string)


@pytest.fixture
def plays(monkeypatch):
    """Agents play in this process, where a test can see them."""
    played = []

    def play(_, team, setup):
        played.append(team)
        return [*map(encode, agents.play_team(team, setup, setup.seed).keys_by_seat)]

    monkeypatch.setattr(views, "repertoire", Repertoire(patience=0))
    monkeypatch.setattr(AgentProcess, "play", play)
    return played


@pytest.mark.parametrize("name", CHALLENGES)
@pytest.mark.parametrize("page", ["", "tutorial/", "watch/", "poster.webp"])
def test_every_page_is_listed_and_needs_no_row_and_no_cookie(client, name, page):
    assert f'"/play/{name}/{page}"' in client.get("/play/").text
    assert client.get(f"/play/{name}/{page}").status_code == 200
    assert not client.cookies


def test_a_games_data_is_escaped_as_django_would():
    game = {"</script><!--": ["&amp; ü \u2028 {0} \\<", 1.5, None]}
    assert game_data(game) == json_script(game, "game-data")


def test_the_level_and_the_difficulty_are_the_ones_asked_for(client):
    setup = game_in(client.get("/play/houses/?level=House-07&difficulty=easy"))["setup"]
    assert setup["level"]["kinds"] == list(CHALLENGES["houses"].levels[6].kinds)
    assert setup["rules"]["scouting_seconds"] == 20
    assert game_in(client.get("/play/evaluation/"))["setup"]["rules"]["scouting_seconds"] == 5


def test_a_squad_has_the_size_and_the_advantage_asked_for(client, plays):
    asked = "?defenders=3&advantage=trails"
    played, watched = (game_in(client.get(f"/play/defend/{at}{asked}")) for at in ("", "watch/"))
    assert asked[1:] in played["start"]
    for setup in played["setup"], watched["setup"]:
        assert (setup["seats"], [setup["rules"][name] for name in ADVANTAGES]) == (3, [0, 0, 1])
    assert len(watched["others"]) == 2


def test_a_watched_run_is_the_agents_own_and_is_played_once(client, plays):
    url = "/play/houses/watch/?agent=reference+hands&seed=2"
    first, again = game_in(client.get(url)), game_in(client.get(url + "&other=1"))
    assert (first, len(plays)) == (again, 1)
    expected = agents.play("reference+hands", CHALLENGES["houses"].setup(0, 2), 2)
    assert decode(first["keys"]) == expected.keys


@pytest.mark.parametrize(
    ("address", "offered"),
    [
        ("chess/", "houses"),
        ("houses/?level=../x", "house-01"),
        ("houses/?difficulty=%00", "easy"),
        ("defend/?defenders=7", "2, 3, 4, 5, 6"),
        ("houses/?seed=-1", "1, 2, 3"),
        ("houses/watch/?seed=4", "1, 2, 3"),
        ("houses/watch/?agent=os.system", "reference+hands"),
        ("houses/watch/?agent=<b>x", "greedy"),
        ("explore/watch/?agent=greedy", "heuristic"),
    ],
)
def test_a_bad_choice_is_told_what_there_is(client, plays, address, offered):
    response = client.get(f"/play/{address}")
    assert (response.status_code, plays) == (404, [])
    assert offered in response.text
    assert "<b>" not in response.text


def test_while_one_run_is_played_a_new_one_is_put_off_and_a_known_one_is_not(
    client, plays, monkeypatch
):
    client.get("/play/houses/watch/")
    begun, go_on, play = Event(), Event(), agents.play_team
    monkeypatch.setattr(
        agents, "play_team", lambda *run: begun.set() or (go_on.wait() and play(*run))
    )
    other = Thread(
        target=views.repertoire.keys, args=[("greedy",), CHALLENGES["houses"].setup(0, 1)]
    )
    other.start()
    begun.wait()
    try:
        assert client.get("/play/houses/watch/?seed=3").status_code == 503
        assert client.get("/play/houses/watch/").status_code == 200
    finally:
        go_on.set()
        other.join()


def test_an_agent_that_fails_is_played_once_and_the_visitor_is_told(client, plays, monkeypatch):
    tries = []
    greedy = agents.builtin.catalogue.find("greedy")
    monkeypatch.setattr(greedy, "act", lambda self, view: tries.append(view.tick))
    for _ in range(2):
        response = client.get("/play/houses/watch/?agent=greedy")
        assert (response.status_code, "could not finish" in response.text) == (422, True)
    assert tries == [0]


def test_two_agents_are_watched_in_the_looks_that_were_dealt(client, plays):
    game = game_in(client.get("/play/together/watch/?agent=greedy&partner=reference"))
    expected = agents.play_team(["greedy", "reference"], CHALLENGES["together"].setup(0, 1), 1)
    assert tuple(map(decode, [game["keys"], *game["others"]])) == expected.keys_by_seat
    assert len({look["sprite"] for look in game["art"]["looks"]}) == 2


async def answer_to(address):
    async with connected(address, SimpleCookie()) as line:
        return await line.hear()


def test_a_visitor_plays_beside_an_agent_and_holds_a_place_only_until_they_leave(
    client, monkeypatch
):
    monkeypatch.setattr(matches, "MOST_MATCHES", 1)
    monkeypatch.setattr(matches, "COUNTDOWN", timedelta(seconds=0.3))
    monkeypatch.setattr(matches, "GONE_AFTER_TICKS", 15)
    start = game_in(client.get("/play/together/?partner=greedy"))["start"]

    async def visit():
        wrong = start.replace("greedy", "os.system"), start.replace("together", "houses")
        for address in (*wrong, "/play/together/start/99999999999/"):
            assert await answer_to(address) == {"problem": "failed"}
        socket = (await answer_to(start))["socket"]
        assert await answer_to(start) == {"problem": "busy"}
        async with connected(socket, SimpleCookie()) as line:
            heard = [await line.ask({"type": "join", "tab": "a-visitors-tab"})]
            while heard[-1]["type"] != "void":
                heard.append(await line.hear())
        assert "".join(news["keys"][1] for news in heard[:-1]).strip("0")
        assert "socket" in await answer_to(start)

    asyncio.run(visit())
