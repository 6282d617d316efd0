"""What the book's chapters call: their data, simulations, figures and computed sentences."""

from foldbook.teaching.book.lesson import Lesson
from foldbook.teaching.book.loading import load

__all__ = ["Lesson", "load"]
