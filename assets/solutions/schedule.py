#!/usr/bin/env python3
"""Solves Schedule by simulating one day at a time."""


def solve(k: int, rows: list[str]) -> str:
    sleep = [min(10, 6 + row.index("1")) if "1" in row else 10 for row in rows] + [10, 10]
    debt = 0
    # A debt that keeps growing gains at least an hour a week, so k + 2 weeks are enough.
    for night in range(7 * (k + 2)):
        debt = max(0, debt + 8 - sleep[night % 7])
        if debt >= k:
            return f"{night // 7 + 1} {night % 7 + 1}"
    return "-1"


print(solve(int(input()), [input() for _ in range(5)]))
