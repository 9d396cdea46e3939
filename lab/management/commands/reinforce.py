import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agents.builtin.policies.learners import KINDS, LEARNERS
from agents.builtin.policies.model import unpack
from agents.regression.rules import parse_rules
from agents.reinforcement.training import STEPS, check_request, reinforce
from lab import store
from lab.management.base import progress_bar
from replays.games.scavenge.management.commands._base import GameCommand
from studies.management.base import migrate

SHOWN = ("challenge", "kind", "steps", "runs", "recent_score", "cpu_seconds")


class Command(GameCommand):
    help = "Trains a policy for sneak or defend from reward, and saves it as an agent."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name", type=str.lower, help="what to call the agent; saving gives it a version")
        add("--challenge", default="sneak", type=str.lower, help=" or ".join(LEARNERS))
        add("--rule", nargs="+", action="extend", metavar="NAME=VALUE", help="of defend, to change")
        add("--kind", default="hybrid", type=str.lower, help=" or ".join(KINDS))
        add("--steps", type=int, default=STEPS, help="the choices that it learns from")
        add("--seed", type=int, default=0)
        add("--out", type=Path, metavar="FOLDER", help="also write NAME-vN.json and .onnx here")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        request = options["name"], options["kind"], options["steps"], options["seed"]
        rules = parse_rules(" ".join(options["rule"] or []))
        game: dict[str, Any] = {"challenge": options["challenge"], "rules": rules}
        # Whatever can be refused is refused before the training, not after it.
        check_request(*request, **game)
        migrate()
        store.check_name(options["name"], None)
        if folder := options["out"]:
            folder.mkdir(parents=True, exist_ok=True)
            if taken := next(folder.glob(f"{options['name']}-v*"), None):
                raise CommandError(f"{taken} is in the way: choose another folder")
        with progress_bar() as progress:
            agent = reinforce(*request, progress, **game)
        agent = store.save(agent, None)
        if folder:
            path = folder / agent.versioned_name
            path.with_suffix(".json").write_text(agent.dumps(), encoding="utf-8")
            path.with_suffix(".onnx").write_bytes(unpack(agent.model or {}))
        report = {"agent": agent.versioned_name}
        if options["json"]:
            self.stdout.write(json.dumps({**report, **agent.provenance}))
        else:
            self.show(report | {name: agent.provenance[name] for name in SHOWN})
