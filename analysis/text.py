"""The one place where the bytes of someone's file become text."""

from bs4 import UnicodeDammit

# Tried in order, after a byte-order mark. Detectors that go by letter frequencies misread short
# files, such as one whose only accent is in "Müller". Latin-1 fits any bytes, so none is consulted.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


def as_text(content: bytes) -> str:
    if not content:
        return ""
    return UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
