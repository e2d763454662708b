"""What people read about a run: the closing summary, `report.html`, scores against gold, and forms to fill in."""
