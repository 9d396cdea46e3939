"""What a live test found: its verdict, and what became of its matches."""
