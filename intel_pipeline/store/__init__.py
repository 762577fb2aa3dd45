"""Tables, migrations and the private local server."""
