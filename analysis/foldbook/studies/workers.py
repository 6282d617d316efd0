"""The worker processes of a study by group. This imports little, so that they can start early."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from joblib import Parallel, delayed, effective_n_jobs

from foldbook.lifeline import follow


def workers(jobs: int | None, tasks: int) -> Parallel:
    """joblib keeps its processes between calls, and `joblib.parallel_config` can name a cluster."""
    return Parallel(
        jobs,
        return_as="generator",
        batch_size=tasks // 200 + 1,  # Left to grow, the last would keep the other workers idle.
        initializer=follow,
        initargs=(os.getpid(),),
    )


@contextmanager
def importing(modules: Sequence[str], jobs: int) -> Iterator[None]:
    """Start the workers on their imports, while this process does its own and reads the table."""
    count = effective_n_jobs(jobs)
    started = workers(jobs, count)(delayed(_import)(modules) for _ in range(count))
    try:
        yield
    finally:
        list(started)


def _import(modules: Sequence[str]) -> None:
    for module in modules:
        import_module(module)
