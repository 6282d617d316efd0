"""What is learned from training rows before a fit, to be stored and replayed on any others."""
