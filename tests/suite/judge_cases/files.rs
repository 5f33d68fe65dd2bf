//! What a command may write, and where.

use crate::solutions::{desk_with_a_free_week, FREE_WEEK};
use crate::support::Desk;

fn desk() -> Desk {
    let desk = desk_with_a_free_week();
    desk.script("wrong", "echo 7");
    desk.write("text", "echo 7");
    desk
}

#[test]
fn nothing_that_is_read_or_run_is_written_over() {
    let desk = desk();
    desk.write("a.c", "#include \"a.h\"");
    desk.write("a.h", "int main(void) {}");
    desk.shell("ln -s text soft; ln text hard; echo kept > locked; chmod a-w locked; mkdir inputs; cp free.txt inputs")
        .exits(0);
    let everything = || desk.shell("cat a.c a.h wrong text free.txt locked").ok();
    let before = everything();
    for rest in [
        "--save a.c a.c",
        "--save a.h a.c",
        "--save wrong -- ./wrong",
        "--save ./text -- sh text",
        "--save soft -- sh text",
        "--save hard -- sh text",
        "--save text -- sh -c 'sh text; true'",
        "--input inputs --save inputs/free.txt wrong",
        "--input - --save free.txt wrong < free.txt",
    ] {
        desk.shell(&format!("tumble schedule judge {rest}")).exits(2).notes(&["name another file"]);
    }
    desk.run("tumble schedule judge --json --save - wrong").exits(2).notes(&["cannot both"]);
    desk.run("tumble schedule judge --save locked wrong").exits(2).notes(&["cannot write locked", "read-only"]);
    assert_eq!(everything(), before);
}

#[test]
fn links_and_streams_are_written_through() {
    let desk = desk();
    let judge = format!("tumble schedule judge {FREE_WEEK} wrong --save");
    let input = desk.read("free.txt");
    for (line, expected) in [
        (format!("ln -s new soft; {judge} soft >&2; test -L soft && cat new"), input.clone()),
        (format!("echo > new; {judge} soft >&2; test -L soft && cat new"), input.clone()),
        (format!("ln text hard; {judge} hard >&2; cat text"), input.clone()),
        (format!("echo old > log; {judge} /dev/stderr 2>> log > /dev/null; cat log"), format!("old\n{input}")),
        (format!("echo old > log; {judge} /dev/fd/3 3>> log >&2; cat log"), format!("old\n{input}")),
        (format!("{judge} -; test ! -e ./-"), input.clone()),
    ] {
        assert_eq!(desk.shell(&line).ok(), expected, "{line}");
    }
}
