"""A presenter for each family that has more to say than the plain one."""
