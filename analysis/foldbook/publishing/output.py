"""Put finished files in the user's folder: all of them or none, and never over their own."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from foldbook.errors import FoldbookError
from foldbook.publishing import renames
from foldbook.publishing.scratch import scratch_folder

# The hashes that mark a file as ours, by its path in the folder.
Manifest = dict[str, list[str]]


@contextmanager
def publish(
    folder: Path, names: Iterable[str] = (), *, keep: Iterable[Path] = (), product: str = "report"
) -> Iterator[Path]:
    """Yield an empty staging folder, whose files move to ``folder`` if the block succeeds.

    A file is foldbook's only while its hash is in the ``product``'s manifest. Those are replaced,
    or removed if stale; any other file in the way is refused, unless it equals its replacement.

    ``names`` are the slow files to come: a clash with one is refused before the block runs.
    ``keep`` are files to leave as they are, such as the study file that this run has read.
    """
    keep = list(keep)
    check_folder(folder, names, keep, product)
    with scratch_folder() as stage:
        yield stage
        with _plain_errors(folder):
            _commit(stage, _record(folder, product), _inside(folder, keep))


def replace_file(file: Path, content: bytes) -> None:
    """Write the one file that the user named, whole or not at all."""
    with _plain_errors(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(file.parent) as spare:
            (spare / "new").write_bytes(content)
            (spare / "new").replace(file)


def check_folder(
    folder: Path, names: Iterable[str], keep: Iterable[Path], product: str = "report"
) -> None:
    """Refuse a folder that cannot be written, or where a file of the user's is in the way."""
    with _plain_errors(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise FoldbookError(f"Cannot write to {folder}: {nearest} is not a writable folder.")
        _refuse_clashes(folder, set(names) - _inside(folder, keep), _read(_record(folder, product)))


def _record(folder: Path, product: str) -> Path:
    return folder / f".foldbook-{product}.json"


def _inside(folder: Path, paths: Iterable[Path]) -> set[str]:
    return {
        path.resolve().relative_to(folder.resolve()).as_posix()
        for path in paths
        if path.exists() and path.resolve().is_relative_to(folder.resolve())
    }


def _commit(stage: Path, record: Path, kept: set[str]) -> None:
    folder, old = record.parent, _read(record)
    staged = {file.relative_to(stage).as_posix(): _hash(file) for file in stage.rglob("*")}
    new = {name: [digest] for name, digest in staged.items() if digest and name not in kept}
    changed = {name for name in new if not _listed(folder, name, new)}
    _refuse_clashes(folder, changed, old)
    stale = {name for name in old.keys() - new.keys() - kept if _listed(folder, name, old)}

    folder.mkdir(parents=True, exist_ok=True)
    # Copy to the same disk first: what follows is only renames, which a full disk cannot stop.
    with scratch_folder(folder) as spare:
        moves = []
        for name in sorted(changed | stale):
            if (folder / name).exists():
                moves.append((folder / name, spare / "old" / name))
            if name in changed:
                (spare / "new" / name).parent.mkdir(parents=True, exist_ok=True)
                moves.append((shutil.copyfile(stage / name, spare / "new" / name), folder / name))
        # Until the end both versions are ours, so a run cut short by a power cut can be run again.
        both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        _draft(spare / "both", both).replace(record)
        final = _draft(spare / "final", new | {name: old[name] for name in kept & old.keys()})
        _rename_all([*moves, (final, record)], spare / "plan")
    for name in stale:
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it still has files in it
                (folder / parent).rmdir()


def _refuse_clashes(folder: Path, names: set[str], ours: Manifest) -> None:
    for name in sorted(names):
        if os.path.lexists(folder / name) and not _listed(folder, name, ours):
            why = "has been edited since foldbook wrote it" if name in ours else "is not foldbook's"
            raise FoldbookError(
                f"{folder / name} {why}, so it will not be overwritten. "
                "Move it, or choose another folder."
            )


def _rename_all(moves: list[tuple[Path, Path]], plan: Path) -> None:
    plan.write_text(json.dumps(moves, default=str), encoding="utf-8")
    with subprocess.Popen(
        [sys.executable, "-I", "-S", renames.__file__, plan],
        stderr=subprocess.PIPE,
        errors="replace",
        # Out of reach of a signal that is sent to all of foldbook's processes.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as process:
        try:
            failure = process.communicate()[1]
        finally:
            process.wait()  # After an interrupt too, since it is using the spare folder.
    if process.returncode:
        raise OSError(failure.strip())


def _listed(folder: Path, name: str, manifest: Manifest) -> bool:
    file = folder / name
    inside = file.resolve().is_relative_to(folder.resolve())
    return inside and _hash(file) in manifest.get(name, [])


def _hash(file: Path) -> str | None:
    if file.is_symlink() or not file.is_file():
        return None
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _read(record: Path) -> Manifest:
    """A missing or damaged manifest vouches for nothing."""
    try:
        listed = json.loads(record.read_bytes())
        return {name: list(map(str, hashes)) for name, hashes in listed.items()}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}


def _draft(file: Path, manifest: Manifest) -> Path:
    file.write_text(json.dumps(manifest, indent=1, sort_keys=True), encoding="utf-8")
    return file


@contextmanager
def _plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FoldbookError(f"Cannot write to {folder}: {error.strerror or error}.") from error
