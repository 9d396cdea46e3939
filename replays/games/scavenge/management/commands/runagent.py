import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from agents.batch import Failure, play_batch, summarise
from agents.builtin.catalogue import AGENTS
from agents.game_files import read_level
from agents.registry import find_for_operator
from agents.regression.rules import parse_rules
from replays.games.scavenge.management.commands._base import GameCommand
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.rules import SCOUTING_SECONDS

FAILURES_SHOWN = 10


class Command(GameCommand):
    help = "Plays an agent on a challenge and summarises its runs."

    def add_arguments(self, parser: CommandParser) -> None:
        built_in = ", ".join(agent.name for agent in AGENTS)
        add = parser.add_argument
        additions = "then +hands, +errors, :name=value"
        add("agent", help=f"{built_in}, file.py:Class or an .onnx file; {additions}")
        add("--challenge", default="houses", type=str.lower, help=", ".join(CHALLENGES))
        add("--partner", metavar="AGENT", help="for the other seats; by default the agent again")
        add("--level", type=Path, metavar="FILE", help="play this level, not the challenge's")
        add("--difficulty", type=str.lower, help=", ".join(SCOUTING_SECONDS))
        add("--rule", nargs="+", action="extend", metavar="NAME=VALUE", help="a rule to change")
        add("--runs", type=int, default=100, help="goes through the levels in turn")
        add("--seed", type=int, default=0, help="the same seed gives the same runs")
        add("--workers", type=int, default=1, help="processes to play in")
        add("--record", type=Path, metavar="FOLDER", help="write each run's recording here")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        level = read_level(options["level"]) if options["level"] else None
        spec = find_for_operator(options["agent"])
        partner = None if options["partner"] is None else find_for_operator(options["partner"])
        rules = parse_rules(" ".join(options["rule"] or []))
        batch = play_batch(
            spec,
            *(options[name] for name in ("challenge", "runs", "seed", "workers")),
            level=level,
            difficulty=options["difficulty"],
            rules=rules,
            folder=options["record"],
            partner=partner,
        )
        outcomes = list(tqdm(batch, total=options["runs"], unit="run", leave=False))
        failures = [each for each in outcomes if isinstance(each, Failure)]
        has_partner = GOALS[CHALLENGES[options["challenge"]].goal].seats > 1
        asked = {
            "agent": spec.name,
            "partner": (partner or spec).name if has_partner else None,
            "challenge": options["challenge"],
            "level": level and level.name,
            "difficulty": options["difficulty"],
            "rules": rules or None,
            "seed": options["seed"],
        }
        report = {name: value for name, value in asked.items() if value is not None}
        report |= summarise(outcomes)
        if options["json"]:
            report["failures"] = [failure._asdict() for failure in failures]
            self.stdout.write(json.dumps(report))
        else:
            self.show(report)
        if failures:
            lines = [f"run {run}: {reason}" for run, reason in failures[:FAILURES_SHOWN]]
            count = f"{len(failures)} of {len(outcomes)} runs failed"
            raise CommandError("\n".join([count, *lines]))
