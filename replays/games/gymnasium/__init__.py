"""Gymnasium environments as games. See docs/gymnasium.md.

The names here are what a researcher's adapter imports. They need no Django.
"""

from replays.games.gymnasium.adapter import Adapter, Control
from replays.games.gymnasium.policies import Onnx, Recorded

__all__ = ["Adapter", "Control", "Onnx", "Recorded"]
