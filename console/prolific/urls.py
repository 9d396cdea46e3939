"""Under a study's `phases/KIND/prolific/`. Each name starts with "prolific"."""

from django.urls import path

from console.prolific import page

urlpatterns = [
    path("", page.page, name="prolific"),
]
