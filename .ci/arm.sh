# shellcheck shell=bash
# Sourced from the repository's root. It makes cargo build for 64-bit Arm, and run what it builds under QEMU.
export PATH=$PWD/target/ci/oldest-rust/bin:$PATH CARGO_TARGET_DIR=target/arm
export CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
