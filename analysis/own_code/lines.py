"""Messages on a line: a socket between the site and a process that it has started."""

import pickle
import struct
from typing import Any

LENGTH = struct.Struct("!I")


def packed(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def read_from(file: Any) -> Any:
    """Raises `EOFError` if the other end is gone."""
    if len(head := file.read(LENGTH.size)) < LENGTH.size:
        raise EOFError
    [length] = LENGTH.unpack(head)
    if len(body := file.read(length)) < length:
        raise EOFError
    return pickle.loads(body)
