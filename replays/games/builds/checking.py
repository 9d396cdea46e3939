"""What `checkgame` finds out about a web build."""

import re
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from replays.builds import BuildError
from replays.builds.films import Report, developed
from replays.builds.packing import MANIFEST, Packed, packed
from replays.builds.sandbox import SCRIPT
from replays.builds.sources import PAGE
from replays.games.builds.trial import Trial, find_browser, try_out
from replays.games.findings import Findings
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH
from replays.uploads import videos

SEED, PERSON_SECONDS, AGENT_SECONDS, LOAD_SECONDS = 7, 1, 2, 60
# Of the agents, and of the levels.
MOST_TRIED = 4
UNTRIED = "loading, a short run, the agents, the same seed twice, and requests to other hosts"


def check(path: Path) -> Findings:
    """`path` is a ZIP or a folder."""
    found = Findings(path.name or path.resolve().name)
    try:
        with packed(path, found.game) as build:
            _read(build, found)
            if not found.problems:
                _run(build, found)
    except BuildError as error:
        found.problems.append(str(error))
    return found


def _read(build: Packed, found: Findings) -> None:
    found.facts |= {
        "files": len(build.entries),
        "megabytes to download": round(build.file.seek(0, 2) / 10**6, 1),
        "fingerprint": build.fingerprint[:12],
        "levels": build.manifest.levels,
        "agents": build.manifest.agents,
    }
    with zipfile.ZipFile(build.file) as archive:
        page = archive.read(PAGE).decode(errors="replace")
    if SCRIPT not in page:
        found.problems.append(f'{PAGE} needs <script src="{SCRIPT}"></script> before its own.')
    if re.search(r"GODOT_THREADS_ENABLED\s*=\s*true", page):
        found.problems.append("A sandbox has no threads. Export it with Thread Support off.")
    if not build.manifest.agents:
        found.lacks.append(
            f"It names no agents, so only `random` can be tried. List them in {MANIFEST}."
        )


def _run(build: Packed, found: Findings) -> None:
    setups = _setups(build)
    try:
        if not (browser := find_browser()):
            raise OSError("none was found. Install it, or set CHROMIUM to its path")
        trial = try_out(browser, build, setups)
    except OSError as error:
        found.facts["not tried"] = UNTRIED
        found.lacks.append(f"It was not run, which needs Chromium: {error}.")
        return
    reports = [
        _outcome(trial, number, setups[number], found) for number in range(len(trial.outcomes))
    ]
    if blocked := sorted({each for outcome in trial.outcomes for each in outcome["blocked"]}):
        found.facts["blocked requests"] = blocked
        found.lacks.append("It asks for things outside its ZIP, and gets none. Put them in it.")
    if trial.missing:
        found.facts["missing files"] = sorted(trial.missing)[:20]
    if found.problems and trial.errors:
        found.problems.append(f"The browser's console says: {trial.errors[0]}")
    if person := reports[0]:
        found.facts["seconds until ready"] = round(trial.outcomes[0]["ready_after"], 1)
        found.facts["runs tried"] = len(reports)
        _what_it_reports([each for each in reports if each], person, found)
        first, again = reports[1:3]
        if first and again and first.places:
            found.repeatable = first == again
        if found.repeatable is False:
            found.lacks.append(
                "An agent played the same seed twice, and not alike. Draw the game's chance from "
                "Lookalike.seed, or agents will not meet what their players met. An agent's own "
                "chance comes from Lookalike.agentSeed."
            )


def _setups(build: Packed) -> list[dict[str, Any]]:
    """A person who presses nothing, the first agent twice, then the other agents and levels."""
    level, *levels = build.manifest.levels[:MOST_TRIED] or ["default"]
    agent, *agents = build.manifest.agents[:MOST_TRIED] or ["random"]
    person = {"level": level, "seed": SEED, "seconds": PERSON_SECONDS, "load_seconds": LOAD_SECONDS}
    played = person | {"agent": agent, "seconds": AGENT_SECONDS, "fps": TICKS_PER_SECOND}
    return [
        *(person, played, played),
        *(played | {"agent": other} for other in agents),
        *(played | {"level": other, "seconds": PERSON_SECONDS} for other in levels),
    ]


def _outcome(trial: Trial, number: int, setup: dict[str, Any], found: Findings) -> Report | None:
    outcome, agent = trial.outcomes[number], setup.get("agent")
    which = f"The run of {agent or 'a person'} on {setup['level']}"
    try:
        if "failure" in outcome:
            raise BuildError(outcome["failure"])
        report = Report.model_validate(outcome["report"], strict=False)
        with developed(BytesIO(trial.films[number])) as film:
            if film.ticks > 1:
                last = (film.ticks - 1) / TICKS_PER_SECOND
                [picture] = videos.pictures(film.webm, which, last, 1 / TICKS_PER_SECOND)
                if picture.max() < 8:
                    raise BuildError("its film is black. Give Lookalike.ready the game's canvas")
    except (BuildError, ValidationError) as error:
        cause = "its report is impossible" if isinstance(error, ValidationError) else error
        if (problem := f"{which} failed: {cause}") not in found.problems:
            found.problems.append(problem)
        return None
    is_still = setup["seconds"] == AGENT_SECONDS and len(set(report.places)) == 1
    lack = f"{agent} did not move in {AGENT_SECONDS} s. A run that never moves gives no clip."
    if is_still and lack not in found.lacks:
        found.lacks.append(lack)
    return report


def _what_it_reports(reports: list[Report], person: Report, found: Findings) -> None:
    width, height = person.canvas
    found.facts["canvas"] = f"{width}x{height}"
    found.facts["events"] = sorted({event[1] for each in reports for event in each.events})
    if not any(each.places for each in reports):
        found.lacks.append("It gives no position, so it has no heatmaps. Call Lookalike.position.")
    if all(each.points is None for each in reports):
        found.lacks.append("It gave no score. Call Lookalike.score whenever that changes.")
    if abs(width / height - WIDTH / HEIGHT) > 0.02:
        found.lacks.append(f"Its clips will have black bars. Make its canvas {WIDTH} × {HEIGHT}.")
