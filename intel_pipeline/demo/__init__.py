"""An invented sample, served on loopback to the real connectors."""
