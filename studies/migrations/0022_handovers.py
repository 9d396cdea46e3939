import django.db.models.deletion
from django.db import migrations, models

import studies.models.surveys


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0021_prolific_accounts"),
    ]

    operations = [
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
            },
        ),
        migrations.AddConstraint(
            model_name="handover",
            constraint=models.UniqueConstraint(
                fields=("participant", "step"), name="one_handover_a_step"
            ),
        ),
    ]
