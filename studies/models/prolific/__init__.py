"""What is known of an account, a study and its submissions on Prolific."""
