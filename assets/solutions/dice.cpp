// Solves Biased Dice by simulation. Only the height and the top face of each column need to be
// stored.

#include <array>
#include <iostream>
#include <map>
#include <string>
#include <utility>

// Holds a die's faces and its cell: x counts to the right of the drop point, and y counts behind
// it.
struct Die {
    int top, front, right, x, y;
};

struct Column {
    int height = 0, top = 0;
};

using Pile = std::map<std::pair<int, int>, Column>;

int right_face(int top, int front) {
    // For each top face, a ring lists the four sides, so that the face after the front is on the
    // right.
    static const std::array<std::string, 6> rings = {"2354", "1463", "1265", "1562", "1364", "2453"};
    const std::string& ring = rings.at(top - 1);
    return ring[(ring.find(static_cast<char>('0' + front)) + 1) % 4] - '0';
}

// Rolls the die once, toward the largest of its 4, 5 and 6 that faces a lower column. Returns false
// if the die cannot roll.
bool roll(Pile& pile, Die& die) {
    const auto [top, front, right, x, y] = die;
    // These are the results of a roll toward each side. That side ends up underneath, opposite the
    // new top.
    const std::array<Die, 4> ways = {Die{7 - front, top, right, x, y - 1}, Die{front, 7 - top, right, x, y + 1},
                                     Die{7 - right, front, top, x + 1, y}, Die{right, front, 7 - top, x - 1, y}};
    for (int face = 6; face >= 4; face--) {
        for (const Die& way : ways) {
            if (7 - way.top == face && pile[{way.x, way.y}].height < pile[{x, y}].height) {
                die = way;
                return true;
            }
        }
    }
    return false;
}

int main() {
    for (int count = 0; std::cin >> count && count != 0;) {
        Pile pile;
        for (int top = 0, front = 0; count > 0 && std::cin >> top >> front; count--) {
            Die die = {top, front, right_face(top, front), 0, 0};
            while (roll(pile, die)) {
            }
            Column& column = pile[{die.x, die.y}];
            column = {column.height + 1, die.top};
        }
        std::array<int, 7> seen = {};
        for (const auto& entry : pile) seen.at(entry.second.top)++;
        for (int face = 1; face <= 6; face++) std::cout << seen[face] << (face < 6 ? ' ' : '\n');
    }
}
