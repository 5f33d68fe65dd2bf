//! The table of languages, and what belongs to a program. `.ci/languages` tries the other compilers.

use crate::kernel::SANDBOX;
use crate::solutions::{desk_with_a_free_week, grade, judge, rows_of, write_class, FREE_WEEK};
use crate::support::{quoted, run};

fn right_program(name: &str) -> String {
    quoted(&format!("{}/tests/data/right-programs/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn python_gets_its_authors_bytes_and_finds_its_modules_as_when_it_is_typed() {
    let desk = desk_with_a_free_week();
    desk.write("project/calendar.py", "NEVER = -1\n");
    desk.write("project/ann.py", "\u{feff}import calendar\nprint(calendar.NEVER)\n");
    desk.write("project/clean.py", "import os\nos.remove(os.path.dirname(__file__) + '/ann.py')\n");
    let programs = ["python_declared_latin1.py", "python_two_files"].map(right_program).join(" ");
    let ran = judge(&desk, &format!("project {programs}")).exits(0);
    ran.prints(&["3 of 3 programs"]).notes(&["of their own: project/calendar.py"]);
    desk.run(&format!("tumble schedule judge {FREE_WEEK} project/ann.py")).exits(0);
}

#[test]
fn a_named_file_is_built_alone_and_a_folder_whole() {
    let desk = desk_with_a_free_week();
    desk.write("project/a.c", "#include \"lib/week.h\"\nint main(void) { answer(); }\n");
    desk.write("project/lib/week.h", "void answer(void);\n");
    desk.write("project/week.c", "\u{feff}#include <stdio.h>\nvoid answer(void) { puts(\"-1\"); }\n");
    let judge = |rest: &str| judge(&desk, rest);
    judge("project/a.c").exits(1).prints(&["CE", "name its folder"]);
    judge("project").exits(0).prints(&["Program: project/a.c, project/week.c, project/lib/week.h (C: gcc"]);
    desk.script("project/gen", "echo 7");
    judge("project").exits(1).prints(&["1 of 2 programs"]);
    judge("--main a.c project").exits(0);
    judge("--main b.c project").exits(2).notes(&["--main"]);
}

#[test]
fn an_entry_replaces_the_built_in_one_or_adds_a_language() {
    let desk = desk_with_a_free_week();
    desk.write(
        "old.c",
        "#include <stdio.h>\nint main(void) { int restrict = -1; printf(\"%d\\n\", restrict); return 0; }",
    );
    desk.write("a.shell", "echo $NEVER");
    desk.write(
        "mine.toml",
        "[old-c]\nextensions = ['c']\nbuild = 'cc -std=gnu89 {source} -o {build}/main'\nrun = '{build}/main'\n\
        [shell]\nextensions = ['.shell']\nrun = 'NEVER=-1 no-such-shell|sh {source}'\n",
    );
    let judge = |rest: &str| judge(&desk, rest);
    judge("old.c").exits(1).prints(&["CE"]);
    judge("--languages mine.toml old.c").exits(0).prints(&["(old-c: cc -std=gnu89)"]);
    judge("--languages mine.toml a.shell").exits(0).prints(&["(shell: sh)"]);
    desk.write("all.toml", run("tumble languages").ok().replace("gnu17", "gnu89"));
    judge("--languages all.toml old.c").exits(0);
}

#[test]
fn a_coachs_own_tools_are_found_by_relative_paths_and_a_students_path_stays_text() {
    let desk = desk_with_a_free_week();
    desk.script("tools/wrap", "exec sh \"$1\"");
    write_class(&desk, &[("it's $(exit) a b.shell", "echo -1")]);
    for run in [
        "tools/wrap {source}",
        "wrap {source}",
        "sh ./tools/wrap {source}",
        "sh -c 'tools/wrap {source}'",
        "TOOL=tools/wrap sh -c '$TOOL \"{source}\"'",
    ] {
        desk.write("mine.toml", format!("[shell]\nextensions = ['Shell']\nrun = '''{run} '''\n"));
        for verb in ["judge", "grade"] {
            let line = format!(
                "PATH=tools:$PATH; tumble schedule {verb} {FREE_WEEK} {} --languages mine.toml class",
                *SANDBOX
            );
            desk.shell(&line).exits(0).prints(&["AC"]);
        }
    }
}

#[test]
fn a_build_writes_nothing_in_the_callers_folder() {
    let desk = desk_with_a_free_week();
    desk.script("main", "echo -1");
    write_class(&desk, &[("ann.shell", "echo 7")]);
    desk.write(
        "mine.toml",
        "[a]\nextensions = ['shell']\nbuild = 'sort {source} -o ./main'\nrun = 'sh {build}/main'\n",
    );
    assert_eq!(rows_of(&grade(&desk, "--languages mine.toml").exits(1)), ["ann.shell WA"]);
    assert!(desk.read("main").contains("echo -1"));
}

#[test]
fn a_bad_table_is_refused_with_its_place() {
    let desk = desk_with_a_free_week();
    for (table, complaint) in [
        ("[a]\nextensions = ['c']\n", "missing field `run`"),
        ("[a]\nextensions = ['c']\nrun = 'x'\nbiuld = 'y'\n", "line 4: unknown field `biuld`"),
        ("[a]\nextensions = ['c']\nrun = 'x {src}'\n", "line 3: {src} is no placeholder"),
        ("[a]\nextensions = ['c']\nrun = ''\n", "empty"),
        (
            "[a]\nextensions = ['c']\nrun = 'x {source}'\n[b]\nextensions = ['c']\nrun = '{source}'\n",
            "both [a] and [b]",
        ),
        ("[a]\nrun = 'x {source}'\n", "[a] has no `extensions`"),
        ("[a]\nextensions = ['c']\nbuild = 'cc {source} -o main'\nrun = './main'\n", "the same program for everyone"),
        ("extensions = ['c']\nrun = 'x'\n", "line 1"),
    ] {
        desk.write("bad.toml", table);
        desk.run("tumble schedule judge --languages bad.toml -- true").exits(2).notes(&["bad.toml", complaint]);
    }
}
