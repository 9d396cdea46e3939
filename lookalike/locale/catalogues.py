"""`make translations`: brings the .po files up to date with the source, and compiles them."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

from studies.languages.ready import CONTEXT, ready_texts

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
SOURCES = {
    "django": ("templates/**/*.html", "lookalike/*.py", "studies/**/*.py", "replays/**/*.py"),
    "djangojs": ("static/js/**/*.js",),
}

# Which arguments of each function are its texts and its context.
KEYWORDS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy")),
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
}

# A text, or its singular and plural, and the context that tells it from one with the same spelling.
Marked = tuple[str | tuple[str, ...], str | None]


def marked(domain: str) -> list[Marked]:
    paths = [path for pattern in SOURCES[domain] for path in sorted(ROOT.glob(pattern))]
    found = [each for path in paths for each in marked_in(path)]
    ready = [(text, CONTEXT) for text in ready_texts()] if domain == "django" else []
    return list(dict.fromkeys([*found, *ready]))


def read(path: Path) -> Catalog:
    return read_po(BytesIO(path.read_bytes()), abort_invalid=True)


def update(domain: str) -> None:
    template = Catalog()
    for text, context in marked(domain):
        template.add(text, context=context)
    for path in HERE.glob(f"*/LC_MESSAGES/{domain}.po"):
        catalogue = read(path)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as po, path.with_suffix(".mo").open("wb") as mo:
            write_po(po, catalogue, width=0)
            write_mo(mo, catalogue)


def marked_in(path: Path) -> Iterator[Marked]:
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        # Django leaves the calls among filler, whose indentation is not Python's.
        source = "\n".join(line.strip() for line in templatize(source).splitlines())
    if "gettext" in source or "_(" in source:
        method = "javascript" if path.suffix == ".js" else "python"
        for _, text, _, context in extract(method, BytesIO(source.encode()), KEYWORDS):
            yield text, context


def update_all() -> None:
    for name in SOURCES:
        update(name)
