"""Can a classifier tell the kind of partner from what a browser receives, their keys aside?"""

import math

import numpy as np
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.live.features import numbers_in, was_played, words_in
from benchmarks.live.session import Plan, hold
from tests.support.proxy import Network

AT_ONCE, SECONDS = 120, 10
NETWORK = Network(150, 30, loss=0.005)
FOLDS, RESAMPLES = 9, 1000


def measure(turns: int = 480, postgres: bool = False, no_delay: bool = False) -> None:
    rounds = math.ceil(turns / AT_ONCE)
    people = 2 * math.ceil(turns / rounds / 2)
    plan = Plan(people, rounds, people / 8, NETWORK, postgres=postgres)
    plan.step, plan.rig = {"seconds": SECONDS, "wait_seconds": 10}, {"no_delay": no_delay}
    session = hold(plan)

    drawn = [seat for seat in session.seats if seat["turn"] and seat["randomised"]]
    seats = [seat for seat in drawn if was_played(seat["turn"])]
    if missed := [seat["has_agent"] for seat in drawn if not was_played(seat["turn"])]:
        print(f"Left out: {len(missed)} turns that were not played, {sum(missed)} with an agent")
    table = np.hstack(
        [
            DictVectorizer(sparse=False).fit_transform(numbers_in(s["turn"]) for s in seats),
            # A rare word, such as a token or a name, cannot tell of a kind.
            CountVectorizer(analyzer=words_in, min_df=10)
            .fit_transform(seat["turn"] for seat in seats)
            .toarray(),
        ]
    )
    # A level's hundreds of words come and go together, and would crowd out the rest.
    table = np.unique(table, axis=1)
    labels = np.array([seat["has_agent"] for seat in seats])
    # Their names are random, so this also shuffles them.
    draws = np.unique([seat["draw"] for seat in seats], return_inverse=True)[1]
    auc, low, high = auc_by_draw(table, labels, draws)
    print(
        f"With the fixed delay {'off' if no_delay else 'on'}: AUC {auc:.3f}, "
        f"95% interval {low:.3f} to {high:.3f}"
    )
    print(
        f"  {len(seats)} turns of {draws.max() + 1} draws, {labels.sum()} with an agent; "
        f"{np.count_nonzero(np.ptp(table, axis=0))} features that vary; {session.seconds:.0f} s"
    )


def auc_by_draw(table: np.ndarray, labels: np.ndarray, draws: np.ndarray) -> tuple[float, ...]:
    """Each fold of draws is scored by a model that knows only the folds before it. In plain
    k-fold the folds teach each other, and a bootstrap of their scores would be too narrow."""
    scores = np.full(len(labels), np.nan)
    for known, new in TimeSeriesSplit(FOLDS).split(np.unique(draws)):
        train, test = np.isin(draws, known), np.isin(draws, new)
        if len(set(labels[train])) == 2:
            model = _classifier().fit(table[train], labels[train])
            scores[test] = model.predict_proba(table[test])[:, 1]
    scored = ~np.isnan(scores)
    labels, scores = labels[scored], scores[scored]
    names, draws = np.unique(draws[scored], return_inverse=True)
    chances = np.full(len(names), 1 / len(names))
    weights = np.random.default_rng(0).multinomial(len(names), chances, RESAMPLES)[:, draws]
    resampled = [roc_auc_score(labels, scores, sample_weight=each) for each in weights]
    return roc_auc_score(labels, scores), *np.nanpercentile(resampled, [2.5, 97.5])


def _classifier() -> VotingClassifier:
    """Both pick a few features from many, as a leak would be in few."""
    lasso = LogisticRegression(C=0.3, l1_ratio=1, solver="liblinear", random_state=0)
    forest = RandomForestClassifier(100, min_samples_leaf=2, max_features=0.15, random_state=0)
    voters = [("linear", make_pipeline(StandardScaler(), lasso)), ("forest", forest)]
    return VotingClassifier(voters, voting="soft")
