"""What the page keeps in its folder. It is JSON, arrays and the user's files, and never code."""
