#!/usr/bin/env python3
"""Solves Biased Dice by simulation. Only the height and the top face of each column need to be stored."""

import sys

Cell = tuple[int, int]  # x is to the right of the drop point, and y is behind it

# For each top face, a ring lists the four sides, so that the face after the front is on the right.
RINGS = {1: "2354", 2: "1463", 3: "1265", 4: "1562", 5: "1364", 6: "2453"}


def solve(dice: list[tuple[int, int]]) -> list[int]:
    heights: dict[Cell, int] = {}
    tops: dict[Cell, int] = {}
    for top, front in dice:
        ring = RINGS[top]
        right = int(ring[(ring.index(str(front)) + 1) % 4])
        x = y = 0
        while True:
            level = heights.get((x, y), 0)
            # Each entry has a side's face, the cell on that side, and the top, front and right
            # after a roll that way.
            ways = [
                (front, (x, y - 1), (7 - front, top, right)),
                (7 - front, (x, y + 1), (front, 7 - top, right)),
                (right, (x + 1, y), (7 - right, front, top)),
                (7 - right, (x - 1, y), (right, front, 7 - top)),
            ]
            ways = [way for way in ways if way[0] >= 4 and heights.get(way[1], 0) < level]
            if not ways:
                break
            _, (x, y), (top, front, right) = max(ways)
        heights[x, y], tops[x, y] = level + 1, top
    return [list(tops.values()).count(face) for face in range(1, 7)]


numbers = map(int, sys.stdin.read().split())
while count := next(numbers, 0):
    print(*solve([(next(numbers), next(numbers)) for _ in range(count)]))
