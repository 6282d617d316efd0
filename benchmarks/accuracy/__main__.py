"""Score foldbook's defaults on real tables, and time them. Prints Markdown tables."""

import argparse

from threadpoolctl import threadpool_limits

from benchmarks.accuracy import scores, times

PARTS = {"scores": scores.run, "times": times.run}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wanted", nargs="*", help="sets or tables of tables.tsv; all by default")
    parser.add_argument("--only", choices=PARTS, help="run one part")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in [arguments.only] if arguments.only else PARTS:
            PARTS[part](arguments.wanted)
