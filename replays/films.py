"""Storing the films that come with some runs' inputs."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO

from replays.files import claim, new_file
from replays.games.inputs import Inputs
from replays.models import Footage, Run


@contextmanager
def storing_films(played: Iterable[Inputs]) -> Iterator[Callable[[Run, Inputs], None]]:
    """Enter it outside any transaction, and call what it gives in the one that stores a run."""
    with ExitStack() as files:
        names = {
            id(film): files.enter_context(new_file("footage", BytesIO(film.content), film.ending))
            for inputs in played
            if (film := inputs.film)
        }

        def attach(run: Run, inputs: Inputs) -> None:
            if film := inputs.film:
                digest = hashlib.sha256(film.content).hexdigest()
                Footage.objects.create(run=run, file=names[id(film)], digest=digest)
                claim(names[id(film)])

        yield attach
