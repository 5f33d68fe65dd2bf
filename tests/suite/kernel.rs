//! What this machine's kernel can do, so that each test runs wherever it can and says so where it cannot.

use crate::support::{quoted, Desk, TUMBLE};
use std::io::Write;
use std::sync::LazyLock;

/// All that `grade` says about the sandbox on this machine.
static WARNINGS: LazyLock<String> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.write("class/ann.txt", "");
    desk.run("tumble schedule grade class").err
});

/// The option that a command needs here to run programs in copies. It is empty if there is a sandbox.
pub static SANDBOX: LazyLock<&str> = LazyLock::new(|| if has_sandbox() { "" } else { "--no-sandbox" });

/// The options that let a program in a copy use `$tumble`, and what [`compile`](crate::support::compile) makes.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "the tests of judging need Linux"))]
pub static OUR_TOOLS: LazyLock<String> = LazyLock::new(|| {
    if !has_sandbox() {
        return SANDBOX.to_string();
    }
    format!("--allow-read {} --allow-read {}", quoted(TUMBLE), quoted(env!("CARGO_TARGET_TMPDIR")))
});

pub fn has_sandbox() -> bool {
    !WARNINGS.contains("cannot confine")
}

/// Returns whether the sandbox exists, and tumble does not warn that "a program can" do this.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "the tests of judging need Linux"))]
pub fn prevents(deed: &str) -> bool {
    has_sandbox() && !WARNINGS.contains(&format!("a program can {deed}"))
}

/// Returns true, and says that the calling test is skipped, unless the machine has what the test `needs`.
///
/// If `TUMBLE_NO_SKIPS` is set, the test fails instead.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "the tests of judging need Linux"))]
#[must_use]
pub fn skips_without(needs: &str, has_it: bool) -> bool {
    if !has_it {
        let line = format!("skipped {}: it needs {needs}\n", std::thread::current().name().unwrap_or("a test"));
        assert!(std::env::var_os("TUMBLE_NO_SKIPS").is_none(), "{line}");
        // The test harness would swallow what `eprintln!` prints.
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    !has_it
}
