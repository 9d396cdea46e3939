"""Numbers and lists in a sentence."""

from collections.abc import Collection, Iterable

from django.utils.text import get_text_list


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def span(numbers: Collection[float]) -> str:
    least, most = (f"{round(each, 1):g}" for each in (min(numbers), max(numbers)))
    return least if least == most else f"{least} to {most}"


def counts(numbers: Collection[int], noun: str) -> str:
    return f"{span(numbers)} {noun}{'' if set(numbers) == {1} else 's'}"


def listed(names: Iterable[str], last: str = "and") -> str:
    return str(get_text_list([*names], last))
