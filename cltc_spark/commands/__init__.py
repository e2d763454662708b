"""One file for each command, and `runner` for the steps that they share."""
