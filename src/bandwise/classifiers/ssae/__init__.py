"""The stacked sparse auto-encoder."""
