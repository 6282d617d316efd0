"""Predicting the held-back end of real series. docs/time.md has the results."""
