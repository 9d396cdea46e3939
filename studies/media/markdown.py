"""Reading and writing `![description](path)`, and showing a text with its pictures and videos."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.token import Token

from replays.storage.models import LostFile
from studies.media.names import PATH, name_in, path_of
from studies.models import MediaFile, Study

# The parser does not say where in a text it found an address, so this finds the candidates. It also
# takes a file's name with spaces, which Markdown itself does not.
_ADDRESS = re.compile(
    r"""
    (?<=\]\()\ {0,9}(?P<inline><[^<>\n]+>|(?:[^()\n]|\([^()\n]*\))+?)
        (?=(?:\s{1,9}(?:"[^"\n]*"|'[^'\n]*'))?\s{0,9}\))
    | ^\ {0,3}\[[^\]\n]+\]:\ +(?P<defined><[^<>\n]+>|\S+)
    """,
    re.VERBOSE | re.MULTILINE,
)
_MARK = "address-number-"


class Mention(NamedTuple):
    """A text's request to show a file."""

    path: str
    description: str
    # Where the text has the path.
    span: tuple[int, int]

    @property
    def name(self) -> str:
        return name_in(self.path)

    @property
    def is_on_the_web(self) -> bool:
        return bool(re.match(r"[a-z][a-z0-9+.-]+:|//|www\.", self.path, re.IGNORECASE))


def mentions_in(text: str) -> list[Mention]:
    if "![" not in text:
        return []
    spans = [match.span(match.lastgroup or 0) for match in _ADDRESS.finditer(text)]
    marked = _with(text, {span: f"{_MARK}{number}" for number, span in enumerate(spans)})
    by_mark = {f"{_MARK}{number}": span for number, span in enumerate(spans)}
    return [
        Mention(_path_in(text[slice(*span)]), _description(image), span)
        for image in _images(marked)
        if (span := by_mark.get(str(image.attrs["src"])))
    ]


def with_names(text: str, names: Mapping[str, str]) -> str:
    """`names` gives the stored name for each path that is to be replaced."""
    known = (each for each in mentions_in(text) if each.path in names)
    return _with(text, {each.span: path_of(names[each.path]) for each in known})


def to_paste(file: MediaFile) -> str:
    description = re.sub(r"[\\\[\]*_`<&|]", r"\\\g<0>", " ".join(file.description.split()))
    return f"![{description}]({path_of(file.name)})"


def as_html(text: str, study: Study | None) -> SafeString:
    if not (study and (names := PATH.findall(text))):
        return SafeString(_without_images.render(text))
    files = study.media.filter(name__in=names).exclude(file__in=LostFile.objects.values("name"))
    return SafeString(_with_images.render(text, {"files": {each.name: each for each in files}}))


def address_of(file: MediaFile) -> str:
    return reverse("media", args=[file.study.slug, file.name])


def element(file: MediaFile, description: str) -> SafeString:
    """Its size is given, so that a button does not move away as it loads."""
    if file.is_video:
        # Without a time to start at, a phone shows no first frame.
        html = (
            '<video src="{}#t=0.001" aria-label="{}" width="{}" height="{}" '
            'controls playsinline preload="metadata"></video>'
        )
    else:
        html = '<img src="{}" alt="{}" width="{}" height="{}">'
    return format_html(html, address_of(file), description, str(file.width), str(file.height))


def _render_image(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    path, description = str(tokens[at].attrs["src"]), _description(tokens[at])
    if not (name := name_in(_path_in(path))):
        return format_html('!<a href="{}">{}</a>', path, description)
    if file := env["files"].get(name):
        return element(file, description)
    notice = _("This picture or video is not available.")
    return format_html('<span class="unavailable">{} {}</span>', notice, description)


def _images(text: str) -> Iterator[Token]:
    for block in _with_images.parse(text):
        yield from (each for each in block.children or () if each.type == "image")


def _description(image: Token) -> str:
    words = (" " if "break" in each.type else each.content for each in image.children or ())
    return "".join(words).strip()


def _path_in(address: str) -> str:
    return unquote(address.strip().strip("<>")).replace("\\", "/").removeprefix("./")


def _with(text: str, replacements: Mapping[tuple[int, int], str]) -> str:
    for (start, stop), new in sorted(replacements.items(), reverse=True):
        text = text[:start] + new + text[stop:]
    return text


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


# Any image but the study's own stays a link: showing it would make a browser contact a third party.
_without_images, _with_images = _parser().disable("image"), _parser()
_with_images.add_render_rule("image", _render_image)
