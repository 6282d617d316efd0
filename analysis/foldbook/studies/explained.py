"""An analysis with the reading of its model. Each part is computed when first read."""

import logging
from functools import cached_property
from typing import Any

from foldbook.studies import misses
from foldbook.studies.effects import effect
from foldbook.studies.explanations import Effect, Errors, Importance, Interplay
from foldbook.studies.importance import MOST_THAT_MATTER, importance, that_matter
from foldbook.studies.interactions import interactions
from foldbook.studies.probe import Probe
from foldbook.studies.timed import Timed

log = logging.getLogger("foldbook")


class Explained(Timed):
    @cached_property
    def importance(self) -> tuple[Importance, ...]:
        """What held-out error loses without each of the model's columns, largest first."""
        log.info("Finding what matters")
        return importance(self)

    @cached_property
    def probe(self) -> Probe:
        return Probe(self)

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """In order of importance: those of the columns that matter, or of all if there are few."""
        ranked, wanted = self.importance, {each.column for each in that_matter(self.importance)}
        if len(ranked) <= MOST_THAT_MATTER:
            wanted |= {each.column for each in ranked if any(each.interval)}
        names = [each.column for each in ranked if each.column in (*wanted, self.options.x)]
        found = [effect(self.probe, name, ranked) for name in names]
        return tuple([each for each in found if not each.is_flat] or found[:1])

    @cached_property
    def interactions(self) -> tuple[Interplay, ...]:
        """The main ones among the columns that matter."""
        names = [each.column for each in that_matter(self.importance)]
        return interactions(self.probe, names) if len(names) > 1 else ()

    @cached_property
    def errors(self) -> Errors:
        """The errors as the report quotes them, and where they are largest."""
        return misses.errors(self)

    @property
    def explanations(self) -> dict[str, Any]:
        """Fields of the stored results. Each of many groups goes without, unless extras are on."""
        if self.options.by and not self.has_extras:
            return {}
        parts = ("importance", "effects", "interactions", "errors")
        return {name: getattr(self, name) for name in parts}
