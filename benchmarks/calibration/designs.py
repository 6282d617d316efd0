"""The simulated worlds. By default, the noise has variance 1 and x is uniform."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import ndtr

# On the gas bills a straight line leaves about twice the squared error of a bent one. A change
# of slope this large in the middle of x does the same.
GAS_STRENGTH = 1.35
PREDICTORS, CORRELATION = 20, 0.5
WEIGHTS = 0.3 * np.array([1, 1, -1, 1, 0.5] * 4) / np.sqrt(5)
GROUP_SIZE, GROUP_SHARE = 5, 0.5


def hinge(x: pd.Series, bend: float) -> pd.Series:
    return (x - bend).clip(lower=0)


@dataclass(frozen=True)
class Truth:
    """The mean of y, the true bends, the right choice if there is one, and the study's options."""

    mean: Callable[[pd.DataFrame], pd.Series]
    bends: tuple[float, ...] = ()
    choice: str | None = None
    options: dict[str, str] = field(default_factory=lambda: {"x": "x"})
    predictors: int = 1


def _bent(table: pd.DataFrame) -> pd.Series:
    return -1.7 * table.x + GAS_STRENGTH * hinge(table.x, 5)


TRUTHS = {
    "flat": Truth(lambda t: 0 * t.x, choice="mean"),
    "straight": Truth(lambda t: 0.5 * t.x, choice="line"),
    "cubic": Truth(lambda t: 0.05 * (t.x - 5) ** 3 - 0.5 * (t.x - 5), choice="polynomial"),
    "bent": Truth(_bent, (5,), "bent-line"),
    "bent near an edge": Truth(lambda t: -t.x + 3 * hinge(t.x, 8.5), (8.5,), "bent-line"),
    "20 predictors": Truth(
        lambda t: ((t.iloc[:, :PREDICTORS] - 5) / np.sqrt(100 / 12)) @ WEIGHTS * np.sqrt(2),
        choice="ridge",
        options={},
        predictors=PREDICTORS,
    ),
    "20 unrelated": Truth(lambda t: 0 * t.x, choice="mean", options={}, predictors=PREDICTORS),
    "bent, covariates": Truth(
        lambda t: _bent(t) + 0.8 * t.z + 1.5 * (t.kind == "b"),
        (5,),
        "bent-line",
        {"x": "x", "features": "z,kind"},
    ),
    "two bends": Truth(
        lambda t: -2 * t.x + 2 * hinge(t.x, 3) + 2.5 * hinge(t.x, 7), (3, 7), "bent-line"
    ),
    "bent, grouped": Truth(_bent, (5,), "bent-line", {"x": "x", "group": "site"}),
    "straight, grouped": Truth(lambda t: 0.5 * t.x, (), "line", {"x": "x", "group": "site"}),
    "additive": Truth(
        lambda t: np.abs(t.x - 5) + 1.5 * np.sin(0.7 * t.x2) + 0.3 * t.x3, (), "additive", {}, 5
    ),
    "interacting": Truth(
        lambda t: 0.2 * (t.x - 5) * (t.x2 - 5) + 0.3 * t.x3, (), "additive", {}, 5
    ),
    "log-scale": Truth(lambda t: np.exp(0.2 * t.x + 0.15 * t.x2), (), None, {}, 5),
}
XS = {
    "uniform": lambda random, n: random.uniform(0, 10, n),
    "lognormal": lambda random, n: random.lognormal(0, 2, n),
    "Pareto": lambda random, n: 3 * (1 + random.pareto(1.5, n)),
    "five doses": lambda random, n: random.choice([0, 1, 2.5, 5, 10], n),
}
NOISES = ("even", "funnel", "t(5)")


@dataclass(frozen=True)
class Design:
    """`twist` is a kind of x from `XS`, or "copies", "weights", "per" or "blanks"."""

    truth: str
    noise: str
    n: int = 100
    twist: str = ""

    @property
    def name(self) -> str:
        return "; ".join(filter(None, [self.truth, self.noise, str(self.n), self.twist]))

    @property
    def options(self) -> dict[str, str]:
        return TRUTHS[self.truth].options | (
            {self.twist: "w"} if self.twist in ("weights", "per") else {}
        )

    def sample(self, n: int, random: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
        """A table with y, and each row's true mean and variance: of the rate, with `per`."""
        truth = TRUTHS[self.truth]
        table = pd.DataFrame({"x": XS.get(self.twist, XS["uniform"])(random, n)})
        if truth.predictors > 1:
            shared, own = random.normal(size=(n, 1)), random.normal(size=(n, truth.predictors))
            values = 10 * ndtr(np.sqrt(CORRELATION) * shared + np.sqrt(1 - CORRELATION) * own)
            table = pd.DataFrame(
                values, columns=["x", *(f"x{j + 2}" for j in range(own.shape[1] - 1))]
            )
        if "features" in truth.options:
            table["z"] = 0.2 * table.x + random.normal(size=n)
            table["kind"] = random.choice(["a", "b", "c"], n)
        noise = self._noise(n, random)
        if "group" in truth.options:
            site, sites = np.arange(n) // GROUP_SIZE, n // GROUP_SIZE
            table["site"] = site
            table["x"] = (random.uniform(0, 10, sites)[site] + random.uniform(-2, 2, n)) % 10
            noise = (
                np.sqrt(1 - GROUP_SHARE) * noise
                + np.sqrt(GROUP_SHARE) * random.normal(size=sites)[site]
            )
        mean, spread = truth.mean(table).to_numpy(), np.ones(n)
        if self.noise == "funnel":  # six times as wide at one end as at the other
            spread = (1 + 0.5 * table.x.to_numpy()) / np.sqrt(3.5**2 + 25 / 12)
        if self.noise == "proportional":
            spread = 0.3 * mean
        if self.twist in ("weights", "per"):
            table["w"] = random.uniform(0.25, 1.75, n)
            spread = spread / np.sqrt(table.w.to_numpy())
        table["y"] = (mean + spread * noise) * (table.w if self.twist == "per" else 1)
        if self.twist == "blanks":
            table["x3"] = table.x3.mask(random.uniform(size=n) < 0.2)
        return table, np.array([mean, spread**2])

    def _noise(self, n: int, random: np.random.Generator) -> np.ndarray:
        if self.noise == "t(5)":
            return random.standard_t(5, n) * np.sqrt(0.6)
        if sigma := {"skewed": 0.6, "proportional": 0.3}.get(self.noise):
            return np.expm1(sigma * random.normal(size=n) - sigma**2 / 2) / np.sqrt(
                np.expm1(sigma**2)
            )
        return random.normal(size=n)


_MAIN = list(TRUTHS)[:7]
DESIGNS = [
    *(Design(truth, noise) for truth in _MAIN for noise in NOISES),
    Design("bent, covariates", "even"),
    Design("two bends", "even"),
    Design("bent, grouped", "even", 200),
    Design("straight, grouped", "even", 200),
    *(
        Design(truth, noise, n)
        for n in (40, 1_000)
        for truth, noise in (("flat", "t(5)"), ("straight", "funnel"), ("bent", "even"))
    ),
    *(Design(truth, "even", 100, x) for x in list(XS)[1:] for truth in ("flat", "straight")),
    *(Design(truth, "skewed") for truth in ("flat", "straight", "bent")),
    *(Design(truth, "even", 100, "copies") for truth in ("flat", "bent")),
    *(Design("bent", "even", 100, twist) for twist in ("weights", "per")),
    *(Design(truth, "even", n) for n in (12, 20, 30) for truth in ("straight", "bent")),
    Design("additive", "even", 200),
    Design("additive", "even", 200, "blanks"),
    Design("interacting", "even", 200),
    Design("log-scale", "proportional", 200),
]
