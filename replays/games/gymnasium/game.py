"""The adapter that makes a game of any environment."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.templatetags.static import static
from numpy.typing import ArrayLike
from PIL import Image

from replays.games import GameError
from replays.games.findings import Findings
from replays.games.gymnasium import agents, film, methods, recordings, rendering, trying
from replays.games.gymnasium.live.stage import GymnasiumStage
from replays.games.gymnasium.origins import adapter_at
from replays.games.gymnasium.policies import Recorded
from replays.games.gymnasium.process.messages import Facts
from replays.games.gymnasium.process.remote import Nursery, Remote
from replays.games.gymnasium.record import Record, Rules
from replays.games.gymnasium.settings import GymnasiumSettings, settings_with
from replays.games.interface import POINTS, Game, Inputs, Replay, Setup
from replays.models import Clip, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, pack_tiles
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH

# A level without a seed is pictured by what stays the same in this many.
SEEDS_IN_A_PICTURE = 9


class Gymnasium(Game[GymnasiumSettings]):
    takes_recordings = True
    scores, overlays = POINTS, ("timer", "score")

    def __init__(self, origin: str) -> None:
        self.adapter = adapter = adapter_at(origin)
        self.name, self.version = adapter.name, adapter.version
        self.title = adapter.env_id or adapter.name
        for name, agent in adapter.agents.items():
            if not re.fullmatch(r"(?!human$|none$)[a-z0-9][a-z0-9_-]{0,49}", name):
                raise TypeError(f"an agent needs a lower-case name of its own, unlike '{name}'")
            if not callable(agent):
                raise TypeError(f"the agent '{name}' must be a function, a class, Onnx or Recorded")
        self.nursery = Nursery(origin, adapter.seconds_for_a_step)
        self.stage = GymnasiumStage(self.nursery)
        self.Settings = settings_with(self._defaults)

    @cached_property
    def _tried(self) -> trying.Trial:
        try:
            return trying.trial(self.adapter, self.nursery)
        except GameError as error:
            raise GameError(f"{self.title} cannot be played. {error}") from None

    @cached_property
    def _facts(self) -> Facts:
        return trying.facts_of(self.nursery)

    def _defaults(self, stated: dict[str, Any]) -> dict[str, Any]:
        return trying.defaults(self.adapter, self._tried, stated.get("pace"))

    def examine(self) -> Findings:
        return trying.findings(self.name, self.adapter, self.nursery)

    # Designing

    def setups(self, settings: GymnasiumSettings) -> list[Setup]:
        rules, size = rules_of(settings), {"columns": settings.columns, "rows": settings.rows}

        def setup(name: str, seed: int | None) -> Setup:
            text = json.dumps({"environment": self.title, "version": self.version, "seed": seed})
            level = StoredLevel(name=name, text=text, **size)
            return Setup(level, settings.seconds, rules=rules._asdict(), seed=seed)

        return [setup(f"seed {seed}", seed) for seed in settings.seeds] or [setup("any seed", None)]

    def described(self, settings: GymnasiumSettings) -> str:
        return methods.described(self.title, rules_of(settings))

    def verifies(self, settings: GymnasiumSettings) -> bool:
        return settings.keep == "actions"

    def in_methods(self, settings: GymnasiumSettings) -> list[str]:
        return list(methods.sentences(rules_of(settings)))

    def lag_limit(self, settings: GymnasiumSettings) -> int | None:
        return settings.max_lag_ms if settings.pace == "real-time" else None

    # Playing

    def script_url(self) -> str:
        return static("js/gymnasium/adapter.js")

    def page_data(self, run: Run) -> dict[str, Any]:
        may_look_away = not Rules(**run.rules).needs_attention
        return {"instructions": self.adapter.instructions, "may_look_away": may_look_away}

    def accepts(self, run: Run, inputs: Inputs) -> bool:
        return False

    def replay(self, run: Run) -> Replay:
        """If the environment breaks down here, the job fails: the run itself may be sound."""
        record, problem = Record.of(run), ""
        if not record.over:
            problem = "It ends before its round does."
        elif not record.rules.filmed:
            with self._remote_for(run) as env:
                problem = _first_difference(env, record)
        score = {"points": round(sum(record.rewards), 6)}
        return Replay(problem, score, _path(record, run.level), lag_ms=record.lag_ms)

    def _remote_for(self, run: Run) -> Remote:
        if run.rules_version != self.version:
            raise GameError(
                f"This run needs version {run.rules_version} of {self.name}, not {self.version}."
            )
        return Remote(self.nursery)

    # Agents

    def agents(self) -> list[str]:
        return list(dict.fromkeys([*self.adapter.agents, *agents.BUILT_IN]))

    def can_play(self, agent: str, setup: Setup) -> bool:
        if isinstance(recorded := self.adapter.agents.get(agent), Recorded):
            self.check_sound(agent)
            if str(setup.seed) not in recorded.episodes:
                seeds = ", ".join(list(recorded.episodes)[:20])
                raise GameError(
                    f"{agent} has only recorded seeds. Set the step's seeds to: {seeds}"
                )
        return True

    def check_sound(self, agent: str) -> None:
        if self.pinned(agent) not in self.adapter.agents:
            with Remote(self.nursery) as env:
                env.ask()
        elif fault := trying.fault_of(agent, self.adapter, self.nursery):
            raise GameError(fault)

    def play(self, agent: str, run: Run, seed: int) -> Inputs:
        # With the human's moves, or on a level with a fixed seed every set would get the same luck.
        rng, own = random.Random(f"{agent}/{seed}/{run.keys}"), self.adapter.agents.get(agent)
        controls = self._facts.controls
        with self._remote_for(run) as env:
            if own:
                decide: agents.Decide = lambda _: env.ask(("act", agent))[0]  # noqa: E731
            else:
                decide = agents.BUILT_IN[agent]([each["action"] for each in controls], rng)
            at_rest = min(controls, key=lambda each: bool(each["keys"]))["action"]
            late = not isinstance(own, Recorded)
            return agents.play(env, Record.of(run), decide, at_rest, rng, late)

    def stand_in(self, run: Run, seed: int) -> Inputs:
        return self.play("wanderer", run, seed)

    # Pictures

    def frames(self, clip: Clip) -> Iterator[ArrayLike]:
        record = Record.of(clip.run)
        frames = (
            film.images_in(clip.run) if record.rules.filmed else self._replayed(clip.run, record)
        )
        return rendering.pictures(clip, record, frames)

    def _replayed(self, run: Run, record: Record) -> Iterator[Image.Image]:
        with self._remote_for(run) as env:
            for call, expected in zip(record.calls(), record.hashes, strict=True):
                moment, frame = env.ask(call, ("frame",))
                if moment.hash != expected:
                    raise GameError(f"{self.title} has changed: it plays this run differently.")
                yield Image.fromarray(frame)

    def what_else_shows(self, run: Run) -> object:
        log = run.log
        return (
            (run.pk,) if run.rules["filmed"] else (run.seed, run.rules, log["actions"], run.hashes)
        )

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        seed = json.loads(level.text)["seed"]
        with Remote(self.nursery) as env:
            seeds = range(SEEDS_IN_A_PICTURE) if seed is None else [seed]
            frames = [env.ask(("reset", each), ("frame",))[1] for each in seeds]
        sized = [np.asarray(Image.fromarray(frame).resize((width, height))) for frame in frames]
        return Image.fromarray(np.median(sized, axis=0).astype(np.uint8)).convert("RGBA")

    def place_of_click(self, level: StoredLevel, x: float, y: float) -> tuple[float, float]:
        left, top, width, height = rendering.box_of(self._facts.size)
        return (x * WIDTH - left) / width, (y * HEIGHT - top) / height

    # Files

    def setup_file(self, run: Run) -> str:
        return json.dumps(recordings.setup_of(run), indent=2) + "\n"

    def read_recording(self, text: str, among: Sequence[Run]) -> tuple[Run, Inputs]:
        run, decide = recordings.read(text, among)
        if run.rules["filmed"]:
            raise GameError("the environment does not repeat, so recorded actions would not fit it")
        with self._remote_for(run) as env:
            rng = random.Random(run.seed)
            return run, agents.play(env, Record.of(run), decide, None, rng, late=False)


def rules_of(settings: GymnasiumSettings) -> Rules:
    assert settings.steps_per_second
    return Rules(
        settings.seconds,
        settings.episodes,
        real_time=settings.pace == "real-time",
        steps_per_second=settings.steps_per_second,
        real_timing=settings.timing == "real",
        max_lag_ms=settings.max_lag_ms,
        filmed=settings.keep == "frames",
        one_seed=bool(settings.seeds),
    )


def _first_difference(env: Remote, record: Record) -> str:
    for number, (call, expected) in enumerate(zip(record.calls(), record.hashes, strict=True)):
        if env.ask(call)[0].hash != expected:
            return f"Its replay differs at move {number}. The game may need `keep: frames`."
    return ""


def _path(record: Record, level: StoredLevel) -> bytes:
    """A move without a position stays at the one before it."""
    if not (first := next(filter(None, record.places), None)):
        return b""
    places = [first]
    for place in record.places:
        places.append(place or places[-1])
    moves = record.moves_on_show()[:: TICKS_PER_SECOND // SAMPLES_PER_SECOND]
    return pack_tiles(np.array(places[1:])[moves] * level.size, level.size)
