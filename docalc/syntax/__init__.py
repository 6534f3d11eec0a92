"""Text to a frozen syntax tree."""
