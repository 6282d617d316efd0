"""Quarto runs this after each render."""

import os
from pathlib import Path

from foldbook.teaching.book.website import finish

finish(Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]))
