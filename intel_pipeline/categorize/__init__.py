"""Embeddings, relevance, categories and keywords."""
