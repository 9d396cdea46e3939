"""Misjudging the time."""

from dataclasses import replace

from agents.errors.mistake import Mistake
from scavenge.view import Briefing


class MisjudgedTime(Mistake):
    """Believes in another time limit. The ticks stay true, as agents time their habits by them."""

    def brief(self, briefing: Briefing) -> Briefing:
        seconds = briefing.rules.seconds
        # Rounded at random, so that an error of less than a second still changes some runs.
        error = int((self.random.gauss(0, self.size) + self.random.random()) // 1)
        most = seconds // 2
        believed = seconds + min(max(error, -most), most)
        return briefing._replace(rules=replace(briefing.rules, seconds=believed))
