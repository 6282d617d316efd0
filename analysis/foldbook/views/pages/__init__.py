"""Whole documents, put together from figures, tables and sentences."""
