from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("replays", "0005_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="clip",
            name="encoder",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddConstraint(
            model_name="clip",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("file", ""),
                    ("encoder", 1),
                    models.Q(("encoder", 2), ("file__endswith", ".2.mp4")),
                    _connector="OR",
                ),
                name="by_its_own_encoder",
            ),
        ),
    ]
