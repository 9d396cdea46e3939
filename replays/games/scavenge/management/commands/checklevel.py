from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agents.game_files import read_level
from replays.games.scavenge.management.commands._base import GameCommand
from replays.games.scavenge.management.commands._preview import preview
from scavenge.goals import GOALS
from scavenge.level_file import LevelError
from scavenge.setup import misfit


class Command(GameCommand):
    help = "Validates a level file, says which goals it suits, and draws a preview."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--preview", type=Path, metavar="OUT.png", help="by default, beside the file"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        try:
            level, fault = read_level(path), None
        except LevelError as error:
            if error.level is None:
                raise
            level, fault = error.level, error
        picture: Path = options["preview"] or path.with_suffix(".png")
        if picture.suffix.lower() != ".png" or picture.resolve() == path.resolve():
            raise CommandError(f"the preview needs a .png file of its own, not {picture}")
        picture.parent.mkdir(parents=True, exist_ok=True)
        preview(level, fault.problems if fault else ()).save(picture)
        if fault:
            self.show({"preview": picture})
            raise fault
        reasons = {
            name: misfit(name, level, goal.rules(scouting_seconds=0))
            for name, goal in GOALS.items()
        }
        self.show(
            {
                "level": level.name,
                "hash": level.hash,
                "size": f"{level.width} columns, {level.height} rows",
                "rooms": [room.name for room in level.rooms],
                "item_places": len(level.places),
                **({"guards": len(level.patrol_routes)} if level.patrol_routes else {}),
                **({"entrances": len(level.entrances)} if level.entrances else {}),
                "suits": [goal for goal, reason in reasons.items() if not reason],
                "does_not_suit": {goal: reason for goal, reason in reasons.items() if reason},
                "preview": picture,
            }
        )
