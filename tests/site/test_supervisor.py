import subprocess
import sys

from tests.support.site import ROOT, Site

INTERRUPTED_IN_A_FORK = """
import os, signal, django
django.setup()
from lookalike.processes.supervisor import Role, Supervisor
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))
with Supervisor([Role("waiting", "operator.call", ())]) as supervisor:
    supervisor.watch()
"""


def test_a_request_to_stop_is_heard_even_while_a_process_is_forked(tmp_path):
    env = Site(tmp_path).env | {"DJANGO_SETTINGS_MODULE": "lookalike.settings"}
    command = [sys.executable, "-c", INTERRUPTED_IN_A_FORK]
    subprocess.run(command, env=env, cwd=ROOT, check=True, timeout=90)
