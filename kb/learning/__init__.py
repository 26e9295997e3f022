"""Iterating: runs and their control, the snapshot that goes to the learners, and publishing what comes back."""
