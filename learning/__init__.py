"""What the gate learns from its user: dismissals, misses, baselines, rules and proposals."""
