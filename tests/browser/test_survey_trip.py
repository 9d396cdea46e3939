"""To a questionnaire on another origin, and back."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from studies.models import Participant
from studies.models.surveys import Handover
from studies.surveys.codes import return_path
from tests.support.surveys import surveying

A_NOTE = """async (url) => {
  const here = document.querySelector("script[src$='survey.js']").src;
  const { send } = await import(new URL("participant/outbox.js", here));
  await send({ url, token: "", note: { key: "1" } });
}"""


class Questionnaire(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Referer"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f'<a href="{self.server.way_back}">Submit</a>'.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def tool():
    with ThreadingHTTPServer(("127.0.0.1", 0), Questionnaire) as server:
        server.asked = []
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


def test_notes_go_first_nothing_leaks_and_they_return_to_their_own_link(server, new_page, tool):
    phase = surveying(address=f"http://127.0.0.1:{tool.server_port}/f").phases.get(kind="play")
    tool.way_back = server + return_path(phase, phase.design.surveys[0])
    page = new_page(server + phase.get_absolute_url())
    for name in "old_enough", "agrees":
        page.check(f"[name={name}]")
    page.get_by_role("button", name="Take part").click()
    page.wait_for_selector("#survey")

    held = []
    page.route("**/notes/", lambda route: held.append(route))
    page.evaluate(A_NOTE, "/notes/")
    page.click("#survey")
    expect(page.locator("#saving")).to_be_visible()
    page.wait_for_timeout(200)
    assert not tool.asked
    held[0].fulfill(status=204)

    page.get_by_role("link", name="Submit").click()
    assert tool.asked[0] == (f"/f?key={Handover.objects.get().key}", None)
    expect(page.locator("main")).to_have_attribute("data-page", "questionnaire")
    expect(page.locator(f"a[href*='{Participant.objects.get().secret}']")).to_be_visible()
