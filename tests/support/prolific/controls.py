"""A page on which a person plays the stand-in's participants, and sees its ledger."""

from urllib.parse import parse_qsl

from django.template import Context, Engine

from tests.support.prolific.stand_in import FAULTS

PAGE = Engine().from_string("""<!doctype html><title>Stand-in for Prolific</title>
<h1>Stand-in for Prolific</h1>
<p>Token: <code id="token">{{ it.token }}</code>
<p>A last page's button leads to the real Prolific. Do not press it: type its code here.
{% for study in it.studies.values %}<form method="post">
  {{ study.name }}, {{ study.status }}
  <button name="arrive" value="{{ study.id }}">Someone takes a place</button>
</form>{% endfor %}
{% for each in it.submissions.values %}<form method="post">
  <a href="{{ each.link }}">{{ each.participant }}</a>, {{ each.status }}
  {{ each.messages|join:"" }}
  {% if each.status == "ACTIVE" %}<input name="code" aria-label="Code">
    <button name="submit" value="{{ each.id }}">Submit</button>
    <button name="time_out" value="{{ each.id }}">Time out</button>{% endif %}
  {% if each.status == "ACTIVE" or each.status == "AWAITING REVIEW" %}
    <button name="give_back" value="{{ each.id }}">Return</button>{% endif %}
</form>{% endfor %}
<form method="post"><p>Every call:
  {% for fault in faults %}<button name="fault" value="{{ fault }}">{{ fault }}</button>
  {% endfor %}
  <button name="recover" value="-">works</button>
  <p><button name="settle" value="-">Carry out the {{ it.pending|length }} pending</button>
</form>
<h2>Ledger</h2>
{% for each in it.ledger %}<p>{{ each.participant }}: {{ each.kind }}, {{ each.cents }}{% endfor %}
""")


def controls_of(stand_in):
    def app(environ, start_response):
        if environ["REQUEST_METHOD"] == "POST":
            sent = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
            _act(stand_in, dict(parse_qsl(sent.decode())))
            start_response("303 See Other", [("Location", "/")])
            return []
        start_response("200 OK", [("Content-Type", "text/html; charset=utf-8")])
        return [PAGE.render(Context({"it": vars(stand_in), "faults": FAULTS})).encode()]

    return app


def _act(stand_in, form):
    match form:
        case {"arrive": study}:
            stand_in.arrive(study)
        case {"submit": id}:
            stand_in.submit(stand_in.submissions[id], form.get("code", "NOCODE"))
        case {"time_out": id}:
            stand_in.time_out(stand_in.submissions[id])
        case {"give_back": id}:
            stand_in.give_back(stand_in.submissions[id])
        case {"fault": fault}:
            stand_in.fail_always(fault)
        case {"recover": _}:
            stand_in.recover()
        case {"settle": _}:
            stand_in.settle()
