"""Gymnasium environments in a real browser, from consent to export."""

import json
import re
import zipfile

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.support.environments import STUDY
from tests.support.judges import answer
from tests.support.pages import FEWER_PIXELS, consent, log_in, open_phase, press
from tests.support.site import Site, wait_for
from tests.support.studies import edited

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

STEP = "game: walking, seconds: 3, steps_per_second: 4"
# The square that has the red arrow.
ARROW = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const red = data.findIndex((r, at) => at % 4 === 0 && r > 220 && data[at + 1] < 120) / 4;
    return [(red % canvas.width) / 32, red / canvas.width / 32].map(Math.floor);
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("home"))
    site.env["LOOKALIKE_GAMES"] = "minigrid:MiniGrid-Empty-8x8-v0, CartPole-v1"
    with site.running("serve"):
        yield site


def study_on(server, slug, step):
    # Drawn too slowly beside the other tests, a run would be flagged.
    changes = (STEP, f"{step}, max_lag_ms: 2000"), ("slug: small", f"slug: {slug}")
    server.load(edited(*changes, text=STUDY), opened=["play"])


def judge_and_export(server, new_page, slug):
    researcher = log_in(new_page(f"{server.url}/console/studies/{slug}/"))
    wait_for(server.owes_nothing)
    open_phase(researcher, "judging")
    judge = consent(new_page(f"{server.url}/s/{slug}/judge/"))
    judge.wait_for_selector(".player[data-state]")
    assert not re.search("wanderer|random", judge.content())
    answer(judge)
    expect(judge.get_by_text("Thank you.")).to_be_visible()

    tables = server.export(slug)
    assert len(tables["ratings"]) == 1
    assert {clip["source"] for clip in tables["clips"]} == {"human", "wanderer", "random"}
    assert len({(run["seed"], run["analysed"], run["simulated"]) for run in tables["runs"]}) == 1
    [human] = (run for run in tables["runs"] if run["source"] == "human")
    with zipfile.ZipFile(server.home / f"{slug}.zip") as package:
        return researcher, human, json.loads(package.read(human["file"]))["log"]


def test_minigrid_by_keys_and_buttons_across_a_lost_connection(server, new_page):
    study_on(server, "grid", "game: minigrid-empty-8x8-v0, seconds: 3, seeds: [1]")
    player, sockets = new_page(f"{server.url}/s/grid/play/"), []

    def through_us(socket):
        sockets.append((socket, socket.connect_to_server()))

    player.route_web_socket("**/stage/**", through_us)
    press(consent(player), "Start")
    expect(player.get_by_text("get to the green goal square")).to_be_visible()

    def is_at(*square):
        wait_for(lambda: player.locator("canvas").evaluate(ARROW) == list(square), 20)

    player.keyboard.press("ArrowUp")
    is_at(2, 1)
    player.get_by_role("button", name="Forward").click()
    is_at(3, 1)
    for end in sockets[0]:
        end.close()
    expect(player.get_by_text("Waiting for the connection")).to_be_visible()
    expect(player.locator(".env-card")).to_be_hidden(timeout=30_000)
    for square in (4, 1), (5, 1), (6, 1):
        player.keyboard.press("ArrowUp")
        is_at(*square)
    player.keyboard.press("ArrowRight")
    for row in range(2, 7):
        player.keyboard.press("ArrowUp")
        is_at(6, row)
    expect(player.get_by_text("Your round is stored.")).to_be_visible()
    press(player, "Continue")

    researcher, run, log = judge_and_export(server, new_page, "grid")
    assert log["actions"] == [None] + [2] * 5 + [1] + [2] * 5
    assert float(run["points"]) == pytest.approx(1 - 0.9 * 11 / 256, abs=1e-5)
    researcher.goto(f"{server.url}/console/studies/grid/runs/{run['run']}/")
    expect(researcher.get_by_text("Points: 0.96")).to_be_visible(timeout=30_000)
    researcher.goto(f"{server.url}/console/studies/grid/design/preview/play/1/")
    press(researcher, "Start")
    researcher.keyboard.press("ArrowUp")
    wait_for(lambda: researcher.locator("canvas").evaluate(ARROW) == [2, 1], 20)


def test_cartpole_in_real_time_after_a_check_of_the_connection(server, new_page):
    study_on(server, "pole", "game: CartPole-v1, seconds: 3")
    player = new_page(f"{server.url}/healthz")
    player.add_init_script("let now = 0; performance.now = () => (now += 2001)")
    player.goto(f"{server.url}/s/pole/play/")
    expect(player.get_by_text("Your connection is too slow")).to_be_visible()
    expect(player.get_by_role("button", name="Take part")).to_be_hidden()

    player = consent(new_page(f"{server.url}/s/pole/play/"))
    press(player, "Start")
    player.keyboard.down("ArrowRight")
    expect(player.get_by_text("Your round is stored.")).to_be_visible(timeout=30_000)
    press(player, "Continue")

    _, run, log = judge_and_export(server, new_page, "pole")
    assert set(log["actions"][-5:]) <= {1, None} and log["actions"].count(None) > 1
    assert 0 < float(run["lag_ms"]) < 2000


CHORDS = """async (module) => {
    const { Controls } = await import(module);
    const keys = [["up"], ["right"], ["right", "up"], ["a"]];
    window.chosen = [];
    const offered = keys.map((keys) => ({ label: "", keys }));
    new Controls(offered, false, (index) => chosen.push(index)).active = true;
    const send = (type, ...all) => all.map(key => dispatchEvent(new KeyboardEvent(type, { key })));
    for (const together of [["ArrowUp", "ArrowRight"], ["ArrowUp"], ["ArrowRight", "a"]]) {
        send("keydown", ...together);
        send("keyup", ...together);
    }
    send("keydown", "ArrowRight");
}"""


def test_in_turns_a_chord_is_one_move(server, new_page):
    page = new_page(f"{server.url}/console/login/")
    page.evaluate(CHORDS, f"{settings.STATIC_URL}js/gymnasium/controls.js")
    wait_for(lambda: page.evaluate("chosen") == [2, 0, 1, 3, 1], 10)
