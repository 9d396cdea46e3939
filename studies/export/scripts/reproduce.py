"""Computes the study's headline figures from the tables, and compares them with results.json.

    python reproduce.py

Judges and clips are crossed samples, so the variance has a part for the clips' clusters and a
part for the judges. Each part is a jackknife. The study's design says how they make an interval:
with Satterthwaite's degrees of freedom, or by Banerjee's method, with a t quantile for each part.
The strengths from pairs are not fitted here: `lookalike rank` on the table of choices does that.
In a live test the parts are the draws, and the covariance between draws that share a person.
"""

# ruff: noqa: T201

import json
import math
import sys
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy import optimize, stats

HERE = Path(__file__).parent
REPORTED = json.loads((HERE / "results.json").read_text("utf-8"))
LEAST = {"judge": 5, "clip": 3, "cluster": 3}
MOST_CARELESS = 0.25
TOWARDS_MACHINE = 0.4

Figures = dict[str, Any]


class Part(NamedTuple):
    variance: float
    df: float
    # What was taken off the variance.
    noise: float = 0


def analysed(name: str) -> pd.DataFrame:
    table = pd.read_csv(HERE / f"data/table-{name}_data.csv", dtype=str, keep_default_na=False)
    return table[table["analysed"] == "true"]


def clustered(*groups: pd.DataFrame) -> list[pd.DataFrame]:
    """Puts a clip with its player, else with its set, else by itself.

    The last group names the players. The others' clips go with the player of their set, unless
    several sets share the clip's run.
    """
    alone = [rows["set"].groupby(rows["same_run"]).transform("nunique") == 1 for rows in groups]
    named = groups[-1][alone[-1] & (groups[-1]["player"] != "")]
    player_of = dict(zip(named["set"], named["player"], strict=True))

    def cluster(player: str, clip_set: str, run: str, in_one_set: bool) -> str:
        if in_one_set and not player:
            player = player_of.get(clip_set, "")
        return f"player {player}" if player else f"set {clip_set}" if in_one_set else f"run {run}"

    return [
        rows.assign(cluster=list(map(cluster, rows["player"], rows["set"], rows["same_run"], once)))
        for rows, once in zip(groups, alone, strict=True)
    ]


def shifts(groups: list[pd.DataFrame], by: str) -> pd.Series:
    """How far the first mean, less the second, moves when each judge or cluster is left out."""
    moves: list[pd.Series] = []
    for sign, rows in zip((1, -1), groups, strict=False):
        each = rows.groupby(by)["value"]
        without = (rows["value"].sum() - each.sum()) / (len(rows) - each.size())
        moves.append(sign * (rows["value"].mean() - without))
    return pd.Series(pd.concat(moves).groupby(level=0).sum())


def degrees(labels: pd.Series) -> float:
    """Kish's effective number of clusters, less one."""
    sizes = labels.value_counts()
    return max(float(sizes.sum() ** 2 / (sizes**2).sum()) - 1, 1) if len(sizes) else 1


def noise(groups: list[pd.DataFrame]) -> float:
    """The variance that neither judges nor clips explain. Both jackknives would count it."""
    rows = pd.concat([each.assign(n=len(each)) for each in groups], ignore_index=True)
    df = len(rows) - rows["judge"].nunique() - rows["clip"].nunique() + 1
    rest = rows["value"]
    for by in ["clip", "judge"] * 10:
        rest = rest - rest.groupby(rows[by]).transform("mean")
    return float(((rest / rows["n"]) ** 2).sum() * len(rows) / df) if df > 0 else 0


def variance_parts(groups: list[pd.DataFrame], peers: bool = False) -> list[Part]:
    """Of the last group's clusters, of the other clusters, of shared ones, and of the judges.

    Only between `peers`, two agents, are shared clusters a part of their own.
    """
    if any(rows[by].nunique() < 2 for rows in groups for by in ("judge", "cluster")):
        return []
    squares = shifts(groups, "cluster") ** 2
    first, last = groups[0]["cluster"], groups[-1]["cluster"]
    in_first, in_last = squares.index.isin(first), squares.index.isin(last)
    shared, rest = in_first & in_last & peers, noise(groups)
    judges = max((shifts(groups, "judge") ** 2).sum() - rest, 0)
    return [
        Part(squares[in_last & ~shared].sum(), degrees(last)),
        Part(squares[~in_last].sum(), degrees(first)),
        Part(squares[shared].sum(), min(degrees(first), degrees(last))),
        Part(judges, min(degrees(rows["judge"]) for rows in groups), rest if judges else 0),
    ]


def interval(
    centre: float, parts: list[Part], level: float, method: str = ""
) -> tuple[float, float]:
    total, fewest = sum(each.variance for each in parts), min(each.df for each in parts)
    dfs = [each.df for each in parts]
    # Satterthwaite's degrees of freedom are too rough with only two clusters.
    if (method or REPORTED["interval"]) == "satterthwaite" and total and fewest >= 1.5:
        pooled = total**2 / sum((each.variance + each.noise) ** 2 / each.df for each in parts)
        dfs = [max(pooled, fewest)] * len(parts)
    ts = (stats.t.ppf((1 + level) / 2, df) for df in dfs)
    half = math.sqrt(sum(t**2 * each.variance for t, each in zip(ts, parts, strict=True)))
    return centre - half, centre + half


def p_value(gap: float, parts: list[Part]) -> float:
    """The level at which the interval just touches 0, subtracted from 1."""

    def low_end(p: float) -> float:
        return interval(abs(gap), parts, 1 - p)[0]

    if not gap:
        return 1
    return 0 if low_end(1e-12) >= 0 else float(optimize.brentq(low_end, 1e-12, 1, xtol=1e-12))


def are_enough(groups: list[pd.DataFrame]) -> bool:
    return all(rows[by].nunique() >= least for rows in groups for by, least in LEAST.items())


def hardly_varies(groups: list[pd.DataFrame]) -> bool:
    """Whether under a quarter of the judges with several ratings ever changed theirs."""
    judges = pd.concat(groups).groupby("judge")["value"].agg(["size", "nunique"])
    return len(groups) == 2 and (judges.loc[judges["size"] > 1, "nunique"] > 1).mean() < 0.25


def decide(
    gap: float, parts: list[Part], groups: list[pd.DataFrame], margin: float, method: str = ""
) -> Figures:
    found = {"difference": gap, "verdict": "inconclusive"}
    if not parts:
        return found
    (low, high), (low_90, high_90) = (interval(gap, parts, each, method) for each in (0.95, 0.9))
    if are_enough(groups):
        if -margin < low_90 and high_90 < margin:
            found["verdict"] = "inconclusive" if hardly_varies(groups) else "equivalent"
        elif high < 0:
            found["verdict"] = "less-human"
        elif low > 0:
            found["verdict"] = "more-human"
    ends = {"low": low, "high": high, "low_90": low_90, "high_90": high_90}
    return found | {f"difference_{end}": value for end, value in ends.items()}


def check_lapses(found: Figures, groups: list[pd.DataFrame], baseline: float, low: float) -> None:
    """A pass stands only if judges did not clearly catch more of the agent's clips than humans'.

    A clip is caught if its mean surely lies two fifths of the way from the baseline to the scale's
    low end. The two shares are compared by Fisher's exact test, one-sided, with the mid-p value.
    """
    by_clip = [rows.groupby("clip")["value"] for rows in groups]
    df = sum(len(rows) - rows["clip"].nunique() for rows in groups)
    within = sum((each.var() * (each.size() - 1)).sum() for each in by_clip) / (df or math.nan)
    bounds = [
        each.mean() + stats.t.ppf(0.95, df) * (within / each.size()) ** 0.5 for each in by_clip
    ]
    own, humans = (each < baseline - TOWARDS_MACHINE * (baseline - low) for each in bounds)
    chance = stats.hypergeom(len(own) + len(humans), own.sum() + humans.sum(), len(own))
    p = chance.sf(own.sum()) + chance.pmf(own.sum()) / 2
    found["lapses"] = {"p": p, "caught_clips": list(own.index[own])}
    if found["verdict"] == "equivalent" and p < 0.05:
        found["verdict"] = "inconclusive"


def check_control(sources: dict[str, Figures], control: str | None, careless: float) -> None:
    """A pass stands only if the judges spotted the control, and few of them guessed."""
    spotted = sources.get(control or "", {}).get("verdict") == "less-human"
    if control and (not spotted or careless >= MOST_CARELESS):
        for found in sources.values():
            if found.get("verdict") == "equivalent":
                found["verdict"] = "inconclusive"


def contrasts(table: pd.DataFrame) -> list[Figures]:
    """Between every two sources, in the order of the alphabet but for the humans, who come last."""
    of = dict(list(table.groupby("source")))
    humans, found = table[table["source"] == "human"], []
    for a, b in combinations(sorted(of, key=lambda name: (name == "human", name)), 2):
        groups = clustered(of[a], of[b], humans)[:2]
        gap = of[a]["value"].mean() - of[b]["value"].mean()
        row = {"a": a, "b": b, "difference": gap}
        if are_enough(groups) and any(rows["value"].nunique() > 1 for rows in groups):
            parts = variance_parts(groups, peers=b != "human")
            low, high = interval(gap, parts, 0.95)
            row |= {"low": low, "high": high, "p": p_value(gap, parts)}
        found.append(row)
    return found


def corrected(rows: list[Figures], primary: list[str] | None = None) -> list[Figures]:
    """Adds Holm's p, and the source that is surely higher. A primary one goes by its own p."""
    rows = [dict(row) for row in rows]
    tested, highest = sorted((row for row in rows if "p" in row), key=lambda row: row["p"]), 0
    for place, row in enumerate(tested):
        row["p_holm"] = highest = min(max(highest, row["p"] * (len(tested) - place)), 1)
        if row["p" if {row["a"], row["b"]} == set(primary or ()) else "p_holm"] < 0.05:
            row["higher"] = row["a" if row["difference"] > 0 else "b"]
    return rows


def add_ranks(sources: dict[str, Figures], rows: list[Figures]) -> None:
    """A source ranks below all that are surely above it, and above all that are surely below it."""
    decided = [row for row in corrected(rows) if "higher" in row]
    for name, found in sources.items():
        won = [row["higher"] == name for row in decided if name in (row["a"], row["b"])]
        found["rank"] = 1 + sum(each["mean"] > found["mean"] + 1e-9 for each in sources.values())
        found |= {"rank_low": 1 + won.count(False), "rank_high": len(sources) - won.count(True)}


def by_name(rows: list[Figures]) -> dict[str, Figures]:
    """Each contrast the way round that the alphabet gives."""
    named = {}
    for row in rows:
        if row["a"] > row["b"]:
            turned = {"difference": "difference", "low": "high", "high": "low"}
            row = row | {new: row[old] and -row[old] for new, old in turned.items()}
        name = " less ".join(sorted([row["a"], row["b"]]))
        named[name] = {key: value for key, value in row.items() if key not in ("a", "b")}
    return named


def from_ratings(table: pd.DataFrame, settings: Figures) -> dict[str, Figures]:
    humans, sources = table[table["source"] == "human"], {}
    for source, rows in table.groupby("source"):
        mean, varies = rows["value"].mean(), rows["value"].nunique() > 1
        found: Figures = {"n": len(rows), "mean": mean}
        if varies and (parts := variance_parts(clustered(rows))):
            (low, high), (lowest, highest) = interval(mean, parts, 0.95), settings["scale"]
            found |= {"low": max(low, lowest), "high": min(high, highest)}
        if humans.empty:
            found["verdict"] = "inconclusive" if settings["has_humans"] else None
        elif source != "human":
            groups = clustered(rows, humans)
            baseline, any_vary = humans["value"].mean(), varies or humans["value"].nunique() > 1
            parts = variance_parts(groups) if any_vary else []
            found |= decide(mean - baseline, parts, groups, settings["margin"])
            if any_vary:
                check_lapses(found, groups, baseline, settings["scale"][0])
        sources[str(source)] = found
    # The share of careless judges comes from a mixture model, which is not fitted again here.
    check_control(sources, settings.get("control"), settings.get("careless_share", 0))
    return sources


def from_choices(settings: Figures) -> dict[str, Figures]:
    """The difference is the share of pairs in which the agent was chosen, less a half.

    Only a choice between a human and an agent has a score, and "cannot tell" counts as half.
    """
    table = analysed("choices").query("correct_score != ''")
    table = table.assign(value=0.5 - table["correct_score"].astype(float))
    sources = {}
    for source, rows in table.groupby("source"):
        groups, gap = clustered(rows), rows["value"].mean()
        parts = variance_parts(groups)
        if parts and rows["value"].nunique() == 1:
            # A clean sweep has no spread, so assume that one more cluster goes the other way.
            clusters = groups[0]["cluster"].nunique()
            parts[0] = Part(1 / clusters**2, clusters - 1)
        found = {"n": len(rows), "correct": 0.5 - gap}
        if parts:
            low, high = interval(0.5 - gap, parts, 0.95)
            found |= {"low": max(low, 0), "high": min(high, 1)}
        found |= decide(gap, parts, groups, settings["pair_margin"])
        # A human's clip wins the pairs that the agent's loses.
        check_lapses(found, [rows, rows.assign(value=-rows["value"])], 0, -0.5)
        sources[str(source)] = found
    check_control(sources, settings.get("control"), careless=0)
    return sources


def live_parts(groups: list[pd.DataFrame]) -> list[Part]:
    """Of each group's draws, and of the people. Empty if there are too few to say."""
    if any(rows["judge"].nunique() < 5 or rows["draw"].nunique() < 3 for rows in groups):
        return []
    squares = shifts(groups, "draw") ** 2
    parts = [Part(squares[rows["draw"].unique()].sum(), degrees(rows["draw"])) for rows in groups]
    roles = []
    for sign, rows in zip((1, -1), groups, strict=False):
        both = pd.concat([rows.assign(person=rows[role]) for role in ("judge", "partner")])
        both = both[both["person"] != ""]
        others = len(rows) - both.groupby("person")["value"].transform("size")
        roles.append(
            both.assign(move=sign * (both["value"] - rows["value"].mean()) / others.clip(1))
        )
    whole, within = (
        (pd.concat(roles).groupby(by)["move"].sum() ** 2).sum()
        for by in (["person"], ["person", "draw"])
    )
    between = whole - within if whole > within * (1 + 1e-9) else 0
    df = min(degrees(each["person"]) for each in roles)
    parts.append(Part(between, df, within if between else 0))
    return parts if sum(each.variance for each in parts) > 1e-20 else []


def from_partners(settings: Figures) -> dict[str, Figures]:
    table = analysed("partnerratings")
    # In a live test, what is rated is a match, and a cluster is a draw.
    table = table.assign(value=table["rating"].astype(float), clip=table["match"])
    table = table.assign(cluster=table["draw"])
    humans, sources = table[table["source"] == "human"], {}
    for source, rows in table.groupby("source"):
        mean = rows["value"].mean()
        found: Figures = {"n": len(rows), "mean": mean}
        if parts := live_parts([rows]):
            low, high = interval(mean, parts, 0.95, settings["interval"])
            found |= {
                "low": max(low, settings["scale"][0]),
                "high": min(high, settings["scale"][1]),
            }
        if humans.empty:
            found["verdict"] = "inconclusive"
        elif source != "human":
            gap, groups = mean - humans["value"].mean(), [rows, humans]
            found |= decide(
                gap, live_parts(groups), groups, settings["margin"], settings["interval"]
            )
        sources[str(source)] = found
    check_control(sources, settings["control"], settings["careless_share"])
    return sources


def flat(found: Figures) -> Figures:
    lapses = found.pop("lapses", None) or {}
    caught = " ".join(sorted(lapses.get("caught_clips", [])))
    return found | {"lapses_p": lapses.get("p"), "caught_clips": caught}


def same(ours: Any, theirs: Any) -> bool:
    if ours is None or theirs is None or isinstance(ours, str):
        return bool(ours == theirs)
    return math.isclose(ours, theirs, abs_tol=1e-6)


def main() -> None:
    ratings = analysed("ratings")
    ratings = ratings.assign(value=ratings["rating"].astype(float))
    rated, compared = from_ratings(ratings, REPORTED), contrasts(ratings)
    add_ranks(rated, compared)
    of_agents = corrected([row for row in compared if row["b"] != "human"], REPORTED.get("primary"))
    tables = {
        "ratings": (rated, REPORTED["ratings"]),
        "contrasts": (by_name(of_agents), by_name(REPORTED["contrasts"])),
        "choices": (from_choices(REPORTED), REPORTED["choices"]),
    }
    if live := REPORTED.get("live"):
        tables["partners"] = from_partners(live), live["sources"]
    names = ["n", "mean", "correct", "low", "high", "difference", "verdict"]
    names += ["lapses_p", "caught_clips"]
    more = {"ratings": ["rank", "rank_low", "rank_high"], "contrasts": ["p", "p_holm", "higher"]}
    names += [f"difference_{end}" for end in ("low", "high", "low_90", "high_90")]
    faults = []
    for table, both in tables.items():
        ours, theirs = ({name: flat(found) for name, found in each.items()} for each in both)
        shown = pd.DataFrame(ours).drop("caught_clips", errors="ignore").dropna(how="all")
        shown = shown.T if table == "contrasts" else shown
        print(f"\n{table}:", shown.to_string(na_rep="") if ours else "none", sep="\n")
        for source, found in ours.items():
            if found["caught_clips"]:
                print(f"Clips of {source} that judges clearly caught: {found['caught_clips']}")
        for source in sorted({*ours, *theirs}):
            for name in names + more.get(table, []):
                here, there = (each.get(source, {}).get(name) for each in (ours, theirs))
                if not same(here, there):
                    faults.append(f"{table}, {source}, {name}: {here} here, {there} reported")
    if faults:
        sys.exit("\n".join(faults))
    print("\nEvery figure agrees with results.json.")


if __name__ == "__main__":
    main()
