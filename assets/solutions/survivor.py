#!/usr/bin/env python3
"""Plays Tetris to survive, with the six features and the weights of Pierre Dellacherie's player.

The whole board is one number, so that each feature is a few shifts and a count of bits.
"""

import sys

COLUMNS = 12
PICTURES = ["XXXX", "XXX/..X", "XXX/X..", ".XX/XX.", "XX./.XX", "XXX/.X.", "XX/XX"]

# Bit ROW * y + x is the cell in row y from the floor and column x. The spare bit of each row is a wall.
ROW = COLUMNS + 1
ROWS = 24
FULL = (1 << COLUMNS) - 1
FIRST_COLUMN = sum(1 << ROW * y for y in range(ROWS))
CELLS = FULL * FIRST_COLUMN
WALLS = FIRST_COLUMN << COLUMNS


def count(bits: int) -> int:
    return bin(bits).count("1")


def moves(picture: str) -> list[tuple[int, int, int, int]]:
    """Lists a piece's distinct moves, each as its cells when on the floor, its height, its rotation and its column."""
    found: dict[int, tuple[int, int, int, int]] = {}
    rows = picture.split("/")
    for rotation in range(4):
        cells = sum(1 << ROW * y + x for y, row in enumerate(rows[::-1]) for x, cell in enumerate(row) if cell == "X")
        for column in range(COLUMNS - len(rows[0]) + 1):
            found.setdefault(cells << column, (cells << column, len(rows), rotation, column))
        rows = ["".join(line) for line in zip(*rows[::-1])]
    return list(found.values())


def shadow(board: int) -> int:
    """Returns the filled cells together with every cell under them."""
    for rows in (1, 2, 4, 8, 16):
        board |= board >> ROW * rows
    return board


def roughness(board: int) -> int:
    empty, walled = CELLS & ~board, board | WALLS
    on_left, on_right = walled << 1 | 1, walled >> 1
    total = count(walled ^ on_left & (CELLS | WALLS)) + count(board ^ (board << ROW | FULL))
    total += 4 * count(shadow(board) & empty)
    wells = empty & on_left & on_right
    while wells:
        # Each cell of a well counts again for every empty cell in the run below it.
        total += count(wells)
        wells = wells >> ROW & empty
    return total


def play(board: int, blocked: int, cells: int, height: int) -> tuple[int, int]:
    """Drops a piece, and returns twice the move's penalty and the board after the move."""
    row = 0
    while cells & blocked:
        cells, row = cells << ROW, row + 1
    board |= cells
    cleared = eroded = 0
    for y in range(row + height - 1, row - 1, -1):
        if board >> ROW * y & FULL == FULL:
            cleared, eroded = cleared + 1, eroded + count(cells >> ROW * y & FULL)
            board = board & (1 << ROW * y) - 1 | board >> ROW * (y + 1) << ROW * y
    fatal = 10**6 if board >> ROW * 20 else 0
    return fatal + 2 * row + height + 2 * (roughness(board) - cleared * eroded), board


def main() -> None:
    choices = [moves(picture) for picture in PICTURES]
    board = 0
    while piece := int(sys.stdin.readline() or 0):
        blocked = shadow(board)
        options = [(play(board, blocked, cells, height), move) for cells, height, *move in choices[piece - 1]]
        (_, board), move = min(options, key=lambda option: option[0][0])
        print(*move, flush=True)


main()
