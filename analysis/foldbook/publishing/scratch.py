"""Working folders. Each bears its process's number, so that a later run can clear a dead one's."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foldbook.lifeline import is_alive


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """A private folder among the system's temporary files, or a hidden one `inside` another.

    The hidden one takes its parent's permissions. On Windows, a file that is moved out of a
    private folder would stay private.
    """
    parent, stem = (inside, ".foldbook") if inside else (Path(tempfile.gettempdir()), "foldbook")
    for stray in parent.glob(f"{stem}-*-*.tmp"):
        pid = stray.name.split("-")[1]
        if pid.isdecimal() and not is_alive(int(pid)):
            shutil.rmtree(stray, ignore_errors=True)
    folder = parent / f"{stem}-{os.getpid()}-{secrets.token_hex(4)}.tmp"
    folder.mkdir(0o777 if inside else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
