"""The model file: its archive, its schema and its migrations."""
