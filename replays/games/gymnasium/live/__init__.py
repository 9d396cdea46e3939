"""The web's part: stepping an environment for a page, over its socket. See docs/architecture.md."""
