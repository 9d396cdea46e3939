"""Taking the human runs of earlier studies into a pool. They are shared, never copied."""
