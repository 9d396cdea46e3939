"""An owner at a phase's pages for Prolific."""

from urllib.parse import urljoin

from studies.models import Study
from tests.support.recruiting import page_of, words
from tests.support.studies import set_state


class Owner:
    """Presses what the pages offer, and sends their forms as a browser would."""

    def __init__(self, client, study, kind="play"):
        self.client, self.running = client, f"/console/studies/{study.slug}/"
        self.slug, self.kind = study.slug, kind
        self.home = f"{self.running}phases/{kind}/prolific/"

    def open(self, path=""):
        return self._read(self.client.get(urljoin(self.home, path), follow=True))

    def press(self, label, **typed):
        return self.prepare(label, **typed)()

    def prepare(self, label, **typed):
        """What pressing would do on this page, to do later or twice."""
        control = self.control(label)
        assert control and not control.has_attr("disabled"), f"No “{label}” in: {self.text}"
        if control.name == "a":
            return lambda: self.open(urljoin(self.url, control["href"]))
        form = control.find_parent("form")
        url = urljoin(self.url, control.get("formaction") or form.get("action", ""))
        data = _values(form) | typed
        if control.has_attr("name"):
            data[control["name"]] = control["value"]
        return lambda: self._read(self.client.post(url, data, follow=True))

    def control(self, label):
        controls = self.page.select("main :is(a, button)")
        return next((each for each in controls if words(each).startswith(label)), None)

    def draft(self, which="main", **typed):
        return self.open(f"draft/?{which}").press("Make the draft", **typed)

    def question(self, **typed):
        """Goes straight to the question before publishing."""
        form = self.open("draft/?main").page.select_one("#draft")
        self.client.post(self.url, _values(form) | typed)
        set_state(Study.objects.get(slug=self.slug), self.kind, "open")
        return self.open("publish/")

    def launch(self, **typed):
        return self.question(**typed).press("Publish for")

    @property
    def text(self):
        return words(self.page.select_one("main"))

    def _read(self, response):
        self.page, self.url = page_of(response), response.wsgi_request.get_full_path()
        return self


def _values(form):
    values = {}
    for box in form.select(":is(input, textarea, select)[name]:not([disabled])"):
        if box.get("type") != "checkbox" or box.has_attr("checked"):
            given = box.select_one("[selected]") or box.select_one("option") or box
            typed = box.text.strip() if box.name == "textarea" else ""
            ticked = "on" if box.get("type") == "checkbox" else typed
            values.setdefault(box["name"], []).append(given.get("value", ticked))
    return values
