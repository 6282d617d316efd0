"""The model families. A new one is a folder here and a line in `foldbook.registry`."""
