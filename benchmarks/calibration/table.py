"""The targets, and the table that holds the results against them."""

from benchmarks.calibration.designs import TRUTHS, Design

COLUMNS = {
    "chosen": "right family",
    "mean": "the mean",
    "prediction": "prediction interval",
    "noisiest": "in top third of x",
    "total": "total of 30 rows",
    "error": "error interval",
    "error_ratio": "its upper ÷ lower",
    "rejects": "bend test rejects",
    "bend_count": "right number of bends",
    "bend": "bend interval",
    "bend_width": "its width",
}


def targets(design: Design) -> dict[str, tuple[float, float]]:
    """The range in which each measure should lie. Below 100 rows there is just one."""
    truth = TRUTHS[design.truth]
    if design.n < 100:
        return {"prediction": (0.9, 1)}
    ranges = {"prediction": (0.93, 0.97), "noisiest": (0.9, 1), "error": (0.92, 1)}
    ranges["total"] = (0.93, 1)
    if design.twist in ("lognormal", "Pareto") and truth.choice == "line":
        ranges["mean"] = (0, 0.01)
    if design.noise == "even" and design.n == 100:
        ranges["error_ratio"] = (1, 2.5)
    if truth.bends:
        ranges["bend"] = (0.93, 0.98)
    if truth.choice in ("mean", "line"):
        ranges |= {"chosen": (0.92, 1), "rejects": (0, 0.07)}
    if truth.bends == (5,):
        ranges |= {"chosen": (0.8, 1), "rejects": (0.95, 1), "bend_width": (0, 0.2)}
    return ranges


def misses(design: Design, summary: dict[str, float]) -> list[str]:
    return [
        name
        for name, (low, high) in targets(design).items()
        if not low <= summary.get(name, low) <= high
    ]


def markdown(results: dict[Design, dict[str, float]]) -> str:
    """Percentages, but for the ratio. A missed target is in bold, and says so."""
    lines = [["truth", "noise", "n", *COLUMNS.values()], ["---"] * 2 + ["--:"] * (len(COLUMNS) + 1)]
    for design, summary in results.items():
        cells = [
            ", ".join(filter(None, [design.truth, design.twist])),
            design.noise,
            f"{design.n:,}",
        ]
        for name in COLUMNS:
            value = summary.get(name)
            text = (
                ""
                if value is None
                else f"{value:.2f}"
                if name == "error_ratio"
                else f"{100 * value:.1f}"
            )
            cells.append(f"**{text} (missed)**" if name in misses(design, summary) else text)
        lines.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
