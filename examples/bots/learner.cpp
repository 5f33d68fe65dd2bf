// A Tetris bot that learns what a board is worth by playing against itself, and looks ahead.
//
//     g++ -std=c++20 -O2 -o learner learner.cpp
//     ./learner --train tables.txt
//     tumble tetris judge -- ./learner tables.txt
//
// A row scores 2 or more in a tetris, and only 1 if it is *burned*: cleared in any other way. So the
// *cost* of a board is the number of rows that will soon be burned from it, and far more if the game
// may top out. The bot plays the move that costs least, and learns the costs from what happens next.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <vector>

// This part holds the rules.

constexpr int COLUMNS = 12, ROWS = 20, PIECES = 7;
constexpr int WELL = COLUMNS - 1;  // This column is kept empty for an I.
// A board has one number for each column. Bit y of that number is the cell in row y, counted from the floor.
using Board = std::array<unsigned, COLUMNS>;
using Shape = std::vector<unsigned>;  // A piece's columns have the same form.

int height(unsigned bits) { return static_cast<int>(std::bit_width(2 * bits + 1)) - 1; }

// Returns a piece's first `count` rotations. Any further ones look the same.
std::vector<Shape> rotations(std::vector<std::string> rows, size_t count) {
    std::vector<Shape> shapes(count);
    for (Shape& shape : shapes) {
        std::vector<std::string> turned(rows[0].size());
        shape.resize(rows[0].size());
        for (const std::string& row : rows) {
            for (size_t x = 0; x < row.size(); x++) {
                shape[x] = shape[x] * 2 + (row[x] == 'X' ? 1 : 0);
                turned[x].insert(0, 1, row[x]);
            }
        }
        rows = turned;
    }
    return shapes;
}

const std::array<std::vector<Shape>, PIECES> SHAPES = {
    rotations({"XXXX"}, 2),       rotations({"XXX", "..X"}, 4), rotations({"XXX", "X.."}, 4),
    rotations({".XX", "XX."}, 2), rotations({"XX.", ".XX"}, 2), rotations({"XXX", ".X."}, 4),
    rotations({"XX", "XX"}, 1)};

struct Move {
    size_t rotation = 0, column = 0;
    Board board{};  // This is the board after the piece has landed and the full rows have gone.
    int cleared = 0;
    bool tops_out = false;
    float cost = 0;
};

Move drop(Board board, int piece, size_t rotation, size_t column, int row) {
    const Shape& shape = SHAPES[piece][rotation];
    for (size_t x = 0; x < shape.size(); x++) board[column + x] |= shape[x] << row;
    unsigned full_rows = ~0U, used_rows = 0;
    for (const unsigned bits : board) {
        full_rows &= bits;
        used_rows |= bits;
    }
    int cleared = 0;
    for (; full_rows != 0; cleared++) {
        const int y = height(full_rows) - 1;
        for (unsigned& bits : board) bits = (bits & ((1U << y) - 1)) | bits >> (y + 1) << y;
        full_rows -= 1U << y;
    }
    return {rotation, column, board, cleared, height(used_rows) - cleared > ROWS};
}

// Returns the moves worth pricing: those that reach the well, and those that cover at most `holes` empty cells.
std::vector<Move> moves(const Board& board, int piece, int holes = 0) {
    std::vector<Move> found;
    found.reserve(20);
    size_t outside_the_well = 0;
    for (size_t rotation = 0; rotation < SHAPES[piece].size(); rotation++) {
        const Shape& shape = SHAPES[piece][rotation];
        for (size_t column = 0; column + shape.size() <= COLUMNS; column++) {
            int row = -ROWS, rests = 0;
            for (size_t x = 0; x < shape.size(); x++) {
                const int rest = height(board[column + x]) - std::countr_zero(shape[x]);
                row = std::max(row, rest);
                rests += rest;
            }
            const bool reaches_well = column + shape.size() == COLUMNS;
            if (!reaches_well && row * static_cast<int>(shape.size()) - rests > holes) continue;
            found.push_back(drop(board, piece, rotation, column, row));
            if (!reaches_well && row < ROWS - 4) outside_the_well++;
        }
    }
    if (outside_the_well < 2 && holes < 3) return moves(board, piece, 2 * holes + 1);
    return found;
}

// This part computes what a board costs.

constexpr int TABLES = 27, TABLE_SIZE = 448;
constexpr int UNITS = 16;  // Each entry of a table holds this many numbers.
struct alignas(64) Entry : std::array<float, UNITS> {};
using Tables = std::vector<Entry>;  // All the tables are stored end to end.

// A view holds a board's features, as the bot sees them. To teach the bot something new, add a table here.
struct View {
    std::array<int, TABLES> entries{};  // The board picks one entry in each table.
    int cells = 0, mess = 0;
};

View view_of(const Board& board) {
    View view;
    int table = 0;
    auto pick = [&](int entry) {
        view.entries[table] = table * TABLE_SIZE + entry;
        table++;
    };
    // These are bit sets of rows: those with a hole, and those with a cell over a hole.
    unsigned holed = 0, covering = 0;
    std::array<int, COLUMNS> top{};
    int steps = 0, base = ROWS, highest = 0;
#pragma GCC unroll 12
    for (int x = 0; x < COLUMNS; x++) {
        top[x] = height(board[x]);
        const unsigned holes = board[x] ^ ((1U << top[x]) - 1);
        const int cover = holes == 0 ? 0 : std::min(5, top[x] - height(holes));
        pick(top[x] * 6 + cover);
        // `steps` holds the last three differences in height, as digits in base 7.
        if (x > 0) steps = steps % (7 * 7) * 7 + std::clamp(top[x] - top[x - 1], -3, 3) + 3;
        if (x >= 3) pick(steps);
        holed |= holes;
        covering |= board[x] & (board[x] + 1);
        if (x != WELL) base = std::min(base, top[x]);
        highest = std::max(highest, top[x]);
        view.cells += top[x];
    }
    const int floor = height(holed);  // The rows from here up have no hole.
    int lacking = 0, lacking_next = 0, cliffs = 0;
    for (int x = 0; x < WELL; x++) {
        lacking += std::clamp(top[WELL] + 4 - top[x], 0, 4);  // The next tetris needs these cells.
        lacking_next += top[x] <= floor ? 1 : 0;              // The row over the top hole needs these.
        if (x > 0) cliffs += std::max(0, std::abs(top[x] - top[x - 1]) - 2);
    }
    const int holes = std::min(6, std::popcount(holed)), cover = std::min(7, std::popcount(covering >> floor));
    const int ready = std::clamp(base - top[WELL], -6, 9) + 6;  // These rows lack only the well.
    pick(base * 21 + highest);
    pick(ready * 7 + holes);
    pick(std::min(holes, 2) * 45 + lacking);
    pick((std::min(holes, 3) * 8 + cover) * 12 + lacking_next);
    pick(holes * 13 + std::clamp(base - floor, -6, 6) + 6);
    pick(std::min(cliffs, 20));
    view.mess = 2 * holes + cover + std::max(0, top[WELL] - base) + std::max(0, highest - 10);
    return view;
}

Entry sum_of(const Tables& tables, const View& view) {
    Entry sum{};
    for (const int entry : view.entries) {
#pragma GCC unroll 16
        for (int unit = 0; unit < UNITS; unit++) sum[unit] += tables[entry][unit];
    }
    return sum;
}

// A unit counts only while its sum is positive, so it can wait for a pattern that spans several tables.
// Even units raise the cost and odd ones lower it. This is a neural network with one ReLU layer.
float cost_of(const Entry& sum) {
    float total = 1;
    for (int unit = 0; unit < UNITS; unit += 2) total += std::max(0.0F, sum[unit]) - std::max(0.0F, sum[unit + 1]);
    return std::exp(total);  // The exponential makes each danger multiply the others.
}

// This part plays.

constexpr float TOP_OUT = 900;  // A top-out costs this. With more, the bot burns more and lives longer.
constexpr float CLOSE = 1.15F;  // The bot looks ahead from moves that cost up to this many times the best.
constexpr float DANGER = 40;    // From this cost on, the bot looks two pieces ahead.
constexpr size_t RIVALS = 3;

float burned(const Move& move) { return static_cast<float>(move.cleared % 4); }

// Returns the cheapest move, by an expectimax search that looks `ahead` pieces deep: a move costs the mean of the best
// replies to the seven next pieces.
Move choose(const Tables& tables, const Board& board, int piece, int ahead) {
    std::vector<Move> rivals = moves(board, piece);
    for (Move& move : rivals) {
        move.cost = 2 * TOP_OUT;
        if (!move.tops_out) move.cost = burned(move) + std::min(TOP_OUT, cost_of(sum_of(tables, view_of(move.board))));
    }
    if (ahead > 0) {
        std::ranges::stable_sort(rivals, {}, &Move::cost);
        rivals.resize(std::min(RIVALS, rivals.size()));
        while (rivals.back().cost > CLOSE * rivals[0].cost) rivals.pop_back();
        for (Move& move : rivals) {
            if (move.tops_out) continue;
            move.cost = burned(move);
            for (int next = 0; next < PIECES; next++) {
                move.cost += std::min(TOP_OUT, choose(tables, move.board, next, ahead - 1).cost) / PIECES;
            }
        }
    }
    return std::ranges::min(rivals, {}, &Move::cost);
}

void play(const Tables& tables) {
    Move last;
    for (int piece = 0; std::cin >> piece && piece >= 1 && piece <= PIECES;) {
        last = choose(tables, last.board, piece - 1, last.cost > DANGER ? 2 : 1);
        // std::endl flushes the reply. Without that, the judge would wait for ever.
        std::cout << last.rotation << ' ' << last.column << std::endl;
    }
}

// This part learns.

constexpr long TRAINING_ROUNDS = 25'000'000;
constexpr long REPORTS = 20;      // Training prints this many lines of progress.
constexpr float RATE = 0.0012F;   // The learning rate sets how far an entry moves in one round.
constexpr float HORIZON = 60;     // A cost this many rounds away counts for about a third.
constexpr float UPKEEP = 0.005F;  // Each round charges this much for each unit of mess.
constexpr unsigned SLIPS = 500;   // One move in this many is random, so that the bot learns to get out of trouble.

// Learns the tables by temporal-difference learning. A board should cost what its best move costs, so each round moves
// the board's entries a little that way.
Tables train(long rounds) {
    std::mt19937 random;
    Tables tables(TABLES * TABLE_SIZE);
    for (Entry& entry : tables) {
        for (float& number : entry) number = static_cast<float>(random() % 2001) / 50'000 - 0.018F;
    }
    std::vector<Board> games(256);  // Many games run at once, so that no one game skews the tables.
    const long lap = std::max(1L, rounds / REPORTS);
    long points = 0, top_outs = 0;  // These are counted since the last line of progress.
    for (long round = 0; round < rounds; round++) {
        // A short horizon and a high charge for mess are easy to learn, so it starts with those.
        // They reach their final values in the first fifth of training.
        const float done = static_cast<float>(round) / static_cast<float>(rounds);
        const float grown = std::min(1.0F, 5 * done);
        const float horizon = std::lerp(5.0F, HORIZON, grown);
        const float top_out = std::lerp(20.0F, TOP_OUT, grown);

        Board& board = games[round % games.size()];
        const int piece = static_cast<int>(random() % PIECES);
        Move move = choose(tables, board, piece, 0);
        const View view = view_of(board);
        // Without a charge for each row on the board, the bot would put off every burn.
        const float upkeep = std::lerp(0.1F, UPKEEP, grown) * static_cast<float>(view.mess) +
                             static_cast<float>(view.cells) / COLUMNS / horizon;
        const float target = upkeep + (1 - 1 / horizon) * std::min(top_out, move.cost);
        const Entry sum = sum_of(tables, view);
        const float push = RATE * (1 - done) * std::min(10.0F, target / cost_of(sum) - 1);
        Entry change{};
        for (int unit = 0; unit < UNITS; unit++) change[unit] = sum[unit] <= 0 ? 0 : unit % 2 == 0 ? push : -push;
        for (const int entry : view.entries) {
            for (int unit = 0; unit < UNITS; unit++) tables[entry][unit] += change[unit];
        }

        if (random() % SLIPS == 0) {
            const std::vector<Move> all = moves(board, piece, 3);
            move = all[random() % all.size()];
        }
        board = move.tops_out ? Board{} : move.board;

        points += move.cleared == 4 ? 8 : move.cleared;
        if (move.tops_out) top_outs++;
        if ((round + 1) % lap == 0) {
            std::cerr << 100 * (round + 1) / rounds << "%: " << 10'000 * points / lap << " points in 10,000 rounds, and "
                      << top_outs << " top-outs in the last " << lap << " rounds\n";
            points = top_outs = 0;
        }
    }
    return tables;
}

int fail(const std::string& message) {
    std::cerr << message << '\n';
    return 2;
}

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if ((words.size() == 2 || words.size() == 3) && words[0] == "--train") {
        const long rounds = words.size() == 3 ? std::atol(words[2].c_str()) : TRAINING_ROUNDS;
        if (rounds <= 0) return fail("ROUNDS must be a number above 0");
        // Appending changes nothing, and finds a bad path before the minutes are spent.
        if (!std::ofstream(words[1], std::ios::app)) return fail("cannot write " + words[1]);
        std::cerr << "Learning from " << rounds << " rounds. Its practice has slips and no look-ahead, so it will play better.\n";
        const Tables tables = train(rounds);
        std::ofstream file(words[1]);
        for (const Entry& entry : tables) {
            for (const float number : entry) file << number << '\n';
        }
        return file.flush() ? 0 : fail("cannot write " + words[1]);
    }
    if (words.size() != 1 || words[0].starts_with('-')) {
        return fail("learner --train FILE [ROUNDS] learns, and writes its tables\nlearner FILE plays with them");
    }
    std::ifstream file(words[0]);
    Tables tables(TABLES * TABLE_SIZE);
    for (Entry& entry : tables) {
        for (float& number : entry) file >> number;
    }
    if (std::string more; !file || file >> more) return fail(words[0] + " does not hold my tables; write them with --train");
    play(tables);
    return 0;
}
