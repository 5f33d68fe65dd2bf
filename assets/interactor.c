// This interactor is the judge's side of Interactive Tetris. It is for contest systems, which
// cannot build tumble itself. It deliberately repeats the rules, and tumble's tests check that the
// two copies agree. A contest system runs it as:
//
//     interactor PIECES ANSWER FEEDBACK_DIR
//
// The ANSWER file is not read.

#define _POSIX_C_SOURCE 200809L

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COLUMNS = 12, USABLE_ROWS = 20, ROWS = USABLE_ROWS + 4, ROUNDS = 10000, LONGEST_REPLY = 4096 };
enum { LAST_WORD_SECONDS = 1 };
enum { BROKEN = 1, ACCEPTED = 42, REJECTED = 43 };

// A game must score PASS_MARK points, unless it has fewer than ROUNDS pieces, as the sample does.
// With NO_MARK, every legal game is accepted and its points are written to score.txt.
enum { NO_MARK = -1, PASS_MARK = NO_MARK };

static const char BLANKS[] = " \t\r\f";

// Holds a piece in one rotation, with a bit mask for each row from the bottom. Bit x is the cell in
// column x.
typedef struct {
    int width, height;
    unsigned rows[4];
} Shape;

typedef struct {
    unsigned rows[ROWS];
    int score;
    bool after_tetris;
} Game;

static const Shape PIECES[7] = {{4, 1, {15}},   {3, 2, {4, 7}}, {3, 2, {1, 7}}, {3, 2, {3, 6}},
                                {3, 2, {6, 3}}, {3, 2, {2, 7}}, {2, 2, {3, 3}}};

static const char *feedback_dir;

static _Noreturn void broken(const char *problem, const char *path) {
    fprintf(stderr, "interactor: %s %s\n", problem, path);
    exit(BROKEN);
}

static void write_feedback(const char *name, const char *line) {
    char path[8192];
    const bool fits = snprintf(path, sizeof path, "%s/%s", feedback_dir, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "w") : NULL;
    if (!file || fprintf(file, "%s\n", line) < 0 || fclose(file) != 0) broken("cannot write", path);
}

static _Noreturn void finish(int verdict, const char *format, ...) {
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_feedback("judgemessage.txt", message);
    exit(verdict);
}

static Shape turned_clockwise(Shape shape) {
    Shape turned = {shape.height, shape.width, {0}};
    for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x++) turned.rows[shape.width - 1 - x] |= (shape.rows[y] >> x & 1) << y;
    return turned;
}

static bool collides(const Game *game, const Shape *shape, int column, int row) {
    for (int y = 0; y < shape->height; y++)
        if (game->rows[row + y] & shape->rows[y] << column) return true;
    return false;
}

static void play(Game *game, const Shape *shape, int column) {
    int row = USABLE_ROWS;
    while (row > 0 && !collides(game, shape, column, row - 1)) row--;
    for (int y = 0; y < shape->height; y++) game->rows[row + y] |= shape->rows[y] << column;
    int kept = 0;
    for (int y = 0; y < ROWS; y++)
        if (game->rows[y] != (1U << COLUMNS) - 1) game->rows[kept++] = game->rows[y];
    const int cleared = ROWS - kept;
    while (kept < ROWS) game->rows[kept++] = 0;
    game->score += cleared < 4 ? cleared : game->after_tetris ? 12 : 8;
    game->after_tetris = cleared == 4;
}

// Sends a number to the bot. A failed write is ignored, because only the bot's output is judged.
static void send_line(int number) {
    printf("%d\n", number);
    fflush(stdout);
}

// Reads one line from the bot, and returns false unless it holds two integers. It returns at once
// on a byte that no valid reply has, without waiting for the end of the line.
static bool read_reply(long numbers[2]) {
    char line[LONGEST_REPLY];
    int length = 0;
    for (int byte = getchar(); byte != '\n' && byte != EOF; byte = getchar()) {
        if (byte == 0 || !(strchr("0123456789+-", byte) || strchr(BLANKS, byte))) return false;
        if (length == LONGEST_REPLY - 1) return false;
        line[length++] = (char)byte;
    }
    line[length] = 0;
    char *word = strtok(line, BLANKS);
    for (int index = 0; index < 2; index++, word = strtok(NULL, BLANKS)) {
        if (!word) return false;
        char *end;
        numbers[index] = strtol(word, &end, 10);
        if (*end) return false;
    }
    return !word;
}

static void play_round(Game *game, int round, int piece) {
    send_line(piece);
    long reply[2];
    if (!read_reply(reply))
        finish(REJECTED, "in round %d, piece %d got %s", round, piece,
               feof(stdin) ? "no reply" : "a reply that is not two integers, R and C");
    const long rotation = reply[0], column = reply[1];
    if (rotation < 0 || rotation > 3)
        finish(REJECTED, "in round %d, rotation %ld is not from 0 to 3", round, rotation);
    Shape shape = PIECES[piece - 1];
    for (int turn = 0; turn < rotation; turn++) shape = turned_clockwise(shape);
    if (column < 0 || column > COLUMNS - shape.width)
        finish(REJECTED, "in round %d, piece %d at rotation %ld sticks out from column %ld", round, piece, rotation,
               column);
    play(game, &shape, (int)column);
}

static void wake(int signal_number) { (void)signal_number; }

// Ends the game, and rejects a bot that writes anything more. A bot may stop at the 0 or at the end
// of its input, so it gets both. The wait for stray output is limited, because problemtools keeps
// the pipe open until the interactor ends. Stopping a bot that never exits is left to the contest
// system.
static void end_game(void) {
    send_line(0);
    fclose(stdout);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL);
    alarm(LAST_WORD_SECONDS);
    if (getchar() != EOF) finish(REJECTED, "it wrote more after the game had ended");
}

static int read_pieces(const char *path, int pieces[ROUNDS]) {
    FILE *file = fopen(path, "r");
    if (!file) broken("cannot read", path);
    int count = 0;
    while (count < ROUNDS) {
        int piece = 0;
        if (fscanf(file, "%9d", &piece) == 0 || piece < 0 || piece > 7) broken("expected pieces in", path);
        if (piece == 0) break;
        pieces[count++] = piece;
    }
    fclose(file);
    if (count == 0) broken("found no pieces in", path);
    return count;
}

int main(int argc, char **argv) {
    if (argc < 4) broken("expected", "PIECES ANSWER FEEDBACK_DIR");
    signal(SIGPIPE, SIG_IGN);
    feedback_dir = argv[3];
    static int pieces[ROUNDS];
    const int rounds = read_pieces(argv[1], pieces);

    Game game = {{0}, 0, false};
    for (int round = 1; round <= rounds && !game.rows[USABLE_ROWS]; round++)
        play_round(&game, round, pieces[round - 1]);
    end_game();

    if (PASS_MARK == NO_MARK) {
        char score[16];
        snprintf(score, sizeof score, "%d", game.score);
        write_feedback("score.txt", score);
    } else if (rounds == ROUNDS && game.score < PASS_MARK) {
        finish(REJECTED, "it scored %d, below the pass mark of %d", game.score, PASS_MARK);
    }
    finish(ACCEPTED, "it scored %d", game.score);
}
