from django.urls import include, path
from django.views import defaults

from lookalike.operations import probes
from lookalike.web import builds, views
from replays.language import in_their_language

handler404 = in_their_language(defaults.page_not_found)
handler500 = in_their_language(defaults.server_error)

urlpatterns = [
    # Tried first, as these are what a crowd asks for.
    path("", include("studies.urls")),
    path("", views.home, name="home"),
    path("livez", probes.alive, name="alive"),
    path("healthz", probes.ready, name="health"),
    path("statusz", probes.status, name="status"),
    path("words/<str:language>.js", views.catalogue, name="catalogue"),
    path("games/<slug:game>.js", views.game_script, name="game-script"),
    path("builds/<slug:build_key>/<path:build_path>", builds.build_file, name="build-file"),
    path("console/", include("console.accounts.urls")),
    path("console/", include("console.urls")),
    path("api/", include("console.api.urls")),
    path("play/", include("replays.games.scavenge.arcade.urls")),
]
