"""The judges: one that follows instructions, whose answer code verifies, and the local model."""
