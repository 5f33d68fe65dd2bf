#!/usr/bin/env python3
"""A wrong Tetris bot: it walks across the columns and lets pieces stick out past the last."""

import sys

for number, line in enumerate(sys.stdin):
    if int(line) == 0:
        break
    print(0, number % 12, flush=True)
