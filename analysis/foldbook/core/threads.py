"""Whole blocks and folds on threads of their own, with one BLAS thread each.

BLAS's threads gain little on thin matrices, and on a busy machine they mostly wait for each other.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
#: Each thread holds a working set, so memory bounds their number.
MOST_THREADS = 4
#: With fewer numbers than this in all, threads would mostly wait for the interpreter.
WORTH_THREADS = 150_000

_cores = ContextVar("cores", default=0)


@contextmanager
def own_threads() -> Iterator[None]:
    """Take over the cores that BLAS was allowed, for `side_by_side` to use."""
    cores = _cores.get() or max((each.num_threads for each in _blas().lib_controllers), default=1)
    with _blas().limit(limits=1) if cores > 1 and not _cores.get() else nullcontext():
        token = _cores.set(cores)
        try:
            yield
        finally:
            _cores.reset(token)


def side_by_side(work: Callable[[Any], T], items: Iterable[Any], numbers: int) -> list[T]:
    """`work` on each item, in threads if together they handle enough `numbers`."""
    items = list(items)
    if len(items) < 2 or numbers < WORTH_THREADS:
        return [work(item) for item in items]

    def alone(item: Any) -> T:
        _cores.set(1)
        return work(item)

    with own_threads():
        if (count := min(_cores.get(), MOST_THREADS)) == 1:
            return [work(item) for item in items]
        with ThreadPoolExecutor(count) as pool:
            # NumPy's handling of floating-point errors travels in the context.
            contexts = [copy_context() for _ in items]
            return list(pool.map(lambda context, item: context.run(alone, item), contexts, items))


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  It has a BLAS of its own, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
