"""What must be in place before a phase opens, and what opening then fixes."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.text import Truncator, get_text_list

from replays.games import GameError
from replays.models import HUMAN
from replays.storage.models import LostFile
from studies.counted import analysed_members
from studies.design.sharing import shared_design
from studies.design.steps import Questionnaire
from studies.findings.live.planning import frozen_plan, latest_plan
from studies.findings.planned_size import shortfall_of
from studies.findings.planning import is_planned
from studies.languages.gaps import grouped
from studies.languages.wording import untranslated, words_in
from studies.live.readiness import doubts_on_live_step
from studies.media.checks import problems_of
from studies.media.texts import mentions_of
from studies.models import AgentVersion, Phase, Study
from studies.models.builds import steps_with_builds
from studies.naming import some_of
from studies.pool.audit import alike_in, audit_pool
from studies.pool.filmed import pending_films
from studies.pool.recorded import awaiting
from studies.pool.reuse.describing import doubts_on_reuse
from studies.pool.sufficiency import answer_of, shortfalls
from studies.pool.uploads.fitness import unfit
from studies.recruiting.earlier_studies import known_by_cookie_alone, unknown_studies
from studies.surveys.readiness import doubts_on_surveys


class Item(NamedTuple):
    name: str
    # Empty if all is well.
    problems: list[str]
    # Whether a problem keeps the phase shut. If not, a researcher may open in spite of it.
    blocks: bool = False


def checklist(phase: Phase) -> list[Item]:
    study, design = phase.study, phase.study.design

    def missing(value: object, advice: str) -> list[str]:
        return [] if value else [advice]

    items = [
        Item("Consent text", missing(words_in(design.consent.text) >= 20, "It is very short.")),
        Item("Contact", missing(design.contact, "Participants have nobody to ask.")),
        Item("Ethics reference", missing(design.ethics, "None is given.")),
        Item("Expected duration", missing(phase.design.minutes, "Participants are not told it.")),
        Item("Quota", missing(phase.design.quota, "The number of participants is not fixed.")),
        *_of_recruiting(phase),
        *build_items(phase),
    ]
    if len(design.languages) > 1:
        items.append(Item("Translations", list(_missing_translations(study))))
    if mentions_of(design):
        found = problems_of(study, [phase.kind])
        is_grave = any(each.is_grave for each in found)
        items.append(Item("Pictures and videos", [each.text for each in found], is_grave))
    if problems := list(_stale_agents(study)):
        items.append(Item("Saved agents", problems))
    # Such an agent makes no clips, so those that judges get were made while it was sound.
    if phase.kind == Phase.Kind.PLAY and (faults := list(dict.fromkeys(_faulty_agents(study)))):
        items.append(Item("Agents' models", faults, blocks=True))
    if phase.design.surveys:
        items.append(Item("Outside questionnaires", list(doubts_on_surveys(phase))))
    if phase.design.live_step:
        name = "Live test" if phase.design.live else "Squad"
        items.append(Item(name, list(doubts_on_live_step(phase))))
    if design.pool and design.pool.reuse:
        items.append(Item("Reused runs", list(doubts_on_reuse(study))))
    unplanned = "The study's size has not been simulated with its present design."
    too_few = [said] if (said := shortfall_of(phase)) else []
    if phase.design.live and not study.demo:
        items.append(Item("Power", missing(latest_plan(study), unplanned) + too_few))
    if phase.kind == Phase.Kind.JUDGE and not study.demo:
        items += [
            Item("Rendered pool", list(_pool_problems(study))[:1], blocks=True),
            Item(f"Enough for a {answer_of(study)}", list(shortfalls(study))),
            Item("Blinding audit", [finding.text for finding in audit_pool(study)]),
            Item("Power", missing(is_planned(study), unplanned) + too_few),
        ]
    return items


def registration(phase: Phase) -> dict[str, Any]:
    """All that opening freezes, with a hash to publish before the data comes."""
    study = phase.study
    design = shared_design(study.design, study.mask)
    frozen: dict[str, Any] = {"format": 1, "phase": phase.kind, "design": design}
    if phase.kind == Phase.Kind.JUDGE:
        members = analysed_members(study)
        frozen["clips"] = sorted(set(members.values_list("clip__fingerprint", flat=True)))
        with_one = (
            members.filter(source=HUMAN)
            if study.design.pool and study.design.pool.has_humans
            else members
        )
        frozen["sets"] = with_one.values("clip_set").distinct().count()
    text = json.dumps(frozen, sort_keys=True, indent=2, ensure_ascii=False) + "\n"
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    waived = [f"{item.name}: {problem}" for item in checklist(phase) for problem in item.problems]
    record = {"text": text, "sha256": sha256, "version": study.version.number, "waived": waived}
    if shortfall := shortfall_of(phase):
        record["shortfall"] = shortfall
    if phase.design.live:
        record["power"] = frozen_plan(study)
    if phase.kind == Phase.Kind.JUDGE:
        warnings = [finding.text for finding in audit_pool(study)]
        record["audit"] = {"warnings": warnings, "compared": alike_in(study)}
    return record


def _missing_translations(study: Study) -> Iterator[str]:
    for languages, texts in grouped(untranslated(study.design)):
        quoted = [f"“{Truncator(text).chars(40)}”" for text in texts]
        verb = "lack" if languages[1:] else "lacks"
        yield f"{get_text_list([*languages], 'and')} {verb} {some_of(quoted, 5)}."


def _stale_agents(study: Study) -> Iterator[str]:
    for row in AgentVersion.in_pool(study).filter(needs_retraining=True):
        yield f"{row} was made from the runs of someone who has withdrawn. Make it again."


def _faulty_agents(study: Study) -> Iterator[str]:
    """A game that the server steps may also fail to start here, and every run with it."""
    game, pool = study.design.installed_game, study.design.pool
    on_stage = pool.agents if pool and game and game.stage else []
    partners = study.design.live_step.agents if study.design.live_step else []
    for name in [*partners, *(on_stage or map(str, AgentVersion.in_pool(study)))]:
        try:
            study.design.game.check_sound(name)
        except GameError as error:
            yield str(error)


def build_items(phase: Phase) -> list[Item]:
    """Levels, agents and the build freeze together, so a misspelt name could not be mended."""
    design = phase.study.design
    if not (steps := steps_with_builds(design, phase.kind)):
        return []
    faults, doubts = [], []
    for step in steps:
        build = phase.study.builds.filter(name=step.build, fingerprint=step.fingerprint).first()
        if not build or LostFile.objects.filter(name=build.file.name).exists():
            state = "is lost from the storage" if build else "has not been uploaded"
            faults.append(f"The build '{step.build}' {state}. Upload its ZIP under Builds.")
            continue
        agents = design.pool.agents if design.pool and not step.practice else []
        for what, named in ("levels", step.levels), ("agents", agents):
            known = build.manifest[what]
            if known and (unknown := [name for name in named if name not in known]):
                faults.append(
                    f"The build '{build}' has the {what} {some_of(known, 10)}, "
                    f"and not {some_of(unknown, 5)}."
                )
        if agents and not build.manifest["agents"]:
            doubts.append(
                f"The build '{build}' lists no agents in a lookalike.json. "
                f"Make sure that it plays {some_of(agents, 10)}."
            )
    if settings.PUBLIC_URL.startswith("http://"):
        doubts.append("Browsers can film a build only over HTTPS, and LOOKALIKE_URL has http.")
    problems = list(dict.fromkeys(faults or doubts))
    return [Item("Web build", problems, blocks=bool(faults))]


def _of_recruiting(phase: Phase) -> Iterator[Item]:
    design, recruiter = phase.design, phase.design.recruiter
    problems = list(recruiter.problems())
    if recruiter.grants_credit and not phase.credit_token:
        problems.insert(0, f"{recruiter.label}'s credit token has not been entered.")
    yield Item("Completion codes", problems, blocks=True)
    questionnaires = [step for step in design.steps if isinstance(step, Questionnaire)]
    doubts = list(recruiter.doubts(questionnaires))
    if doubts or recruiter.way_back("no_place"):
        yield Item("Ways back", doubts)
    if phase.listings.filter(pilot=True).recruiting().exists():
        in_vain = "It is still recruiting, and its people would be turned away. Stop it first."
        yield Item("Pilot on Prolific", [in_vain])
    if unknown := unknown_studies(design.not_after):
        yield Item("Earlier studies", unknown, blocks=True)
    elif design.not_after:
        yield Item("Earlier studies", list(known_by_cookie_alone(design)))


def _pool_problems(study: Study) -> Iterator[str]:
    """Judging opens on a finished pool, which then stays as it is."""
    sets = study.sets.counted().kept()
    ready, needed = sets.ready().count(), study.design.sets_per_judge
    for source in study.design.pool.recorded if study.design.pool else []:
        if missing := awaiting(study, source).filter(pk__in=sets).count():
            yield f"{missing} sets wait for a recording of {source}: see `lookalike exportsetups`."
    if runs := len(pending_films(sets)):
        yield f"{runs} of the agents' runs have yet to be recorded, under Builds."
    if ready < sets.count():
        yield "Some clips are not rendered yet. Wait for the jobs, or retry those that failed."
    if reason := unfit(study):
        yield reason
    if ready < needed:
        yield f"Each judge needs {needed} sets of clips, and the pool has {ready}."
