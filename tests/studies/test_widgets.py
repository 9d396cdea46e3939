import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.test.html import parse_html

from studies.design.fields import scale_field

AWKWARD = '"><script>&'


@pytest.mark.parametrize("value", [None, "", 0, 1.5, True, AWKWARD])
@pytest.mark.parametrize("kind", [forms.HiddenInput, forms.CheckboxInput])
def test_an_input_is_written_as_django_writes_it(kind, value):
    widget = kind({"title": AWKWARD, "required": True, "disabled": False, "step": 0})
    ours, theirs = (widget.render(AWKWARD, value, renderer=by) for by in (None, DjangoTemplates()))
    assert ours.strip() == theirs.strip()


def test_a_scale_keeps_the_answer_that_was_given():
    html = scale_field(["No", AWKWARD]).widget.render("rating", "2")
    chosen = '<input type="radio" name="rating" value="2" class="scale" checked>'
    assert parse_html(chosen) in parse_html(html)
    assert html.count("checked") == 1 and AWKWARD not in html
