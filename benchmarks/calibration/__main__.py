"""Run the designs and print the table. Finished designs are kept, so a stopped run resumes."""

import argparse
import hashlib
import json
import sys
from pathlib import Path

from joblib import Parallel, delayed

import foldbook
from benchmarks.calibration import over_time
from benchmarks.calibration.designs import DESIGNS
from benchmarks.calibration.runs import run_once, summarise
from benchmarks.calibration.table import markdown

HERE = Path(__file__).parent


def code_digest() -> str:
    """Results are kept under the code that made them, so that none can be stale."""
    package = Path(foldbook.__file__).parent
    folders = [
        package / name
        for name in ("prepare", "core", "families", "inference", "datasets", "studies")
    ]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    files += [HERE / "designs.py", HERE / "runs.py"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the designs whose name holds this text")
    parser.add_argument(
        "--jobs", type=int, default=-1, help="worker processes (default: all cores)"
    )
    parser.add_argument("--runs", type=int, default=1_000, help="for each design (default: 1000)")
    arguments = parser.parse_args()
    kept = HERE / ".results" / code_digest()
    kept.mkdir(parents=True, exist_ok=True)
    results = {}
    for design in (design for design in DESIGNS if arguments.only in design.name):
        file = kept / f"{design.name}; {arguments.runs} runs.json"
        if not file.exists():
            print(design.name, file=sys.stderr)
            runs = (delayed(run_once)(design, run) for run in range(arguments.runs))
            file.write_text(json.dumps(summarise(Parallel(arguments.jobs)(runs))))
        results[design] = json.loads(file.read_text())
    print(markdown(results))
    if not arguments.only:
        print("\n" + over_time.markdown(arguments.runs // 10))


if __name__ == "__main__":
    main()
