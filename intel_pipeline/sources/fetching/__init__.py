"""The parts of the one HTTP client, `sources.client`: nothing else should send a request with them."""
