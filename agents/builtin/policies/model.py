"""A policy as the model of a saved agent."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from agents.agent import ModelError

FORMAT = 1


def pack(content: bytes) -> dict[str, Any]:
    checksum = sha256(content).hexdigest()
    return {"format": FORMAT, "sha256": checksum, "onnx": b64encode(content).decode()}


def unpack(model: Mapping[str, Any]) -> bytes:
    if model.get("format") != FORMAT:
        raise ModelError(f"the policy has format {model.get('format')!s:.20}; expected {FORMAT}")
    try:
        content = b64decode(model["onnx"])
    except ValueError:
        content = None
    if content is None or sha256(content).hexdigest() != model.get("sha256"):
        raise ModelError("the policy is damaged: its checksum does not match")
    return content
