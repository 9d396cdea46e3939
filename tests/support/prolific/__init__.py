"""A stand-in for Prolific, written from its OpenAPI file.

`market` holds its state, `calls` answers the API, and `stand_in` adds faults and the two ways in.
"""
