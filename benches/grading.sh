#!/usr/bin/env bash
# Measures `grade`: the time and memory for classes of two sizes, and the cost of building one C++ project.
# Usage: benches/grading.sh [TUMBLE]. It needs gcc, g++, Python and GNU time.
set -euo pipefail
tumble=$(realpath "${1:-target/release/tumble}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# measure RUNS COMMAND... prints the mean wall time and the mean CPU time of a command, in seconds.
measure() {
    for _ in $(seq "$1"); do
        command time --quiet --format '%e %U %S' --append --output times "${@:2}" >/dev/null || (($? == 1))
    done
    awk '{ wall += $1; cpu += $2 + $3 } END { printf "%.2f %.2f\n", wall / NR, cpu / NR }' times
    rm times
}

# peak_mb COMMAND... prints the most memory that the command's own process held, without its children.
peak_mb() {
    local process peak=0 now
    "$@" >/dev/null &
    process=$!
    while now=$(awk '/VmHWM/ { print $2 }' "/proc/$process/status" 2>/dev/null) && [[ $now ]]; do
        peak=$now
        sleep 0.1
    done
    wait "$process" || (($? == 1))
    echo $((peak / 1000))
}

cat >week.c <<'END'
#include <stdio.h>
#include <string.h>
int loss(const char *row);
void answer(void) {
    long k, debt = 0;
    char rows[7][10] = {{0}};
    if (scanf("%ld %9s %9s %9s %9s %9s", &k, rows[0], rows[1], rows[2], rows[3], rows[4]) != 6) return;
    for (int day = 0; day < 7 * 1002; day++) {
        debt += loss(rows[day % 7]);
        if (debt < 0) debt = 0;
        if (debt >= k) {
            printf("%d %d\n", day / 7 + 1, day % 7 + 1);
            return;
        }
    }
    puts("-1");
}
END
echo '#include <string.h>
int loss(const char *row) { const char *first = strchr(row, 49); return first && first - row < 4 ? 2 - (first - row) : -2; }' >loss.c
echo 'void answer(void); int main(void) { answer(); }' >main.c

# Of every ten students, five hand in one C file, three a folder with three C files and a PDF, one a shell script, and
# one a Python file.
write_class() {
    mkdir "class-$1"
    for student in $(seq "$1"); do
        local name=class-$1/$student
        case $((student % 10)) in
        0) { "$tumble" schedule example && echo "# $student"; } >"$name.py" ;;
        1) printf '#!/bin/sh\nread k\necho -1\n' >"$name.sh" ;;
        2 | 3 | 4) mkdir "$name" && cp ./*.c "$name" && head -c 200000 /dev/urandom >"$name/report.pdf" ;;
        *) cat ./*.c >"$name.c" ;;
        esac
    done
}

echo "students, seconds, seconds with --no-sandbox, MB"
for size_and_runs in "30 12" "300 3"; do
    read -r size runs <<<"$size_and_runs"
    write_class "$size"
    grade=("$tumble" schedule grade --cases 0 "class-$size")
    read -r confined _ < <(measure "$runs" "${grade[@]}")
    read -r unconfined _ < <(measure "$runs" "${grade[@]}" --no-sandbox)
    echo "$size, $confined, $unconfined, $(peak_mb "${grade[@]}")"
done

# The project has nine sources. Three have `main`, and each of those needs the other six.
mkdir -p projects/ann objects
for part in 1 2 3 4 5 6; do
    echo "#include <iostream>
#include <map>
#include <string>
int part$part(int n) { std::map<std::string, int> seen; seen[std::to_string(n)] = n; return seen.size(); }" >"projects/ann/part$part.cpp"
done
for program in main gen test; do
    echo '#include <iostream>
int part1(int), part2(int), part3(int), part4(int), part5(int), part6(int);
int main() { int k; std::cin >> k; std::cout << part1(k) + part2(k) + part3(k) - part4(k) - part5(k) - 2 * part6(k); }' >"projects/ann/$program.cpp"
done
# shellcheck disable=SC2016 # The inner shell expands it.
by_hand='cd objects && g++ -O2 -std=gnu++20 -c ../projects/ann/*.cpp && for it in main gen test; do g++ $it.o part*.o -o $it; done'
read -r _ least < <(measure 5 sh -c "$by_hand")
read -r _ graded < <(measure 5 "$tumble" schedule grade --cases 0 projects)
echo "CPU seconds for the project by hand, under grade, and their ratio"
awk -v least="$least" -v graded="$graded" 'BEGIN { printf "%s, %s, %.2f\n", least, graded, graded / least }'
