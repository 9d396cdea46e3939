import time


def wait_for(condition, seconds=90, every=None):
    """A costly condition is asked less often, to leave the cores to the work that is awaited.

    Give `every` to catch a brief moment.
    """
    deadline = (asked := time.monotonic()) + seconds
    while not (result := condition()):
        assert asked < deadline, f"gave up waiting after {seconds} s"
        cost = time.monotonic() - asked
        time.sleep(min(max(0.1, 8 * cost), 2) if every is None else every)
        asked = time.monotonic()
    return result
