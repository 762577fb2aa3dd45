"""Which governments we watch, how many people they serve, and why the others are not watched."""
