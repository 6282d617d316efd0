"""Sentences that introduce a lesson's table and say how its rows are divided."""

from foldbook.studies.analysis import Analysis
from foldbook.teaching.book.lesson import Lesson
from foldbook.views.sentences import design
from foldbook.views.sentences.quantities import place, sentences, span, titled
from foldbook.wording import listing, plural


def table(data: Lesson) -> str:
    x, y, study = data.predictor, data.target, data.study
    others, dropped = len(study.data.columns) - 1, study.data.dropped
    return sentences(
        data.is_gas
        and "Our table holds the monthly bills of one house in Minnesota, collected by Daniel "
        "Kaplan. Gas is measured in hundreds of cubic feet (ccf).",
        f"We shall predict {titled(y.label, y.unit)} from {x.label}, which runs from "
        f"{span([data.x.min(), data.x.max()], x)}.",
        x.kind == "date"
        and "In code, a date is a number of days since 1 January 1970. We shall "
        "shuffle the rows, so our errors will be those of filling in between known dates, and not "
        "of forecasting.",
        others
        and not study.options.x
        and "No x was named, so foldbook picked this one on the training rows.",
        others and f"For now we leave aside {plural(others, 'other predictor')}.",
        design.rows(study),
        dropped
        and (
            "The others are recording errors."
            if all("a recording error" in each.reason for each in dropped)
            else f"The others are left out ({'; '.join(each.reason for each in dropped)})."
        ),
    )


def held_back(data: Lesson) -> str:
    return (
        f"We set {len(data.test):,} rows aside, for a reason that the next chapter gives."
        * bool(len(data.test))
    )


def training_rows(data: Lesson) -> str:
    """Which rows a chapter works on."""
    rows = plural(len(data.train), "training row" if len(data.test) else "row")
    if data.stands_in:
        return f"{stand_in(data)} We work with its {rows}."
    return f"We work with the {rows} of the book’s table."


def stand_in(data: Lesson) -> str:
    """Which bundled table replaces the book's own, and why."""
    if not data.stands_in:
        return ""
    bundled = (
        "the bundled table of a house’s monthly gas use and the mean temperature"
        if data.is_gas
        else "the Auto MPG table, which gives the fuel economy of cars from 1970 to 1982"
    )
    return f"{data.stands_in}, so here we turn to {bundled}."


def predictors(data: Lesson) -> str:
    """What the columns of X are."""
    width, columns = len(data.names), data.study.data.columns
    if data.has_one_predictor:
        return (
            f"It has one predictor, {data.predictor.label}, on which ridge could only flatten a "
            f"straight line. So X holds the powers u to {data.names[-1]}, where u is that "
            "predictor rescaled to run from −1 to 1, and ridge will restrain a polynomial."
        )
    return sentences(
        f"The predictors are {listing((column.label for column in columns), most=7)}.",
        any(column.levels for column in columns)
        and f"With a 0/1 column for each category, X has {width:,} columns.",
    )


def inputs(study: Analysis) -> str:
    """Which predictors each family of a study is given."""
    columns, x = study.data.columns, study.x
    assert x is not None
    if len(columns) == 1:
        return f"Here every family uses {x.label} alone."
    if study.options.x:
        return f"Here lines and curves follow {x.label}, and are linear in the other predictors."
    return "Here the lines and curves use the best single predictor, and ridge uses them all."


def split(data: Lesson) -> str:
    if len(data.test):
        return (
            f"That leaves {plural(len(data.train), 'training row')} and "
            f"{plural(len(data.test), 'test row')}, a split that the coming chapters keep."
        )
    return sentences(
        design.split(data.study),
        "We hold out a quarter of the rows here to show the method; when we come to choose a "
        "model, every row will be a training row.",
    )


def grid(data: Lesson) -> str:
    """The candidate bends, as a phrase."""
    bends, x = data.bends, data.predictor
    if len(bends) == 1:
        return f"just one candidate, {place(bends[0], x)}, although a grid usually has many"
    return f"a grid of {len(bends):,} candidates, from {span([bends.min(), bends.max()], x)}"


def first_bend(data: Lesson) -> str:
    guess = place(data.first_bend, data.predictor)
    if data.is_gas:
        return (
            "A house burns more gas for each degree of cold, until the weather is warm enough to "
            f"turn the heating off. Heating engineers customarily put that point at {guess}, so "
            "that is our first guess."
        )
    return (
        f"Whether this table has a bend is yet to be seen. Our first guess is {guess}, the "
        "candidate nearest to the median of x."
    )
