"""Frozen values to plain JSON, and back again with every field checked."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

T = TypeVar("T")


def encoded(value: Any) -> bytes:
    """Strict JSON. A number that is not finite is null."""
    return msgspec.json.encode(value, enc_hook=_builtin)


def plain(value: Any) -> Any:
    """Only what JSON has. A record's own fields that have no repr are left out."""
    if is_dataclass(value):
        value = {item.name: getattr(value, item.name) for item in fields(value) if item.repr}
    return msgspec.json.decode(encoded(value))


def restored(kind: type[T], stored: Any, **lengths: int) -> T:
    """The value that `plain` stored, or a ValueError that names the field at fault.

    A field declared as `Annotated[Array, "p"]` has as many entries as its neighbours with that
    name, or as `lengths` gives, and one declared as `Annotated[Array, 2]` has two.
    """
    value = msgspec.convert(stored, kind, dec_hook=_array)
    _check_lengths(value, lengths)
    return value


def check_whole(value: Any, stored: Any, place: str = "$") -> None:
    """Refuse a field that `restored` has supplied from its default."""
    if is_dataclass(value):
        for name in (item.name for item in fields(value) if item.repr):
            if name not in stored:
                raise ValueError(f"Object missing required field `{name}` - at `{place}`")
            check_whole(getattr(value, name), stored[name], f"{place}.{name}")
    elif isinstance(value, tuple | dict):
        for position, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_whole(item, stored[position], f"{place}[{position}]")


def _builtin(value: Any) -> Any:
    return str(value) if isinstance(value, str) else value.tolist()


def _array(_: Any, stored: Any) -> np.ndarray:
    array = np.array(stored)
    if array.ndim == 0 or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError("Expected an array of numbers")
    return array


def _check_lengths(value: Any, given: dict[str, int]) -> None:
    if isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _check_lengths(item, given)
    elif hasattr(value, "__dataclass_fields__"):
        lengths: dict[Any, int] = dict(given)
        for name, axes in _axes(value.__class__).items():
            item = getattr(value, name)
            _check_lengths(item, given)
            if axes and item is not None:
                shape = item.shape if isinstance(item, np.ndarray) else (len(item),)
                sizes = zip(axes, shape, strict=False)
                due = [a if isinstance(a, int) else lengths.setdefault(a, n) for a, n in sizes]
                if len(axes) != len(shape) or due != list(shape):
                    raise ValueError(f"`{name}` has the wrong length")


@cache
def _axes(kind: Any) -> dict[str, tuple[Any, ...]]:
    hints = get_type_hints(kind, include_extras=True)
    return {item.name: getattr(hints[item.name], "__metadata__", ()) for item in fields(kind)}
