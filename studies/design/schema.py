"""A whole study."""

import math
from operator import not_
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from replays.games.interface import SHARES, Game
from replays.games.registry import DEFAULT, PATHS, UPLOADS, game_named, games
from replays.schema import Part, require_distinct
from studies.design.base import Line, Markdown, Name, is_new
from studies.design.credit import Authors, Licence
from studies.design.judging import Judging
from studies.design.live import Live
from studies.design.paper import ForThePaper
from studies.design.phases import JudgePhase, PhaseDesign, PlayPhase
from studies.design.playing import Playing
from studies.design.pool import NO_CONTROL, Pool, completed
from studies.design.primary import with_pinned_primary
from studies.design.steps import Commentary, Step, Tutorial
from studies.design.translations import Language, Translation, codes

FORMAT = 1


class Consent(Part):
    text: Markdown
    minimum_age: int = Field(16, ge=1, le=99)
    # Whether to ask, as an optional tick, if the data may be shared openly.
    ask_to_share: bool = False
    # Whether to ask players, as an optional tick, if later studies may show their runs.
    ask_to_reuse: bool = Field(False, exclude_if=not_)
    # After this long, recruiter ids and audio are removed.
    retention_days: int | None = Field(None, ge=1, le=36_500)


class Design(Part):
    format: int = FORMAT
    slug: Name
    title: Line
    contact: Line | None = None
    # The reference of its approval.
    ethics: Line | None = None
    # Of the report and the data package.
    authors: Authors = None
    licence: Licence | None = None
    paper: ForThePaper = None
    # In a demo, simulated participants count and the pool keeps growing.
    demo: bool = False
    consent: Consent
    play: PlayPhase | None = None
    pool: Pool | None = None
    judge: JudgePhase | None = None
    # The first is the one that the study is written in.
    languages: Annotated[list[Language], BeforeValidator(codes)] = Field(["en"], min_length=1)
    translations: list[Translation] = Field([], max_length=5000)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct(self.languages, "language")
        require_distinct((entry.text for entry in self.translations), "translated text")
        return self

    @field_validator("format")
    @classmethod
    def _known_format(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release of Lookalike reads format {FORMAT}, not {version}")
        return version

    @field_validator("pool", mode="before")
    @classmethod
    def _completed_pool(cls, pool: Any, info: ValidationInfo) -> Any:
        if not (is_new(info) and isinstance(pool, dict)):
            return pool
        if "play" not in info.data:
            # It has an error of its own, so nothing says which game these agents are of.
            return pool | {"control": NO_CONTROL}
        play = info.data["play"]
        return completed(pool, _game_of(play.scored) if play else _game_named_in(pool))

    @field_validator("judge")
    @classmethod
    def _completed(cls, judge: JudgePhase | None, info: ValidationInfo) -> JudgePhase | None:
        """A new design spells out its defaults, so that what is stored is what judges get."""
        play, pool = info.data.get("play"), info.data.get("pool")
        if not (judge and pool and is_new(info) and "play" in info.data) or pool.awaits_its_game:
            return judge
        played = play.scored if play else pool.played
        steps = [
            _pinned(step, pool, _game_of(played)) if isinstance(step, Judging) else step
            for step in judge.steps
        ]
        has_own_try_out = any(isinstance(step, Tutorial | Playing) for step in steps)
        if played and judge.try_the_game and not has_own_try_out:
            first = next(at for at, step in enumerate(steps) if isinstance(step, Judging))
            steps[first:first] = _trying_out(played[0])
        judge = JudgePhase.model_validate(dict(judge) | {"steps": steps})
        return with_pinned_primary(judge, pool, _game_of(played))

    @model_validator(mode="after")
    def _judges_get_clips(self, info: ValidationInfo) -> Self:
        pool = self.pool
        if self.judge and not pool:
            raise ValueError("expected a field named 'pool', as there is a judging phase")
        if pool and pool.uploaded:
            if self.play or not self.judge:
                raise ValueError("pool.uploaded: expected a judging phase, and no playing phase")
        elif pool and (pool.reuse or pool.plays_alone):
            field = "pool.reuse" if pool.reuse else "pool.humans"
            if self.play or not self.judge:
                raise ValueError(f"{field}: expected a judging phase, and no playing phase")
            if self.slug in pool.reuse:
                raise ValueError("pool.reuse: expected other studies than this one")
            if is_new(info) and pool.played:
                _check_without_players(pool, field)
        elif not self.play:
            raise ValueError(
                "expected a field named 'play', or a pool of uploaded videos, of reused runs or "
                "without humans"
            )
        elif is_new(info):
            _check_steps(self.play)
            if pool:
                _check_fit(self.play.scored, pool)
        if pool and self.most_sets(pool) < self.sets_per_judge:
            assert self.judge
            trials, needed = self.judge.sets_per_judge, self.sets_per_judge
            more = f", and pairs of two humans {needed - trials} more" * (needed > trials)
            raise ValueError(
                f"pool: each of a judge's {trials} trials needs a set of its own{more}, but "
                f"play.quota, sets and sets_per_player allow only {self.most_sets(pool)}"
            )
        return self

    def most_sets(self, pool: Pool) -> float:
        if not (self.play and self.play.quota):
            return pool.sets or math.inf
        rounds = sum(step.rounds - step.calibration for step in self.play.scored)
        return min(pool.sets or math.inf, self.play.quota * min(rounds, pool.sets_per_player))

    @property
    def played(self) -> list[Playing]:
        """The steps that the scored runs are of, whether or not anyone plays them in this study."""
        if self.play:
            return self.play.scored
        return self.pool.played if self.pool else []

    @property
    def played_alone(self) -> list[Playing]:
        return [step for step in self.played if not isinstance(step, Live)]

    @property
    def live(self) -> Live | None:
        return self.play.live if self.play else None

    @property
    def live_step(self) -> Live | None:
        return self.play.live_step if self.play else None

    @property
    def squad(self) -> Live | None:
        return None if self.live else self.live_step

    @property
    def has_players(self) -> bool:
        """Its own, or an earlier study's. Those of uploads are not participants."""
        return bool(self.play or (self.pool and self.pool.reuse))

    @property
    def game(self) -> Game[Any]:
        """That of the clips."""
        return game_named(self._game_name)

    @property
    def installed_game(self) -> Game[Any] | None:
        """For the pages that must open even if the game is gone."""
        return games().get(self._game_name)

    @property
    def whom_to_judge(self) -> str:
        """It goes by the design alone, so it tells a judge nothing of one clip."""
        return self.installed_game.whom_to_judge(self.played) if self.installed_game else ""

    @property
    def _game_name(self) -> str:
        if self.played:
            return self.played[0].game or DEFAULT
        return PATHS if self.pool and self.pool.is_of_paths else UPLOADS

    @property
    def phases(self) -> dict[str, PhaseDesign]:
        both = {"play": self.play, "judge": self.judge}
        return {kind: phase for kind, phase in both.items() if phase}

    @property
    def sets_per_judge(self) -> int:
        if not (self.judge and self.pool):
            return 0
        steps, sources = self.judge.judging, self.pool.sources
        return max(
            sum(step.sets_needed(sources) for step in steps if step.is_for(condition))
            for condition in self.judge.conditions or [""]
        )


def _game_of(played: list[Playing]) -> Game[Any]:
    return played[0].adapter if played else game_named(DEFAULT)


def _game_named_in(pool: dict[str, Any]) -> Game[Any]:
    match pool:
        case {"play": [{"game": str(name)}, *_]}:
            if name not in games():
                raise ValueError(f"play: there is no game '{name}'. See LOOKALIKE_GAMES")
            return game_named(name)
    return game_named(DEFAULT)


def _pinned(step: Judging, pool: Pool, game: Game[Any]) -> Judging:
    sources = [pool.source_named(name, game) for name in step.sources]
    try:
        if None in sources:
            wanted = "human and some" if pool.has_humans else "two or more"
            raise ValueError(f"needs as sources {wanted} of {', '.join(pool.all_agents)}")
        return step.model_copy(update={"sources": sources}).fitted_to(pool.sources)
    except ValueError as error:
        raise ValueError(f"steps: '{step.name}' {error}") from None


def _trying_out(played: Playing) -> list[Step]:
    practice = {"id": "practice-run", "practice": True, "think_aloud": "none", "only": []}
    one_round = {"rounds": 1, "calibration": False, "order": ["shuffled"]}
    # A match needs a partner, so judges of teams get only the tutorial.
    alone = not isinstance(played, Live)
    steps: list[Step] = [played.model_copy(update=practice | one_round)] if alone else []
    if played.adapter.tutorial(goal := played.setups[0].goal):
        steps.insert(0, Tutorial.model_validate({"type": "tutorial", "goal": goal}))
    return steps


def _check_steps(play: PlayPhase) -> None:
    game = _game_of(play.scored)
    if any(step.adapter is not game for step in play.scored):
        raise ValueError("play.steps: expected one game in all the steps that are not practice")
    if not game.replays_in_browser and any(isinstance(step, Commentary) for step in play.steps):
        raise ValueError(f"play.steps: {game.name} cannot show a run again for a commentary")
    if any(isinstance(step, Tutorial) and not game.tutorial(step.goal) for step in play.steps):
        raise ValueError(f"play.steps: {game.name} has no tutorial. Use an instructions step")


def _check_without_players(pool: Pool, field: str) -> None:
    game = _game_of(pool.played)
    if any(step.adapter is not game for step in pool.played):
        raise ValueError(f"{field}: expected one game in all that is played")
    if game.films_itself:
        raise ValueError(
            f"{field}: the agents of a web build are filmed beside this study's own players, "
            "so it needs a playing phase"
        )
    _check_fit(pool.played, pool)


def _check_fit(played: list[Playing], pool: Pool) -> None:
    game = _game_of(played)
    if pool.recorded and not game.takes_recordings:
        raise ValueError(f"pool.recorded: {game.name} takes no recordings")
    if pool.recorded and any(isinstance(step, Live) for step in played):
        raise ValueError("pool.recorded: a clip of a team needs agents that can play here")
    if pool.match_score and not game.scores:
        raise ValueError(f"pool.match_score: {game.name} gives no score to match by")
    if game.scores == SHARES and (pool.match_score or 0) > 1:
        raise ValueError("pool.match_score: expected a share, which is 1 or less")
    for step in played:
        setup = min(step.setups, key=lambda each: each.seconds)
        for name in pool.agents:
            if not all(game.can_play(name, each) for each in step.setups):
                problem = f"{name} cannot play {setup.challenge}"
                if name == pool.control:
                    raise ValueError(f"pool.control: {problem}. Name another agent, or none")
                raise ValueError(f"pool.agents: {problem}")
        if pool.start + pool.shortest > setup.seconds:
            raise ValueError(
                f"pool.start: the runs of '{step.name}' last {setup.seconds} s, too short for "
                f"a clip of at least {pool.shortest} s that starts at {pool.start} s"
            )
