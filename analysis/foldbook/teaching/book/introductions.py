"""Sentences that introduce a lesson's table. They describe it, and judge no result."""

from collections.abc import Sequence

from foldbook.teaching.book.lesson import Lesson
from foldbook.teaching.book.page import say
from foldbook.views.markdown import Markup
from foldbook.views.sentences.quantities import place, span
from foldbook.wording import listing, plural


def the_table(data: Lesson) -> Markup:
    x, used = data.predictor, data.study.data
    others, dropped = len(used.columns) - 1, sum(each.count for each in used.dropped)
    why = "recording errors" if data.is_gas else "; ".join(each.reason for each in used.dropped)
    return say(
        data.is_gas
        and "It holds the monthly bills of one house in Minnesota, collected by Daniel Kaplan. "
        "Gas is measured in hundreds of cubic feet (ccf).",
        f"We shall predict {data.target.label} from {x.label}, which runs from about "
        f"{span([data.x.min(), data.x.max()], x)}.",
        x.kind == "date"
        and "In code, a date is a number of days since 1 January 1970. We shall shuffle the rows, "
        "so our errors will be those of filling in between known dates, and not of forecasting.",
        others
        and not data.study.options.x
        and "No x was named, so foldbook picked this one on the training rows.",
        others and f"For now we leave aside {plural(others, 'other predictor')}.",
        f"There are {len(data.y):,} rows"
        + f", after leaving out {dropped:,} ({why})" * bool(dropped)
        + ".",
        len(data.test)
        and f"We set {len(data.test):,} of them aside, for a reason that the next chapter gives.",
    )


def the_rows(data: Lesson) -> Markup:
    """Which rows a chapter works on, and why a bundled table replaces the book's own if it does."""
    rows = plural(len(data.train), "training row" if len(data.test) else "row")
    if not data.stands_in:
        return say(f"We work with the {rows} of the book’s table.")
    bundled = "a house’s monthly gas use against temperature" if data.is_gas else "the cars"
    return say(f"{data.stands_in}, so here we work with {bundled}: {rows}.")


def the_predictors(data: Lesson) -> Markup:
    """What the columns of X are."""
    columns = data.study.data.columns
    if data.has_one_predictor:
        return say(
            f"It has one predictor, {data.predictor.label}, on which ridge could only flatten a "
            f"straight line. So X holds the powers u to {data.names[-1]}, where u is that "
            "predictor rescaled to run from −1 to 1, and ridge will restrain a polynomial."
        )
    return say(
        f"The predictors are {listing((column.label for column in columns), most=7)}.",
        any(column.levels for column in columns)
        and f"With a 0/1 column for each category, X has {len(data.names):,} columns.",
    )


def the_guess(data: Lesson) -> Markup:
    guess = at(data.first_bend, data)
    if data.is_gas:
        return Markup(
            "A house burns more gas for each degree of cold, until the weather is warm enough to "
            f"turn the heating off. Heating engineers customarily put that point at {guess}, so "
            "that is our first guess."
        )
    return Markup(
        f"Whether this table has a bend is yet to be seen. Our first guess is {guess}, the "
        "candidate nearest to the median of $x$."
    )


def at(x: float, data: Lesson) -> Markup:
    """A value of the predictor, with its unit or as a date."""
    return say(place(x, data.predictor))


def along(values: Sequence[float], data: Lesson) -> Markup:
    """To follow a singular subject: `moves between 56 °F and 60 °F`, or `stays at 57 °F`."""
    low, high = (place(end(values), data.predictor) for end in (min, max))
    return say(f"stays at {low}" if low == high else f"moves between {low} and {high}")
