"""What was done and by whom: undo, Activity, conflicts, review and the team."""
