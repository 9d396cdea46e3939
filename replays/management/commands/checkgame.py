import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from replays.games import registry
from replays.games.builds.checking import check
from replays.games.findings import Findings
from replays.games.trying import try_out


class Command(BaseCommand):
    help = "Tries a Gymnasium environment, an adapter or a web build, and says what it lacks."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "game", help="ID, module:ID, path/to/file.py:Class, or a build's ZIP or folder"
        )
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        found = check(Path(game)) if registry.names_a_build(game) else try_out(registry.add(game))
        if options["json"]:
            self.stdout.write(json.dumps(asdict(found) | {"usable": not found.problems}, indent=2))
        else:
            self.stdout.write("\n".join(_lines(found)))
        if found.problems:
            raise CommandError(f"{game} cannot be used as it is.")


def _lines(found: Findings) -> Iterator[str]:
    repeatable = {True: "yes", False: "no", None: None}[found.repeatable]
    facts = {"name": found.game, "repeatable": repeatable, "actions": found.actions} | found.facts
    for name, value in facts.items():
        if value is not None:
            for at, each in enumerate(value if isinstance(value, list) else [value]):
                yield f"{'' if at else name.replace('_', ' '):<18} {each}"
    for heading, items in ("It lacks", found.lacks), ("It cannot be used", found.problems):
        if items:
            yield f"\n{heading}:"
            yield from (f"- {item}" for item in items)
