"""From many readers' scores to one consistent set of beliefs."""
