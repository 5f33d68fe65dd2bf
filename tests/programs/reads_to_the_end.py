"""A Tetris bot that stops only at the end of its input."""

import sys

for line in sys.stdin:
    if int(line) != 0:
        print(0, 0, flush=True)
