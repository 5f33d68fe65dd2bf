//! `judge` on a folder: its programs run in copies, unless the user singles one out.

use crate::kernel::{has_sandbox, skips_without, SANDBOX};
use crate::solutions::{commands_under, desk_with_a_free_week, judge, older_kernel, snapshot};
use crate::solutions::{BARE_MAIN_C, FREE_WEEK, RIGHT_PY, WEEK_C, WEEK_H};
use crate::support::{run, Desk, Ran, TUMBLE};

/// This spoils the input of whoever runs it in place.
const SPOILER_PY: &str = "open('free.txt', 'w').write('lost')\n";

/// Pastes the one command with which a failure in a copy ends.
#[track_caller]
fn paste(desk: &Desk, failed: &Ran) -> Ran {
    let [command] = &commands_under("in place", &failed.err)[..] else { panic!("{}", failed.err) };
    assert!(failed.err.ends_with(&format!("{command}\n")), "{}", failed.err);
    desk.shell(command)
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
fn a_helper_that_is_the_only_program_still_runs_in_a_copy() {
    let desk = desk_with_a_free_week();
    desk.write("sol.pas", "begin end.");
    desk.write("gen.py", SPOILER_PY);
    let before = snapshot(&desk, ".");
    judge(&desk, ".").exits(1).notes(&["./sol.pas"]);
    desk.run(&format!("tumble tetris play {} .", *SANDBOX)).exits(1);
    desk.run(&format!("tumble tetris judge {} --games 1 --bot a=.", *SANDBOX)).exits(1);
    assert_eq!(snapshot(&desk, "."), before);
}

#[test]
fn a_main_that_fits_several_files_singles_none_out() {
    let desk = desk_with_a_free_week();
    desk.write("class/ann/main.py", RIGHT_PY);
    desk.write("class/bob/main.py", SPOILER_PY);
    let before = snapshot(&desk, ".");
    for folders in ["class", "class/ann class/bob"] {
        judge(&desk, &format!("--main main.py {folders}")).exits(1).prints(&["1 of 2 programs"]);
        assert_eq!(snapshot(&desk, "."), before);
    }
}

#[test]
fn a_folder_is_confined_and_a_program_that_is_singled_out_is_not() {
    if skips_without("Landlock, from Linux 5.13", has_sandbox()) {
        return;
    }
    let desk = desk_with_a_free_week();
    desk.write("notes/answer", "-1");
    desk.script("work/reads", &format!("cat {}/notes/answer", desk.path().display()));
    judge(&desk, "work").exits(1).prints(&["Permission denied"]);
    for rest in ["--allow-read notes work", "--no-sandbox work", "--main reads work", "work/reads"] {
        judge(&desk, rest).exits(0);
    }
}

#[test]
fn without_a_sandbox_the_refusal_gives_both_commands_that_work() {
    let desk = desk_with_a_free_week();
    desk.write("my work/sol.py", RIGHT_PY);
    let without_landlock = format!("{} {TUMBLE}", older_kernel(0));
    let refused = desk.run(&format!("{without_landlock} schedule judge {FREE_WEEK} 'my work'")).exits(2);
    for (heading, option) in [("in place", "--main=sol.py"), ("with no sandbox", "--no-sandbox")] {
        let command = &commands_under(heading, &refused.err)[0];
        assert!(command.contains(option), "{command}");
        desk.shell(&command.replace("tumble schedule", &format!("{without_landlock} schedule"))).exits(0);
    }
}

#[test]
fn without_a_sandbox_nothing_is_run() {
    let desk = desk_with_a_free_week();
    desk.script("work/clean.sh", &format!("touch {}/ran", desk.path().display()));
    for command in ["schedule judge work", "tetris play work", "tetris judge --bot a=work"] {
        desk.run(&format!("{} {TUMBLE} {command}", older_kernel(0))).exits(2).notes(&["--main=clean.sh"]);
    }
    assert!(!desk.path().join("ran").exists());
}

#[test]
fn a_source_that_includes_something_outside_gets_a_command_that_works() {
    let desk = desk_with_a_free_week();
    desk.write("common/lib.h", WEEK_H);
    desk.write("it's mine/main.c", "#include \"../common/lib.h\"\nint main(void) { answer(); }");
    desk.write("it's mine/week.c", WEEK_C);
    let failed = judge(&desk, "\"it's mine\"").exits(1).prints(&["CE", "../common/lib.h"]);
    paste(&desk, &failed).exits(0).prints(&["AC on 1 case"]);
}

#[test]
fn a_makefile_that_is_singled_out_finds_the_folders_around_it() {
    let desk = desk_with_a_free_week();
    desk.write("common/week.c", WEEK_C);
    desk.write("lab/work/Makefile", "main: ../../common/week.c\n");
    desk.write("lab/work/main.c", BARE_MAIN_C);
    let before = snapshot(&desk, ".");
    paste(&desk, &judge(&desk, "lab/work").exits(1)).exits(0);
    assert_eq!(snapshot(&desk, "."), before);
}

#[test]
fn the_command_keeps_the_file_that_a_bots_argument_names() {
    let desk = Desk::new();
    desk.write("move.txt", "0 0\n");
    desk.script("work/bot", "read piece; cat $1; read end");
    let line = format!("tumble tetris judge {} --games 1 --rounds 1 --bot 'a=work move.txt'", *SANDBOX);
    paste(&desk, &desk.run(&line).exits(1)).exits(0);
}

#[test]
fn the_command_starts_a_program_where_it_started_in_the_copy() {
    let desk = desk_with_a_free_week();
    desk.write("common/rest", "1");
    desk.write("work/src/sign", "-");
    desk.script("work/src/run", "read k; cat sign || exit 1; cat ../../common/rest; true");
    let failed = judge(&desk, "work").exits(1).prints(&["WA", "started in src"]);
    paste(&desk, &failed).exits(0);
}

#[test]
fn a_bot_that_fails_in_a_copy_gets_a_command_that_works() {
    let desk = Desk::new();
    desk.write("common/move", "0 0\n");
    desk.write("o.txt", "7\n");
    desk.script("work/bot", "read piece; cat ../common/${1:-move}; read end");
    for command in ["play work", "judge work", "judge --player dellacherie --bot 'mine=work move'"] {
        let failed = desk.run(&format!("tumble tetris {command} {} --pieces o.txt", *SANDBOX)).exits(1);
        paste(&desk, &failed).exits(0);
    }
}

#[test]
fn what_one_build_file_makes_is_run_in_copies_if_it_is_several_programs() {
    let desk = desk_with_a_free_week();
    desk.write("work/Makefile", "all: gen main\nmain: week.c\n");
    desk.write("work/main.c", BARE_MAIN_C);
    desk.write("work/week.c", WEEK_C);
    desk.write("work/gen.c", "#include <stdio.h>\nint main(void) { return !fopen(\"free.txt\", \"w\"); }");
    let before = snapshot(&desk, ".");
    for named in ["work", "work/Makefile", "--main Makefile work"] {
        judge(&desk, named).exits(1).prints(&["work/Makefile (main)  AC", "1 of 2"]);
    }
    judge(&desk, "--main 'Makefile (main)' work").exits(0);
    assert_eq!(snapshot(&desk, "."), before);

    // The generator must not pass for the only program when the solution does not compile.
    desk.write("work/main.c", "int main( {");
    let before = snapshot(&desk, ".");
    for named in ["work", "work/Makefile"] {
        judge(&desk, named).exits(1).prints(&["work/Makefile        CE", "main.c:1:"]);
    }
    assert_eq!(snapshot(&desk, "."), before);
}

#[test]
fn a_source_that_lacks_main_is_compiled_if_there_is_no_program() {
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
        let failed = desk.run(&format!("tumble schedule judge {FREE_WEEK} --no-sandbox work/bot")).exits(1);
        paste(&desk, &failed).exits(0);
        assert_eq!(snapshot(&desk, "work"), before);
    }
}

#[test]
fn several_programs_that_build_only_in_place_each_get_a_command() {
    let desk = desk_with_a_free_week();
    desk.write("common/lib.h", WEEK_H);
    desk.write("work/main.c", "#include \"../common/lib.h\"\nint main(void) { answer(); }");
    desk.write("work/week.c", WEEK_C);
    desk.write("work/old/week.c", WEEK_C.replace("-1", "7"));
    let refused = judge(&desk, "--main main.c work").exits(2);
    let codes = commands_under("in place", &refused.err).into_iter().map(|command| desk.shell(&command).code);
    assert_eq!(Vec::from_iter(codes), [Some(0), Some(1)]);
}

#[test]
fn a_build_file_that_fails_is_not_hidden_by_its_source() {
    let desk = desk_with_a_free_week();
    desk.write("work/Makefile", "main: main.c\n\tno-such-compiler main.c\n");
    desk.write("work/main.c", format!("{WEEK_C}{BARE_MAIN_C}"));
    judge(&desk, "work").exits(1).prints(&["work/Makefile  CE", "work/main.c    AC"]);
}
