"""The versions of an agent across studies that share players. See docs/versions.md."""
