"""One encoder for all of a pool's clips, since judges could tell those of two apart."""

from replays.encoding import Encoder
from replays.games.registry import game_named
from replays.models import Clip
from studies.models import Study


def encoder_of(study: Study, game: str) -> Encoder:
    """That of the clips which the study has, whether made yet or not. Or else the game's own.

    The caller holds the study's lock until it has stored its clips.
    """
    clips = Clip.objects.filter(memberships__clip_set__study=study)
    encoder = next(iter(clips.values_list("encoder", flat=True)[:1]), None)
    return Encoder(encoder or game_named(game).encoder)
