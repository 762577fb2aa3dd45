"""The one queue of decisions for people."""
