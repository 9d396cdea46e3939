"""Questionnaires on other sites: going there, coming back, and matching their rows to ours."""
