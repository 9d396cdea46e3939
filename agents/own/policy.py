"""An ONNX model as an agent: the environment's observation in, keys out."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]

from agents.agent import Agent, AgentError
from agents.builtin.policies import network
from scavenge.goals import GOALS
from scavenge.keys import ALL_KEYS
from scavenge.observation import SHAPES, observe
from scavenge.view import View

MAX_BYTES = 256 * 2**20
ACTIONS = ALL_KEYS + 1


def policy_agent(path: Path) -> type[Agent]:
    if path.stat().st_size > MAX_BYTES:
        raise AgentError(f"a model may have at most {MAX_BYTES // 2**20} MB")
    content = path.read_bytes()
    session = _session(content)
    about = session.get_modelmeta().custom_metadata_map
    kind = network.agent_of(content) if network.KIND in about else _of_observations(session, about)

    class Named(kind):  # type: ignore[valid-type,misc]
        name = re.sub(r"[^a-z0-9_]+", "-", path.stem.lower()).strip("-_")[:40] or "policy"
        # Other weights are another version, so a study cannot mix two models under one name.
        version = int.from_bytes(hashlib.sha256(content).digest()[:4])

    return Named


def _of_observations(session: Any, about: dict[str, str]) -> type[Agent]:
    inputs = [_checked_input(each) for each in session.get_inputs()]
    output = session.get_outputs()[0].name

    def answer(observation: dict[str, Any]) -> int:
        feed = {name: observation[name][np.newaxis] for name in inputs}
        return _keys(output, session.run([output], feed)[0])

    answer({name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()})

    class Policy(Agent):
        goals = tuple(about.get("goals", "").replace(",", " ").split() or GOALS)

        def act(self, view: View) -> int:
            return answer(observe(self.briefing, view))

    return Policy


def _session(content: bytes) -> Any:
    try:
        model = onnx.load_model_from_string(content)
    except Exception as error:
        raise AgentError("it is not an ONNX model") from error
    for tensor in _tensors(model):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            raise AgentError(f"'{tensor.name}' is external data: save the model as a single file")
    options = onnxruntime.SessionOptions()
    # One thread adds in one order, so a run repeats; `--workers` uses the other cores.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


def _tensors(message: Any) -> Iterator[onnx.TensorProto]:
    """Wherever they are: in initialisers, attributes, subgraphs or functions."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors(part)


def _checked_input(given: Any) -> str:
    if given.name not in SHAPES:
        raise AgentError(f"input '{given.name}' is unknown: expected one of {', '.join(SHAPES)}")
    expected = [1, *SHAPES[given.name]]
    fits = len(given.shape) == len(expected) and all(
        size == wanted or not isinstance(size, int)
        for size, wanted in zip(given.shape, expected, strict=True)
    )
    if not fits or given.type != "tensor(float)":
        raise AgentError(
            f"input '{given.name}' is {given.type} of shape {given.shape}: "
            f"expected tensor(float) of shape {expected}"
        )
    return str(given.name)


def _keys(name: str, output: Any) -> int:
    values = np.asarray(output)
    if values.size == 1 and np.issubdtype(values.dtype, np.integer):
        return int(values.item())
    if values.size != ACTIONS:
        raise AgentError(
            f"output '{name}' has shape {list(values.shape)}: "
            f"expected [1, {ACTIONS}] scores or one integer"
        )
    if np.isnan(values).any():
        raise AgentError(f"output '{name}' holds NaN")
    return int(values.argmax())
