"""Tables of ratings: reading them, their contrasts, and their summary as text."""
