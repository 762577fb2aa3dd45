"""Clusters of buyers, matches, gaps, trends, expiries, scores and outcomes."""
