#!/usr/bin/env python
"""The same commands as `chill`."""

from chillsite.cli import main

if __name__ == "__main__":
    main()
