"""Under a study's `phases/KIND/prolific/`. Each name starts with "prolific"."""

from django.urls import path

from console.prolific import connection, counts, drafting, page, paying, questions

urlpatterns = [
    path("", page.page, name="prolific"),
    path("choose/", drafting.choose, name="prolific-choose"),
    path("draft/", drafting.draft, name="prolific-draft"),
    path("draft/in-step/", drafting.bring_in_step, name="prolific-in-step"),
    path("draft/discard/", drafting.discard, name="prolific-discard"),
    path("publish/", questions.publish, name="prolific-publish"),
    path("pause/", questions.pause, name="prolific-pause"),
    path("resume/", questions.resume, name="prolific-resume"),
    path("stop/", questions.stop, name="prolific-stop"),
    path("places/", questions.add_places, name="prolific-add"),
    path("restate/", questions.restate, name="prolific-restate"),
    path("token/", connection.change, name="prolific-token"),
    path("poll/", counts.poll_now, name="prolific-poll"),
    path("count-after-all/", counts.count_after_all, name="prolific-count-after-all"),
    path("pay/", paying.review, name="prolific-pay"),
    path("pay/change/", paying.change, name="prolific-change-payments"),
]
