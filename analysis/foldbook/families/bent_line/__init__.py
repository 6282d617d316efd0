"""The bent line: running sums over sorted x, and exact searches on them."""
