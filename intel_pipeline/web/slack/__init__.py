"""`/intel` and the buttons on leads."""
