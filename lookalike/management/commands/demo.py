import threading
import webbrowser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from lookalike.demo import own_game
from lookalike.demo.sample import (
    RESEARCHER,
    end_demo_login,
    is_outdated,
    prepare_demo,
    prepare_live_demo,
    reset_demo_login,
)
from lookalike.management.commands import serve
from replays.builds import BuildError
from replays.builds.packing import packed
from replays.games import registry
from replays.games.interface import Game
from studies.design.parsing import StudyError
from studies.management.base import migrate
from studies.models import Study

OUTDATED = """
An earlier release made this demo. For the present one, delete the study on its Design tab, and
run this command again."""
OF_A_BUILD = """
Those clips show random walks, and not your game. After playing, record its agents under Builds."""


class Command(serve.Command):
    help = "Runs the site with a sample study, and prints its links and a researcher login."
    # What `--game` names: one of these, or neither.
    game: Game[Any] | None = None
    build: Path | None = None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=serve.port_number, default=8000)
        parser.add_argument("--game", help="a game of your own, named as for checkgame")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument("--end-login", action="store_true", help="disable its login, and exit")
        parser.set_defaults(host="127.0.0.1", processes=1, no_workers=False)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["end_login"]:
            migrate()
            end_demo_login()
            self.stdout.write("The demo's login no longer works.")
        elif settings.PUBLIC_URL:
            raise CommandError("The demo is for your own computer: unset LOOKALIKE_URL.")
        else:
            named = options["game"]
            self.build = Path(named) if named and registry.names_a_build(named) else None
            self.game = registry.add(named) if named and not self.build else None
            super().handle(*args, **options)

    def prepare(self, url: str) -> str:
        try:
            study = self._study()
        except (StudyError, BuildError) as error:
            raise CommandError(error) from None
        live = None if self.game or self.build else prepare_live_demo()
        together = f"\n  Partner  {url}{reverse('phase', args=[live.slug, 'play'])}" if live else ""
        links = f"""
Lookalike is running.

  Play     {url}{reverse("phase", args=[study.slug, "play"])}
  Judge    {url}{reverse("phase", args=[study.slug, "judge"])}
  Console  {url}{reverse("console:results", args=[study.slug])}
           username: {RESEARCHER}
           password: {reset_demo_login()}{together}

The starter clips and judgments are simulated. Your own runs join them as human clips."""
        if self.build:
            return links + OF_A_BUILD
        return links + OUTDATED if not self.game and is_outdated(study) else links

    def _study(self) -> Study:
        if not self.build:
            return prepare_demo(own_game.design_for(self.game) if self.game else None)
        with packed(self.build, str(self.build)) as build:
            return prepare_demo(own_game.design_for_build(build), build)

    def started(self, url: str, options: dict[str, Any]) -> None:
        if not options["no_browser"]:
            # In a thread, because a browser started by this call may not return until it closes.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
