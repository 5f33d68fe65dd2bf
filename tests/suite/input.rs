//! Tests input files as different editors save them, and input files that are malformed.

use crate::support::{data, feed, run, seeded, Desk};
use proptest::prelude::*;
use std::io::{self, BufReader, Read};
use std::process::Stdio;
use tumble::unstable::dice;
use tumble::unstable::input::reader::{Layout, Reader};

const DICE: &str = "2\n6 4\n6 4\n1\n1 2\n0\n";
const SCHEDULE: &str = "11\n111111100\n111111100\n111111100\n111111100\n111111100\n";
const PIECES: &str = "1\n7\n4\n0\n";

/// Returns the same text as various editors and systems might save it.
fn saved_variants(clean: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\t\n\t"),
        clean.replace('\n', "\u{a0}\n"),
        format!("\n\n{}", clean.replace('\n', "  \n \n")),
        clean.replace('\n', "\u{3000}\u{200b}\n\u{feff}\u{2009}"),
        clean.trim_end().to_string(),
    ];
    let latin1 = clean.replace('\n', "\u{a0}\n").chars().map(|c| c as u8).collect();
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1];
    texts.into_iter().map(String::into_bytes).chain(encoded).collect()
}

#[test]
fn every_reader_takes_a_file_however_it_was_saved() {
    for (command, clean) in [
        ("tumble dice solve", DICE),
        ("tumble dice explain", DICE),
        ("tumble schedule solve", SCHEDULE),
        ("tumble tetris solve --player dellacherie", PIECES),
        ("tumble tetris play --player dellacherie --pieces -", PIECES),
        ("tumble tetris explain", &data("format-1/game.txt")),
        ("tumble tetris compare -", &data("format-1/results.jsonl")),
    ] {
        let expected = feed(command, clean).ok();
        for saved in saved_variants(clean) {
            assert_eq!(feed(command, &saved).ok(), expected, "{command}: {}", saved.escape_ascii());
        }
    }
}

#[test]
fn loose_typing_gives_the_same_answer() {
    for typed in [DICE.replace(' ', "\t"), DICE.replace(' ', "\u{a0} "), DICE.replace("0\n", "")] {
        assert_eq!(feed("tumble dice solve", typed).ok(), "0 1 0 0 0 1\n1 0 0 0 0 0\n");
    }
    assert_eq!(feed("tumble schedule solve", SCHEDULE.replace("111111100", "1 1 1 1 1 1 1 0 0")).ok(), "2 3\n");
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    let rows = |last: &str| format!("5\n{}{last}", "100000000\n".repeat(4));
    for (problem, input, complaint) in [
        ("dice", "", "line 1, column 1: found the end of the input, expected a number of dice"),
        ("dice", "two\n", "line 1, column 1: found \"two\", expected a number of dice"),
        ("dice", "1\n1 6\n0\n", "line 2, column 3: found \"6\", expected a front face next to the top 1"),
        ("dice", "1\r\n7 2\r\n", "line 2, column 1: found \"7\", expected a die's top face from 1 to 6"),
        ("dice", "2\n1 2\n", "line 3, column 1: found the end of the input, expected die 2 of 2"),
        ("dice", "2\n1 2\n1\n1 2\n", "line 3, column 2: found the end of the line, expected a die's front face"),
        ("dice", "2\n1 2 1 2\n", "line 2, column 5: found \"1\", expected the end of the line"),
        ("dice", "3\r\n1 2\r\n1 3\n1\u{a0}\u{e0}\n", "line 4, column 3: found \"\u{e0}\", expected a die's front face"),
        ("dice", "0\n5\n", "line 2, column 1: found \"5\", expected nothing after the closing 0"),
        ("dice", "1000000001\n", "found \"1000000001\", expected a number of dice from 0 to 1000000000"),
        ("dice", "18446744073709551617\n", "found \"18446744073709551617\""),
        ("dice", "\u{1b}[2J\n", "found \"\\u{1b}[2J\""),
        ("schedule", "", "line 1, column 1: found the end of the input, expected k"),
        ("schedule", "0\n", "found \"0\", expected k, a number of hours from 1 to 1000000000000"),
        ("schedule", "1000000000001\n", "found \"1000000000001\""),
        ("schedule", &rows("10000000\n"), "line 6, column 9: found the end of the line, expected 0 or 1 for Friday's"),
        ("schedule", &rows("1000000000\n"), "line 6, column 10: found \"0\", expected the end of the line"),
        ("schedule", &rows("100200000\n"), "line 6, column 4: found \"200000\""),
        ("schedule", &rows("100000000\n1\n"), "line 7, column 1: found \"1\", expected nothing after Friday's row"),
        ("tetris", "8\n", "line 1, column 1: found \"8\", expected a piece's number"),
        ("tetris", "1 2\n", "line 1, column 3: found \"2\", expected the end of the line"),
    ] {
        let desk = Desk::new();
        desk.write("in.txt", input);
        let (ran, name) = match problem {
            "tetris" => (feed("tumble tetris solve", input), "standard input: "),
            _ => (desk.run(&format!("tumble {problem} solve in.txt")), "in.txt: "),
        };
        assert_eq!(ran.exits(2).says(&[name, complaint]).out, "");
    }
    run("tumble dice solve missing.txt").exits(2).says(&["cannot read missing.txt"]);
    run("tumble schedule solve .").exits(2).says(&["cannot read ."]);
    run("tumble schedule validate .").exits(2).says(&["the folder . holds no input"]);
}

#[test]
fn complete_datasets_are_answered_before_an_error() {
    assert_eq!(feed("tumble dice solve", "1\n1 2\n2\n6 4\n").exits(2).out, "1 0 0 0 0 0\n");
}

#[test]
fn an_endless_token_is_refused() {
    for byte in [b'0', b'7', b'x', 0] {
        let error = dice::solve(Reader::new(BufReader::new(io::repeat(byte)), Layout::Typed), io::sink()).unwrap_err();
        assert!(error.to_string().starts_with("line 1, column 1: found \""), "{error}");
    }
}

#[test]
fn validate_takes_only_the_exact_format() {
    for (problem, clean) in [("dice", DICE), ("schedule", SCHEDULE), ("tetris", PIECES)] {
        let command = format!("tumble {problem} validate");
        feed(&command, clean).exits(0);
        for wrong in saved_variants(clean).into_iter().chain([format!("0{clean}").into(), format!("{clean}\n").into()])
        {
            feed(&command, wrong).exits(1).says(&["line ", "expected"]);
        }
    }
    feed("tumble dice validate", "1\n1 2\n").exits(1).says(&["line 3", "the closing 0"]);
    feed("tumble dice validate", "1\n1  2\n0\n").exits(1).says(&["line 2, column 3: found a space"]);
    feed("tumble dice validate", b"\xff\xfe0\0").exits(1).says(&["line 1, column 1: found a byte-order mark"]);
    feed("tumble dice validate", "101\n").exits(1).says(&["from 1 to 100"]);
    feed("tumble schedule validate", SCHEDULE.replacen("11", "1001", 1)).exits(1).says(&["from 1 to 1000"]);
    feed("tumble tetris validate", "1\n".repeat(10_001)).exits(1).says(&["line 10001", "at most 10000 pieces"]);
}

#[test]
fn a_closed_stdout_ends_quietly() {
    let desk = Desk::new();
    desk.write("many.txt", "1\n1 2\n".repeat(100_000));
    for line in ["tumble dice solve many.txt", "tumble dice explain many.txt", "tumble dice gen --datasets 100000"] {
        let mut child = desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirected_file_is_never_replaced() {
    use crate::support::{quoted, TUMBLE};
    let desk = Desk::new();
    desk.write("in.txt", DICE);
    let shell = |line: &str| desk.run(&format!("sh -c {}", quoted(&format!("{} dice explain {line}", quoted(TUMBLE)))));
    shell("--svg in.txt < in.txt").exits(2).says(&["is the input too"]);
    shell("in.txt --svg /dev/stdout > out.txt 2>&1").exits(0);
    assert!(desk.read("out.txt").contains("</svg>") && desk.read("out.txt").contains("Dataset 1"));
}

proptest! {
    #![proptest_config(seeded(2_000))]

    /// No input may cause a panic, and any input that `Layout::Exact` accepts must also pass
    /// `Layout::Typed`. A one-byte buffer disables the reader's fast path, which must not change
    /// the result.
    #[test]
    fn damaged_input_never_panics(edits in prop::collection::vec((0..DICE.len(), any::<u8>()), 0..4)) {
        let mut bytes = DICE.as_bytes().to_vec();
        for (at, byte) in edits {
            bytes[at] = if byte % 2 == 0 { b"0123456 \n\r\xc2\xa0"[usize::from(byte) / 2 % 12] } else { byte };
        }
        let solve = |capacity| {
            let source = BufReader::with_capacity(capacity, &bytes[..]);
            let mut output = Vec::new();
            dice::solve(Reader::new(source, Layout::Typed), &mut output).map(|()| output).map_err(|error| error.to_string())
        };
        let solved = solve(100);
        prop_assert_eq!(&solved, &solve(1));
        prop_assert!(solved.is_ok() || dice::validate(&bytes[..]).is_err());
    }
}
