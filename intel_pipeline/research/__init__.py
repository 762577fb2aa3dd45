"""On-demand research requests and their cache."""
