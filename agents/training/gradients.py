"""A model's weights as one vector, and the slope of its choices, for policy gradients."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.builtin.guided.agent import Decision
from agents.builtin.guided.model import Model
from agents.builtin.guided.options import FEATURES

_KEYS = [(about, name) for about, names in FEATURES.items() for name in names]
_PLACES = {key: place for place, key in enumerate(_KEYS)}

Vector = NDArray[np.float64]


def weights_of(model: Model) -> Vector:
    return np.array([model.weights[about][name] for about, name in _KEYS], float)


def with_weights(model: Model, weights: Vector) -> Model:
    by_decision = {
        about: {name: float(weights[_PLACES[about, name]]) for name in names}
        for about, names in FEATURES.items()
    }
    return Model(by_decision, model.goals)


def slope_of(decisions: Sequence[Decision]) -> Vector:
    """Of the log of the chance that the model answers as it did, by weight."""
    slope = [0.0] * len(_KEYS)
    for decision in decisions:
        if answer := decision.attempt.answer:
            for number, option in enumerate(answer.options):
                surprise = (number == answer.chosen) - answer.probabilities[number]
                for name, value in option.items():
                    slope[_PLACES[decision.about, name]] += surprise * value
    return np.array(slope)
