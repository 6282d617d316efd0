"""Choosing a candidate for each outer split, from its own inner folds."""

import numpy as np

from foldbook.core.choosing import choose, feasible, priced
from foldbook.core.folds import Partition
from foldbook.core.rows import Array
from foldbook.core.scoring import Scorer


class Tuned:
    """Outer splits and their inner folds, scored together so that they share their solutions.

    If `brief`, a cautious family needs no inner folds: its priced training errors choose.

    Attributes:
        outer: Training and validation masks, each of shape (splits, B).
        scored: Its first splits are those outer ones. With `whole`, its last trains on all blocks.
        choices: For each outer split, the position of its best candidate.
    """

    def __init__(
        self,
        scorer: Scorer,
        partition: Partition,
        splits: Array,
        rule: str,
        whole: bool = False,
        brief: bool = False,
    ) -> None:
        self.scorer, self.rule, count = scorer, rule, len(splits)
        self.outer = np.array(partition.splits)[:, splits]
        tunes = len(scorer.candidates) > 1 and not (brief and scorer.family.cautious)
        inner = (
            partition.inner_splits[:, splits] if tunes else np.zeros_like(self.outer[:, :, None])
        )
        used = inner[0].any(axis=2)
        every = np.ones((2, int(whole), partition.blocks.count), bool)
        masks = np.concatenate([self.outer, inner[:, used], every], axis=1)
        self.scored = scorer.score(*masks, exact_train=count)
        self.train_mse = self.scored.train_mse[:count]
        self.validation_mse = self.scored.validation_mse[:count]

        self._fitted = feasible(scorer.family, self.train_mse)
        self._inner_mse = np.full((*used.shape, len(scorer.candidates)), np.nan)
        self._inner_mse[used] = self.scored.validation_mse[count : count + used.sum()]
        if partition.blocks.count == len(scorer.rows):
            shares = inner[1] @ scorer.weights  # As in `Folds.shares`.
            self._inner_mse *= (shares / shares.max(axis=1, keepdims=True).clip(1e-300))[..., None]
        if tunes:
            self.choices = self._choose(self._inner_mse, self._fitted)
        else:
            errors = priced(scorer.family, scorer.candidates, self.train_mse, scorer.rows)
            self.choices = np.fmin(errors, np.inf).argmin(axis=1)

    def best_but(self, at: int, passed: list[int]) -> int | None:
        """One split's best candidate but for those at these positions; None if there is none."""
        if not passed:
            return self.choices.item(at)
        left = self._fitted[at].copy()
        left[passed] = False
        return self._choose(self._inner_mse[at], left).item() if left.any() else None

    def _choose(self, errors: Array, allowed: Array) -> Array:
        errors = np.where(allowed[..., None, :], errors, np.nan)
        # Where no candidate suits every inner fold, all tie, and so the simplest wins.
        scored = errors == errors
        counted = scored.any(axis=-1, keepdims=True)
        judged = (scored.any(axis=-2) & (scored == counted).all(axis=-2)).any(axis=-1)
        errors[~judged] = np.where(allowed, 0, np.nan)[~judged][..., None, :]
        scorer = self.scorer
        return choose(scorer.family, scorer.candidates, errors, self.rule, scorer.rows)
