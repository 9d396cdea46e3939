"""An agent in a seat, in a process of its own, so that a fault in it costs only that match.

`process` runs at the far end. The rest is the site's end: `standby` has processes ready, and
`remote` talks to one.
"""
