"""The adapter of our own game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, get_args

from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import gettext as _
from numpy.typing import ArrayLike
from PIL import Image

import agents
from agents.live.remote import LivePlayer
from agents.live.standby import standby_for
from agents.spec import SUFFIXES
from replays.encoding import Encoder
from replays.games import GameError
from replays.games.agent_facts import AgentFacts
from replays.games.interface import Game, Inputs, Replay, Setup
from replays.games.player import Umpire
from replays.games.scavenge import rendering, runs, teams, words
from replays.games.scavenge.agent_facts import facts_of
from replays.games.scavenge.arcade import blurbs
from replays.games.scavenge.rendering.raster import picture_of
from replays.games.scavenge.settings import ScavengeSettings
from replays.models import Clip, Run, StoredLevel
from replays.overlays import Overlays
from replays.patches import Patch
from replays.units import HEIGHT, WIDTH
from scavenge import art, keys, recording_file, tutorial
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.looks import looks_of
from scavenge.recording import RecordingError, record, verify
from scavenge.rule_bounds import rules_from
from scavenge.rules import RULES_VERSION, TICKS_PER_SECOND, DefenceRules
from scavenge.setup import misfit, seats_of
from scavenge.world import EventKind


@contextmanager
def _as_game_errors() -> Iterator[None]:
    try:
        yield
    except (agents.AgentError, RecordingError) as error:
        raise GameError(str(error)) from error


class Scavenge(Game[ScavengeSettings]):
    name, version = "scavenge", RULES_VERSION
    Settings = ScavengeSettings
    replays_in_browser = takes_recordings = True
    key_alphabet = keys.ALPHABET
    event_kinds = get_args(EventKind)
    goals_in_points = ("defend",)
    overlays = ("fog", "timer", "bag", "score")
    encoder = Encoder.FIXED_CAMERA

    def setups(self, settings: ScavengeSettings) -> list[Setup]:
        return _setups(settings, settings.playable)

    def spares(self, settings: ScavengeSettings, seen: Setup) -> list[Setup]:
        levels = list(settings.playable)
        if runs.level_of(seen.level).fixed_items or settings.goal == "explore":
            # No seed changes this level, so any other built-in one is better than seeing it twice.
            levels += [other for challenge in CHALLENGES.values() for other in challenge.levels]
        fitting = (each for each in levels if not misfit(settings.goal, each, settings.rules))
        return _setups(settings, fitting)

    def described(self, settings: ScavengeSettings) -> str:
        if isinstance(settings.rules, DefenceRules):
            return words.of_a_defence(settings.rules, settings.enemies)
        scouting = settings.rules.scouting_seconds
        return f"{settings.rules.seconds} s" + f" after {scouting} s of scouting" * bool(scouting)

    def task_in_words(self, settings: ScavengeSettings) -> list[str]:
        return [
            f"The game was Lookalike's own top-down game, and the task in “{settings.challenge}” "
            f"was to {words.TASKS[settings.goal]}.",
            "It is played with five keys (four directions, and use), and an agent that Lookalike "
            "runs gets only what a player would see, as data, and presses the same keys.",
            *words.OF_TEAMS.get(settings.goal, ()),
        ]

    def briefing(self, settings: ScavengeSettings) -> list[str]:
        values = asdict(settings.rules) | {"quota": settings.rules.targets_to_tag}
        title, *steps = words.BRIEFINGS[settings.goal]
        steps += [line for rule, line in words.BRIEFED_RULES.items() if values.get(rule)]
        scouts = settings.rules.scouting_seconds > 0 and self.seats(settings) == 1
        lines = [line % values for line in (title, *[words.SCOUTING] * scouts, *steps)]
        for plural, singular in words.SINGULARS.items():
            lines = [line.replace(plural, singular) for line in lines]
        return lines

    def timing(self, rules: Mapping[str, Any]) -> tuple[int, int]:
        played_by = rules_from(rules)
        return played_by.scouting_seconds, played_by.seconds

    def offers(self, fields: Mapping[str, Any]) -> dict[str, list[str]]:
        challenge = CHALLENGES.get(fields.get("challenge", "houses"))
        return {"levels": [level.name for level in challenge.levels] if challenge else []}

    def seats(self, settings: ScavengeSettings) -> int:
        return seats_of(settings.goal, settings.rules)

    def tutorial(self, goal: str) -> dict[str, Any]:
        return tutorial.for_browser(goal)

    def script_url(self) -> str:
        return static("js/game/adapter.js")

    def page_data(self, run: Run) -> dict[str, Any]:
        setup = runs.setup_of(run)
        shown = {"setup": setup.for_browser(), "art": art.for_browser(setup.level, looks_of(setup))}
        return shown | {"seat": run.seat, "others": run.log.get("others", [])}

    def accepts(self, run: Run, inputs: Inputs) -> bool:
        ticks = len(inputs.keys)
        return (
            ticks <= rules_from(run.rules).last_tick
            and len(inputs.hashes) == ticks // TICKS_PER_SECOND
            and not inputs.keys.strip(keys.ALPHABET)
        )

    def seated(self, run: Run, keys_by_seat: Sequence[str]) -> Inputs:
        recording = record(runs.setup_of(run), [keys.decode(each) for each in keys_by_seat])
        return runs.inputs_of(recording.of_seat(run.seat))

    def replay(self, run: Run) -> Replay:
        return runs.replayed(runs.recording_of(run))

    def agents(self) -> list[str]:
        return [name + suffix for name in agents.names() for suffix in SUFFIXES]

    @_as_game_errors()
    def pinned(self, agent: str) -> str:
        return agents.versioned_name(agent)

    def agent_in_words(self, agent: str) -> str:
        name, _colon, settings = agent.partition(":")
        versioned, *layers = name.split("+")
        plain = versioned.rpartition("-v")[0]
        with translation.override("en"):
            said = [str(blurbs.AGENTS.get(plain) or words.AGENTS.get(plain, ""))]
        said += ["A model of human motor timing presses its keys."] * ("hands" in layers)
        said += ["A model of mistakes distorts what it sees and does."] * ("errors" in layers)
        said += [f"Its settings differ from the defaults: {settings}."] * bool(settings)
        return " ".join(filter(None, said))

    @_as_game_errors()
    def agent_facts(self, agent: str) -> AgentFacts:
        return facts_of(agent)

    @_as_game_errors()
    def can_play(self, agent: str, setup: Setup) -> bool:
        return setup.goal in agents.goals(agent)

    @_as_game_errors()
    def check_sound(self, agent: str) -> None:
        agents.registry.check_sound(agent)

    @_as_game_errors()
    def play(self, agent: str, run: Run, seed: int) -> Inputs:
        if GOALS[run.goal].seats > 1:
            return teams.play_beside(teams.partner_of(run), agent, run, seed)
        return runs.inputs_of(agents.play(agent, runs.setup_of(run), seed))

    @_as_game_errors()
    def stand_in(self, run: Run, seed: int) -> Inputs:
        if run.goal == "defend":
            # Without lag, so that a crowd of scripts has its keys in time.
            squad = agents.play("patroller+hands", runs.setup_of(run), seed)
            return runs.inputs_of(squad.of_seat(run.seat))
        agent = "sneaker+hands" if run.goal == "sneak" else "integrated+hands"
        if GOALS[run.goal].seats > 1:
            return teams.play_beside(run.log.get("partner") or agent, agent, run, seed)
        return self.play(agent, run, seed)

    @_as_game_errors()
    def warm(self, agent: str, seats: int = 2) -> None:
        standby_for(agents.registry.find(agent)).warm(seats)

    @_as_game_errors()
    def player(self, agent: str, run: Run, seed: int) -> LivePlayer:
        return LivePlayer(agents.registry.find(agent), runs.setup_of(run), run.seat, seed)

    def umpire(self, run: Run) -> Umpire | None:
        return teams.umpire_of(runs.setup_of(run))

    def frames(self, clip: Clip) -> Iterable[ArrayLike]:
        recording, overlays = runs.recording_of(clip.run), Overlays(**clip.overlays)
        return rendering.pictures(recording, clip.start_tick, clip.end_tick, overlays)

    def patches(self, clip: Clip) -> Iterable[list[Patch]]:
        recording, overlays = runs.recording_of(clip.run), Overlays(**clip.overlays)
        return rendering.patches(recording, clip.start_tick, clip.end_tick, overlays)

    def whom_to_judge(self, played: Sequence[ScavengeSettings]) -> str:
        seats = {self.seats(settings) for settings in played}
        if seats <= {1}:
            return ""
        if max(seats) > 2:
            if 1 in seats:
                return _("If a clip shows several players, judge the one under the white arrow.")
            return _("Several players share this game. Judge the one under the white arrow.")
        if seats == {2}:
            return _("Two players share this game. Judge the one under the white arrow.")
        return _("If a clip shows two players, judge the one under the white arrow.")

    def what_else_shows(self, run: Run) -> object:
        # The hashes differ if the same keys met other items, and the picture then differs too.
        # Two seats may press the same keys, and each is marked in its own clip.
        return (run.hashes, run.seat, others) if (others := run.log.get("others")) else run.hashes

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        return picture_of(runs.level_of(level), width, height).copy()

    def place_of_click(self, level: StoredLevel, x: float, y: float) -> tuple[float, float]:
        left, top, width, height = rendering.map_box(runs.level_of(level))
        return (x * WIDTH - left) / width, (y * HEIGHT - top) / height

    def recording_file(self, run: Run) -> str:
        return recording_file.dumps(runs.recording_of(run))

    def setup_file(self, run: Run) -> str:
        return recording_file.dumps_setup(runs.setup_of(run))

    @_as_game_errors()
    def read_recording(self, text: str, among: Sequence[Run]) -> tuple[Run, Inputs]:
        recording = recording_file.loads(text, {runs.level_of(run.level) for run in among})
        if recording.others:
            # Nothing could show that it met the same partner, with the same lag, as the person.
            raise GameError(f"a run of {recording.setup.goal} cannot be brought from elsewhere")
        verify(recording)
        if not (run := next((run for run in among if runs.setup_of(run) == recording.setup), None)):
            raise GameError("no set of this study has its goal, level, rules and seed")
        return run, runs.inputs_of(recording)


def _setups(settings: ScavengeSettings, levels: Iterable[Level]) -> list[Setup]:
    rules = settings.rules
    rest = rules.scouting_seconds + rules.seconds, settings.challenge, settings.goal, asdict(rules)
    return [Setup(runs.stored(level), *rest) for level in levels]
