#!/usr/bin/env python
"""The `nell` command, for a checkout."""

from nellweb.cli import main

if __name__ == "__main__":
    main()
