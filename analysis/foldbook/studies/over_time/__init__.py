"""Sound handling of time: calendars, a dated shift, and predicting past the last row."""
