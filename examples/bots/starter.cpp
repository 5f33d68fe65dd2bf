// A starter Tetris bot. It tries every move and keeps the stack low, flat and free of holes.
// It clears rows one at a time, and often tops out. To score more, change `cost`.
//
//     g++ -std=c++20 -O2 -o starter starter.cpp

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

constexpr int COLUMNS = 12;
using Board = std::vector<unsigned>;  // one number a column; bit y is the cell in row y, from the floor
using Picture = std::vector<std::string>;

int height(unsigned bits) { return static_cast<int>(std::bit_width(bits)); }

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

// The board after the piece has landed and the full rows have gone.
Board drop(Board board, const Board& cells, size_t column) {
    int row = 0;
    for (size_t x = 0; x < cells.size(); x++) row = std::max(row, height(board[column + x]) - std::countr_zero(cells[x]));
    for (size_t x = 0; x < cells.size(); x++) board[column + x] |= cells[x] << row;
    for (int y = row + 3; y >= row; y--) {
        if (std::ranges::all_of(board, [y](unsigned bits) { return (bits >> y) % 2 == 1; }))
            std::ranges::for_each(board, [y](unsigned& bits) { bits = bits % (1U << y) | bits >> (y + 1) << y; });
    }
    return board;
}

int cost(const Board& board) {
    int squares = 0, holes = 0, bumps = 0;
    for (int x = 0; x < COLUMNS; x++) {
        squares += height(board[x]) * height(board[x]);
        holes += height(board[x]) - std::popcount(board[x]);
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
        std::cout << best_rotation << ' ' << best_column << std::endl;  // endl flushes, or the judge would wait for ever
    }
}
