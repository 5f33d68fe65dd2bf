#!/usr/bin/env python3
"""A starter Tetris bot. It tries every move and keeps the stack low, flat and free of holes.

It clears rows one at a time, and often tops out. To score more, change `cost`.
"""

import sys

COLUMNS = 12
PICTURES = ["XXXX", "XXX/..X", "XXX/X..", ".XX/XX.", "XX./.XX", "XXX/.X.", "XX/XX"]

# A board has one number for each column. Bit y of that number is the cell in row y, counted from the floor.
Board = list[int]


def shape(piece: int, rotation: int) -> Board:
    rows = PICTURES[piece - 1].split("/")
    for _ in range(rotation):
        rows = ["".join(column) for column in zip(*reversed(rows))]
    return [sum(1 << y for y, cell in enumerate(reversed(column)) if cell == "X") for column in zip(*rows)]


def drop(board: Board, cells: Board, column: int) -> Board:
    """Return the board after the piece has landed and the full rows have gone."""
    row = max(board[column + x].bit_length() - (bits & -bits).bit_length() + 1 for x, bits in enumerate(cells))
    board = board.copy()
    for x, bits in enumerate(cells):
        board[column + x] |= bits << row
    for y in range(row + 3, row - 1, -1):
        if all(bits >> y & 1 for bits in board):
            board = [bits & ((1 << y) - 1) | bits >> (y + 1) << y for bits in board]
    return board


def cost(board: Board) -> int:
    heights = [bits.bit_length() for bits in board]
    holes = sum(heights) - sum(bin(bits).count("1") for bits in board)
    bumps = sum(abs(a - b) for a, b in zip(heights, heights[1:]))
    return sum(height * height for height in heights) // 8 + 12 * holes + 2 * bumps


def main() -> None:
    shapes = {piece: [shape(piece, rotation) for rotation in range(4)] for piece in range(1, 8)}
    board = [0] * COLUMNS
    while piece := int(sys.stdin.readline() or 0):
        options = [
            (drop(board, cells, column), rotation, column)
            for rotation, cells in enumerate(shapes[piece])
            if cells not in shapes[piece][:rotation]
            for column in range(COLUMNS - len(cells) + 1)
        ]
        board, rotation, column = min(options, key=lambda option: cost(option[0]))
        print(rotation, column, flush=True)  # Without the flush, the judge would wait for ever.


if __name__ == "__main__":
    main()
