"""Sentences: plain text, computed from a study, and empty where they do not apply."""
