"""What trainers do: the review queue, audits, decisions, disputes, and tracing a drift."""
