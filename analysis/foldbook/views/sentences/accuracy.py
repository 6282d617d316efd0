"""Sentences on how large the errors are, and on which rows."""

from foldbook.studies.explained import Explained
from foldbook.views.sentences.quantities import amount, amounts, level, levels, sentences, target
from foldbook.wording import percent, plural

#: One range's error must be this many times another's to be called larger.
UNEVEN = 1.4
ENERGY_SCORES = (
    "CV(RMSE) is the RMSE over the mean observed value. NMBE is the mean of observed minus "
    "predicted over that same mean, so it is positive when the model predicts too little."
)


def in_plain_words(study: Explained) -> str:
    """How wrong a prediction will be, for a reader with no statistics."""
    if study.is_exact:
        return error(study)
    found, y = study.errors, target(study)
    average = "average" if study.data.y.min() >= 0 else "average size of"
    share = percent(found.share, 1 if found.share < 0.1 else 0)
    return sentences(
        f"On {_new_rows(study)}, expect predictions to be off by about {amount(found.rmse, y)}"
        + (f" (95% interval {amounts(found.interval, y)})." if found.interval else "."),
        f"That is {share} of the {average} {y.label}, {level(found.typical_value, y)}.",
        not _looks_ahead(study)
        and f"Tried on rows that the model had not seen, half of its predictions were within "
        f"{amount(found.half_within, y)}, and 95% within {amount(found.most_within, y)}.",
        not study.is_mean
        and found.gain < 0.4
        and (
            f"Most of the variation in {y.label} is unexplained."
            if found.gain > 0
            else "It did no better there than the average would have."
        ),
    )


def error(study: Explained) -> str:
    """The error to expect on new rows, how sure that is, and what it gains over the mean."""
    if study.is_exact:
        return "Even on rows that the model had not seen, nothing but rounding is left."
    found, y = study.errors, target(study)
    return sentences(
        f"The typical error is the root mean squared error (RMSE). On {_new_rows(study)}, expect "
        + amount(found.rmse, y)
        + (
            f" (95% interval {amounts(found.interval, y)})."
            if found.interval
            else "; there are too few independent units to give it an interval."
        ),
        not study.is_mean
        and (
            f"That removes {percent(found.gain)} of the mean’s squared error."
            if found.gain > 0
            else "That is no better than the mean: its lead on the training rows did not last."
        ),
    )


def scope(study: Explained) -> str:
    """That with time, what `predict` does is more than the model."""
    way = study.outlook.way if study.outlook else None
    if not _looks_ahead(study) or (way == "regression" and len(study.regimes) == 1):
        return ""
    return (
        "That is the error of predicting ahead, as described above. The rest of this section is "
        "about the model alone, with no allowance for a shift or for its recent errors."
    )


def energy_scores(study: Explained) -> str:
    """The two scores that an energy analyst, who asks for a flat segment, must quote."""
    scores = study.held_out.scores
    if not study.options.flat:
        return ""
    if scores.cv_rmse is None or scores.nmbe is None:
        return "CV(RMSE) and NMBE divide by the mean, which is not positive here."
    return (
        f"On held-out rows it has a CV(RMSE) of {percent(scores.cv_rmse, 1)} and an NMBE of "
        f"{percent(scores.nmbe, 1)}. {ENERGY_SCORES}"
    )


def where_it_errs(study: Explained) -> str:
    """By the size of the prediction, and by level."""
    found, y, said = study.errors, target(study), []
    if len(found.by_range) > 1:
        best, *_, worst = sorted(found.by_range, key=lambda part: part.rmse)
        least, most = (" to ".join(levels(part.span or (), y)) for part in (best, worst))
        chance = 1 + 3 / min(best.rows, worst.rows) ** 0.5
        said.append(
            f"The error is largest for predictions from {most}, at {amount(worst.rmse, y)}, and "
            f"smallest for those from {least}, at {amount(best.rmse, y)}."
            if worst.rmse > max(UNEVEN, chance) * best.rmse
            else "The error does not clearly differ between low and high predictions."
        )
    if found.by_level:
        worst = found.by_level[0]
        name = next(each.label for each in study.data.columns if each.name == worst.column)
        said.append(
            f"Among common levels, the error is largest where {name} is “{worst.level}”: "
            f"{amount(worst.rmse, y)}, on {plural(worst.rows, 'row')}."
        )
    return sentences(*said)


def _looks_ahead(study: Explained) -> bool:
    return bool(study.options.time and study.outlook)


def _new_rows(study: Explained) -> str:
    kinds = {"grouped": "rows of new groups", "forward": "later rows"}
    return kinds.get(study.plan.design, "new rows")
