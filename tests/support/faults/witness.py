"""Scripts that remember what the site acknowledged."""

import json
import uuid
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from studies.models.pool import WITHDRAWN
from studies.rehearsal.script import Script
from tests.support.site import tables_in


@dataclass
class Testimony:
    keys: dict = field(default_factory=lambda: defaultdict(str))
    batches: int = 0
    # Each with the showing that it is about.
    ratings: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)
    # By the start of a participant's id, the last consent text that they were shown.
    consents: dict = field(default_factory=dict)
    finished: int = 0
    withdrawals: list = field(default_factory=list)

    def check(self, package, consent_of):
        """Nothing is missing or doubled but what was withdrawn, and everyone finished."""
        tables = tables_in(package)
        people, runs = tables["participants"], tables["runs"]
        stayed = self.finished - len(self.withdrawals)
        assert sum(bool(row["finished_at"]) for row in people) == len(people) == stayed
        for row in people:
            assert consent_of(row["version"]) == self.consents[row["participant"][:8]]

        with zipfile.ZipFile(package) as archive:
            played = [row for row in runs if row["source"] == "human"]
            stored = {row["run"]: json.loads(archive.read(row["file"]))["keys"] for row in played}
        withdrawn = self._withdrawn("runs")
        assert stored == {run: keys for run, keys in self.keys.items() if run not in withdrawn}
        assert {(row["state"], row["flags"]) for row in runs} == {("checked", "")}

        self._compare([(row["reason"], row["rating"]) for row in tables["ratings"]], self.ratings)
        self._compare([row["note"] for row in tables["notes"]], self.notes)

        dropped = Counter(row["dropped_because"] for row in tables["sets"])
        assert dropped == Counter({"": len(played), WITHDRAWN: len(withdrawn)})
        assert len(runs) == 2 * len(played) + len(withdrawn)

    def _compare(self, stored, said):
        """What was said of the agent in a withdrawn set stays only if it came in time."""
        erased, in_doubt = self._withdrawn("showings"), self._withdrawn("of_their_agents")
        allowed = {each for each, showing in said.items() if showing not in erased}
        assert {each for each in allowed if said[each] not in in_doubt} <= set(stored) <= allowed
        assert len(stored) == len(set(stored))

    def _withdrawn(self, what):
        return {each for withdrawal in self.withdrawals for each in withdrawal[what]}


class Witness(Script):
    def __init__(self, url, testimony):
        super().__init__(url)
        self.testimony, self.has_seen_the_site = testimony, True

    async def take_part(self):
        await super().take_part()
        self.testimony.finished += 1

    def stored(self, socket, batch, seconds_late):
        self.testimony.keys[socket.split("/")[2]] += batch["keys"]
        self.testimony.batches += 1

    async def watch(self, video, wait):
        self.showing, remark = video["data-notes"].split("/")[2], f"Simulated {uuid.uuid4()}"
        await super().watch(video, remark, wait)
        self.testimony.notes[remark] = self.showing

    async def answers_to(self, page):
        answers = await super().answers_to(page)
        if page["data-page"] == "consent":
            self.consent = page.select_one(".prose").text.strip()
        else:
            self.testimony.consents[answers["place"][:8]] = self.consent
        if "rating0" in answers:
            # It is sent until it is taken, or else the script fails.
            answers["reason0"] = f"Simulated {uuid.uuid4()}"
            self.testimony.ratings[answers["reason0"], answers["rating0"]] = self.showing
        return answers
