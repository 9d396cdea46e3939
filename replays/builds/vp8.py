"""The little that is read from a VP8 picture's header (RFC 6386), which FFmpeg keeps to itself."""

import struct

START_CODE = b"\x9d\x01\x2a"
# More than a header can take before its quantiser.
HEADER_BYTES = 48


def is_key(picture: bytes) -> bool:
    return not picture[0] & 1


def has_size(picture: bytes, width: int, height: int) -> bool:
    """Only a key picture gives one."""
    return is_key(picture) and picture[3:10] == START_CODE + struct.pack("<HH", width, height)


def quantiser(picture: bytes) -> int:
    """From 0, the finest, to 127. All that comes before it is read only to be passed over."""
    bits = _Bits(picture[10 if is_key(picture) else 3 :])
    if is_key(picture):
        bits.read(2)
    # The segments.
    if bits.read(1):
        has_map, has_values = bits.read(1), bits.read(1)
        if has_values:
            bits.read(1)
            bits.skip_optional(4 * [8] + 4 * [7])
        if has_map:
            bits.skip_optional(3 * [8])
    # The loop filter, and its adjustments.
    bits.read(10)
    if bits.read(1) and bits.read(1):
        bits.skip_optional(8 * [7])
    # The number of partitions.
    bits.read(2)
    return bits.read(7)


class _Bits:
    """The format's arithmetic decoder, for bits whose odds are even."""

    def __init__(self, content: bytes) -> None:
        self._value = int.from_bytes(content[:HEADER_BYTES].ljust(HEADER_BYTES, b"\0"))
        self._range, self._shift = 255, 8 * (HEADER_BYTES - 1)

    def read(self, count: int) -> int:
        number = 0
        for _ in range(count):
            split = (self._range + 1) // 2
            if bit := self._value >= split << self._shift:
                self._value -= split << self._shift
            self._range = self._range - split if bit else split
            while self._range < 128:
                self._range, self._shift = self._range * 2, self._shift - 1
            number = 2 * number + bit
        return number

    def skip_optional(self, lengths: list[int]) -> None:
        for length in lengths:
            if self.read(1):
                self.read(length)
