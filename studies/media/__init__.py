"""Pictures and videos in a study's texts. See docs/media.md.

A text names a file by the hash of its content. So a version of the design fixes what it shows, a
pre-registration's hash covers it, and no address can be guessed or tells who played.
"""
