"""The served page on which an agent's rules are listed, added, edited and removed."""
