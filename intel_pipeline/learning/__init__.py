"""Keyword concepts and feedback, category proposals, corrections and source discovery."""
