"""How a study's table was read, kept so that `predict` reads new rows in the same way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadingRules:
    """The defaults are those of a model stored in format 1."""

    decimal: str | None = None
    date_order: str | None = None
