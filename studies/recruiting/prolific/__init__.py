"""Running a phase on Prolific through its API."""
