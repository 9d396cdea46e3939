"""What the pool, the judges' pages and the findings all know of pairs of clips."""
