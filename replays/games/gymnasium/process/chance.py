"""Python's and NumPy's global generators, which many environments and agents draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def seed_globals(seed: int | None) -> None:
    random.seed(seed)
    np.random.seed(seed)


class OwnChance:
    """For an agent, whose draws must not move the environment's: a replay has no agent."""

    def __init__(self) -> None:
        self._aside = random.Random().getstate(), np.random.RandomState().get_state()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        (python, numpy), self._aside = self._aside, (random.getstate(), np.random.get_state())
        random.setstate(python)
        np.random.set_state(numpy)
