"""Setting one report against another: two runs, or a stored report and its evidence."""
