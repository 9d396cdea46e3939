"""The read-only HTTP API: see docs/api.md. Its addresses and keys are stable."""
