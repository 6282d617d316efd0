"""Ridge: every λ from one decomposition of each training set."""
