"""Adding samples, classes or another instrument to a model."""
