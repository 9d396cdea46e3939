"""Reading a file with PyAV, the same way in each of its versions."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

Packet: TypeAlias = "av.Packet[Any]"

# Recorders write titles in any encoding. PyAV 18 raises on those that are not UTF-8 unless it is
# told not to. PyAV 19 never does, and no longer takes the argument.
_ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)


def open_media(file: Any, **arguments: Any) -> InputContainer:
    """Takes the arguments of `av.open`."""
    container: InputContainer = av.open(file, "r", **arguments, **_ANY_METADATA)
    return container


def packets_of(container: InputContainer, *streams: av.stream.Stream) -> Iterator[Packet]:
    # After the last packet, PyAV 18 may look for a stream that began mid-file, as in FLV or TS.
    with suppress(IndexError):
        yield from container.demux(*streams)


def planes_in(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    """Views by row and column, through which the frame can be written."""
    return [np.asarray(plane).reshape(plane.height, -1)[:, : plane.width] for plane in frame.planes]
