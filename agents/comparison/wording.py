"""What a comparison found, in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agents.comparison.outcomes import GATHERED, PREDICTABILITY
from analysis.gatherings import LEAST_AVATARS
from analysis.wording import decimals_for

Row = Mapping[str, Any]

# Below this, a skewed outcome's interval misses its mean much more often than it should.
_FEW_RUNS = 30


def statement(result: Row) -> str:
    """The answer: who scored highest, and how many differences in the score the tests bear out."""
    score, conditions = result["score"], result["conditions"]
    label, kind = result["outcomes"][score]["label"], result["outcomes"][score]["kind"]
    means = [round(each["outcomes"][score]["mean"], 9) for each in conditions]
    best = [each for each, mean in zip(conditions, means, strict=True) if mean == max(means)]
    where, top = f"On {result['challenge']},", best[0]["outcomes"][score]
    if len(conditions) == 1:
        return f"{where} the mean {label} of {best[0]['name']} is {mean_text(top, kind)}."
    highest = _amount(top["mean"], kind)
    if len(best) == len(conditions):
        return f"{where} every condition has the same mean {label}: {highest}."
    names = _listed([each["name"] for each in best])
    second = max(mean for mean in means if mean < max(means))
    runner_up = conditions[means.index(second)]["name"]
    return (
        f"{where} {names} {'has' if len(best) == 1 else 'share'} the highest mean {label}: "
        f"{highest}. Next is {runner_up}, at {_amount(second, kind)}, "
        f"{_of_the_lead(result, best[0]['name'], runner_up)}.{_of_all_tests(result)}"
    )


def design(result: Row) -> str:
    """What was played, and how to read the numbers."""
    levels = result["levels"]
    where = f"each of {len(levels)} levels" if len(levels) > 1 else levels[0]["name"]
    rules = " ".join(f"{name}={value}" for name, value in result["rules"].items())
    shared = rules and f", starting from {rules}"
    return (
        f"Each condition played the same {result['runs']} seeds on {where}{shared}. "
        "Brackets hold 95% intervals, and pp means percentage points."
    )


def finding(result: Row, comparison: Row, outcome: str) -> str:
    """Of one comparison in one outcome."""
    own, baseline = comparison["condition"], comparison["baseline"]
    label, kind = result["outcomes"][outcome]["label"], result["outcomes"][outcome]["kind"]
    test = comparison["outcomes"][outcome]
    if comparison["identical"]:
        return f"{own} played exactly the same runs as {baseline}."
    if test["p"] is None:
        return f"{own} and {baseline} do not differ in {label} on any seed."
    evidence = f"{difference_text(test, kind)}, adjusted p {p_text(test['p_holm'])}"
    if not test["differs"]:
        return f"{own} is not shown to differ from {baseline} in {label}: {evidence}."
    side = "higher" if test["difference"] > 0 else "lower"
    return f"{own} is {side} than {baseline} in {label}: {evidence}."


def span(result: Row, outcome: str) -> str:
    """Ends a sentence about its means, as in "Coverage is …"."""
    having = [each for each in result["conditions"] if outcome in each["outcomes"]]
    means = {each["name"]: each["outcomes"][outcome]["mean"] for each in having}
    lowest, highest = (end(means, key=means.__getitem__) for end in (min, max))
    kind = result["outcomes"][outcome]["kind"]
    least, most = _amount(means[lowest], kind), _amount(means[highest], kind)
    if least == most:
        is_of_all = len(having) == len(result["conditions"]) > 1
        return f"{least} for {'all' if is_of_all else _listed([*means])}"
    ends = f"{least} for {lowest} and {most} for {highest}"
    return "between " * (len(having) > 2) + ends


def notes(result: Row) -> dict[str, list[str]]:
    """What the numbers alone would not tell, by the part of the result that it bears on."""
    unmeasured = [each for each in result["conditions"] if PREDICTABILITY not in each["outcomes"]]
    return {
        "runs": list(_about_runs(result)),
        GATHERED: list(_too_few_seats(result)),
        PREDICTABILITY: [
            f"The runs of {each['name']} made too few moves from the same places to tell "
            "how predictable it is."
            for each in unmeasured
        ],
    }


def mean_text(row: Row, kind: str) -> str:
    mean, low, high = (_amount(row[name], kind) for name in ("mean", "low", "high"))
    return f"{mean} ({low} to {high})"


def difference_text(test: Row, kind: str) -> str:
    """Shares differ by percentage points. An end gets the decimals that show its side of 0."""
    scale, decimals, unit = (100, 1, " pp") if kind in ("share", "rate") else (1, 2, "")
    difference, *ends = (scale * test[name] for name in ("difference", "low", "high"))
    low, high = (f"{end:+z.{decimals_for(end, decimals)}f}" for end in ends)
    return f"{difference:+z.{decimals}f}{unit} ({low} to {high})"


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.{decimals_for(p, 3, [0.05])}f}"


def _amount(value: float, kind: str) -> str:
    return f"{value:.1%}" if kind in ("share", "rate") else f"{value:z.2f}"


def _about_runs(result: Row) -> Iterator[str]:
    if (runs := result["runs"] * len(result["levels"])) < _FEW_RUNS:
        yield f"With only {runs} runs of a condition, an interval may be too narrow."
    for each in result["conditions"]:
        if (different := each["different_runs"]) <= len(result["levels"]):
            yield f"{each['name']} plays a level in the same way on every seed."
        elif different <= runs / 2:
            yield f"{each['name']} repeats itself: its {runs} runs hold {different} different ones."


def _too_few_seats(result: Row) -> Iterator[str]:
    few = [each for each in result["conditions"] if each["seats"] < LEAST_AVATARS]
    needs = f"A gathering takes {LEAST_AVATARS} avatars"
    if len(few) == len(result["conditions"]):
        seats = max(each["seats"] for each in few)
        players = "alone" if seats == 1 else f"by {seats}"
        yield f"{needs}, so there is none to map: {result['challenge']} was played {players}."
    else:
        yield from (f"{needs}, and {each['name']} has {each['seats']}." for each in few)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _of_the_lead(result: Row, *names: str) -> str:
    for each in result["comparisons"]:
        if {each["condition"], each["baseline"]} == set(names):
            differs = each["outcomes"][result["score"]]["differs"]
            return f"and the gap {'is beyond' if differs else 'could be'} chance"
    return "and these two were not tested against each other"


def _of_all_tests(result: Row) -> str:
    differ = [each["outcomes"][result["score"]]["differs"] for each in result["comparisons"]]
    if len(differ) == 1:
        return ""
    shown = "all" if all(differ) else sum(differ) or "none"
    verb = "show" if sum(differ) > 1 else "shows"
    label = result["outcomes"][result["score"]]["label"]
    return f" Of {len(differ)} comparisons of {label}, {shown} {verb} a difference beyond chance."
