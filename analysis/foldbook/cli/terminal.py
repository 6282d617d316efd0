"""How a command behaves in a terminal: progress for long work, and errors in a line or two."""

import atexit
import gc
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable

from foldbook.errors import FoldbookError

QUIET_SECONDS, PAUSE_SECONDS = 5.0, 2.0
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for those signals


def run(command: Callable[[], int | None]) -> int:
    """Run a command and return its exit status. FOLDBOOK_DEBUG=1 lets a traceback through."""
    atexit.register(gc.freeze)  # Collecting every module's objects would only delay the exit.
    log, progress = logging.getLogger("foldbook"), Progress()
    log.setLevel(logging.INFO)
    log.addHandler(progress)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            if not os.environ.get("FOLDBOOK_DEBUG"):
                warnings.simplefilter("ignore")
            status = command()
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        tell("foldbook: Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("FOLDBOOK_DEBUG"):
            raise
        tell(f"foldbook: {_explained(error)}")
        return 1
    finally:
        log.removeHandler(progress)
        progress.close()


def tell(text: str) -> None:
    """Say something that is not the command's output."""
    print(text, file=sys.stderr)


class Progress(logging.Handler):
    """Silent for a quick run; after that, names the step under way whenever it has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()
        self.news = ""
        self.finished = threading.Event()
        self.clock = threading.Thread(target=self._keep_time, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            return tell(record.getMessage())
        if not self.seen:
            self.clock.start()
        # Every group of a study repeats the same steps; only the count of groups is news.
        if (step := record.getMessage()) not in self.seen:
            self.seen.add(step)
            self.news = step

    def announce(self) -> None:
        step, self.news = self.news, ""
        if step:
            tell(f"{step}…")

    def close(self) -> None:
        self.finished.set()
        super().close()

    def _keep_time(self) -> None:
        wait = QUIET_SECONDS
        while not self.finished.wait(wait):
            self.announce()
            wait = PAUSE_SECONDS


def _explained(error: Exception) -> str:
    if isinstance(error, FoldbookError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer rows or fewer --features."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    cause = " ".join(str(error).split())[:200]
    return (
        f"An unexpected fault ({type(error).__name__}: {cause}).\n"
        "Please report it, with the traceback that FOLDBOOK_DEBUG=1 shows."
    )
