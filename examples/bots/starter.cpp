// A starter Tetris bot. It tries every move and keeps the stack low, flat and free of holes.
// It clears rows one at a time, and often tops out. To score more, change `cost`.
//
//     g++ -std=c++14 -O2 -o starter starter.cpp

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

constexpr int COLUMNS = 12;
// A board has one number for each column. Bit y of that number is the cell in row y, counted from the floor.
using Board = std::vector<unsigned>;
using Picture = std::vector<std::string>;

// Returns a column's height. `__builtin_clz` counts a number's leading zeros, in GCC and Clang.
int height(unsigned bits) { return bits == 0 ? 0 : 32 - __builtin_clz(bits); }

// Counts the filled cells in a column.
int filled(unsigned bits) { return __builtin_popcount(bits); }

// Returns a piece's columns, in the same form as a board's.
Board shape(int piece, int rotation) {
    static const std::array<Picture, 7> pictures = {
        Picture{"XXXX"},       Picture{"XXX", "..X"}, Picture{"XXX", "X.."}, Picture{".XX", "XX."},
        Picture{"XX.", ".XX"}, Picture{"XXX", ".X."}, Picture{"XX", "XX"}};
    Picture rows = pictures.at(piece - 1);
    for (int turn = 0; turn < rotation; turn++) {
        Picture turned(rows[0].size());
        for (const std::string& row : rows)
            for (size_t x = 0; x < row.size(); x++) turned[x].insert(0, 1, row[x]);
        rows = turned;
    }
    Board cells(rows[0].size());
    for (const std::string& row : rows)
        for (size_t x = 0; x < row.size(); x++) cells[x] = cells[x] * 2 + (row[x] == 'X' ? 1 : 0);
    return cells;
}

// Returns the board after the piece has landed and the full rows have gone.
Board drop(Board board, const Board& cells, size_t column) {
    int row = 0;
    for (size_t x = 0; x < cells.size(); x++) {
        const int empty_below = __builtin_ctz(cells[x]);
        row = std::max(row, height(board[column + x]) - empty_below);
    }
    for (size_t x = 0; x < cells.size(); x++) board[column + x] |= cells[x] << row;
    for (int y = row + 3; y >= row; y--) {
        const bool is_full = std::all_of(board.begin(), board.end(), [y](unsigned bits) { return (bits >> y) % 2 == 1; });
        if (!is_full) continue;
        for (unsigned& bits : board) bits = bits % (1U << y) | bits >> (y + 1) << y;
    }
    return board;
}

int cost(const Board& board) {
    int squares = 0, holes = 0, bumps = 0;
    for (int x = 0; x < COLUMNS; x++) {
        squares += height(board[x]) * height(board[x]);
        holes += height(board[x]) - filled(board[x]);
        if (x > 0) bumps += std::abs(height(board[x]) - height(board[x - 1]));
    }
    return squares / 8 + 12 * holes + 2 * bumps;
}

int main() {
    Board board(COLUMNS);
    for (int piece = 0; std::cin >> piece && piece != 0;) {
        int least = INT_MAX, best_rotation = 0;
        size_t best_column = 0;
        for (int rotation = 0; rotation < 4; rotation++) {
            const Board cells = shape(piece, rotation);
            for (size_t column = 0; column + cells.size() <= COLUMNS; column++) {
                const int price = cost(drop(board, cells, column));
                if (price < least) {
                    least = price;
                    best_rotation = rotation;
                    best_column = column;
                }
            }
        }
        board = drop(board, shape(piece, best_rotation), best_column);
        // std::endl flushes the reply. Without that, the judge would wait for ever.
        std::cout << best_rotation << ' ' << best_column << std::endl;
    }
}
