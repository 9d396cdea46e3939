from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from studies.consent.terms import Terms
from studies.design.fields import too_young


class ConsentForm(forms.Form):
    """Asks for ticks, not for an age: someone too young then gives us nothing."""

    def __init__(self, terms: Terms, data: Any = None) -> None:
        super().__init__(data)
        age = terms.minimum_age
        old_enough = ngettext(
            "I am at least %(age)s year old.", "I am at least %(age)s years old.", age
        )
        self.fields["old_enough"] = forms.BooleanField(
            label=old_enough % {"age": age},
            error_messages={"required": too_young(age)},
        )
        self.fields["agrees"] = forms.BooleanField(
            label=_("I have read the above and agree to take part."),
            error_messages={"required": _("You can only take part if you agree.")},
        )
        if terms.asks_for_audio:
            label = _("Optional: my voice may be recorded while I think aloud.")
            self.fields["audio"] = forms.BooleanField(label=label, required=False)
        if terms.asks_to_share:
            label = _("Optional: my data may be shared openly, without my name.")
            self.fields["sharing"] = forms.BooleanField(label=label, required=False)
        if terms.asks_to_reuse:
            label = _(
                "Optional: these researchers may use my runs again in later studies, "
                "without my name."
            )
            self.fields["reuse"] = forms.BooleanField(label=label, required=False)
        self.fields["automated"] = forms.BooleanField(required=False, widget=forms.HiddenInput)
