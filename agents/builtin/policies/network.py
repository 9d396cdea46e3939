"""A trained policy as an ONNX file, and as an agent."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from onnx import helper, numpy_helper

from agents.agent import Agent, ModelError
from agents.builtin.policies.learners import LEARNERS
from scavenge.observation import Array

# The key in a file's metadata that says which kind it steers, and marks it as one of ours.
KIND = "learner"
# The first policies were all for sneak, and do not say so.
_GOAL, _FIRST_GOAL = "goal", "sneak"
# Saved policies have this name for their input, and for its version in their metadata.
_INPUT = "senses"
_OPERATORS = {"Gemm", "Tanh"}
_OPSET, _IR_VERSION = 17, 8

# Weights, with a row for each output, and biases.
Layer = tuple[Array, Array]


def to_onnx(
    layers: Sequence[Layer], kind: str, provenance: Mapping[str, Any], goal: str = _FIRST_GOAL
) -> bytes:
    """From an observation to a logit for each action, with tanh between the layers."""
    nodes, tensors, value = [], [], _INPUT
    for number, layer in enumerate(layers, 1):
        names = [f"weights{number}", f"biases{number}"]
        tensors += [numpy_helper.from_array(*each) for each in zip(layer, names, strict=True)]
        total = "logits" if number == len(layers) else f"sum{number}"
        nodes.append(helper.make_node("Gemm", [value, *names], [total], transB=1))
        if total != "logits":
            nodes.append(helper.make_node("Tanh", [total], [value := f"layer{number}"]))
    inputs, outputs = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, size])]
        for name, size in ((_INPUT, layers[0][0].shape[1]), ("logits", len(layers[-1][1])))
    )
    model = helper.make_model(
        helper.make_graph(nodes, kind, inputs, outputs, tensors),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    version = str(LEARNERS[goal][kind].observation_version)
    about = {KIND: kind, _GOAL: goal, _INPUT: version, "provenance": json.dumps(provenance)}
    helper.set_model_props(model, about)
    return bytes(model.SerializeToString())


class Network:
    """Refuses a file that is damaged, or that was made for other observations or actions."""

    def __init__(self, content: bytes) -> None:
        try:
            model = onnx.load_model_from_string(content)
        except Exception:
            raise ModelError("the policy is damaged: it is not an ONNX model") from None
        about = {each.key: each.value for each in model.metadata_props}
        learner = LEARNERS.get(about.get(_GOAL, _FIRST_GOAL), {}).get(about.get(KIND, ""))
        if not learner or not _is_plain(model):
            raise ModelError("the policy was not made by reinforce")
        if about.get(_INPUT) != str(learner.observation_version):
            raise ModelError(
                f"the policy was trained on observations of version {about.get(_INPUT)!s:.20}, "
                f"and these are version {learner.observation_version}: train it again"
            )
        self.learner = learner
        options = onnxruntime.SessionOptions()
        # One thread adds in one order, so a run repeats.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
            logits = self.logits(np.ones(learner.inputs, np.float32))
        except Exception:
            raise ModelError(f"the policy does not take the {learner.inputs} inputs") from None
        if logits.shape != (self.learner.actions,) or not np.isfinite(logits).all():
            raise ModelError(f"the policy does not give {self.learner.actions} finite scores")

    def logits(self, observed: Array) -> Array:
        return np.asarray(self._session.run(["logits"], {_INPUT: observed[np.newaxis]})[0][0])


@lru_cache(maxsize=8)
def agent_of(content: bytes) -> type[Agent]:
    network = Network(content)

    class Trained(network.learner):  # type: ignore[name-defined,misc]
        def choose(self, observed: Array) -> int:
            """Sampled, as in training. Always taking the likeliest action can loop for ever."""
            logits = network.logits(observed)
            weights = np.exp(logits - logits.max()).tolist()
            return int(self.random.choices(range(self.actions), weights)[0])

    return Trained


def _is_plain(model: onnx.ModelProto) -> bool:
    """A saved agent can come from a stranger, and ONNX can loop or read other files."""
    graph = model.graph
    return (
        not model.functions
        and not graph.sparse_initializer
        and all(node.op_type in _OPERATORS and not node.domain for node in graph.node)
        and all(each.data_location != onnx.TensorProto.EXTERNAL for each in graph.initializer)
    )
