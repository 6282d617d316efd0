"""What the book's chapters call: their data, simulations, figures and computed sentences."""

from foldbook.teaching.book.lesson import Lesson, load

__all__ = ["Lesson", "load"]
