"""Whether a curve's held-out residuals hold anything that a more flexible curve could use."""

import numpy as np

from foldbook.core import Array, Nested

#: Fewer rows hide real patterns, and with heavier tails a few rows decide which curve wins.
FEWEST_ROWS, MOST_KURTOSIS = 100, 8
#: What some waves must gain, in noise variances, beyond Akaike's price of two for each.
LEAST_GAIN = 2


def leaves_only_noise(nested: Nested, x: Array) -> bool:
    """Neyman's smooth test, with waves in the rank of x, and as many of them as pay best."""
    rows, held = nested.curve.rows, nested.held_out
    residuals = (nested.residuals[0] * np.sqrt(rows.row_weights))[held]
    count, largest = len(residuals), np.abs(residuals).max()
    if count < FEWEST_ROWS or not 0 < largest < np.inf:
        return False
    ordered = residuals[x[held].argsort(kind="stable")] / largest
    ordered /= np.sqrt(ordered @ ordered / count)
    # Mirrored, the series' Fourier transform is its cosine transform.
    waves = np.abs(np.fft.rfft(np.concatenate([ordered, ordered[::-1]]))[1 : count // 4])
    gains = np.cumsum(waves**2 / (2 * count) - 2)
    squares = ordered**2
    return bool(gains.max() < LEAST_GAIN and squares @ squares < MOST_KURTOSIS * count)
