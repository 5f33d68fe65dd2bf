//! `judge` on a folder: one possible program runs as if it were typed, and several run in copies.

use super::{desk_with_a_free_week, judge, older_kernel, BARE_MAIN_C, FREE_WEEK, MODULE_PY, WEEK_C};
use crate::kernel::{has_sandbox, skips_without, SANDBOX};
use crate::support::{run, Desk, TUMBLE};

/// Lists everything in a folder, with the contents of each file and the target of each link.
fn snapshot(desk: &Desk, folder: &str) -> String {
    desk.shell(&format!("cd {folder}; find . -printf '%p %l\\n' | sort; find . -type f | sort | xargs cat")).ok()
}

#[test]
fn a_destructive_script_leaves_its_folder_as_it_was() {
    for (problem, options) in [("dice", "--cases 0"), ("schedule", "--cases 0"), ("tetris", "--games 1 --rounds 20")] {
        let desk = Desk::new();
        desk.write("work/solution.py", run(&format!("tumble {problem} example")).ok());
        for file in ["input.txt", "data/table.txt", "node_modules/a/index.js"] {
            desk.write(&format!("work/{file}"), "kept");
        }
        desk.write("outside/notes.txt", "kept");
        desk.shell(
            "cd work; ln -s $PWD/data whole; ln -s data near; ln -s ../outside far; ln -s $PWD/data node_modules/b",
        )
        .exits(0);
        desk.script("work/clean.sh", "rm -rf node_modules/*/* whole/* near/* far/* $(dirname $0)/*");
        desk.write("work/gen.py", "open('input.txt', 'w').write('lost')\n");
        let before = snapshot(&desk, ".");
        for sandbox in [*SANDBOX, "--no-sandbox"] {
            let ran = desk.shell(&format!("cd work; tumble {problem} judge {options} --time-limit 100 {sandbox} ."));
            ran.exits(0).prints(&["Program: ./solution.py"]).notes(&["fresh copy", "not followed: far", "./clean.sh"]);
            assert_eq!(snapshot(&desk, "."), before);
        }
    }
}

#[test]
fn several_programs_are_confined_and_one_is_not() {
    if skips_without("Landlock, from Linux 5.13", has_sandbox()) {
        return;
    }
    let desk = desk_with_a_free_week();
    desk.write("notes/answer", "-1");
    desk.script("work/reads", &format!("cat {}/notes/answer", desk.path().display()));
    judge(&desk, "work").exits(0);
    desk.write("work/week.py", MODULE_PY);
    judge(&desk, "work").exits(1).prints(&["Permission denied"]);
    for rest in ["--allow-read notes work", "--no-sandbox work", "--main reads work", "work/reads"] {
        judge(&desk, rest).exits(0);
    }
}

#[test]
fn without_a_sandbox_several_programs_are_listed_and_none_is_run() {
    let desk = desk_with_a_free_week();
    let tumble = |rest: &str| desk.run(&format!("{} {TUMBLE} {rest}", older_kernel(0)));
    desk.write("work/main.c", BARE_MAIN_C);
    desk.write("work/week.c", format!("{WEEK_C}#ifdef TEST\nint main(void) {{}}\n#endif\n"));
    tumble(&format!("schedule judge {FREE_WEEK} work")).exits(0);

    desk.script("work/clean.sh", &format!("touch {}/ran", desk.path().display()));
    for command in ["schedule judge work", "tetris play work", "tetris judge --bot a=work"] {
        tumble(command).exits(2).notes(&["work/clean.sh, work/main.c + work/week.c", "Name one", "add --no-sandbox"]);
    }
    assert!(!desk.path().join("ran").exists());
    tumble(&format!("schedule judge {FREE_WEEK} --main main.c work")).exits(0);
    tumble(&format!("schedule judge {FREE_WEEK} --no-sandbox work")).exits(0);
}

#[test]
fn what_one_build_file_makes_is_run_in_copies_if_it_is_several_programs() {
    let desk = desk_with_a_free_week();
    desk.write("work/Makefile", "all: gen main\nmain: week.c\n");
    desk.write("work/main.c", BARE_MAIN_C);
    desk.write("work/week.c", WEEK_C);
    desk.write("work/gen.c", "#include <stdio.h>\nint main(void) { return !fopen(\"free.txt\", \"w\"); }");
    let before = snapshot(&desk, ".");
    judge(&desk, "work").exits(1).prints(&["work/Makefile (main)  AC", "1 of 2"]);
    judge(&desk, "--main 'Makefile (main)' work").exits(0);
    assert_eq!(snapshot(&desk, "."), before);

    // The generator must not pass for the only program when the solution does not compile.
    desk.write("work/main.c", "int main( {");
    let before = snapshot(&desk, ".");
    judge(&desk, "work").exits(1).prints(&["work/Makefile        CE", "main.c:1:"]);
    assert_eq!(snapshot(&desk, "."), before);
}

#[test]
fn a_script_is_not_the_only_program_beside_a_source_that_lacks_main() {
    let desk = desk_with_a_free_week();
    desk.write("work/sol.c", "int Main(void) { return 0; }");
    desk.script("work/clean.sh", "rm -f free.txt");
    let before = snapshot(&desk, ".");
    judge(&desk, "work").exits(1).prints(&["CE for work/sol.c"]);
    assert_eq!(snapshot(&desk, "."), before);
}

#[test]
fn a_cargo_project_finds_its_neighbours_and_gets_no_lock_file() {
    let desk = desk_with_a_free_week();
    let package = |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    desk.write("work/week/Cargo.toml", package("week"));
    desk.write("work/week/src/lib.rs", "pub const NEVER: i32 = -1;");
    desk.write("work/bot/Cargo.toml", package("bot") + "[dependencies]\nweek = { path = '../week' }\n");
    desk.write("work/bot/src/main.rs", "fn main() { println!(\"{}\", week::NEVER) }");
    for workspace in [None, Some("[workspace]\nmembers = ['bot', 'week']\nresolver = '2'\n")] {
        workspace.inspect(|text| desk.write("work/Cargo.toml", text));
        let before = snapshot(&desk, "work");
        desk.run(&format!("tumble schedule judge {FREE_WEEK} work/bot")).exits(0);
        assert_eq!(snapshot(&desk, "work"), before);
    }
}
