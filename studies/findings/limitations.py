"""What this study's own design and data leave open. A sentence appears only where it applies."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from analysis.verdict import LEAST_JUDGES
from replays.models import HUMAN
from studies.design.schema import Design
from studies.findings.ablations import gaps_among, primary_gaps
from studies.findings.live.limitations import live_limitations
from studies.findings.methods.words import count, listed
from studies.findings.precision import precision_of
from studies.findings.review.grouping import NO_ANSWER
from studies.findings.review.sensitivity import AT_EQUAL_SCORE
from studies.findings.software import basis_of
from studies.models import Study

Found = dict[str, Any]

# Krippendorff's least alpha for tentative conclusions.
LOW_AGREEMENT = 0.667
MANY_LOST, MOST = 0.1, 0.75
MOST_PAIRS_TOLD = 3


def limitations(
    study: Study, judgments: Found, review: Found, earlier: Sequence[Found]
) -> dict[str, list[str]]:
    """By their headings. There are none while either result is of another design or release."""
    if not judgments.get("basis") == review.get("basis") == basis_of(study):
        return {}
    found: dict[str, Iterator[str]] = {}
    if (step := study.design.live) and judgments.get("live", {}).get("ratings"):
        found["The sample"] = _sample(study, judgments, review)
        found |= live_limitations(step, judgments["live"], review)
    if judgments.get("simulated", {}).get("of_answers"):
        found |= {
            "The sample": _sample(study, judgments, review),
            "The setting": _setting(study.design, judgments, review),
            "The agents": chain(_agents(review), _unsaid(judgments, review), _rejudged(earlier)),
            "Other explanations": _confounds(study.design, judgments, review),
            "The evidence": _evidence(study, judgments, review),
        }
    return {heading: said for heading, each in found.items() if (said := list(each))}


def _sample(study: Study, judgments: Found, review: Found) -> Iterator[str]:
    scripted = judgments.get("simulated", {})
    if scripted.get("answers"):
        yield (
            f"Scripts gave {scripted['answers']} of the {scripted['of_answers']} answers. Those "
            "are made up, and say nothing of the agents or of how people judge. A script knows "
            "who played, and favours the agents in the pool's order."
        )
    if scripted.get("sets") and study.design.pool and study.design.pool.has_humans:
        yield (
            f"A script played the baseline in {scripted['sets']} of the {scripted['of_sets']} "
            "sets, where no agent was compared with a person."
        )
    for phase in review["phases"]:
        role = "player" if phase["kind"] == "play" else "judge"
        if phase["recruiter"] and phase["people"]:
            yield (
                f"The {count(phase['people'], role)} chose to take part (recruited through: "
                f"{phase['recruiter']}), so they are no random sample of a population."
            )
    for table in review["participants"]:
        for question in [] if table["simulated"] else table["questions"]:
            for group in [] if question["several"] else question["groups"]:
                is_telling = question["id"] in ("age", "gender", "gaming_skill")
                if is_telling and group["share"] >= MOST and NO_ANSWER not in group["answer"]:
                    yield (
                        f"Of the {table['role']}, {group['share']:.0%} answered "
                        f"“{group['answer']}” to “{question['text']}”."
                    )
    for flow in judgments["flow"]:
        if (lost := sum(n for _, n in flow["left_out"])) > MANY_LOST * flow["started"]:
            yield (
                f"Of the {flow['started']} who began {flow['phase'].lower()}, {lost} did not "
                "finish or were left out, and they may differ from those who remain."
            )


def _setting(design: Design, judgments: Found, review: Found) -> Iterator[str]:
    assert design.pool
    sources = review["sources"]
    tasks = list(dict.fromkeys(f"“{step.setups[0].challenge}”" for step in _playable(design)))
    if levels := max((row["levels"] or 0 for row in sources), default=0):
        of = f" of {listed(tasks)}" if tasks else ""
        yield (
            f"All clips come from {count(levels, 'level')}{of} in one game. The results may not "
            "carry over to other levels, tasks or games."
        )
    yield from judgments.get("part_shown", [])
    if design.pool.seconds:
        yield (
            "Judges did not play with or against a clip's player. What shows only in other parts "
            "of a run, over longer play or in interaction is untested."
        )
    if design.pool.uploaded:
        yield (
            f"The {design.pool.uploaded_as} were made and chosen outside Lookalike, which cannot "
            "check who played them, or that all sources were sampled alike."
        )
    if not design.pool.has_humans:
        yield "No human runs were judged, so even the best agent may be far from human-like."
    for row in sources:
        if row["source"] == HUMAN and row["players"]:
            clips, players = count(row["clips"], "clip"), count(row["players"], "player")
            yield (
                f"The baseline is {clips} by {players}. Players of another skill or style could "
                "give other verdicts."
            )
    if earlier := listed(
        f"“{each['title']}” ({each['slug']})" for each in review["ethics"]["reused"]
    ):
        yield (
            f"The baseline's runs are from {earlier}, so this is no independent replication of any "
            "study that judged them, and an agent may have been chosen in view of its results."
        )


def _playable(design: Design) -> list[Any]:
    return design.played if design.installed_game else []


def _agents(review: Found) -> Iterator[str]:
    agents = [row for row in review["sources"] if row["source"] != HUMAN]
    if unknown := [r["label"] for r in agents if not (r["training"] or r["described_as"])]:
        yield f"This report cannot say whether {listed(unknown, 'or')} was trained, or on what."
    if learned := [row["label"] for row in agents if row["is_learned"]]:
        yield (
            f"{listed(learned)} {'each ' * (len(learned) > 1)}played with a single trained model. "
            "Another seed or other training data may give another, and the intervals do not take "
            "that in: the results are about the model, and not about the method of training."
        )
    sets = review["audit"]["now"]["sets"]
    for row in agents:
        if levels := row["levels_trained_on"]:
            yield (
                f"{row['label']} was trained on {levels} of the {count(row['levels'], 'level')} on "
                "which it was judged, so it may do worse on levels that are new to it."
            )
        if players := row["players_trained_on"]:
            yield (
                f"{row['label']} was fitted to {count(players, 'player')} whose runs are also in "
                "the baseline, which favours it."
            )
        if row["levels"] and row["clips"] < MOST * sets:
            yield (
                f"{row['label']} played alike in several sets, so its result rests on "
                f"{count(row['clips'], 'different clip')} in {sets} sets."
            )


def _unsaid(judgments: Found, review: Found) -> Iterator[str]:
    """The primary comparison comes first."""
    told = [*dict.fromkeys([*primary_gaps(judgments, review), *gaps_among(review["sources"])])]
    yield from told[:MOST_PAIRS_TOLD]
    if more := len(told[MOST_PAIRS_TOLD:]):
        yield f"The like holds for {count(more, 'more pair')} of agents."


def _rejudged(earlier: Sequence[Found]) -> Iterator[str]:
    for study in earlier:
        for row in study["rows"]:
            if None not in (row["difference"], row["here"]) and not row.get("is_control"):
                apart = ", and the intervals do not overlap" * row["is_apart"]
                yield (
                    f"{row['source']} was judged against these runs before, in “{study['slug']}”. "
                    f"By {'ratings' if row['evidence'] == 'ratings' else 'pairs'}, it differed "
                    f"from the baseline by {row['difference']:+z.2f} there, and by "
                    f"{row['here']:+z.2f} here{apart}."
                )


def _confounds(design: Design, judgments: Found, review: Found) -> Iterator[str]:
    assert design.judge and design.pool
    if topics := judgments.get("audit_topics"):
        yield (
            "Judges may have gone by something besides the manner of play, as the blinding audit "
            f"warns about {listed(topics)}."
        )
    if design.pool.has_humans and not design.pool.control_source:
        yield "There was no control source, so careless judging could make an agent look human."
    if not design.judge.has_attention_checks:
        yield "The design has no attention check."
    if lost := review["audit"]["clips_lost"]:
        yield f"Since the pool was frozen, {count(lost, 'clip')} left the analysis."
    table = review["sensitivity"] or {"columns": [], "rows": []}
    for at, column in enumerate(table["columns"]):
        changed = [r["label"] for r in table["rows"] if _differ(r["cells"][0], r["cells"][at])]
        what = f"changes whether the interval of {listed(changed)} holds 0" if changed else ""
        if what and column.startswith("With the"):
            yield f"The exclusions matter: adding the judges who were left out {what}."
        if what and column == AT_EQUAL_SCORE:
            yield f"The score may matter: adjusting for it, which also costs precision, {what}."


def _differ(one: Found | None, other: Found | None) -> bool:
    if not (one and other) or None in (one["low"], other["low"]):
        return False
    return bool((one["low"] <= 0 <= one["high"]) != (other["low"] <= 0 <= other["high"]))


def _evidence(study: Study, judgments: Found, review: Found) -> Iterator[str]:
    judging = next(phase for phase in review["phases"] if phase["kind"] == "judge")
    if not judging["frozen"]:
        yield "The analysis was not frozen before these answers came, so it is all exploratory."
    elif judgments["looks"] or study.demo:
        yield (
            "The results could be seen before judging closed. If they swayed when it stopped, the "
            "intervals are too narrow."
        )
    if judging["planned"] and judging["planned"] > (reached := judging["finished"]):
        yield f"Only {reached} of the {judging['planned']} judges who were planned are included."
    if not (primary := judgments.get("primary")):
        if len([row for row in review["sources"] if not row["is_control"]]) > 2:
            yield "No comparison was named as primary, and several were made."
    elif (other := primary.get("other")) and other["relation"] == "differs":
        yield "Ratings and pairs give different answers to the primary comparison."
    elif other and other["relation"] == "open":
        yield f"The {other['by']} do not settle the primary comparison."
    yield from _imprecision(judgments)
    yield from _of_the_ratings(judgments.get("ratings", {}))


def _imprecision(judgments: Found) -> Iterator[str]:
    for kind, by in ("ratings", "ratings"), ("choices", "pairs"):
        rows = judgments.get(kind, {}).get("sources", {}).values()
        if unsure := [row["label"] for row in rows if row["verdict"] == "inconclusive"]:
            yield f"By {by}, the verdict on {listed(unsure)} is inconclusive, which is no pass."
    rows = precision_of(judgments)
    for row in rows:
        if row.get("is_primary") and not row["is_settled"]:
            yield (
                f"In the primary comparison, a true difference in {row['measure']} of under about "
                f"{row['detectable']:.2f} could well have been missed."
            )
    for measure in dict.fromkeys(row["measure"] for row in rows):
        verdicts = [row for row in rows if row["measure"] == measure and "margin" in row]
        if verdicts and all(row["passable"] > row["margin"] for row in verdicts):
            best = max(row["chance_to_pass"] for row in verdicts)
            often = f"pass at most about {best:.0%} of the time"
            yield (
                f"The study is small for a margin of ±{verdicts[0]['margin']:.4g} in the {measure}"
                ": even an agent exactly like the baseline would "
                f"{often if best >= 0.05 else 'almost never pass'}."
            )


def _of_the_ratings(ratings: Found) -> Iterator[str]:
    if ratings.get("judges", 0) < LEAST_JUDGES:
        return
    if (alpha := ratings["alpha_ordinal"]) is not None and alpha < LOW_AGREEMENT:
        yield (
            f"Judges often disagreed on a clip (Krippendorff's alpha {alpha:z.2f}), so the results "
            "hold for the mean over judges, and not for each judge."
        )
    if (
        share := ratings["sources"].get(HUMAN, {}).get("judged_human")
    ) is not None and share < MOST:
        yield (
            f"The baseline itself was judged human in only {share:.0%} of its ratings, so to match "
            "it is not to be always taken for a person."
        )
