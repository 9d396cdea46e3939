"""From YAML to a design, or to problems that each name their line and field."""

import difflib
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from analysis.text import as_text
from replays.schema import Part
from studies.design.schema import Design

MAX_BYTES = 500_000
MAX_DEPTH = 12
MAX_VALUES = 20_000

# The fields whose values are our words, and so may be in any letter case.
KEYWORDS = (
    *("type", "difficulty", "reason", "game", "goal", "challenge"),
    *("trial", "task", "layout", "think_aloud", "control"),
)

QUOTES = "Text with : or #, or that starts with a sign such as * [ or !, must be in quotes."
SPACES = "Indent and follow a colon with plain spaces, not with tabs or no-break spaces."
ODD_SPACE = re.compile(r"^[ -]*(?:[\w-]+:)?[\t\xa0]")
# A comment has a space after its #. Without one, it is probably part of the text.
CUT_SHORT = re.compile(r" +#[^\s#]")

Location = tuple[str | int, ...]


class StudyError(ValueError):
    pass


def parse_design(content: bytes, folder: Path | None = None, **replaced: str) -> Design:
    """Files that the study names are read from `folder`. Without one, it may name none.

    `replaced` gives fields, such as the slug, that count instead of the file's.
    """
    if len(content) > MAX_BYTES:
        raise StudyError(f"a study file may have at most {MAX_BYTES:,} bytes")
    if "\0" in (text := as_text(content)):
        raise StudyError("this is not a text file in UTF-8: save it as one")
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    try:
        root = yaml.compose(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        problem = " ".join(filter(None, (error.context, error.problem)))
        near = text.splitlines()[max(line - 2, 0) : line]
        advice = SPACES if any(map(ODD_SPACE.search, near)) else QUOTES
        raise StudyError(f"line {line}: this is not valid YAML ({problem}). {advice}") from None
    except ReaderError as error:
        line = text[: error.position].count("\n") + 1
        raise StudyError(
            f"line {line}: remove the invisible character U+{error.character:04X}"
        ) from None
    except (ValueError, OverflowError):
        raise StudyError("a \\U in double quotes names no character: use single quotes") from None
    if not isinstance(root, MappingNode):
        raise StudyError("expected fields such as slug, title, consent and play")

    lines: dict[Location, int] = {}
    try:
        return Design.model_validate(_plain(root, (), lines) | replaced, context={"folder": folder})
    except ValidationError as error:
        raise StudyError("\n".join(_describe(each, lines) for each in error.errors())) from None


def as_yaml(content: object) -> str:
    yaml, text = YAML(), io.StringIO()
    # Folding a long line can add a space to it.
    yaml.width = 2**31
    yaml.dump(content, text)
    return text.getvalue()


def _plain(node: Node, location: Location, lines: dict[Location, int]) -> Any:
    """Lists, dicts and strings. The schema, not YAML, decides what `007` or `no` means."""
    line = lines.setdefault(location, node.start_mark.line + 1)
    # Aliases are counted each time they are used, so a small file cannot unfold into a huge one.
    if len(location) > MAX_DEPTH or len(lines) > MAX_VALUES:
        raise StudyError(
            f"line {line}: a study may have {MAX_VALUES:,} values, nested {MAX_DEPTH} deep"
        )
    if isinstance(node, SequenceNode):
        return [_plain(item, (*location, index), lines) for index, item in enumerate(node.value)]
    if isinstance(node, MappingNode):
        fields = dict(_fields(node, location, lines))
        return {name: value for name, value in fields.items() if value is not None}
    assert isinstance(node, ScalarNode)
    cut_short = node.style is None and CUT_SHORT.match(node.end_mark.buffer, node.end_mark.pointer)
    if cut_short or not str(node.tag).startswith("tag:yaml.org"):
        raise StudyError(f"line {line}: YAML would drop a part of this text. {QUOTES}")
    if node.tag == "tag:yaml.org,2002:null":
        return None
    return node.value.lower() if location[-1] in KEYWORDS else node.value


def _fields(
    node: MappingNode, location: Location, lines: dict[Location, int]
) -> Iterator[tuple[str, Any]]:
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key.value, str):
            raise StudyError(f"line {line}: expected a field's name before the colon")
        name = key.value.lower().replace("-", "_").replace(" ", "_")
        if earlier := lines.get((*location, name)):
            raise StudyError(f"line {line}: {name} is given twice; it is also on line {earlier}")
        lines[*location, name] = line
        yield name, _plain(value, (*location, name), lines)


def _describe(error: ErrorDetails, lines: dict[Location, int]) -> str:
    location: Location = ()
    for part in error["loc"]:
        # Pydantic also lists the type that it chose for a step or question, which is no field.
        if (*location, part) in lines:
            location += (part,)
    expected = expectation(error)
    named, colon, rest = expected.partition(": ")
    if colon and (inner := (*location, *named.split("."))) in lines:
        location, expected = inner, rest
    field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location)
    return f"line {lines[location]}: {field[1:] + ': ' if field else ''}{expected}"


def expectation(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    match error["type"]:
        case "missing":
            return f"expected a field named '{error['loc'][-1]}'"
        case "extra_forbidden":
            close = difflib.get_close_matches(str(error["loc"][-1]), _field_names(Part), cutoff=0.7)
            if close and close[0] != error["loc"][-1]:
                return f"unknown field; did you mean '{close[0]}'?"
            return "no such field is expected here"
        case "union_tag_invalid":
            return f"type: expected one of {context['expected_tags']}, not '{context['tag']}'"
        case "union_tag_not_found":
            return "expected a field named 'type'"
        case "model_type" | "model_attributes_type":
            return "expected fields, each written as `name: value`"
        case "string_type":
            return "expected text; put it in quotes if it has a colon"
        case "string_pattern_mismatch":
            case = "" if "A-Z" in context["pattern"] else "lower-case "
            return f"expected only {case}letters, digits, - and _"
        case "too_short":
            return f"expected at least {context['min_length']} in this list"
        case "too_long":
            return f"expected at most {context['max_length']} in this list"
        case "string_too_short":
            return "expected some text"
        case "string_too_long":
            return f"expected at most {context['max_length']:,} characters"
        case "value_error":
            return str(context["error"])
    message = error["msg"].split(", unable to")[0].replace("Input should be", "expected")
    message = message.replace("greater than or equal to", "at least")
    message = message.replace("less than or equal to", "at most")
    given = error["input"]
    return f"{message}, not '{given[:60]}'" if isinstance(given, str) else message


def _field_names(part: type[Part]) -> set[str]:
    return set(part.model_fields).union(*map(_field_names, part.__subclasses__()))
