"""All that the rest of Lookalike may ask of a game. What a game lacks, it leaves as it is here."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.urls import reverse
from numpy.typing import ArrayLike
from PIL import Image

from replays.encoding import Encoder
from replays.games import GameError
from replays.games.agent_facts import AgentFacts
from replays.games.findings import Findings
from replays.games.inputs import Inputs as Inputs
from replays.games.player import Player, Umpire
from replays.games.stage import Stage
from replays.models import Clip, Run, StoredLevel
from replays.patches import Patch
from replays.schema import Part
from replays.units import TICKS_PER_SECOND

MAX_SEED = 2**31 - 1
MAX_TICKS = 600 * TICKS_PER_SECOND
# A score is either these three, each from 0 to 1, or points on a scale of the game's own.
SHARES, POINTS = ("collection", "completion", "full"), ("points",)
# Among the measures of a run, those of how its seat played with the others.
TEAM = "team"

S = TypeVar("S", bound=Part)


class Setup(NamedTuple):
    """With a seed, all that fixes a round before its first key. The level is not saved yet."""

    level: StoredLevel
    # The longest that the round can last.
    seconds: int
    # What results are grouped by. By default the game's name.
    challenge: str = ""
    goal: str = ""
    rules: Mapping[str, Any] = {}
    # If everyone is to play the same one.
    seed: int | None = None

    def check(self) -> None:
        """Refuses what could not be stored or mapped, before anyone plays it."""
        for what, size, least, most in (
            ("seconds a round", self.seconds, 1, MAX_TICKS // TICKS_PER_SECOND),
            ("columns and rows in a level", min(self.level.size), 1, 600),
            ("columns and rows in a level", max(self.level.size), 1, 600),
            ("letters in a level's name", len(self.level.name), 1, 100),
            ("letters in a challenge", len(self.challenge), 0, 50),
            ("letters in a goal", len(self.goal), 0, 20),
        ):
            if not least <= size <= most:
                raise GameError(f"game: expected {least} to {most} {what}, not {size}")


class Replay(NamedTuple):
    # Why the run is not genuine or not whole, if so.
    problem: str = ""
    # At least what the game's `scores` names.
    score: dict[str, float] | None = None
    # As `replays.paths.pack_tiles` gives it.
    path: bytes = b""
    events: Sequence[list[Any]] = ()
    measures: Mapping[str, Any] = {}
    first_move: float | None = None
    lag_ms: float | None = None

    def check(self) -> None:
        """Bonuses and the report rest on a score, so a wrong one must not be stored."""
        score = self.score or {}
        if "points" in score and score.keys().isdisjoint(SHARES):
            if not math.isfinite(score["points"]):
                raise GameError(f"A score's points must be a number, unlike {score['points']}.")
        elif score and not all(0 <= score.get(name, -1) <= 1 for name in SHARES):
            raise GameError(f"A score needs {', '.join(SHARES)} from 0 to 1, unlike {score}.")


class Game(Generic[S]):
    name: str
    # For a sentence: "the trajectories of ...".
    title = "this game"
    # Of the rules of new runs. A stored run keeps its own, as `rules_version`.
    version = 1
    # The game's own fields of a play step. None if it is played elsewhere.
    Settings: type[S] | None = None
    # The browser module that plays it.
    script = Path()
    # If the server steps it, and that module only shows it.
    stage: Stage | None = None
    # Whether that module can also show a run again.
    replays_in_browser = False
    # Whether that module films scored runs, which not every browser can.
    films_itself = False
    # Whether `read_recording` can take runs that were made elsewhere.
    takes_recordings = False
    # For a game of several seats: the characters that a tick's keys may be. The first is no key.
    key_alphabet = ""
    event_kinds: tuple[str, ...] = ()
    # `SHARES`, `POINTS`, or none.
    scores: tuple[str, ...] = SHARES
    # Goals whose scores have both, and are compared by their points.
    goals_in_points: tuple[str, ...] = ()
    # The fields of `Overlays` that its clips heed.
    overlays: tuple[str, ...] = ()
    # For a pool that has no clips yet.
    encoder = Encoder.GENERAL

    def examine(self) -> Findings | None:
        """For `checkgame`, if there is more to try than this interface."""
        return None

    # Designing

    def setups(self, settings: S) -> list[Setup]:
        """One for each level of a play step."""
        raise NotImplementedError

    def spares(self, settings: S, seen: Setup) -> list[Setup]:
        """What may replace a round that was interrupted."""
        return self.setups(settings)

    def described(self, settings: S) -> str:
        """For the methods, in brackets after the challenge's name."""
        return f"{self.setups(settings)[0].seconds} s"

    def verifies(self, settings: S) -> bool:
        """Whether `replay` plays a run again. If not, it takes the word of what was recorded."""
        return True

    def task_in_words(self, settings: S) -> list[str]:
        """Sentences on what the game is, which hold whether or not a person played it."""
        return []

    def briefing(self, settings: S) -> list[str]:
        """What the game itself tells a player before a round, word for word and in English."""
        return []

    def timing(self, rules: Mapping[str, Any]) -> tuple[int, int] | None:
        """By a run's `rules`, its seconds of scouting, and the most seconds of play after that."""
        return None

    def in_methods(self, settings: S) -> list[str]:
        """Sentences on what a reader must know of how these runs were played and shown."""
        return []

    def of_runs_in_methods(self, runs: QuerySet[Run]) -> list[str]:
        """Those that depend on what happened. `runs` are its players', and its analysed agents'."""
        return []

    def lag_limit(self, settings: S) -> int | None:
        """The longest round trip, in milliseconds, with which it can be played."""
        return None

    def offers(self, fields: Mapping[str, Any]) -> dict[str, list[str]]:
        """Values that the editor offers for the settings' boxes, given what they hold."""
        return {}

    def seats(self, settings: S) -> int:
        """How many play it at once."""
        return 1

    def tutorial(self, goal: str) -> dict[str, Any] | None:
        return None

    # Playing

    def script_url(self) -> str:
        return reverse("game-script", args=[self.name])

    def page_data(self, run: Run) -> dict[str, Any]:
        """What the browser module needs besides the run's setup."""
        return {}

    def accepts(self, run: Run, inputs: Inputs) -> bool:
        """Whether a run may begin like this. It is asked at each batch, so it must be quick."""
        return len(inputs.keys) <= MAX_TICKS and len(inputs.hashes) <= len(inputs.keys)

    def seated(self, run: Run, keys_by_seat: Sequence[str]) -> Inputs:
        """What the run of `run.seat` stores of a game that several played, whole or not.

        Its `log` has the keys of the rest as `others`, in the order of their seats.
        """
        raise NotImplementedError

    def is_filmed(self, run: Run) -> bool:
        """Whether the browser sends a film of it. Its agents then play in the console."""
        return False

    def resolution(self, run: Run) -> str | None:
        """Of what was filmed, for the blinding audit."""
        return None

    def replay(self, run: Run) -> Replay:
        raise NotImplementedError

    # Agents

    def agents(self) -> list[str]:
        return []

    def pinned(self, agent: str) -> str:
        """The name under which an agent's runs are stored, which may add its version."""
        if agent not in self.agents():
            known = ", ".join(self.agents())
            raise GameError(f"there is no agent '{agent}': expected one of {known}")
        return agent

    def agent_in_words(self, agent: str) -> str:
        """What a report says that it does, given its pinned name. Empty if that is not known."""
        return ""

    def agent_facts(self, agent: str) -> AgentFacts | None:
        """Its parameters and its training, for a report. None if they are not known."""
        return None

    def can_play(self, agent: str, setup: Setup) -> bool:
        return True

    def check_sound(self, agent: str) -> None:
        """Refuses an agent that is missing, or that would not play as it was meant to."""
        self.pinned(agent)

    def play(self, agent: str, run: Run, seed: int) -> Inputs:
        """Plays the setup of `run`. `seed` is the agent's own chance."""
        raise NotImplementedError

    def stand_in(self, run: Run, seed: int) -> Inputs:
        """The keys of a scripted participant."""
        return self.play(self.agents()[0], run, seed)

    def warm(self, agent: str, seats: int = 2) -> None:
        """Waits until it could take that many seats at once, or refuses one that cannot load."""

    def player(self, agent: str, run: Run, seed: int) -> Player:
        """The agent in the seat of `run`, for a live match. Looking it up may block."""
        raise NotImplementedError

    def umpire(self, run: Run) -> Umpire | None:
        """For a live match of this setup, if it can end before its time is up."""
        return None

    # Pictures

    def frames(self, clip: Clip) -> Iterable[ArrayLike]:
        """An RGB or RGBA picture for each tick of the clip. It must not depend on who played."""
        raise NotImplementedError

    def patches(self, clip: Clip) -> Iterable[list[Patch]] | None:
        """The same frames as what changes in each, in YUV, if the game can draw them so."""
        return None

    def whom_to_judge(self, played: Sequence[S]) -> str:
        """For judges, in their language, if clips of these steps may show several players."""
        return ""

    def what_else_shows(self, run: Run) -> object:
        """Runs with the same level and keys, that also agree in this, share one clip."""
        return setup_fields(run)

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        """To draw heatmaps over, in about this size."""
        return Image.new("RGBA", (width, height))

    def place_of_click(self, level: StoredLevel, x: float, y: float) -> tuple[float, float] | None:
        """From shares of a clip's width and height to shares of the level's."""
        return None

    # Files

    def level_file(self, level: StoredLevel) -> str:
        """Its text for a data package, if it has one."""
        return level.text

    def recording_file(self, run: Run) -> str:
        played = {"keys": run.keys, "hashes": run.hashes} | ({"log": run.log} if run.log else {})
        return json.dumps(setup_fields(run) | played) + "\n"

    def setup_file(self, run: Run) -> str:
        raise NotImplementedError

    def read_recording(self, text: str, among: Sequence[Run]) -> tuple[Run, Inputs]:
        """The run whose setup it played, and its verified inputs."""
        raise NotImplementedError


def setup_fields(run: Run) -> dict[str, Any]:
    """The fields of a run that fix it before its first key."""
    fields = {
        name: getattr(run, name) for name in ("game", "rules_version", "goal", "rules", "seed")
    }
    level = {name: getattr(run.level, name) for name in ("name", "text", "columns", "rows")}
    return fields | {"level": level} | ({"seat": run.seat} if run.seat else {})
