"""Blends of two known classes: how they are caught, and from which share."""
