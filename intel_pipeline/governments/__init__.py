"""The registry of governments: which bodies there are, and which of them a name means."""
