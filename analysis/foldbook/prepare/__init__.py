"""What is learned from training rows before a fit, to be stored and replayed on any others."""

# ruff: noqa: F401
from foldbook.prepare.columns import Cells, Column, Input, Kind
from foldbook.prepare.preparation import EVERY, Index, Preparation
from foldbook.prepare.target import Target
