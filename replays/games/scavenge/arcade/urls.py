from django.urls import path

from replays.games.scavenge.arcade import matches, views

app_name = "arcade"
urlpatterns = [
    path("", views.index, name="index"),
    path("<str:name>/", views.play, name="play"),
    path("<str:name>/tutorial/", views.learn, name="tutorial"),
    path("<str:name>/watch/", views.watch, name="watch"),
    path("<str:name>/poster.webp", views.poster, name="poster"),
]

sockets = [
    path("play/<str:name>/start/<int:seed>/", matches.start_socket),  # type: ignore[arg-type]
    path("play/matches/<uuid:match>/", matches.match_socket),  # type: ignore[arg-type]
]
