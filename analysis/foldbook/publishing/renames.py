"""Make every rename in a list, or none: ``python renames.py PLAN.json``.

No system renames several files at once. As a program of its own, this finishes its few
milliseconds of work even if foldbook is killed meanwhile.
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path


def rename_all(pairs: list[tuple[str, str]]) -> None:
    with ExitStack() as undo:
        for source, target in ((Path(source), Path(target)) for source, target in pairs):
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


if __name__ == "__main__":
    try:
        rename_all(json.loads(Path(sys.argv[1]).read_bytes()))
    except OSError as error:
        sys.exit(f"{error.strerror} ({Path(error.filename).name})")
