"""What participants reach."""

from django.urls import path, re_path

from studies.ethics import views as ethics
from studies.flow import surveys
from studies.flow import views as flow
from studies.judging import views as judging
from studies.live.sockets import match_socket, room_socket
from studies.media import views as media
from studies.media.names import NAME
from studies.notes import views as notes
from studies.notes.speech import views as speech
from studies.playing import film_views
from studies.playing import views as playing
from studies.playing.consumer import run_socket
from studies.playing.staged import stage_socket

PHASE = r"^s/(?P<slug>[-\w]+)/(?P<kind>play|judge)/"

urlpatterns = [
    re_path(PHASE + "$", flow.current_step, name="phase"),
    re_path(PHASE + "again/$", flow.start_again, name="start-again"),
    re_path(PHASE + r"survey/open/(?P<name>[-\w]+)/$", surveys.leave, name="survey"),
    re_path(PHASE + r"survey/done/(?P<code>[^/]+)/?$", surveys.come_back, name="survey-return"),
    re_path(rf"^s/(?P<slug>[-\w]+)/media/(?P<file_name>{NAME})$", media.serve, name="media"),
    path("my/<uuid:secret>/", ethics.own_page, name="own-page"),
    path("my/<uuid:secret>/withdraw/", ethics.withdraw, name="withdraw"),
    path("my/<uuid:secret>/data.zip", ethics.download, name="own-data"),
    path("clips/<uuid:showing_id>/video.mp4", judging.video, name="video"),
    path("clips/<uuid:showing_id>/notes/", judging.notes, name="notes"),
    path("clips/<uuid:showing_id>/speech/", speech.about_a_clip, name="speech"),
    path("clips/<uuid:showing_id>/unplayable/", judging.unplayable, name="unplayable"),
    path("runs/<uuid:run_id>/", playing.ownership, name="run"),
    path("runs/<uuid:run_id>/film/", film_views.film_piece, name="run-film"),
    path("runs/<uuid:run_id>/notes/", notes.run_notes, name="run-notes"),
    path("runs/<uuid:run_id>/speech/", speech.about_a_run, name="run-speech"),
]

sockets = [
    path("runs/<uuid:run_id>/", run_socket),  # type: ignore[arg-type]
    path("runs/<uuid:run_id>/stage/<slug:tab>/", stage_socket),  # type: ignore[arg-type]
    path("s/<slug:slug>/play/room/<slug:whose>/<int:index>/", room_socket),  # type: ignore[arg-type]
    path("s/<slug:slug>/play/match/<slug:whose>/<int:index>/", match_socket),  # type: ignore[arg-type]
]
