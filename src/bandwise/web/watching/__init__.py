"""Identifying what an instrument saves in a folder. That folder is only ever read."""
