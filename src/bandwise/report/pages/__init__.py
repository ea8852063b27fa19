"""What each report says, and in which order."""
