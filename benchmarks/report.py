"""What does the report on a large study cost, first and then from its cache?

python -m benchmarks.report
"""

import os
import tempfile
import time

import django

from lookalike.cli import use_settings

home = tempfile.TemporaryDirectory()
os.environ["LOOKALIKE_HOME"] = home.name
use_settings()
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402

from analysis.simulation import Size  # noqa: E402
from studies.findings.cached_results import current  # noqa: E402
from studies.findings.judgments import JUDGMENTS  # noqa: E402
from studies.findings.review import REVIEW  # noqa: E402
from studies.management.base import migrate  # noqa: E402
from studies.models import Answer, Judgment, Participant, Study  # noqa: E402
from tests.support.reviewed import TEXT, answers_of  # noqa: E402
from tests.support.simulated import fill  # noqa: E402
from tests.support.studies import make_study  # noqa: E402


def answer_the_questions(study: Study) -> None:
    """Three on experience, by which the verdict is split, and two in each trial."""
    often = ["Hardly ever", "Some days a month", "Most days"]
    for at, judge in enumerate(Participant.objects.filter(phase__study=study)):
        given = {"age": 18 + at % 50, "gaming_frequency": often[at % 3]}
        given |= {"gaming_skill": 1 + at % 5, "gaming_against_computers": 1 + at % 4}
        Answer.objects.bulk_create(answers_of(judge, given))
    for rating in range(1, 6):
        said = {"skill": 1 + rating // 2, "odd": "Stops" if rating < 3 else "Nothing"}
        Judgment.objects.filter(rating=rating).update(answers=said)


def main() -> None:
    migrate()
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("researcher"))
    for judges in 250, 2500:
        study = make_study(
            ("slug: small", f"slug: s{judges}"), ("control: none", "control: random"), text=TEXT
        )
        with transaction.atomic():
            fill(study, Size(judges, 20, 100, 50), [0, -0.5, -1.5], challenges=("houses", "hunt"))
            answer_the_questions(study)
        began = time.process_time()
        ratings = current(study, JUDGMENTS)["ratings"]["ratings"]
        computed = time.process_time()
        assert len(current(study, REVIEW)["splits"]) == 3
        reviewed = time.process_time()
        page = client.get(f"/console/studies/{study.slug}/results/")
        assert "The verdict" in page.text and "data-job" not in page.text
        print(
            f"{ratings:6} judgments: {computed - began:.2f} s for the answer, "
            f"{reviewed - computed:.2f} s for the rest, "
            f"{time.process_time() - reviewed:.2f} s to show again (CPU time)"
        )


if __name__ == "__main__":
    main()
