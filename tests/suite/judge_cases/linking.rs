//! C and C++ are linked as from a library: a program is a source with `main`, and the sources that it needs.

use super::{desk_with_a_free_week, grade, judge, programs, rows_of, write_class};
use super::{BARE_MAIN_C, MAIN_C, STUB_PY, WEEK_C, WEEK_H};
use crate::kernel::SANDBOX;

const WRONG_C: &str = "int puts(const char *);\nvoid answer(void) { puts(\"7\"); }\n";
const WEEK_CPP: &str = "#include <stdio.h>\nvoid answer(void) { puts(\"-1\"); }\n";

#[test]
fn c_finds_its_parts_anywhere_in_the_students_files_and_nowhere_else() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("ann.c", BARE_MAIN_C),
            ("bob.c", WEEK_C),
            ("broken/main.c", BARE_MAIN_C),
            ("broken/lib/answer.c", "void answer(void) { typo; }\n"),
            ("comment/a.c", &MAIN_C.replace("\"week.h\"", "<week.h>")),
            ("comment/week.h", WEEK_H),
            ("comment/b.c", &format!("// Called by main().\n{WEEK_C}")),
            ("comment/tempCodeRunnerFile.c", "answer();"),
            ("include/src/main.c", MAIN_C),
            ("include/lib/util.c", WEEK_C),
            ("include/include/week.h", WEEK_H),
            ("includes a source/main.c", "#include \"week.c\"\nint main(void) { answer(); }\n"),
            ("includes a source/week.c", WEEK_C),
            ("own sync/main.c", &BARE_MAIN_C.replace("answer", "sync")),
            ("own sync/io.c", &WEEK_C.replace("answer", "sync")),
            ("own time/a.c", &format!("#include <time.h>\n{WEEK_C}int main(void) {{ time_t t; answer(); }}\n")),
            ("own time/lib/time.h", "#error\n"),
            ("tests/main.c", BARE_MAIN_C),
            ("tests/week.c", WEEK_C),
            ("tests/week_test.c", "#include <no/such/framework.h>\n"),
            ("versions/v1/main.c", BARE_MAIN_C),
            ("versions/v1/week.c", "void answer(void) {}\n"),
            ("versions/v2/main.c", BARE_MAIN_C),
            ("versions/v2/week.c", WEEK_C),
        ],
    );
    let ran = grade(&desk, "--report-dir reports").exits(1).notes(&["lib/answer.c:1:", "7 of 10"]);
    assert_eq!(rows_of(&ran)[..3], ["ann.c CE", "bob.c CE", "broken CE"]);
    assert!(!ran.out.contains("tumble-"), "{}", ran.out);
    assert!(desk.read("reports/versions.txt").contains("Program: v2/main.c, v2/week.c (C"));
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
    // It has one program, so it needs no sandbox.
    let judged = desk.run("tumble schedule judge --input free.txt 'class/a test under an if'").exits(0);
    assert!(!judged.err.contains("fresh copy"), "{}", judged.err);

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
fn a_broken_source_does_not_give_way_to_its_old_copy_in_silence() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann/main.c", BARE_MAIN_C), ("ann/week.c", "void answer("), ("ann/old/week.c", WEEK_C)]);
    judge(&desk, "class/ann").exits(0).notes(&["did not compile: class/ann/week.c:1:"]);
    grade(&desk, "--report-dir reports").exits(0);
    assert!(desk.read("reports/ann.txt").contains("did not compile: week.c:1:"));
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
