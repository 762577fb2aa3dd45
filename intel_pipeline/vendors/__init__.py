"""The vendor registry, new entrants and change tracking."""
