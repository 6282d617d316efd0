"""Install Quarto from conda-forge: ``python installer.py VERSION PREFIX/RECEIPT SCRATCH``.

This is a program of its own because rattler's threads can crash Python as it exits.
A conda prefix cannot be moved once made, so it is built in place, and the receipt that marks it
complete is written last.
"""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

NO_PACKAGE = 3  # the exit status where conda-forge has no Quarto for this machine
_TOOLS = {
    "QUARTO_DENO": "deno",
    "QUARTO_PANDOC": "pandoc",
    "QUARTO_ESBUILD": "esbuild",
    "QUARTO_TYPST": "typst",
    "QUARTO_DART_SASS": "sass",
}


def settings(prefix: Path) -> dict[str, Any]:
    """Quarto's program, and the variables that lead it to its tools. Windows has a Library/."""
    home = prefix / "Library" if (prefix / "Library").is_dir() else prefix

    def program(name: str) -> str:
        endings = (".exe", ".cmd", ".bat") if home != prefix else ("",)
        files = [base / "bin" / f"{name}{end}" for base in (home, prefix) for end in endings]
        return str(next(filter(Path.is_file, files), files[0]))

    variables = {variable: program(name) for variable, name in _TOOLS.items()}
    variables |= {"QUARTO_SHARE_PATH": str(home / "share" / "quarto")}
    variables |= {"QUARTO_CONDA_PREFIX": str(home)}
    # Without this plug-in, Quarto uses a far slower HTML parser.
    for plugin in (p for end in ("so", "dylib", "dll") for p in home.glob(f"*/deno_dom.{end}")):
        variables["QUARTO_DENO_DOM"] = str(plugin)
    return {"program": program("quarto"), "variables": variables}


def is_whole(receipt: Path) -> bool:
    """Whether the install finished, and each file that conda lists is still there at its size."""
    try:
        records = [json.loads(f.read_bytes()) for f in receipt.parent.glob("conda-meta/*.json")]
        for file in (file for record in records for file in record["paths_data"]["paths"]):
            if "deno_cache" in file["_path"]:  # Deno may rewrite these.
                continue
            size = os.lstat(f"{receipt.parent}/{file['_path']}").st_size
            as_packed = file["path_type"] == "hardlink" and "prefix_placeholder" not in file
            if as_packed and size != file.get("size_in_bytes", size):
                return False
    except (OSError, ValueError, KeyError):
        return False
    found = settings(receipt.parent)
    programs = [found["program"], *(found["variables"][variable] for variable in _TOOLS)]
    return bool(records and receipt.is_file() and all(os.access(p, os.X_OK) for p in programs))


async def _install(version: str, receipt: Path, scratch: Path) -> int:
    import rattler
    from rattler.exceptions import SolverError

    machine = rattler.VirtualPackage.detect()
    try:
        wanted = await rattler.solve(
            ["conda-forge"], [f"quarto {version}.*"], virtual_packages=machine
        )
    except SolverError:
        return NO_PACKAGE
    receipt.unlink(missing_ok=True)
    shutil.rmtree(receipt.parent, ignore_errors=True)
    # Files are linked to the package cache, so a lasting cache would share any damage to them.
    await rattler.install(wanted, receipt.parent, cache_dir=scratch, show_progress=False)
    receipt.write_text(json.dumps(settings(receipt.parent)), encoding="utf-8")
    return 0


if __name__ == "__main__":
    os._exit(asyncio.run(_install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))))
