"""The live test, in which people rate the hidden partner that they played with.

`intervals` and `verdict` analyse its ratings. `drawing` and `simulation` make up such studies, for
`power` and for checking the verdict. See docs/live-verdict.md.
"""
