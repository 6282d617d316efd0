"""The `foldbook` command: a module for each subcommand."""
