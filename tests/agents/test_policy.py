import gymnasium
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import agents
from agents.own.loading import load
from scavenge.challenges import CHALLENGES
from scavenge.recording import verify
from tests.agents import teams


def save(path, inputs=15, outputs=32, name="status", seed=0, **options):
    """A linear policy. Gives its weights."""
    weights = np.random.default_rng(seed).normal(size=(inputs, outputs)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("MatMul", [name, "weights"], ["scores"])],
        "policy",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", inputs])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["batch", outputs])],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, path, **options)
    return weights


def test_a_policy_plays_as_it_does_in_the_environment(tmp_path, monkeypatch):
    weights = save(tmp_path / "My Net.onnx")
    setup = CHALLENGES["houses"].setup(0, 1)
    env = gymnasium.make("scavenge:Scavenge-v1")
    observation, over = env.reset(options={"setup": setup})[0], False
    while not over:
        observation, _, over, _, _ = env.step((observation["status"] @ weights).argmax())

    monkeypatch.setenv("LOOKALIKE_AGENTS", str(tmp_path / "My Net.onnx"))
    recording = agents.play("my-net", setup, 0)
    assert recording == env.unwrapped.recording() and len(set(recording.keys)) > 1


def test_other_weights_are_another_version(tmp_path):
    path, versions = tmp_path / "net.onnx", []
    for seed in (1, 1, 2):
        save(path, seed=seed)
        versions.append(load(str(path)).version)
    assert versions[0] == versions[1] != versions[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": 9}, r"input 'status' .* \['batch', 9\]: expected .* \[1, 15\]"),
        ({"outputs": 5}, r"output 'scores' has shape \[1, 5\]"),
        ({"name": "pixels"}, "input 'pixels' is unknown: expected one of map, status"),
        ({"save_as_external_data": True}, "'weights' is external data"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_by_name(tmp_path, options, message):
    save(tmp_path / "net.onnx", **options)
    with pytest.raises(agents.AgentError, match=message):
        load(str(tmp_path / "net.onnx"))


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "net.onnx").write_text("weights, honestly")
    with pytest.raises(agents.AgentError, match="not an ONNX model"):
        load(str(tmp_path / "net.onnx"))


def test_a_policy_takes_a_seat_with_hands(tmp_path, monkeypatch):
    save(tmp_path / "net.onnx")
    monkeypatch.setenv("LOOKALIKE_AGENTS", str(tmp_path / "net.onnx"))
    recording = agents.play_team(["nearest", "net+hands"], teams.SETUP, 0)
    assert verify(recording).over and any(recording.others[0])
