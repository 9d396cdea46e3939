from django.urls import URLPattern, URLResolver, include, path

from console import session
from console.coding import codebook, coders, notes, transcripts
from console.editor import translations
from console.editor import urls as editor
from console.findings import (
    agent_versions,
    automatic_judge,
    exports,
    maps,
    planning,
    remarks,
    results,
    suspicion,
)
from console.lab import experiments, saved_agents
from console.lab.access import with_own_agents
from console.media import views as media
from console.monitor import views as monitor
from console.prolific import urls as prolific
from console.running import (
    builds,
    jobs,
    log,
    opening,
    overview,
    participants,
    pool,
    recruiting,
    surveys,
    team,
    uploads,
)

app_name = "console"

of_a_study: list[URLPattern | URLResolver] = [
    path("", overview.study, name="study"),
    path("phases/<str:kind>/", opening.change_phase, name="change-phase"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="retry-job"),
    path("jobs/retry/", jobs.retry, name="retry-jobs"),
    path("phases/<str:kind>/opening/", opening.opening, name="opening"),
    path("phases/<str:kind>/frozen/", opening.preregistration, name="preregistration"),
    path("phases/<str:kind>/recruiting/", recruiting.recruiting, name="recruiting"),
    path(
        "phases/<str:kind>/recruiting/change/",
        recruiting.change_recruiting,
        name="change-recruiting",
    ),
    path("phases/<str:kind>/prolific/", include(prolific.urlpatterns)),
    path("phases/<str:kind>/surveys/", surveys.surveys, name="surveys"),
    path("translations/", translations.translations, name="translations"),
    path("design/media/", media.library, name="media"),
    path("design/media/<uuid:media_id>/remove/", media.remove_file, name="remove-media"),
    path("design/media/use/", media.use_uploads, name="use-media"),
    path("design/study.zip", media.download, name="media-export"),
    path("team/", team.team, name="team"),
    path("pool/", pool.pool, name="pool"),
    path("pool/take/", pool.take_runs, name="take-runs"),
    path("pool/<uuid:clip_id>/drop/", pool.drop_clip, name="drop-clip"),
    path("videos/", uploads.uploads, name="uploads"),
    path("videos/add/", uploads.add, name="add-uploads"),
    path("videos/<uuid:upload_id>/remove/", uploads.remove_upload, name="remove-upload"),
    path("builds/", builds.builds, name="builds"),
    path("builds/add/", builds.add, name="add-build"),
    path("builds/films/", builds.add_agent_film, name="add-agent-film"),
    path("builds/give-up/", builds.give_up_set, name="give-up-set"),
    path("monitor/", monitor.monitor, name="monitor"),
    path("runs/<uuid:run_id>/", monitor.run, name="run"),
    path("participants/", participants.participants, name="participants"),
    path("participants/<uuid:participant_id>/", participants.participant, name="participant"),
    path(
        "participants/<uuid:participant_id>/exclusion/",
        participants.set_exclusion,
        name="exclusion",
    ),
    path("participants/<uuid:participant_id>/data.zip", participants.own_data, name="their-data"),
    path("participants/<uuid:participant_id>/erase/", participants.erase_participant, name="erase"),
    path("log/", log.log, name="log"),
    path("results/", results.results, name="results"),
    path("results/look/", results.look_early, name="look-early"),
    path("maps/", maps.maps, name="maps"),
    path("suspicion/", suspicion.suspicion, name="suspicion"),
    path("automatic-judge/", automatic_judge.automatic_judge, name="automatic-judge"),
    path("versions/", agent_versions.agent_versions, name="agent-versions"),
    path("power/", planning.power, name="power"),
    path("jobs/<int:job_id>/", jobs.job, name="job"),
    path("notes/", remarks.notes, name="notes"),
    path("scores/", results.scores, name="scores"),
    path("themes/", results.themes, name="themes"),
    path("coding/", notes.start, name="coding"),
    path("coders/", coders.coders, name="coders"),
    path("coders/<int:coder_id>/", coders.leave_out, name="leave-out-coder"),
    path("coding/<str:about>/", notes.resume, name="coding-resume"),
    path("coding/<str:about>/notes/<slug:alias>/", notes.code_note, name="coding-note"),
    path("coding/<str:about>/notes/<slug:alias>.mp4", notes.clip, name="coding-clip"),
    path("coding/<str:about>/notes/<slug:alias>.wav", notes.voice, name="coding-voice"),
    path("coding/<str:about>/codes/", codebook.edit, name="codebook"),
    path("coding/<str:about>/codes/<int:code_id>/", codebook.edit, name="codebook"),
    path("coding/<str:about>/codes/<int:code_id>/delete/", codebook.delete, name="codebook-delete"),
    path("transcripts/", transcripts.transcripts, name="transcripts"),
    path("transcripts/transcribe/", transcripts.transcribe_rest, name="transcribe"),
    path("transcripts/<int:utterance_id>/", transcripts.correct_text, name="correct"),
    path("transcripts/<int:utterance_id>.wav", transcripts.listen, name="listen"),
    path("clips/<uuid:clip_id>.mp4", results.video, name="video"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:export_id>/", exports.download, name="download"),
    path("exports/<int:export_id>/delete/", exports.delete, name="delete-export"),
]

of_the_lab = [
    path("", saved_agents.saved_agents, name="lab"),
    path("agents/<int:agent_id>/", saved_agents.saved_agent, name="saved-agent"),
    path("agents/<int:agent_id>/file/", saved_agents.download, name="saved-agent-file"),
    path("experiments/<uuid:experiment_id>/", experiments.experiment, name="experiment"),
    path("experiments/<uuid:experiment_id>/change/", experiments.change, name="change-experiment"),
    path("experiments/<uuid:experiment_id>/file/", experiments.download, name="experiment-file"),
    path("<slug:page>/", experiments.tool, name="lab-tool"),
]

urlpatterns = [
    path("", overview.studies, name="studies"),
    path("session/", session.session, name="session"),
    path("", include(with_own_agents(editor.urlpatterns))),
    path("studies/<slug:slug>/", include(of_a_study)),
    path("studies/<slug:slug>/lab/", include(with_own_agents(of_the_lab))),
]
