from decimal import Decimal

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import replays.fields
import studies.models.surveys


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0018_setups_of_matches"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="recruit",
            name="standing",
            field=models.CharField(
                blank=True,
                choices=[
                    ("unchecked", "Unchecked"),
                    ("confirmed", "Confirmed"),
                    ("gone", "Gone"),
                    ("invented", "Invented"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("looked-early", "Looked at results before judging closed"),
                    ("viewed", "Viewed"),
                    ("exported", "Exported"),
                    ("excluded", "Excluded"),
                    ("restored", "Restored"),
                    ("erased", "Erased a participant"),
                    ("coders", "Changed whose coding counts"),
                    ("payments", "Changed the payment lists"),
                    ("conditions", "Changed which conditions are open"),
                    ("prolific", "On Prolific"),
                    ("used-lab", "In the lab"),
                    ("reused", "Reused players' runs"),
                    ("team", "Changed the team"),
                    ("lost-file", "Files found missing or damaged"),
                    ("from-backup", "Restored from a backup"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pilot", models.BooleanField(default=False)),
                ("choices", replays.fields.JSONText(default=dict)),
                ("workspace", models.CharField(blank=True, max_length=100)),
                ("currency", models.CharField(max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("prolific_id", models.CharField(blank=True, max_length=100)),
                ("status", models.CharField(blank=True, max_length=30)),
                ("reward", models.PositiveIntegerField()),
                ("places", models.PositiveIntegerField()),
                ("codes", replays.fields.JSONText(default=dict)),
                ("published_at", models.DateTimeField(null=True)),
                ("polled_at", models.DateTimeField(null=True)),
                ("trouble", models.CharField(blank=True, max_length=500)),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="studies.phase",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Bonus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cents", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "waiting to be sent"),
                            ("held", "not sent, since Prolific already shows a bonus"),
                            ("sending", "being sent"),
                            ("accepted", "accepted by Prolific, but not yet in its records"),
                            ("unknown", "may or may not have been paid"),
                            ("paid", "Paid"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("batch", models.CharField(blank=True, max_length=100)),
                ("sent_at", models.DateTimeField(null=True)),
                ("why_unknown", models.CharField(blank=True, max_length=500)),
                ("cents_on_record", models.PositiveIntegerField(default=0)),
                ("looked_at", models.DateTimeField(null=True)),
                ("cents_for_other_things", models.PositiveIntegerField(default=0)),
                (
                    "recruit",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="bonus",
                        to="studies.recruit",
                    ),
                ),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bonuses",
                        to="studies.listing",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ordered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("refusal", models.CharField(blank=True, max_length=500)),
                ("reviewed_as", models.CharField(max_length=30)),
                ("settles", models.BooleanField(default=True)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.listing",
                    ),
                ),
                (
                    "recruit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payment",
                        to="studies.recruit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Payroll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "fixed",
                    models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=6),
                ),
                (
                    "for_score",
                    models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=6),
                ),
                ("bonuses_wait_until", models.DateTimeField(null=True)),
                ("trouble", models.CharField(blank=True, max_length=500)),
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payroll",
                        to="studies.listing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PollTimer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("wanted_at", models.DateTimeField(null=True)),
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timer",
                        to="studies.listing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProlificAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prolific_id", models.CharField(max_length=64)),
                ("email", models.CharField(blank=True, max_length=200)),
                ("sealed_token", models.TextField(blank=True)),
                ("connected_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("refused_at", models.DateTimeField(null=True)),
                (
                    "connected_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prolific_account",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=30)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("prolific_id", models.CharField(blank=True, max_length=100)),
                ("name", models.CharField(blank=True, db_index=True, max_length=100)),
                ("code", models.CharField(blank=True, max_length=100)),
                ("completed_at", models.DateTimeField(null=True)),
                ("return_requested_at", models.DateTimeField(null=True)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="studies.listing",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ReturnRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ordered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("refusal", models.CharField(blank=True, max_length=500)),
                ("reason", models.CharField(max_length=200)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.listing",
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="return_request",
                        to="studies.submission",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Handover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.CharField(max_length=50)),
                (
                    "key",
                    models.CharField(
                        default=studies.models.surveys.new_key, max_length=20, unique=True
                    ),
                ),
                ("opened_at", models.DateTimeField(null=True)),
                ("held_until", models.DateTimeField(db_index=True, null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("redirect", "came back by the return address"),
                            ("code", "typed the code"),
                            ("skipped", "went on without it"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handovers",
                        to="studies.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("participant", "step"), name="one_handover_a_step"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="listing",
            constraint=models.UniqueConstraint(
                fields=("phase", "pilot"), name="one_listing_a_phase"
            ),
        ),
        migrations.AddConstraint(
            model_name="bonus",
            constraint=models.CheckConstraint(
                condition=models.Q(("cents__gt", 0)), name="bonus_has_an_amount"
            ),
        ),
        migrations.AddConstraint(
            model_name="bonus",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state__in", ["queued", "held"]), _negated=True),
                    models.Q(("batch", ""), ("sent_at", None)),
                    _connector="OR",
                ),
                name="unsent_bonus_is_in_no_batch",
            ),
        ),
        migrations.AddConstraint(
            model_name="bonus",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("sent_at", None),
                    ("state__in", ["sending", "accepted", "unknown"]),
                    _negated=True,
                ),
                name="sent_bonus_has_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                fields=("listing", "digest"), name="one_row_a_submission"
            ),
        ),
    ]
