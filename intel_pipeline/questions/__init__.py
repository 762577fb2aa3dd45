"""Reads a plain question, and answers it from what is stored."""
