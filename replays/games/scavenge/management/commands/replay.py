import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from agents.episodes import check_known
from agents.game_files import read_level, read_recording
from replays.encoding import write_patches
from replays.games.scavenge.management.commands._base import GameCommand
from replays.games.scavenge.rendering import patches
from scavenge.challenges import CHALLENGES
from scavenge.measures import first_move_seconds, measures
from scavenge.recording import Recording, verify
from scavenge.score import score
from scavenge.team_measures import team_measures


class Command(GameCommand):
    help = "Verifies a recording by replaying it, and gives its score and measures."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--level", type=Path, metavar="FILE", help="its level, if that is not built in")
        add("--video", type=Path, metavar="OUT.mp4", help="also render the run")
        add("--seat", type=int, help="of several, the one to measure and to mark in the video")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["level"]:
            levels = [read_level(options["level"])]
        else:
            levels = [level for each in CHALLENGES.values() for level in each.levels]
        recording = read_recording(options["file"], levels)
        setup = recording.setup
        if (seat := options["seat"]) is not None:
            check_known("seat", str(seat), [*map(str, range(setup.seats))])
            recording = recording.of_seat(seat)
        report = {
            "goal": setup.goal,
            "level": setup.level.name,
            "seed": setup.seed,
            "score": asdict(score(verify(recording))),
            "first_move_seconds": first_move_seconds(recording),
            "measures": measures(recording),
        }
        if setup.seats > 1:
            report |= {"seat": recording.seat, "team": team_measures(recording)}
        if options["video"]:
            _render(recording, options["video"])
        if options["json"]:
            self.stdout.write(json.dumps(report))
        else:
            self.show(report)


def _render(recording: Recording, path: Path) -> None:
    if path.suffix.lower() != ".mp4":
        raise CommandError(f"the video's name must end in .mp4, and {path} does not")
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = len(recording.keys) + 1
    changes = patches(recording, 0, frames)
    write_patches(tqdm(changes, total=frames, unit="frame", leave=False), path)
