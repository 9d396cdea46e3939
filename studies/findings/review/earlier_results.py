"""What earlier studies found with the human runs that this one reuses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from analysis.summary import by_pair, by_source
from replays.games.registry import games
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.findings.agent_versions.choosing import judged_family
from studies.findings.choices import for_the_verdict, judged_pairs
from studies.findings.judgments import question_of, rated
from studies.findings.peeking import is_under_way
from studies.models import Study
from studies.pool.origins import earlier_studies
from studies.teams.roles import may_reach, role_in

Record = dict[str, Any]
_OF_A_VERDICT = "verdict", "difference", "difference_low", "difference_high"


def earlier_results(study: Study) -> list[Record]:
    """A stranger's study of the same runs is not even named."""
    if not (origins := list(earlier_studies(study))):
        return []
    family = judged_family(study)
    before = list(takewhile(lambda each: each != study, family))
    own, found = _human_runs(study), []
    for other in (each for each in family if each in before or each in origins):
        withheld = _why_withheld(study, other)
        if (shared := own & _human_runs(other)) and (other in origins or withheld != "team"):
            about = {"slug": other.slug, "title": other.mask(other.title), "runs": len(shared)}
            rows = [] if withheld else list(_verdicts(other, _runs_played(study)))
            found += [about | {"withheld": withheld, "rows": rows}] if rows or withheld else []
    return found


def as_shown(study: Study, records: list[Record], judgments: Record) -> list[Record]:
    """With this study's own difference beside each. A stored result may be older than a team."""
    shown = []
    for record in records:
        if other := Study.objects.filter(slug=record["slug"]).first():
            withheld = _why_withheld(study, other) or record["withheld"]
            rows = [row | _here(row, judgments) for row in record["rows"]]
            shown.append(record | {"withheld": withheld, "rows": [] if withheld else rows})
    return shown


def _here(row: Record, judgments: Record) -> Record:
    own = judgments.get(row["evidence"], {}).get("sources", {}).get(row["source"], {})
    lows: list[Any] = [each.get("difference_low") for each in (row, own)]
    highs: list[Any] = [each.get("difference_high") for each in (row, own)]
    return {
        "limit": 0.5 if row["evidence"] == "choices" else None,
        "here": own.get("difference"),
        "here_low": lows[1],
        "here_high": highs[1],
        "is_apart": None not in lows + highs and max(lows) > min(highs),
    }


def _why_withheld(study: Study, other: Study) -> str | None:
    """One report serves a whole team, so all who can read it must be allowed the other's too."""
    readers = [
        each.user for each in study.team.all() if may_reach(role_in(study, each.user), "results")
    ]
    if readers:
        is_allowed = all(may_reach(role_in(other, user), "results") for user in readers)
    else:
        is_allowed = other in earlier_studies(study) or not other.team.exists()
    if not is_allowed:
        return "team"
    return "hidden" if is_under_way(other) else None


def _human_runs(study: Study) -> set[object]:
    return set(analysed_members(study).filter(source=HUMAN).values_list("run", flat=True))


def _runs_played(study: Study) -> dict[str, set[object]]:
    """Each agent's, by their inputs. An uploaded video has none."""
    runs = defaultdict[str, set[object]](set)
    members = analysed_members(study).exclude(source=HUMAN).filter(run__game__in=games())
    for source, *inputs in members.values_list("source", "run__level", "run__seed", "run__keys"):
        runs[source].add(repr(inputs))
    return runs


def _verdicts(study: Study, played_here: dict[str, set[object]]) -> Iterator[Record]:
    played_there = _runs_played(study)
    ratings, pairs = rated(study), judged_pairs(study)
    choices = for_the_verdict(pairs) if len(pairs) else pairs
    for evidence, table, summary_of in (
        ("ratings", ratings, by_source),
        ("choices", choices, by_pair),
    ):
        question = question_of(study, pairs=evidence == "choices")
        for name, row in (summary_of(table, question) if len(table) else {}).items():
            if row["verdict"]:
                yield {key: row[key] for key in _OF_A_VERDICT} | {
                    "source": name,
                    "is_control": name == question.control,
                    "runs_here": len(played_here[name]),
                    "same_runs": len(played_here[name] & played_there[name]),
                    "evidence": evidence,
                    "points": question.scale[1],
                    "judges": table["judge"].nunique(),
                    "simulated": bool(table["simulated"].any()),
                }
