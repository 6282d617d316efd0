"""What the handout does not teach, refused before any work is done."""

from pathlib import Path

from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.declared import FAMILIES
from foldbook.options.spelling import flag

MOST_VARIANTS = 40
INSTRUCTOR = "instructor"


def check_options(options: Options) -> None:
    unweighted, shuffled = "counts every row alike", "deals single rows into folds at random"
    reasons = {
        "weights": options.weights and unweighted,
        "per": options.per and unweighted,
        "group": options.group and shuffled,
        "time": options.time and shuffled,
        "repeats": options.repeats > 1 and "has students repeat the folds themselves",
        "rule": options.rule != "min" and "has students apply both rules",
        "models": set(FAMILIES) - set(options.models) and "teaches all three families",
        "max_bends": (options.max_bends or 1) > 1 and "teaches one bend",
        "flat": options.flat and "teaches a bent line with two free slopes",
        "extras": options.extras and "has no stability figure or learning curve",
        "degrees": len(options.degrees) < 2 and "needs at least two degrees to compare",
    }
    for name, reason in reasons.items():
        if reason:
            raise FoldbookError(
                f"The handout {reason}, so it cannot honour this {flag(name)}. "
                "Leave it out, here or in the study file."
            )


def check_request(variants: int, out: Path, source: Path | None) -> None:
    if not 1 <= variants <= MOST_VARIANTS:
        raise FoldbookError(f"--variants must be from 1 to {MOST_VARIANTS}, not {variants}.")
    if source is None:
        return
    editable, public = source.resolve(), out.resolve()
    if editable.is_relative_to(public) and public / INSTRUCTOR not in editable.parents:
        raise FoldbookError(
            f"--source holds the solutions, so students would find them in {out}. "
            f"Choose a folder outside it, or {out / INSTRUCTOR / 'source'}."
        )
