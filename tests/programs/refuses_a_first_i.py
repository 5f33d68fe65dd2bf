"""A Tetris bot that makes an illegal move in games that start with an I."""

piece = int(input())
rotation = 4 if piece == 1 else 0
while piece != 0:
    print(rotation, 0, flush=True)
    piece = int(input())
