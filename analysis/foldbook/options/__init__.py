"""A study's settings. Standard library only, so that `foldbook --help` is instant."""

from foldbook.options.arguments import add_arguments, options_in
from foldbook.options.declared import Options, parse_option
from foldbook.options.exclusions import Exclusion

__all__ = ["Exclusion", "Options", "add_arguments", "options_in", "parse_option"]
