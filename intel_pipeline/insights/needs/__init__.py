"""What buyers want, and which of them want the same thing."""
