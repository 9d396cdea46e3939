"""The methods of a live test. A sentence is there only if what it tells has happened."""

from collections.abc import Iterator
from typing import Any

from analysis.carelessness import MOST_POINTS
from replays.models import HUMAN
from studies.design.live import Live
from studies.findings.methods.words import count, listed

Found = dict[str, Any]


def of_the_matches(step: Live, found: Found) -> Iterator[str]:
    matches = found["matches"]
    if not matches["rounds"]:
        return
    yield (
        f"{count(matches['players'], 'player')} began {count(matches['rounds'], 'round')} with a "
        f"hidden partner, and {step.rounds} had been planned for each."
    )
    if matches["scripts"]:
        yield f"Scripts stood in for {matches['scripts']} of these players."
    if kinds := matches["kinds"]:
        yield from _draws(step, kinds, matches["draws"])
    if (alone := matches["not_randomised"])["rounds"]:
        yield (
            f"In {count(alone['rounds'], 'round')} there was nobody to draw within "
            f"{step.wait_seconds} s, so the partner was an agent. Such rounds were not randomised, "
            "and are not analysed."
        )
    yield f"Every partner's keys were held to a fixed delay of {step.delay_ms} ms, an agent's too."
    if matches["losses"]:
        lost = "; ".join(f"{row['in_words']}: {sum(row['rounds'])}" for row in matches["losses"])
        by_kind = listed(
            f"{kind['rounds'] - kind['analysed']} of {kind['rounds']} with "
            + (matches["baseline"] if name == HUMAN else name)
            for name, kind in kinds.items()
        )
        yield f"Of the randomised rounds, {by_kind} were left out ({lost})."


def _draws(step: Live, kinds: Found, draws: int) -> Iterator[str]:
    yield (
        "A draw took two players who were waiting, never the same two twice, and a fair coin "
        "decided whether they played together or each with an agent, on one level and seed."
    )
    made = [
        f"{kind['matches']} {'match' if kind['matches'] == 1 else 'matches'} "
        + ("of two players" if name == HUMAN else f"with {name}")
        for name, kind in kinds.items()
    ]
    # A draw gives one match of two players, or two with agents. Withdrawal erases the latter.
    missing = 2 * draws - sum(kind["matches"] * (1 + (n == HUMAN)) for n, kind in kinds.items())
    if missing > 0:
        made.append(
            f"{missing} more with an agent, whose player withdrew or is otherwise not in these data"
        )
    yield f"The {count(draws, 'draw')} gave {listed(made)}."
    if len(step.agents) > 1 and kinds.keys() - {HUMAN}:
        yield "A match's agent was picked from those that had played least."


def of_the_analysis(step: Live, found: Found) -> Iterator[str]:
    if not found["ratings"]:
        return
    labels, rows = step.rating.labels, found["sources"].values()
    yield (
        f"After a match, a player answered “{step.rating.text}” on {len(labels)} points, from "
        f"“{labels[0]}” to “{labels[-1]}”. The analysis has {count(found['ratings'], 'rating')} by "
        f"{count(found['judges'], 'player')}, from {count(found['draws'], 'draw')}."
    )
    if unfinished := found["unfinished"]:
        yield f"It keeps the ratings of {count(unfinished, 'player')} who did not finish."
    if orphans := found["partner_withdrew"]:
        yield f"It keeps {count(orphans, 'rating')} of partners who later withdrew."
    if not (tested := sum(row["p"] is not None for row in rows)):
        return
    yield (
        "An agent was called equivalent if the 90% interval of its difference from the mean rating "
        f"of {found['baseline']} lay within ±{step.rating_margin:g}, and otherwise different if "
        "the 95% interval lay wholly on one side."
    )
    yield _control(step)
    yield (
        "Intervals came from a jackknife over draws, plus the covariance between draws that share "
        "a player as judge or as partner, with Satterthwaite's degrees of freedom."
    )
    if tested > 1:
        yield f"The p-values of the {tested} agents were also adjusted by Holm's method."
    if any(row["p"] is not None for row in found["contrasts"]):
        yield "The agents' mean ratings were compared two by two with the same interval."


def _control(step: Live) -> str:
    if not step.control:
        return "There was no control, so the players' care in rating is unchecked."
    told = f"A pass also required that the control, {step.control}, was rated less human-like"
    guessing = ", and that a mixture model found under a quarter of the players rating at random"
    return f"{told}{guessing * (len(step.rating.labels) <= MOST_POINTS)}."
