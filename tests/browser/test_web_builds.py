"""Web builds in a real browser: the example from consent to export, and builds that misbehave."""

import json
import socket
import subprocess
from pathlib import Path

import av
import pytest
from playwright.sync_api import expect

from replays.games.builds.checking import check
from tests.conftest import program
from tests.support.builds import PAGE, STUDY, zipped
from tests.support.pages import FEWER_PIXELS, consent, log_in, press
from tests.support.site import ROOT, Site, wait_for
from tests.support.studies import edited

# WebGL without a graphics card, and scripts that are fast enough to film.
pytestmark = pytest.mark.chromium(FEWER_PIXELS, "--enable-unsafe-swiftshader", "--js-flags=")

# However slowly this machine draws, a build's frames are a tick apart.
STEADY_DISPLAY = """if (window !== top) {
    const next = requestAnimationFrame;
    let now = 0;
    window.requestAnimationFrame = (callback) => next(() => callback((now += 1000 / 30)));
}"""
NO_ENCODER = "delete window.VideoEncoder;"
GAMEPAD = "navigator.getGamepads = () => [null, {buttons: [], axes: [%d, 0, -1]}];"
ORCHARD = (
    ("[meadow, grove]\n      rounds: 2\n      seconds: 20", "[meadow]\n      seconds: 1"),
    ("[ambler, greedy]\n  seconds: 12", "[greedy]\n  control: none\n  start: 0\n  seconds: 1"),
    ("trials: 6", "trials: 1"),
)
PAINTS = """<script>
    const pen = document.querySelector("canvas").getContext("2d");
    pen.fillStyle = "#c83264";
    pen.fillRect(0, 0, 300, 150);
</script>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("home")).running("serve") as running:
        yield running


@pytest.fixture
def orchard(tmp_path):
    # Both come with one `npm ci`, and only a program can be looked for.
    program("run `npm ci`, for three.js,", "biome", path=ROOT / "node_modules/.bin")
    make = ["make", "-so", "node_modules/.installed", "orchard", f"ORCHARD={tmp_path}/orchard.zip"]
    subprocess.run(make, cwd=ROOT, check=True)
    return tmp_path / "orchard.zip"


def open_phase(site, slug, kind):
    site.python(
        "from studies.lifecycle import change_state\n"
        f"change_state(Phase.objects.get(study__slug='{slug}', kind='{kind}'), 'open')"
    )


def test_the_example_goes_from_consent_to_export(site, orchard, new_page):
    def arrives(kind, device):
        page = new_page("about:blank", has_touch=True)
        page.add_init_script(device + STEADY_DISPLAY)
        page.goto(f"{site.url}/s/orchard/{kind}/")
        press(consent(page), "Continue")
        return page

    site.load(edited(*ORCHARD, text=(ROOT / "examples/orchard/study.yaml").read_text()))
    console = log_in(new_page(f"{site.url}/console/studies/orchard/builds/"))
    console.get_by_label("ZIP").set_input_files(orchard)
    press(console, "Upload")
    expect(console.get_by_text("The build 'orchard' was stored")).to_be_visible()
    open_phase(site, "orchard", "play")

    player = arrives("play", GAMEPAD % 0)
    player.route("**/film/", lambda route: route.abort())
    press(player, "Start")
    player.keyboard.down("ArrowLeft")
    player.touchscreen.tap(640, 400)
    expect(player.get_by_text("The round is over")).to_be_visible()
    expect(player.get_by_role("button", name="Continue")).to_be_enabled()
    expect(player.get_by_text("Saving…")).to_be_visible()
    player.unroute("**/film/")
    expect(player.get_by_text("Your round is stored.")).to_be_visible()
    player.set_viewport_size({"width": 240, "height": 700})
    expect(player.get_by_role("button", name="Continue")).to_be_in_viewport(ratio=1, timeout=5000)
    press(player, "Continue")
    expect(player.get_by_text("Thank you for playing.")).to_be_visible()

    wait_for(lambda: site.owes_nothing())
    console.reload()
    press(console, "Record")
    expect(console.get_by_text("No run waits.")).to_be_visible()
    wait_for(lambda: site.owes_nothing())
    open_phase(site, "orchard", "judge")

    # Nobody films a judge's practice.
    press(judge := arrives("judge", NO_ENCODER + GAMEPAD % 1), "Start")
    expect(judge.get_by_text("Your round is stored.")).to_be_visible()
    press(judge, "Continue")
    press(judge, "Play")
    expect(judge.get_by_role("radio").first).to_be_enabled()
    assert "greedy" not in judge.content()
    judge.get_by_role("radio").first.check(force=True)
    judge.locator("#step textarea").last.fill("It went straight.")
    judge.locator("#step button.primary").click()
    expect(judge.get_by_text("Thank you for judging.")).to_be_visible()

    wait_for(lambda: site.owes_nothing())
    tables = site.export("orchard")
    [practice] = (row for row in tables["runs"] if row["purpose"] == "practice")
    assert practice["points"] and len(list((site.home / "files/footage").iterdir())) == 2
    runs = {row["source"]: row for row in tables["runs"] if row is not practice}
    assert runs.keys() == {"human", "greedy"} and len(tables["ratings"]) == 1
    assert (
        len({(row["seed"], row["flags"], round(float(row["fps"]))) for row in runs.values()}) == 1
    )
    assert (runs["human"]["device"], practice["device"]) == ("keyboard", "gamepad")
    xs = [float(row["x"]) for row in tables["trajectories"] if row["run"] == runs["human"]["run"]]
    assert len(xs) == 10 and xs[-1] < xs[0] - 1
    for clip in (site.home / "files/clips").iterdir():
        with av.open(clip) as video:
            frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
        red, green, blue = frames[-1].mean(axis=(0, 1))
        assert len(frames) == 30 and green > red + 20 and green > blue + 20


def join(site, browser, slug, files, *changes):
    """Without `new_page`, for which a blocked request or an error is a failure."""
    site.load(edited(("slug: built", f"slug: {slug}"), *changes, text=STUDY))
    (site.home / "build.zip").write_bytes(zipped(files).read())
    site.manage("importbuild", slug, "build.zip")
    open_phase(site, slug, "play")
    page = browser.new_context().new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{site.url}/s/{slug}/play/")
    return page


def causes(site, slug):
    runs = f"Run.objects.filter(round__participant__phase__study__slug='{slug}')"
    said = site.python(f"for run in {runs}.order_by('round'): print(*run.flags, run.problem)")
    return said.replace("The browser reported: Error: ", "").splitlines()


def goes_on(page):
    expect(page.get_by_text("The game ran into an error")).to_be_visible()
    page.get_by_role("link", name="Continue").click()


def test_a_browser_that_cannot_film_is_turned_away_before_consent(site, browser):
    page = join(site, browser, "unfit", {"index.html": PAGE})
    expect(page.get_by_role("button", name="Take part")).to_be_enabled()
    for lack in "VideoEncoder.isConfigSupported = async () => ({supported: false})", NO_ENCODER:
        page.add_init_script(f"if (window.VideoEncoder) {lack}")
        page.reload()
        expect(page.get_by_text("This browser cannot run the study")).to_be_visible()
        expect(page.get_by_role("button", name="Take part")).to_be_hidden()


def test_a_build_that_reaches_out_gets_nothing(site, browser):
    with socket.create_server(("127.0.0.1", 0)) as other:
        elsewhere = f"http://127.0.0.1:{other.getsockname()[1]}/"
        files = {
            "index.html": f'{PAGE}<script src="out.js" data-elsewhere="{elsewhere}"></script>',
            "out.js": Path(__file__).with_name("hostile_build.js").read_text(),
            "own.txt": "mine",
        }
        page = join(site, browser, "hostile", files)
        told = page.expect_console_message(lambda message: message.text.startswith("got "))
        with page.expect_request("**/index.html") as loaded, told as said:
            consent(page)
        got = json.loads(said.value.text.removeprefix("got "))
        assert got == {"ownFile": "mine", "ownStorage": "kept"}
        expect(page.get_by_text("The game ran into an error")).to_be_visible()
        assert page.goto(loaded.value.url).status == 403
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_build_that_throws_or_is_never_ready_fails_its_run_and_the_player_goes_on(site, browser):
    throws = "Lookalike.ready().then(() => requestAnimationFrame(() => Lookalike.score('high')))"
    files = {"index.html": f"{PAGE}<script>if (Lookalike.level === 'hall') {throws}</script>"}
    levels = "levels: [hall]", "levels: [hall, cellar], order: ascending, load_seconds: 3"
    page = consent(join(site, browser, "broken", files, levels))
    press(page, "Start")
    goes_on(page)
    expect(page.get_by_text("The last try was interrupted")).to_be_attached()
    goes_on(page)
    expect(page.get_by_text("Well played.")).to_be_visible()
    assert causes(site, "broken") == [
        "failed TypeError: Lookalike: the score is high, no number",
        "failed the build did not call Lookalike.ready within 3 s",
    ]


def test_a_build_that_freezes_the_whole_page_cannot_hold_its_player_for_ever(site, browser):
    page = consent(join(site, browser, "frozen", {"index.html": PAGE}))
    page.wait_for_selector("iframe")
    # Two pages that stay in view, and so look as if they had frozen.
    for shown in "iframe", "#broken":
        (again := page.context.new_page()).goto(page.url)
        again.wait_for_selector(shown)
    wait_for(lambda: "froze or crashed" in causes(site, "frozen")[0])


def test_checkgame_tries_a_build(chromium, tmp_path):
    wanders = """<script>
        fetch("lost.png"), fetch("/elsewhere").catch(() => {});
        Lookalike.ready().then(() => Lookalike.position(Math.random(), 0));
        Lookalike.finish();
    </script>"""
    (tmp_path / "index.html").write_text(PAGE + PAINTS + wanders)
    found = check(tmp_path)
    assert (found.problems, found.repeatable, found.facts["canvas"]) == ([], False, "300x150")
    assert found.facts["missing files"] == ["lost.png"]
    assert found.facts["blocked requests"][0].endswith("/elsewhere")

    (tmp_path / "index.html").write_text(f'{PAGE}<script src="game.js"></script>')
    (tmp_path / "game.js").write_text("startTheGame()")
    assert "startTheGame is not defined" in check(tmp_path).problems[-1]
