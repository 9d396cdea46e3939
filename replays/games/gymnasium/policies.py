"""Agents that are files: a policy in ONNX, and actions that were recorded elsewhere."""

import json
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from replays.games import GameError

ONNX_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}


class Onnx:
    """Gets a batch of one observation, or one input for each entry of a dictionary."""

    def __init__(self, path: str | Path, scores: bool = True) -> None:
        """With `scores`, several floats are taken to rate the actions, and the best is chosen."""
        self.path, self.scores = Path(path), scores

    @cached_property
    def _session(self) -> Any:
        runtime = import_module("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return runtime.InferenceSession(self.path.read_bytes(), options)

    def __call__(self, observation: Any) -> Any:
        given = {}
        for each in self._session.get_inputs():
            part = observation[each.name] if isinstance(observation, dict) else observation
            kind = ONNX_TYPES.get(each.type, each.type.removeprefix("tensor(").rstrip(")"))
            array = np.asarray(part, kind)
            given[each.name] = array[None] if len(each.shape) > array.ndim else array
        output = np.squeeze(self._session.run(None, given)[0])
        rates = self.scores and output.ndim == 1 and output.dtype.kind == "f"
        return output.argmax() if rates else output


class Recorded:
    """From a JSON file of the actions of an episode by its seed: {"1": [2, 2, 0], "2": [...]}."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    @cached_property
    def episodes(self) -> dict[str, list[Any]]:
        episodes = json.loads(self.path.read_bytes())
        if not (isinstance(episodes, dict) and all(type(a) is list for a in episodes.values())):
            raise GameError(f"{self.path.name} must hold a list of actions for each seed.")
        return episodes

    def __call__(self, seed: int, step: int) -> Any:
        if (actions := self.episodes.get(str(seed))) is None:
            raise GameError(f"{self.path.name} has no episode with the seed {seed}.")
        return actions[step] if step < len(actions) else None
