"""From the slugs in a design to studies that its author may reuse, and to what those played."""

from typing import Any

from django.contrib.auth.models import User
from pydantic import ValidationError

from studies.design.parsing import StudyError, expectation
from studies.design.playing import Playing
from studies.design.pool import Pool
from studies.design.schema import Design
from studies.models import Participant, Role, Study
from studies.teams.roles import role_in

# As the console shows a participant's id.
SHORTEST_ID = 8


def lock_named(design: Design) -> None:
    """Before the study that reuses them, as a withdrawal does."""
    for earlier in Study.objects.filter(slug__in=design.pool.reuse if design.pool else []):
        earlier.lock()


def owned_studies(slugs: list[str], by: User | None) -> list[Study]:
    """`by` is None for the operator. Another's study is refused in the words for a missing one."""
    found = {each.slug: each for each in Study.objects.filter(slug__in=slugs)}
    for slug in slugs:
        if slug not in found or (by and role_in(found[slug], by) != Role.OWNER):
            whose = "that you own " if by else "here "
            raise StudyError(f"pool.reuse: no study {whose}has the slug “{slug}”.")
        if reason := obstacle(found[slug]):
            raise StudyError(f"pool.reuse: {reason}")
    return [found[slug] for slug in slugs]


def obstacle(earlier: Study) -> str:
    """Why no study could take its runs, if so."""
    design, name = earlier.design, f"“{earlier.slug}”"
    if design.pool and design.pool.reuse:
        return f"{name} has no players of its own. Name its source: {', '.join(design.pool.reuse)}."
    if not design.play:
        return f"{name} has no playing phase, so no player was asked there."
    if game := design.play.missing_game:
        return f"{name} was played in {game}, which is no longer installed."
    if not design.played_alone:
        return f"{name} was played with partners, and the runs of a match cannot be reused."
    if design.play.is_filmed:
        return f"{name} was played in a web build, whose agents can be filmed only in that study."
    return ""


def completed_from(design: Design, earlier: list[Study]) -> Design:
    """With what those studies played, and so with its agents pinned and its judges' practice."""
    assert design.pool
    return with_played(design, _played(design.pool, earlier))


def with_played(design: Design, played: list[Playing]) -> Design:
    content = design.model_dump(mode="json", exclude_none=True)
    steps = [step.model_dump(mode="json", exclude_none=True) for step in played]
    if content["pool"].get("play", steps) != steps:
        judge = content["judge"]
        judge["steps"] = [step for step in judge["steps"] if not _is_default_try_out(step)]
    content["pool"]["play"] = steps
    try:
        return Design.model_validate(content, context={"folder": None})
    except ValidationError as error:
        problems = (": ".join(map(str, [*e["loc"][:1], expectation(e)])) for e in error.errors())
        raise StudyError("\n".join(problems)) from None


def _is_default_try_out(step: dict[str, Any]) -> bool:
    return step.get("id", step["type"]) in ("tutorial", "practice-run")


def _played(pool: Pool, earlier: list[Study]) -> list[Playing]:
    steps = [step for study in earlier for step in study.design.played_alone]
    known = list(dict.fromkeys(step.setups[0].challenge for step in steps))
    if unknown := [name for name in pool.challenges if name not in known]:
        raise StudyError(
            f"pool.challenges: the reused players played {', '.join(known)}, not {unknown[0]}."
        )
    played: list[Playing] = []
    for step in steps:
        # Its conditions are the other study's.
        bare = step.model_copy(update={"only": []})
        if step.setups[0].challenge in (pool.challenges or known) and bare not in played:
            played.append(bare)
    return played


def check_held_out(pool: Pool, before: Pool | None) -> None:
    """A misspelt id would leave in the very player who was meant to be out. One that the study
    had `before` was checked then, and its player may have withdrawn since."""
    known = {*without_the_withdrawn(pool).held_out, *(before.held_out if before else ())}
    if unknown := [name for name in pool.held_out if name not in known]:
        raise StudyError(
            f"pool.held_out: no player of the reused studies has the id “{unknown[0]}”. Give at "
            f"least its first {SHORTEST_ID} characters, or leave it out if they have withdrawn."
        )


def without_the_withdrawn(pool: Pool) -> Pool:
    """For a new study, in which the id of someone who has withdrawn would be refused."""
    players = Participant.objects.filter(phase__study__slug__in=pool.reuse, phase__kind="play")
    ids = list(players.values_list("pk", flat=True))
    known = [name for name in pool.held_out if any(is_id_of(name, each.hex) for each in ids)]
    return pool.model_copy(update={"held_out": known})


def is_id_of(typed: str, player: str) -> bool:
    """Whether an id, whole as in an export or short as in the console, is of this player."""
    start = typed.replace("-", "")
    return len(start) >= SHORTEST_ID and player.startswith(start)
