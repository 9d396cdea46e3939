"""What an import tells the researcher of many videos at once."""

NAMES_TOLD = 10


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_TOLD} more" if len(names) > NAMES_TOLD else ""
    return ", ".join(names[:NAMES_TOLD]) + more
