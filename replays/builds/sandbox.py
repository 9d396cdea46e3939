"""What a build's files are served with: their types, and the policy that keeps the build in."""

import mimetypes
import re
import struct
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.conf import settings

from replays.builds.packing import Entry

# A build gets ours by this name, whatever it brought along.
SCRIPT = "lookalike.js"
# With these around it, a file that is deflated in a ZIP is a gzip file.
GZIP_HEAD, GZIP_TAIL = b"\x1f\x8b\x08\0\0\0\0\0\0\xff", struct.Struct("<II")
# Not the machine's own table, which differs from server to server.
TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".ogg": "audio/ogg",
    ".webp": "image/webp",
}


class Served(NamedTuple):
    headers: dict[str, str]
    # What is sent before and after the entry's own bytes.
    head: bytes = b""
    tail: bytes = b""


def script_file() -> Path:
    return Path(settings.ASSETS, "static/js/builds", SCRIPT)


def find(name: str, names: list[str]) -> str | None:
    """A build that was made on Windows or macOS may ask in the wrong letter case."""
    if name in names:
        return name
    return next((each for each in names if each.lower() == name.lower()), None)


def served(name: str, entry: Entry) -> Served:
    """A compressed file has the type of what is in it, so that WebAssembly compiles as it comes."""
    inner = re.sub(r"\.(gz|br|unityweb)$", "", name.lower()) if entry.encoding else name.lower()
    kind = TYPES.get(PurePosixPath(inner).suffix, "application/octet-stream")
    head = tail = b""
    if entry.encoding == "deflate":
        head, tail = GZIP_HEAD, GZIP_TAIL.pack(entry.crc, entry.size)
    headers = {
        "Content-Type": kind,
        "Content-Length": str(len(head) + entry.stop - entry.start + len(tail)),
        # A page carries the policy, which a later release may tighten.
        "Cache-Control": "no-cache" if kind == "text/html" else "private, max-age=31536000",
    }
    if entry.encoding:
        headers["Content-Encoding"] = "br" if entry.encoding == "br" else "gzip"
    return Served(headers, head, tail)


def policy(site: str, folder: str, destination: str | None) -> dict[str, str]:
    """`folder` is the build's own on the `site`. `destination` is the request's Sec-Fetch-Dest.

    Only our page around it can keep a build from navigating to another host. So anywhere but in a
    frame, it may run no script.
    """
    allowed = " allow-scripts allow-pointer-lock" if destination == "iframe" else ""
    directives = (
        f"sandbox{allowed}",
        f"default-src {site}{folder} blob: data: 'unsafe-inline' 'unsafe-eval'",
        f"base-uri {site}{folder}",
        "frame-src 'none'",
        "object-src 'none'",
        "form-action 'none'",
        f"frame-ancestors {site}",
    )
    return {
        "Content-Security-Policy": "; ".join(directives),
        # Where a browser knows it, this also stops WebRTC and early connections, as no CSP can.
        "Connection-Allowlist": "(response-origin); webrtc=block",
        "X-DNS-Prefetch-Control": "off",
        # To an opaque origin, even its own files are another's.
        "Access-Control-Allow-Origin": "*",
        "Referrer-Policy": "no-referrer",
        "Vary": "Sec-Fetch-Dest",
    }
