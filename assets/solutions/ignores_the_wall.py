#!/usr/bin/env python3
"""Plays Tetris wrongly on purpose: it uses each column in turn, so pieces stick out past the right wall."""

import sys

for number, line in enumerate(sys.stdin):
    if int(line) == 0:
        break
    print(0, number % 12, flush=True)
