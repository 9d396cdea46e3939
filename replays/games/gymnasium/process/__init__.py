"""Each run's environment lives in a process of its own, so that a fault in it costs only that run.

`remote.py` is the site's end. All else runs at the other end, without Django.
"""
