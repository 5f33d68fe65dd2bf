//! C and C++ are linked as from a library: a program is a source with `main`, and the sources that it needs.

use crate::kernel::SANDBOX;
use crate::solutions::{desk_with_a_free_week, grade, judge, programs, rows_of, write_class};
use crate::solutions::{BARE_MAIN_C, MAIN_C, RIGHT_PY, STUB_PY, WEEK_C, WEEK_H};
use crate::support::Ran;

const WRONG_C: &str = "int puts(const char *);\nvoid answer(void) { puts(\"7\"); }\n";
const WEEK_CPP: &str = "#include <stdio.h>\nvoid answer(void) { puts(\"-1\"); }\n";

/// Grades one student, and returns the run with the line of their report that lists the program's files.
fn grade_one(files: &[(&str, &str)]) -> (Ran, String) {
    let desk = desk_with_a_free_week();
    for (name, text) in files {
        desk.write(&format!("class/ann/{name}"), text);
    }
    let ran = grade(&desk, "--report-dir reports");
    let report = desk.read("reports/ann.txt");
    let program = report.lines().find_map(|line| line.strip_prefix("Program: ")).unwrap();
    (ran, program.split(" (C").next().unwrap().into())
}

#[track_caller]
fn is_accepted_as(program: &str, files: &[(&str, &str)]) {
    let (ran, found) = grade_one(files);
    ran.exits(0);
    assert_eq!(found, program);
}

#[test]
fn parts_and_headers_are_found_in_any_folder() {
    let files = [("src/main.c", MAIN_C), ("lib/util.c", WEEK_C), ("include/week.h", WEEK_H)];
    is_accepted_as("src/main.c, lib/util.c, include/week.h", &files);
}

#[test]
fn a_classmates_source_is_no_part() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann.c", BARE_MAIN_C), ("bob.c", WEEK_C)]);
    assert_eq!(rows_of(&grade(&desk, "").exits(1)), ["ann.c CE", "bob.c CE"]);
}

#[test]
fn a_needed_part_that_does_not_compile_gives_its_own_error_once() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann/main.c", BARE_MAIN_C), ("ann/lib/answer.c", "void answer(void) { typo; }\n")]);
    let ran = judge(&desk, "class/ann").exits(1).prints(&["CE for class/ann/main.c", "lib/answer.c:1:"]);
    assert!(!ran.out.contains("tumble-") && !ran.out.contains("2 programs"), "{}", ran.out);
    assert!(!grade(&desk, "").exits(1).err.contains("not counted"));
}

#[test]
fn a_projects_header_may_be_in_angle_brackets() {
    let main = MAIN_C.replace("\"week.h\"", "<week.h>");
    is_accepted_as("a.c, b.c", &[("a.c", &main), ("week.h", WEEK_H), ("b.c", WEEK_C)]);
}

#[test]
fn main_in_a_comment_makes_no_program() {
    is_accepted_as("a.c, b.c", &[("a.c", BARE_MAIN_C), ("b.c", &format!("// Called by main().\n{WEEK_C}"))]);
}

#[test]
fn an_included_source_is_neither_linked_nor_an_error_of_its_own() {
    let desk = desk_with_a_free_week();
    desk.write("work/main.c", "#include <stdio.h>\n#include \"week.c\"\nint main(void) { answer(); }\n");
    desk.write("work/week.c", "void answer(void) { fputs(\"-1\\n\", stdout); }\n");
    judge(&desk, "work").exits(0).prints(&["Program: work/main.c, work/week.c (C"]);
}

#[test]
fn a_part_beats_the_systems_function_of_the_same_name() {
    let [main, part] = [BARE_MAIN_C, WEEK_C].map(|source| source.replace("answer", "sync"));
    is_accepted_as("main.c, io.c", &[("main.c", &main), ("io.c", &part)]);
}

#[test]
fn the_systems_header_beats_the_projects_in_angle_brackets() {
    let source = format!("#include <time.h>\n{WEEK_C}int main(void) {{ time_t t; answer(); }}\n");
    is_accepted_as("a.c", &[("a.c", &source), ("lib/time.h", "#error\n")]);
}

#[test]
fn a_source_that_does_not_compile_costs_a_student_nothing() {
    let files = [("main.c", BARE_MAIN_C), ("week.c", WEEK_C), ("week_test.c", "#include <no/such/framework.h>\n")];
    is_accepted_as("main.c, week.c", &files);
}

#[test]
fn the_parts_of_two_versions_are_not_mixed() {
    let files = [("v1/main.c", BARE_MAIN_C), ("v1/week.c", WRONG_C), ("v2/main.c", BARE_MAIN_C), ("v2/week.c", WEEK_C)];
    is_accepted_as("v2/main.c, v2/week.c", &files);
}

#[test]
fn the_compiler_says_which_sources_have_main() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("a test under an if/main.c", BARE_MAIN_C),
            ("a test under an if/week.c", &format!("{WEEK_C}#ifdef TEST\nint main(void) {{}}\n#endif\n")),
            ("from a header/driver.h", BARE_MAIN_C),
            ("from a header/gen.c", "int main(void) {}\n"),
            ("from a header/week.c", &format!("#include \"driver.h\"\n{WEEK_C}")),
            ("in a struct/main.cpp", "#include \"game.h\"\nint main() { Game::main(); }\n"),
            ("in a struct/game.h", "#include <cstdio>\nstruct Game { static void main(); };\n"),
            ("in a struct/game.cpp", "#include \"game.h\"\nvoid Game::main() { puts(\"-1\"); }\n"),
        ],
    );
    let counted = ["a test under an if/main.c", "from a header/week.c", "in a struct/main.cpp"];
    assert_eq!(programs(&grade(&desk, "").exits(0)), counted);

    // A command that links whatever it is told still has its programs found.
    desk.write(
        "mine.toml",
        "[c]\nextensions = ['c']\nbuild = \"sh -c 'cc {source} -o {build}/a'\"\nrun = '{build}/a'\n",
    );
    desk.write("other/ann/a.c", BARE_MAIN_C);
    desk.write("other/ann/lib/week.c", WEEK_C);
    desk.write("other/ann/gen.py", STUB_PY);
    desk.run(&format!("tumble schedule grade {} --input free.txt --languages mine.toml other", *SANDBOX)).exits(0);
}

#[test]
fn only_what_a_program_needs_is_linked_also_under_a_coachs_own_command() {
    let desk = desk_with_a_free_week();
    let only_c = format!("{WEEK_C}int spare(void) {{ int new = 0; return new; }}");
    let counter = "inline int &count() { static int n; return n; }\n";
    write_class(
        &desk,
        &[
            ("a copy/main.c", BARE_MAIN_C),
            ("a copy/week - Copy.c", WRONG_C),
            ("a copy/week.c", WEEK_C),
            ("c as c++/main.cpp", BARE_MAIN_C),
            ("c as c++/week.c", WEEK_CPP),
            ("c from c++/main.cpp", &format!("extern \"C\" {BARE_MAIN_C}")),
            ("c from c++/week.c", &only_c),
            ("c++ from c/main.c", BARE_MAIN_C),
            ("c++ from c/week.cpp", &format!("#include <string>\n{WEEK_CPP}std::string name(99, 'a');")),
            ("inline/main.cpp", &format!("{counter}{BARE_MAIN_C}int first = count();")),
            ("inline/week.cpp", &format!("{counter}{WEEK_CPP}int second = count();")),
            ("last week/lab.c", "int f(void);\nint g(void) { return f(); }\n"),
            ("last week/main.c", BARE_MAIN_C),
            ("last week/week.c", WEEK_C),
            ("prints/demo.cpp", "#include <stdio.h>\nstatic int shown = puts(\"demo\");\n"),
            ("prints/main.cpp", BARE_MAIN_C),
            ("prints/week.cpp", WEEK_CPP),
        ],
    );
    grade(&desk, "--report-dir reports").exits(0).notes(&["7 of 7", "main.c (with week.c)"]);
    assert!(desk.read("reports/prints.txt").contains("Program: main.cpp, week.cpp (C++"));
    assert!(desk.read("reports/prints.txt").contains("opens them itself:\n  demo.cpp\n"));
    let old = "[a]\nextensions = ['cpp']\nbuild = 'g++ -std=gnu++11 {source} -o {build}/a'\nrun = '{build}/a'\n";
    desk.write("old.toml", old);
    grade(&desk, "--languages old.toml").exits(0);

    judge(&desk, "'class/a copy'").exits(1).prints(&["1 of 2 programs", "main.c (with class/a copy/week.c)"]);
    judge(&desk, "--main main.c --main week.c 'class/a copy'").exits(0);
}

#[test]
fn each_source_is_compiled_once() {
    let desk = desk_with_a_free_week();
    desk.script(
        "bin/gcc",
        &format!("echo \"$@\" >> {}/calls; PATH=${{PATH#*:}} exec gcc \"$@\"", desk.path().display()),
    );
    write_class(&desk, &[("ann/a.c", BARE_MAIN_C), ("ann/b.c", BARE_MAIN_C), ("ann/week.c", WEEK_C)]);
    for verb in ["judge", "grade"] {
        let line =
            format!("PATH=$PWD/bin:$PATH; rm -f calls; tumble schedule {verb} --no-sandbox --input free.txt class");
        desk.shell(&line).exits(0);
        let calls = desk.read("calls");
        assert_eq!((calls.matches("week.c ").count(), calls.lines().count()), (1, 3 + 2), "{calls}");
    }
}

#[test]
fn backups_do_not_crowd_out_the_originals() {
    let desk = desk_with_a_free_week();
    desk.write("class/ann/main.c", "#include \"all.h\"\nint main(void) { a(); b(); c(); d(); e(); f(); answer(); }");
    desk.write("class/ann/include/all.h", "void a(), b(), c(), d(), e(), f(), answer();");
    desk.write("class/ann/backup/all.h", "#error\n");
    for name in ["a", "b", "c", "d", "e", "f"] {
        desk.write(&format!("class/ann/{name}.c"), format!("void {name}(void) {{}}"));
        desk.write(&format!("class/ann/{name} - Copy.c"), format!("void {name}(void) {{}}"));
    }
    write_class(&desk, &[("ann/week.c", WEEK_C), ("ann/week - Copy.c", WRONG_C)]);
    judge(&desk, "class/ann").exits(1).prints(&["1 of 2 programs"]);
}

#[test]
fn an_old_copy_does_not_hide_a_source_that_does_not_build() {
    for (broken, error) in [("void answer(", "week.c:1:"), ("void f(void); void answer(void) { f(); }", "undefined")] {
        let desk = desk_with_a_free_week();
        write_class(&desk, &[("ann/main.c", BARE_MAIN_C), ("ann/week.c", broken), ("ann/old/week.c", WEEK_C)]);
        for named in ["class/ann", "--main main.c class/ann"] {
            judge(&desk, named).exits(1).prints(&[" CE ", error, "(with class/ann/old/week.c)  AC"]);
        }
        judge(&desk, "--main main.c --main old/week.c class/ann").exits(0);
        grade(&desk, "").exits(0);
    }
}

#[test]
fn a_source_that_does_not_compile_is_an_error_beside_any_program() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann/sol.py", RIGHT_PY), ("ann/scrap.c", "void answer(")]);
    judge(&desk, "class/ann").exits(1).prints(&["class/ann/scrap.c  CE"]);
}

#[test]
fn too_many_choices_are_cut_short_and_told() {
    let desk = desk_with_a_free_week();
    desk.write("class/ann/main.c", BARE_MAIN_C);
    for number in 0..17 {
        desk.write(&format!("class/ann/week{number}.c"), WRONG_C.replace('7', &number.to_string()));
    }
    grade(&desk, "").exits(1).notes(&["main.c was linked in only 16 of the ways"]);
}

#[test]
fn a_source_beside_many_folders_of_tests_compiles() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann/main.c", &format!("{MAIN_C}{WEEK_C}")), ("ann/include/week.h", WEEK_H)]);
    for number in 0..1300 {
        desk.write(&format!("class/ann/tests/a rather long name for the case number {number}/input.txt"), "");
    }
    grade(&desk, "").exits(0);
    judge(&desk, "class/ann").exits(0);
}
