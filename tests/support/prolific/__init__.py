"""A stand-in for Prolific, written from its OpenAPI file.

`market` holds its state, `calls` answers the API, and `stand_in` adds faults and the two ways in.
Tests get one from the fixture `prolific`. `python -m tests.support.prolific` runs one with a site.
"""
