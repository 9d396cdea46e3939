"""The texts that Lookalike puts into a design. Their translations are in its own catalogues."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.utils import translation

from studies.design.judging import Rating
from studies.design.live import PartnerQuestion
from studies.design.steps import ready_blocks

CONTEXT = "ready question"

# The fields of a step, a question or the rating that participants read.
READ = ("title", "text", "left", "right", "options", "labels", "items", "rating", "questions")


def texts_in(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, list):
        for each in part:
            yield from texts_in(each)
    elif isinstance(part, dict):
        yield from texts_in([part.get(name) for name in READ])


@cache
def ready_texts() -> list[str]:
    ratings = [Rating().model_dump(), PartnerQuestion().model_dump()]
    return list(dict.fromkeys(texts_in([*ratings, *ready_blocks().values()])))


@cache
def ready_wording(language: str) -> dict[str, str]:
    with translation.override(language):
        return {text: translation.pgettext(CONTEXT, text) for text in ready_texts()}
