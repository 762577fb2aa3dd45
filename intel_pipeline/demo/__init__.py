"""Serves a sample on loopback to the real connectors."""
