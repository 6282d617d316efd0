"""What results.json holds of the least-squares bent line."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

Number = float | None


@dataclass(frozen=True)
class ByLocation:
    candidates: Annotated[list[float], "places"]
    cv_mse: Annotated[list[Number], "places"]


@dataclass(frozen=True)
class BendRecord:
    estimates: Annotated[list[float], "bends"]
    intervals: Annotated[list[tuple[Number, Number]], "bends"]
    p_value: Number
    open_ended: Annotated[list[tuple[bool, bool]], "bends"]
    at_edge: Annotated[list[bool], "bends"]
    slopes: Annotated[list[float], "segments"]
    slope_intervals: Annotated[list[tuple[Number, Number] | None], "segments"]
    flat: str | None
    base_level: Number
    by_location: ByLocation | None

    @classmethod
    def of(cls, found: Any, located: Any) -> Self:
        """From a `BendInference`, and the curve of one bend by location."""
        return cls(
            [each.estimate for each in found.bends],
            [each.interval for each in found.bends],
            found.p_value,
            [each.open_ended for each in found.bends],
            [each.at_edge for each in found.bends],
            [slope.estimate for slope in found.slopes],
            [slope.interval for slope in found.slopes],
            found.flat,
            found.base_level,
            located and ByLocation(located.candidates.tolist(), located.mse.tolist()),
        )
