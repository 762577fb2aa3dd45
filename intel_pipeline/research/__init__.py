"""Research on demand, and saved searches."""
