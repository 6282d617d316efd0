"""What changed between an earlier study and one of a newer table."""
