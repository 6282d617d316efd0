"""Building the book, and what its chapters call."""
