"""A training's report, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from agents.builtin.guided.options import BEHAVIOUR, ITEM

SIMPLE_RULES = {BEHAVIOUR: "the commonest behaviour", ITEM: "the nearest item"}
# As a difference between two shares of choices predicted.
_CLEARLY = 0.05


def sentences(report: Mapping[str, Any]) -> Iterator[str]:
    levels = len(report["levels"])
    # An agent's runs are grouped as players would be, but are not by any.
    is_of_agent = report["source"].startswith("the agent ")
    by = f" by {report['players']} players" * (not is_of_agent)
    yield (
        f"Learned from {report['source']}: {report['runs']} runs{by} on {levels} "
        f"level{'s' * (levels > 1)}."
    )
    if report["runs_left_out"]:
        yield f"Runs left out: {report['runs_left_out']}."
    who = "runs" if is_of_agent else "players"
    unseen = f"{who} and levels" if levels > 1 else f"{who} (one level cannot be held out)"
    for about, simple in SIMPLE_RULES.items():
        if found := report["held_out"][about]:
            yield (
                f"On held-out {unseen}, it predicts {found['model']:.0%} of {found['decisions']} "
                f"choices of {about}; reference's rule {found['reference']:.0%}, and {simple} "
                f"{found['simple']:.0%}."
            )
            if found["model"] < max(found["reference"], found["simple"]) - _CLEARLY:
                yield f"So a fixed rule predicts the choice of {about} better. More runs may help."
        else:
            yield f"No choice of {about} could be held out: too few players share their levels."
    if any(report["held_out"].values()):
        yield (
            "Those shares are from cross-validation, and reference is a hand-written agent. The "
            "model itself learned from all the runs and levels."
        )
    if reward := report.get("reward"):
        yield (
            f"After {reward['runs']} runs for reward (REINFORCE), the mean full score on "
            f"{reward['check_runs']} fresh episodes went from {reward['before']:.3f} to "
            f"{reward['after']:.3f} (standard error of the change {reward['standard_error']:.3f}), "
            f"so the {'new' if reward['kept'] else 'cloned'} weights were kept. The full score is "
            "the mean of the share collected and of completion (1 or 0)."
        )
    for layer in ("hands", "errors"):
        for row in report.get(layer, ()):
            if reason := row.get("unidentified"):
                yield (
                    f"The setting {row['parameter']} cannot be told from these runs: {reason}. "
                    f"The agent plays with {row['value']:.4g}."
                )
    if debiased := report.get("debiased"):
        yield (
            "Cloning can misread choices, as when it takes a mistake for one. The weights were "
            f"corrected for how it misread {debiased['runs']} of the agent's own runs."
        )
    if gail := report.get("gail"):
        yield (
            f"After {gail['runs']} runs of adversarial imitation (GAIL), a discriminator's AUC "
            f"between the demonstrated choices and those of {gail['check_runs']} fresh episodes "
            f"went from {gail['before']:.3f} to {gail['after']:.3f}, so the "
            f"{'new' if gail['kept'] else 'earlier'} weights were kept. At 0.5 it cannot tell "
            "them apart, and a change of a few hundredths may be chance."
        )
