"""The one LLM gateway: providers, cache, budgets and the call log."""
