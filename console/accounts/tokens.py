"""A researcher's tokens for the API."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from console.access import researcher
from console.api.throttling import REQUESTS_A_MINUTE
from studies.errors import NotAllowed
from studies.ethics import ledger
from studies.models import Token
from studies.teams.tokens import PREFIX, make_token


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        help_texts = {"name": "Where you will use it. A study's log names it with each download."}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if PREFIX in name and len(name) > len(PREFIX) + 32:
            raise forms.ValidationError("This looks like a token, and others may read the name.")
        return " ".join(name.split())


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    """The secret is in this response alone: to survive a redirect, it would have to be stored."""
    owner, made = researcher(request), None
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        name = form.cleaned_data["name"]
        try:
            made, form = {"name": name, "secret": make_token(owner, name)}, TokenForm()
        except NotAllowed as error:
            form.add_error("name", str(error))
    context = {"form": form, "made": made, "tokens": owner.tokens.all(), "rate": REQUESTS_A_MINUTE}
    return render(request, "console/account/tokens.html", context)


@require_POST
@login_required
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    if token := researcher(request).tokens.filter(pk=token_id).first():
        # So that it stays revoked if an older copy of the database is put back.
        ledger.write(ledger.of_token(token))
        token.delete()
        messages.success(request, f"“{token.name}” is revoked.")
    return redirect("tokens")
