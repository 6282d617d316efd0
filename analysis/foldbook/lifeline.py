"""Child processes that end when foldbook does, even if it is killed with no time to tell them.

``python lifeline.py PID PROGRAM ARGUMENTS`` runs a program on those terms.
"""

import atexit
import gc
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil


def tied(command: list[str]) -> list[str]:
    """A command line that runs this one, and stops it and its children if this process ends."""
    return [sys.executable, "-P", __file__, str(os.getpid()), *command]


def follow(pid: int) -> None:
    """From now on, end this worker as soon as process `pid` has ended."""
    atexit.register(gc.freeze)  # That process waits for this one to exit, so collect nothing then.
    threading.Thread(target=_watch, args=[pid], daemon=True).start()


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _watch(pid: int) -> None:
    while is_alive(pid):
        time.sleep(0.1)
    os._exit(1)


def _stop_children() -> None:
    # Each is paused first, so that none can start another after it has been counted.
    paused: set[psutil.Process] = set()
    while found := set(psutil.Process().children(recursive=True)) - paused:
        for child in found:
            with suppress(psutil.Error):
                child.suspend()
        paused |= found
    for child in paused:
        with suppress(psutil.Error):
            child.kill()


if __name__ == "__main__":
    program = subprocess.Popen(sys.argv[2:])
    with suppress(KeyboardInterrupt):
        while is_alive(int(sys.argv[1])):
            with suppress(subprocess.TimeoutExpired):
                sys.exit(program.wait(0.1))
    _stop_children()
    sys.exit(1)
