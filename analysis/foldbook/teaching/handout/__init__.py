"""A class's handout, lab and slides, with solutions for the instructor."""
