// Solves Schedule by simulating one day at a time.

#include <algorithm>
#include <array>
#include <iostream>
#include <string>

int main() {
    int k = 0;
    std::cin >> k;
    std::array<int, 7> sleep = {10, 10, 10, 10, 10, 10, 10};
    for (int day = 0; day < 5; day++) {
        std::string row;
        std::cin >> row;
        const std::size_t first_lesson = row.find('1');
        if (first_lesson != std::string::npos) sleep[day] = std::min(10, 6 + static_cast<int>(first_lesson));
    }
    // A debt that keeps growing gains at least an hour a week, so k + 2 weeks are enough.
    for (int night = 0, debt = 0; night < 7 * (k + 2); night++) {
        debt = std::max(0, debt + 8 - sleep[night % 7]);
        if (debt >= k) {
            std::cout << night / 7 + 1 << ' ' << night % 7 + 1 << '\n';
            return 0;
        }
    }
    std::cout << "-1\n";
}
