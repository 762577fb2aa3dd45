"""What derivers read and return, and the fingerprint of the code that makes a fact."""
