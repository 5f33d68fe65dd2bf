/* Biased Dice, as a student might write it, with the mistake that its argument names. It shares no code with the
   flawed solution by which the judge knows those mistakes. */
#include <stdio.h>
#include <string.h>

enum { SIZE = 101, MIDDLE = 50 };
enum { FRONT, RIGHT, BACK, LEFT };
static const int STEP_X[4] = {0, 1, 0, -1}, STEP_Y[4] = {-1, 0, 1, 0};

typedef struct {
    int top, side[4];
} Die;

static const char *mistake = "";
static int height[SIZE][SIZE], shown[SIZE][SIZE];

static int makes(const char *name) { return strcmp(mistake, name) == 0; }

static Die rolled(Die die, int way) {
    Die after = die;
    after.top = die.side[(way + 2) % 4];
    after.side[way] = die.top;
    after.side[(way + 2) % 4] = 7 - die.top;
    return after;
}

/* Found by rolling the statement's die about until it lies so. */
static Die placed(int top, int front) {
    Die die = {1, {2, 3, 5, 4}};
    for (unsigned walk = 1; die.top != top || die.side[FRONT] != front; walk = walk * 1103515245 + 12345)
        die = rolled(die, walk >> 16 & 3);
    return die;
}

static int can_fall(int x, int y, int way) {
    const int to_x = x + STEP_X[way], to_y = y + STEP_Y[way];
    const int is_outside = to_x < MIDDLE - 1 || to_x > MIDDLE + 1 || to_y < MIDDLE - 1 || to_y > MIDDLE + 1;
    if (is_outside && makes("narrow-pile")) return 0;
    return height[x][y] - height[to_x][to_y] >= (makes("needs-a-drop-of-two") ? 2 : 1);
}

/* The way that it rolls, or -1. */
static int way_down(Die die, int x, int y) {
    for (int turn = 0; turn < 3; turn++) {
        const int face = makes("smallest-face-first") ? 4 + turn : 6 - turn;
        for (int way = 0; way < 4; way++) {
            if (die.side[way] != face) continue;
            if (can_fall(x, y, way)) return way;
            if (makes("only-the-largest-face")) return -1;
        }
    }
    return -1;
}

static void drop(Die die) {
    int x = MIDDLE, y = MIDDLE;
    for (int way; (way = way_down(die, x, y)) >= 0; x += STEP_X[way], y += STEP_Y[way]) {
        const int front = die.side[FRONT];
        die = rolled(die, way);
        if (makes("loses-the-front")) die.side[FRONT] = front, die.side[BACK] = 7 - front;
    }
    if (height[x][y] < 10 || !makes("low-pile")) height[x][y]++;
    shown[x][y] = die.top;
}

int main(int count, char **arguments) {
    if (count > 1) mistake = arguments[1];
    for (int dice; scanf("%d", &dice) == 1 && dice > 0;) {
        if (!makes("keeps-the-old-pile")) {
            memset(height, 0, sizeof height);
            memset(shown, 0, sizeof shown);
        }
        for (int top, front; dice-- > 0 && scanf("%d %d", &top, &front) == 2;) drop(placed(top, front));
        int faces[7] = {0};
        for (int x = 0; x < SIZE; x++)
            for (int y = 0; y < SIZE; y++) faces[shown[x][y]]++;
        printf("%d %d %d %d %d %d\n", faces[1], faces[2], faces[3], faces[4], faces[5], faces[6]);
    }
    return 0;
}
