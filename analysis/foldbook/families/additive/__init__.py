"""A penalised bent line in every number, shrunken levels, and a few pairwise interactions."""
