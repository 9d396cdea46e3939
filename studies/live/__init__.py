"""The live step: waiting, the draw, storing and checking a match, and rating the partner."""
