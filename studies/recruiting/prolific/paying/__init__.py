"""Paying through Prolific.

An owner reads the `review`, and gives `orders`, which are rows. The `worker` carries them out.
Where nobody knows whether a bonus was paid, the owner makes `decisions`.
"""
