"""Shape fitting by linear programming."""
