"""Whether to believe a class: one check a module."""
