/* Schedule, as a student might write it, with the mistake that its argument names. It shares no code with the flawed
   solution by which the judge knows those mistakes. */
#include <stdio.h>
#include <string.h>

static const char *mistake = "";

static int makes(const char *name) { return strcmp(mistake, name) == 0; }

int main(int count, char **arguments) {
    if (count > 1) mistake = arguments[1];
    int k, sleep[7] = {0, 0, 0, 0, 0, 10, 10}, total = 20;
    if (scanf("%d", &k) != 1) return 1;
    for (int day = 0; day < 5; day++) {
        char row[16];
        if (scanf("%15s", row) != 1) return 1;
        const char *first = strchr(row, '1');
        sleep[day] = first ? 6 + (int)(first - row) : 10;
        if (sleep[day] > 10 && !makes("no-ten-hour-cap")) sleep[day] = 10;
        total += sleep[day];
    }
    if (makes("five-for-k")) k = 5;
    int weeks = makes("gives-up-early") ? 52 : 5000;
    if (makes("never-if-the-week-nets-zero") && total >= 7 * 8) weeks = 0;

    int debt = 0;
    for (int week = 1; week <= weeks; week++) {
        for (int day = 1; day <= 7; day++) {
            const int yesterday = debt, slept = sleep[day - 1];
            if (slept < 8 || day > 5 || !makes("only-weekends-repay")) debt += 8 - slept;
            if (debt < 0 && !makes("banks-sleep")) debt = 0;
            const int seen = makes("checks-before-the-night") ? yesterday : debt;
            if (makes("debt-must-exceed-k") ? seen > k : seen >= k) {
                printf("%d %d\n", week - makes("weeks-from-zero"), day - makes("days-from-zero"));
                return 0;
            }
        }
    }
    puts("-1");
    return 0;
}
