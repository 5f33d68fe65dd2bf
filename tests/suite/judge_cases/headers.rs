//! Which header an `#include` means, when it is not beside the file that includes it.

use crate::solutions::{desk_with_a_free_week, judge, MAIN_C, WEEK_C, WEEK_H};
use crate::support::Ran;

/// Judges a project whose `src/main.c` starts with `includes`, and then includes `week.h`.
fn judge_with(includes: &str, headers: &[(&str, &str)]) -> Ran {
    let desk = desk_with_a_free_week();
    desk.write("work/src/main.c", format!("{includes}\n{MAIN_C}{WEEK_C}"));
    for (name, text) in headers {
        desk.write(&format!("work/{name}"), text);
    }
    judge(&desk, "work")
}

#[test]
fn two_different_headers_with_an_equal_claim_are_both_named() {
    let ran = judge_with("", &[("headers/week.h", WEEK_H), ("backup/week.h", "void answer();")]);
    ran.exits(1).prints(&["CE", "could be work/backup/week.h or work/headers/week.h"]);
}

#[test]
fn two_copies_of_one_header_are_no_choice() {
    judge_with("", &[("headers/week.h", WEEK_H), ("backup/week.h", WEEK_H)]).exits(0);
}

#[test]
fn an_ambiguous_header_that_the_compiler_does_not_need_is_no_error() {
    let headers = [("include/week.h", WEEK_H), ("a/time.h", "#error a"), ("b/time.h", "#error b")];
    judge_with("#include <time.h>", &headers).exits(0);
    judge_with("#if 0\n#include \"time.h\"\n#endif", &headers).exits(0);
}

#[test]
fn an_earlier_include_does_not_bring_its_neighbours() {
    let headers = [("include/week.h", WEEK_H), ("old/week.h", "#error old"), ("old/debug.h", "")];
    let ran = judge_with("#include \"debug.h\"", &headers).exits(0);
    ran.prints(&["work/include/week.h, work/old/debug.h"]);
}

#[test]
fn headers_that_no_order_of_folders_can_find_are_refused() {
    // `pile.h` needs `lib/include` to come first, and `main.c` needs `include` to.
    let headers = [
        ("include/week.h", WEEK_H),
        ("include/size.h", "// One."),
        ("lib/include/week.h", "// Two."),
        ("lib/include/size.h", "// Three."),
        ("lib/deep/pile.h", "#include \"size.h\""),
    ];
    judge_with("#include \"pile.h\"", &headers).exits(1).prints(&["CE", "could be"]);
}

#[test]
fn a_header_in_quotes_beats_the_systems() {
    let headers = [("include/week.h", "#include \"time.h\""), ("lib/time.h", "#define MINE\nvoid answer(void);")];
    judge_with("#include \"time.h\"\n#ifndef MINE\n#error\n#endif", &headers).exits(0);
}

#[test]
fn a_relative_path_means_what_it_says() {
    let headers = [("include/week.h", WEEK_H), ("lib/size.h", ""), ("old/lib/size.h", "#error old")];
    judge_with("#include \"../lib/size.h\"", &headers).exits(0).prints(&["work/lib/size.h"]);
}
