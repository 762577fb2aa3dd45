"""Words, sentences and organisations' names. Plain functions that import nothing else of the product."""
