"""What a visitor can ask for. Every choice is from a short list, which bounds what it can cost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

import agents
from agents.spec import SUFFIXES
from scavenge.challenges import CHALLENGES, Challenge
from scavenge.goals import GOALS
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.rules import ADVANTAGES, SCOUTING_SECONDS, DefenceRules
from scavenge.setup import Setup

DIFFICULTIES = ("easy", "normal", "hard")
SEEDS = ("1", "2", "3")


class NotOnOffer(LookupError):
    """The message is meant for the visitor."""


class Menu(NamedTuple):
    """One parameter of the query. `options` maps each value to its label."""

    name: str
    label: str
    options: Mapping[str, str]
    chosen: str


def challenge_named(name: str) -> Challenge:
    return CHALLENGES[_one_of(CHALLENGES, name, _("Game"))]


def agents_for(goal: str) -> list[str]:
    return [name for name in agents.names() if goal in agents.goals(name)]


@dataclass(frozen=True)
class Choices:
    challenge: Challenge
    query: Mapping[str, str]

    @property
    def level(self) -> Menu:
        names = {level.name: level.name for level in self.challenge.levels}
        return self._menu("level", _("Level"), names)

    @property
    def difficulty(self) -> Menu | None:
        """By default the challenge's own, which may be one that the others do not offer."""
        if GOALS[self.challenge.goal].guarded or self._is_for_a_squad:
            return None
        usual = self.challenge.rules.scouting_seconds
        own = next((name for name, time in SCOUTING_SECONDS.items() if time == usual), "normal")
        names = {
            "easy": _("easy"),
            "normal": _("normal"),
            "hard": _("hard"),
            "evaluation": _("Evaluation"),
        }
        options = {
            name: _difficulty_label(names.get(name, name), seconds)
            for name, seconds in SCOUTING_SECONDS.items()
            if name in (*DIFFICULTIES, own)
        }
        return self._menu("difficulty", _("Difficulty"), options, own)

    @property
    def agent(self) -> Menu:
        return self._agent_menu("agent", _("Agent"))

    @property
    def partner(self) -> Menu | None:
        """The agent in the other seats, if there are any."""
        label = _("Allies") if self._is_for_a_squad else _("Partner")
        alone = GOALS[self.challenge.goal].seats == 1
        return None if alone else self._agent_menu("partner", label)

    @property
    def defenders(self) -> Menu | None:
        if not isinstance(rules := self.challenge.rules, DefenceRules):
            return None
        least, most = RULE_BOUNDS["defenders"]
        sizes = {str(size): str(size) for size in range(least, most + 1)}
        return self._menu("defenders", _("Defenders"), sizes, str(rules.defenders))

    @property
    def advantage(self) -> Menu | None:
        options = {
            "none": _("none"),
            "further_sight": _("see further near an ally"),
            "double_damage": _("double damage near an ally"),
            "trails": _("see allies' trails"),
            "all": _("all three"),
        }
        return self._menu("advantage", _("Advantage"), options) if self._is_for_a_squad else None

    @property
    def of_the_game(self) -> list[Menu]:
        """Those that this challenge has, whoever takes the first seat."""
        menus = self.partner, self.defenders, self.advantage, self.level, self.difficulty
        return [*filter(None, menus)]

    @property
    def _is_for_a_squad(self) -> bool:
        return isinstance(self.challenge.rules, DefenceRules)

    def _agent_menu(self, parameter: str, label: str) -> Menu:
        able = agents_for(self.challenge.goal)
        if not able:
            raise NotOnOffer(_("No agent plays this challenge."))
        if GOALS[self.challenge.goal].guarded:
            # The first is the default, and those that play other goals too ignore guards.
            able.sort(key=lambda name: len(agents.goals(name)))
        elif GOALS[self.challenge.goal].seats > 1:
            able.sort(key=lambda name: name != "teammate")
        names = [name + suffix for name in able for suffix in SUFFIXES]
        # Beside an agent without hands, a newcomer would find little left to do.
        default = names[parameter == "partner"]
        return self._menu(parameter, label, {name: name for name in names}, default)

    @property
    def seed(self) -> Menu:
        return self._menu("seed", _("Run"), {seed: seed for seed in SEEDS})

    def setup(self, seed: int) -> Setup:
        chosen = self.level.chosen
        level = next(level for level in self.challenge.levels if level.name == chosen)
        scouting = SCOUTING_SECONDS[self.difficulty.chosen] if self.difficulty else 0
        changes = {"scouting_seconds": scouting}
        if self.defenders and self.advantage:
            changes["defenders"] = int(self.defenders.chosen)
            changes |= {name: int(self.advantage.chosen in (name, "all")) for name in ADVANTAGES}
        rules = replace(self.challenge.rules, **changes)
        return Setup(self.challenge.goal, level, rules, seed)

    def _menu(self, name: str, label: str, options: dict[str, str], default: str = "") -> Menu:
        # A + that was typed into an address arrives as a space.
        asked = self.query.get(name, "").strip().replace(" ", "+")
        chosen = _one_of(options, asked or default or next(iter(options)), label)
        return Menu(name, label, options, chosen)


def _difficulty_label(name: str, seconds: int) -> str:
    if not seconds:
        return _("%(name)s: the clock starts at once") % {"name": name}
    return ngettext(
        "%(name)s: %(seconds)s second to look around first",
        "%(name)s: %(seconds)s seconds to look around first",
        seconds,
    ) % {"name": name, "seconds": seconds}


def _one_of(options: Mapping[str, object], asked: str, what: str) -> str:
    for option in options:
        if option.lower() == asked.lower():
            return option
    message = _("%(what)s: there is no “%(asked)s” here. Choose one of: %(known)s.")
    shown = Truncator(asked).chars(40)
    raise NotOnOffer(message % {"what": what, "asked": shown, "known": ", ".join(options)})
