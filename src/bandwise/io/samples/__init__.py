"""The name, label and group of each spectrum."""
