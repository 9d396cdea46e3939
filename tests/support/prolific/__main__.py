"""`python -m tests.support.prolific` runs a throw-away site and a stand-in, to try by hand."""

import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from tests.support.prolific.controls import controls_of
from tests.support.prolific.stand_in import StandIn, serving
from tests.support.site import MANAGE, PASSWORD, USERNAME, Site


def main():
    # For the templates of the controls.
    settings.configure(USE_I18N=False)
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.default_int_handler)
    stand_in = StandIn()
    with (
        tempfile.TemporaryDirectory() as home,
        stand_in.serving() as api,
        serving(controls_of(stand_in)) as controls,
    ):
        site = Site(Path(home), MANAGE)
        site.env |= {"DJANGO_SETTINGS_MODULE": f"{__package__}.site_settings", "STAND_IN_API": api}
        with site.running("serve"), suppress(KeyboardInterrupt):
            site.python(f"User.objects.create_superuser({USERNAME!r}, password={PASSWORD!r})")
            sys.stdout.write(
                f"The console is at {site.url}/console/ for {USERNAME}, with {PASSWORD}\n"
                f"The token and the participants are at {controls.removesuffix('api/v1/')}\n"
                f"The site's log is {site.log}. Press Ctrl-C to stop.\n"
            )
            sys.stdout.flush()
            signal.pause()


main()
