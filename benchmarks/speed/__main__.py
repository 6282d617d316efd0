"""Time foldbook and print Markdown tables."""

import argparse
from importlib import import_module

# Commands come first, while this process is still small.
PARTS = {
    "commands": ("commands", "run"),
    "peers": ("peers", "run"),
    "studies": ("features", "studies"),
    "boosting": ("features", "against_boosting"),
    "growth": ("features", "growth"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    only = parser.parse_args().only
    for module, function in [PARTS[only]] if only else PARTS.values():
        getattr(import_module(f"benchmarks.speed.{module}"), function)()
