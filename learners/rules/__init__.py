"""Horn rules mined from facts: `reasoning` serves the iteration, and `files` serves any file of facts."""
