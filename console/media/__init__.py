"""An owner's pages for the pictures and videos in a study's texts. See docs/media.md."""
