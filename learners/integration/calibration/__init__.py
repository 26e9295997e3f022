"""A panel's opinion to a probability for each claim, with no verdicts at first and sharper as they come.

All the figures in this package are log-odds, unless they say otherwise.
"""
