"""Accuracy on real tables, against other programs. docs/accuracy.md has the method."""
