"""The stylesheets work in the oldest browsers that pass the check on the consent page."""

import re
from pathlib import Path

import pytest

STYLESHEETS = sorted((Path(__file__).parents[2] / "static/css").glob("*.css"))


def nested_selectors(css):
    """Each selector of a rule that stands inside another rule, without what it has in brackets."""
    css = re.sub(r'/\*.*?\*/|"[^"]*"', "", css, flags=re.DOTALL)
    while re.search(r"\([^()]*\)", css):
        css = re.sub(r"\([^()]*\)", "", css)
    is_rule = []
    for text, sign in re.findall(r"([^{};]*)([{};])", css):
        if sign == "}":
            is_rule.pop()
        elif sign == "{":
            is_rule.append(not text.strip().startswith("@"))
            if is_rule[-1] and any(is_rule[:-1]):
                yield from (selector.strip() for selector in text.split(","))


def test_nested_selectors_are_found():
    css = "@media (width > 0) { a { .b, c:is(d, e) { top: 0; } @media print { f { top: 0; } } } }"
    assert list(nested_selectors(css)) == [".b", "c:is", "f"]


@pytest.mark.parametrize("sheet", STYLESHEETS, ids=lambda sheet: sheet.name)
def test_no_nested_rule_begins_with_a_tag_name(sheet):
    """Safari before 17.2 and Chrome before 120 drop such a rule. Write `& video` for `video`."""
    assert [
        selector for selector in nested_selectors(sheet.read_text()) if selector[0].isalpha()
    ] == []
