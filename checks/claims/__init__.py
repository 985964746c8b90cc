"""Code's readers of claims, which read only what has one reading, and the one evaluator."""
