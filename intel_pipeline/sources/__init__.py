"""The source registry, the polite HTTP client, connectors and file import."""
