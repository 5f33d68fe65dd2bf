#!/usr/bin/env bash
# Counts the instructions that each network needs for one evaluation on 64-bit Arm. Run .ci/install first.
set -euo pipefail
cd "$(dirname "$0")/.."
boards=500

build=(.ci/arm-cargo bench --locked --no-default-features --bench evaluate --no-run)
"${build[@]}" --quiet
program=$("${build[@]}" --color never 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')

# count NETWORK BOARDS prints the instructions of a whole run. QEMU logs a line for each block of code that it runs, and
# these variables, for its older and newer versions, make every instruction a block.
count() {
    QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 \
        qemu-aarch64 -L /usr/aarch64-linux-gnu -d exec,nochain -D /dev/stdout "$program" "weights/$1.net" "$2" | wc -l
}

for network in mini full; do
    with=$(count "$network" "$boards")
    without=$(count "$network" 0)
    echo "$network: $(((with - without) / boards)) instructions for each evaluation"
done
