"""Where the human runs came from, in a study that had no players of its own."""

from collections.abc import Iterator

from studies.counted import analysed_runs
from studies.design.pool import Pool
from studies.findings.methods.playing import described
from studies.findings.methods.words import count, listed
from studies.models import Study
from studies.pool.reuse.describing import Account, accounts


def sentences(study: Study, pool: Pool) -> Iterator[str]:
    if pool.reuse:
        yield "This study had no playing phase: it reused runs whose players had agreed to that."
        yield from map(_taken, accounts(study))
        yield (
            "A player was held out if the lab had a record of training or tuning one of these "
            "agents on their runs, or if the researchers named them. "
            + ("Their runs are among those left out." if _any_held_out(study) else "None was.")
        )
        yield (
            "The reused runs were judged afresh, and no earlier judgment is in these results. "
            "A rating depends on the clips beside it, so compare sources within a study."
        )
    elif not pool.has_humans:
        yield "The pool had no human runs, so the agents were compared only with each other."
    if pool.played and study.design.installed_game:
        # How many rounds a player had, and in which order, is for the earlier study to say.
        once = {"rounds": 1, "calibration": False}
        played = dict.fromkeys(described(step.model_copy(update=once)) for step in pool.played)
        yield f"The runs were of {listed(played)}."
        yield from dict.fromkeys(
            said for step in pool.played for said in step.adapter.task_in_words(step)
        )
        if pool.reuse:
            yield from dict.fromkeys(_from_the_game(study, pool))


def _any_held_out(study: Study) -> bool:
    return any({"trained-on", "held-out"} & each.left_out.keys() for each in study.reuses.all())


def _from_the_game(study: Study, pool: Pool) -> Iterator[str]:
    """How its players and its agents played, which says nothing true of agents alone."""
    for step in pool.played:
        yield from step.adapter.in_methods(step)
    yield from study.design.game.of_runs_in_methods(analysed_runs(study))


def _taken(account: Account) -> str:
    reuse, total = account.reuse, sum(number for number, _ in account.left_out)
    about = [reuse.slug]
    if account.is_deleted:
        about.append("since deleted")
    elif reuse.earlier and (ethics := reuse.earlier.design.ethics):
        about.append(f"ethics reference {reuse.earlier.mask(ethics)}")
    text = (
        f"Of the {count(reuse.taken + total, 'scored run')} that the earlier study "
        f"“{reuse.title}” ({', '.join(about)}) then had, the pool took {reuse.taken}"
    )
    reasons = "; ".join(f"{number} {why}" for number, why in account.left_out)
    return f"{text}, and left out {total}: {reasons}." if total else f"{text}."
