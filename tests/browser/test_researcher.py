"""A researcher's whole job, by clicking."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import FEWER_PIXELS, consent, log_in, open_phase, press, walk
from tests.support.site import PASSWORD, USERNAME, tables_in

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

BACK = "https://app.prolific.com/submissions/complete?cc="
# On a busy machine the game slows down, instead of being flagged for its frame rate.
STEADY_FRAMES = """
    const request = requestAnimationFrame;
    let [last, clock] = [0, 0];
    window.requestAnimationFrame = (draw) => request((now) => {
        [last, clock] = [now, clock + Math.min(now - last, 33)];
        draw(clock);
    });"""
SMALL = {"width": 640, "height": 480}
JUDGES = {
    "prolific-a": ("Probably a human", "It turns on the spot."),
    "prolific-b": ("Probably a computer", "It never stops."),
    "prolific-c": ("Definitely a computer", "No idea."),
}


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def card(researcher, heading):
    return researcher.locator("section", has=researcher.get_by_role("heading", name=heading))


def save(researcher, typed):
    for label, value in typed.items():
        researcher.get_by_label(label).fill(value)
    press(researcher, "Save")
    expect(researcher.get_by_text("Saved as version")).to_be_visible()


def create(researcher):
    follow(researcher, "New study")
    researcher.get_by_label("Title").fill("Small")
    press(researcher, "Create study")
    follow(researcher, "Edit basics")
    researcher.get_by_label("German").check()
    save(researcher, {"Contact": "lab@example.org", "Ethics reference": "E-1"})
    follow(researcher, "Pool of clips")
    researcher.get_by_label("Agents", exact=True).fill("reference")
    researcher.get_by_label("Control").fill("none")
    save(researcher, {"Clips start at": "1", "Clip length": "1", "Shortest clip": "1"})
    follow(researcher, "2. Play")
    save(researcher, {"Rounds": "1", "Seconds a round": "5"})
    follow(researcher, "2. Judge clips")
    save(researcher, {"Number of trials": "1"})
    for phase in "Playing", "Judging":
        follow(researcher, phase)
        researcher.get_by_label("Participants come by").select_option(label="Prolific")
        save(researcher, {"Completed": phase.upper()})


def preview(researcher):
    follow(researcher, "Back to the outline")
    follow(researcher, "Preview consent")
    expect(researcher.locator("main")).to_contain_text("E-1")
    follow(researcher, "Deutsch")
    follow(researcher, "Next step")
    expect(researcher.get_by_role("button", name="Weiter")).to_be_visible()
    follow(researcher, "Close")


def prolific_link(researcher, phase):
    """Gives a function that fills in the link as Prolific would."""
    card(researcher, phase).get_by_role("link", name="Links and payment").click()
    link = researcher.get_by_label("Give this to the recruiter").input_value()
    return lambda name: re.sub(r"\{\{%\w+%\}\}", name, link)


def begin(page):
    consent(page).wait_for_selector("[data-page=instructions]")
    press(page, "Continue")
    return page


def play(player):
    press(player, "Start")
    expect(player.locator(".game-button")).to_have_count(0)
    walk(player)
    press(player, "Continue")


def judge(page, rating, note):
    expect(page.get_by_label(rating)).to_be_disabled()
    press(page, "Play")
    expect(page.get_by_label(rating)).to_be_enabled()
    frames = "video => video.getVideoPlaybackQuality().totalVideoFrames"
    assert page.locator("video").evaluate(frames) > 20
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.get_by_label("Position").fill("0.5")
    page.get_by_label("Noticed something?").fill(note)
    page.keyboard.press("Enter")
    page.get_by_label(rating).check()
    page.get_by_label("Why?").fill("It wanders.")
    press(page, "Continue")
    expect(page.locator("#way-back")).to_have_attribute("href", BACK + "JUDGING")
    page.close()


def watch_playing(researcher, arrive):
    researcher.add_init_script("""
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); window.socket = this; }
        }""")
    follow(researcher, "Monitor")
    expect(researcher.locator("#connection")).to_have_text("Live")
    player = arrive()
    player.add_init_script(STEADY_FRAMES)
    begin(player)
    expect(researcher.locator("#present")).to_contain_text("Playing: play")
    # The monitor must find its way back by itself.
    researcher.evaluate("socket.close()")
    play(player)
    expect(player.locator("#way-back")).to_have_attribute("href", BACK + "PLAYING")
    counted = researcher.locator("#steps section", has_not_text="pilot")
    expect(counted).to_contain_text(re.compile(r"Finished\s*1"))
    expect(researcher.locator("#flags")).to_contain_text("No participant, run or check")
    player.close()


def exclude(researcher, name):
    follow(researcher, "Participants")
    researcher.get_by_label("Whom to find").fill(name)
    press(researcher, "Find")
    researcher.wait_for_url(f"**who={name}")
    researcher.get_by_label("Reason to exclude").fill("Asked to be left out.")
    press(researcher, "Exclude")
    expect(researcher.get_by_role("button", name="Restore")).to_be_visible()


def read_results(researcher):
    follow(researcher, "Results")
    expect(researcher.locator("#ratings tbody")).to_contain_text("4.00")
    expect(researcher.locator("#ratings tbody")).to_contain_text("2.00")
    expect(researcher.locator(".verdict .tag")).to_have_text("inconclusive")
    expect(researcher.locator("[data-job]")).to_have_count(0)
    follow(researcher, "Notes")
    expect(researcher.get_by_role("row", name="It turns on the spot.")).to_contain_text("0.5 s")
    follow(researcher, "Heatmaps")
    expect(researcher.locator("#heatmaps .heatmaplayer image")).to_have_count(2)


def export(researcher):
    follow(researcher, "Download the data")
    press(researcher, "Build the package")
    with researcher.expect_download() as download:
        researcher.locator("#exports").get_by_role("link", name="Download").click()
    return tables_in(download.value.path())


def test_from_a_template_to_the_data(site, new_page):
    site.python(f"User.objects.create_user({USERNAME!r}, password={PASSWORD!r})")
    researcher = log_in(new_page(f"{site.url}/console/"))
    create(researcher)
    preview(researcher)

    follow(researcher, "Running")
    playing = card(researcher, "Playing")
    press(playing, "Start a pilot")
    expect(playing.locator("h2")).to_contain_text("pilot")
    begin(new_page(playing.locator(".address").inner_text())).close()

    open_phase(researcher, "playing")
    link = prolific_link(researcher, "Playing")
    watch_playing(researcher, lambda: new_page(link("prolific-player"), viewport=SMALL))

    follow(researcher, "Running")
    open_phase(researcher, "judging")
    link = prolific_link(researcher, "Judging")
    for name, answer in JUDGES.items():
        judge(begin(new_page(link(name))), *answer)
    researcher.reload()
    assert sorted(researcher.locator("#approve").input_value().split()) == list(JUDGES)
    exclude(researcher, "prolific-c")

    follow(researcher, "Running")
    researcher.once("dialog", lambda question: question.accept())
    press(card(researcher, "Judging"), "Close")
    expect(researcher.get_by_role("button", name="Reopen")).to_be_visible()
    read_results(researcher)

    tables = export(researcher)
    ratings = {row["rating"]: row for row in tables["ratings"]}
    assert [ratings[each]["analysed"] for each in "421"] == ["true", "true", "false"]
    [note] = [row for row in tables["notes"] if row["trial"] == ratings["4"]["trial"]]
    assert (note["note"], ratings["4"]["reason"]) == ("It turns on the spot.", "It wanders.")
    assert float(note["start"]) == pytest.approx(0.5, abs=0.05)
    # The player and the judges, without the pilot.
    assert len(tables["participants"]) == 4
    assert "prolific-" not in repr(tables)
    assert tables == site.export("small")
