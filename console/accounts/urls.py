"""Accounts: logging in and out, resetting a password, joining a team, API tokens."""

from django.contrib.auth import views as auth
from django.urls import path

from console.accounts import tokens
from console.accounts.joining import join
from console.accounts.passwords import NewPassword

urlpatterns = [
    path(
        "login/", auth.LoginView.as_view(template_name="console/account/login.html"), name="login"
    ),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("join/<uuid:invitation_id>/", join, name="join"),
    path(
        "reset/",
        auth.PasswordResetView.as_view(
            template_name="console/account/reset.html",
            email_template_name="console/account/reset_mail.txt",
            subject_template_name="console/account/reset_subject.txt",
        ),
        name="password_reset",
    ),
    path(
        "reset/sent/",
        auth.PasswordResetDoneView.as_view(template_name="console/account/reset_sent.html"),
        name="password_reset_done",
    ),
    path("reset/<uidb64>/<token>/", NewPassword.as_view(), name="password_reset_confirm"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke-token"),
]
