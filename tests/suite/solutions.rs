//! Small solutions to Schedule, and the commands that judge and grade them.

use crate::kernel::SANDBOX;
use crate::support::{compile_c, Desk, Ran};
use serde_json::Value;

/// The options that judge one input, whose answer is -1, with time to spare.
pub const FREE_WEEK: &str = "--input free.txt --time-limit 100";

pub const RIGHT_PY: &str = "print(-1)\n";
pub const STUB_PY: &str = "print('not yet')\n";
pub const MODULE_PY: &str = "def answer():\n    print(-1)\n";
pub const MAIN_C: &str = "#include \"week.h\"\nint main(void) { answer(); }\n";
pub const BARE_MAIN_C: &str = "void answer(void);\nint main(void) { answer(); }\n";
pub const WEEK_H: &str = "void answer(void);\n";
pub const WEEK_C: &str = "int puts(const char *);\nvoid answer(void) { puts(\"-1\"); }\n";

pub fn desk_with_a_free_week() -> Desk {
    let desk = Desk::new();
    desk.write("free.txt", "1\n".to_string() + &"000000000\n".repeat(5));
    desk
}

pub fn write_class(desk: &Desk, files: &[(&str, &str)]) {
    for (name, text) in files {
        desk.write(&format!("class/{name}"), text);
    }
}

/// Grades the folder `class` on the free week, with JSON on stdout and the table on stderr.
pub fn grade(desk: &Desk, options: &str) -> Ran {
    let sandbox = if options.contains("--no-sandbox") { "" } else { *SANDBOX };
    desk.run(&format!("tumble schedule grade {FREE_WEEK} {sandbox} --json {options} class"))
}

/// Judges programs on the free week. A folder is judged in the sandbox, if there is one.
pub fn judge(desk: &Desk, rest: &str) -> Ran {
    desk.run(&format!("tumble schedule judge {FREE_WEEK} {} {rest}", *SANDBOX))
}

/// Returns the start of a command that runs the rest as on a kernel with this version of Landlock, or none for 0.
pub fn older_kernel(abi: u32) -> String {
    format!("{} {abi}", compile_c("older_kernel", include_str!("../programs/older_kernel.c")))
}

/// Returns the program that counted for each student, from the class's folder.
pub fn programs(graded: &Ran) -> Vec<String> {
    let program = |row: &Value| row["program"].as_str().unwrap_or("-").replace("class/", "");
    graded.json_lines().iter().map(program).collect()
}

/// Each student's name and verdict.
pub fn rows_of(graded: &Ran) -> Vec<String> {
    let row = |row: &Value| format!("{} {}", row["student"].as_str().unwrap(), row["verdict"].as_str().unwrap_or("-"));
    graded.json_lines().iter().map(row).collect()
}

/// A solution that makes the mistake that its argument names. It was written apart from the judge's own.
pub fn flawed(problem: &str) -> String {
    match problem {
        "dice" => compile_c("students_dice", include_str!("../programs/dice.c")),
        _ => compile_c("students_schedule", include_str!("../programs/schedule.c")),
    }
}

/// Lists everything in a folder, with the contents of each file and the target of each link.
pub fn snapshot(desk: &Desk, folder: &str) -> String {
    desk.shell(&format!("cd {folder}; find . -printf '%p %l\\n' | sort; find . -type f | sort | xargs cat")).ok()
}

/// Returns the commands that a message gives under a heading.
#[track_caller]
pub fn commands_under(heading: &str, message: &str) -> Vec<String> {
    let below = message.lines().skip_while(|line| !line.contains(heading)).skip(1);
    let commands = Vec::from_iter(below.map_while(|line| line.strip_prefix("  ")).map(String::from));
    assert!(!commands.is_empty(), "no command under {heading:?} in\n{message}");
    commands
}
