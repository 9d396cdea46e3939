"""What people do on the pages, in a real browser."""

from itertools import cycle, islice

from tests.support.site import PASSWORD, USERNAME, wait_for

# It halves the cost of a running game or video. Not for tests of what fits on a screen.
FEWER_PIXELS = "--force-device-scale-factor=0.5"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def consent(page):
    page.get_by_label("years old").check()
    page.get_by_label("agree to take part").check()
    press(page, "Take part")
    return page


def reach_game(page):
    consent(page).get_by_label("Yes").check()
    press(page, "Continue")
    page.wait_for_selector("[data-page=instructions]")
    press(page, "Continue")
    return page


def start_game(page):
    page.wait_for_selector(".game-button")
    page.keyboard.press("Space")


def walk(page, keys=("ArrowLeft", "ArrowUp", "KeyD", "KeyS"), until=".game-result"):
    for key in islice(cycle(keys), 400):
        if page.locator(until).count():
            return
        page.keyboard.press(key, delay=400)
    raise AssertionError(f"{until} never appeared")


def log_in(page, username=USERNAME):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    page.wait_for_url(lambda url: "/login/" not in url)
    return page


def open_phase(researcher, name):
    """From the Running page, through the checklist, once that allows it."""
    researcher.get_by_role("link", name=f"Open {name}…").click()
    button = researcher.locator("button[value=open]")
    wait_for(lambda: researcher.reload() and button.is_enabled())
    button.click()
    button.wait_for(state="detached")
    researcher.get_by_text(f"{name.capitalize()} open").wait_for()
