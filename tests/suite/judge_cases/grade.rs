//! `grade`, on a class as learning platforms export it.

use super::flawed;
use crate::support::Desk;
use serde_json::json;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

#[test]
fn each_entry_gets_one_row_and_a_verdict_only_if_its_main_file_is_clear() {
    let desk = super::desk_with_a_free_week();
    let right = "print(-1)\n";
    for (file, text) in [
        ("Ann_1_file/deep/er/solve.py", "import lib.week\nlib.week.answer()\n"),
        ("Ann_1_file/deep/er/lib/week.py", "def answer():\n    print(-1)\n"),
        ("Ann_1_file/deep/er/__init__.py", ""),
        ("Ann_1_file/report.pdf", "%PDF"),
        ("Bob/main.py", "from week import answer\nanswer()\n"),
        ("Bob/week.py", "def answer():\n    print(-1)\nif __name__ == '__main__':\n    print('self-test')\n"),
        ("Cy/a.c", "int answer(void);\nint main(void) { return answer(); }\n"),
        ("Cy/b.c", "#include <stdio.h>\nint answer(void) { puts(\"-1\"); return 0; }\n"),
        ("Dee/main.py", right),
        ("Dee/main (1).py", right),
        ("Eve/report.pdf", "%PDF"),
        ("Fay/work.zip", "PK"),
        ("Gus/.DS_Store", ""),
        ("Hal.py", "print(-1"),
        ("__MACOSX/Hal.py", ""),
        ("target/a.py", right),
    ] {
        desk.write(&format!("class/{file}"), text);
    }
    let ran = desk.run("tumble schedule grade --input free.txt --json class").exits(2).notes(&["4 of 9 students"]);
    let expected = [
        ("Ann_1_file", Some("AC"), ""),
        ("Bob", Some("AC"), ""),
        ("Cy", Some("AC"), ""),
        ("Dee", None, "several programs: main (1).py, main.py"),
        ("Eve", None, "only report.pdf"),
        ("Fay", None, "unpack"),
        ("Gus", None, "empty"),
        ("Hal.py", Some("CE"), "SyntaxError"),
        ("target", Some("AC"), ""),
    ];
    let rows = ran.json_lines();
    assert_eq!(rows.len(), expected.len());
    for (row, (student, verdict, reason)) in rows.iter().zip(expected) {
        assert_eq!((&row["student"], &row["verdict"]), (&json!(student), &json!(verdict)), "{row}");
        assert_eq!(row["passed"], json!(verdict.map(|verdict| u8::from(verdict == "AC"))), "{row}");
        assert!(row["reason"].as_str().unwrap_or_default().contains(reason), "{row}");
    }
    assert_eq!(rows[0]["program"], "class/Ann_1_file/deep/er/solve.py");
    desk.run("tumble schedule grade class/Fay/work.zip").exits(2).notes(&["Unpack it"]);
}

#[test]
fn every_case_is_run_unless_the_program_only_hangs() {
    let desk = Desk::new();
    desk.script("class/hangs", "echo >> runs; exec sleep 1000");
    desk.script(
        "class/hangs-on-the-sample",
        "read k; [ $k = 11 ] && exec sleep 1000; (echo $k; cat) | $tumble schedule solve",
    );
    desk.script("class/never", "echo -1");
    desk.script("class/shortcut", &format!("exec {} banks-sleep", flawed("schedule")));
    let rows = desk.run("tumble schedule grade --cases 0 --jobs 2 --time-limit 0.3 --json class").exits(1).json_lines();
    let marks: Vec<_> = rows.iter().map(|row| json!([row["verdict"], row["passed"], row["cases"]])).collect();
    assert_eq!(marks[..3], [json!(["TLE", 0, 18]), json!(["TLE", 17, 18]), json!(["WA", 4, 18])]);
    assert!(desk.read("runs").len() < 11 && rows[0]["reason"].as_str().unwrap().contains("not run"), "{}", rows[0]);
    assert!(rows[3]["reason"].as_str().unwrap().starts_with("banks-sleep"), "{}", rows[3]);
}

#[test]
fn the_spreadsheet_keeps_names_as_text_and_apart() {
    let desk = super::desk_with_a_free_week();
    for name in [&b"'=1+1"[..], b"=1+1", "Zoé, \"Z\"".as_bytes(), br"caf\xe8", b"caf\xe8", b"caf\xe9"] {
        fs::create_dir_all(desk.path().join("class").join(OsStr::from_bytes(name))).unwrap();
    }
    let mut expected = "\u{feff}student,program,verdict,reason,passed,cases\r\n".to_string();
    for name in ["''=1+1", "'=1+1", "\"Zoé, \"\"Z\"\"\"", r"caf\\xe8", r"caf\xe8", r"caf\xe9"] {
        expected += &format!("{name},,,the folder is empty,,1\r\n");
    }
    // The second time, the first one's spreadsheet is not taken for a student.
    for _ in 0..2 {
        desk.run("tumble schedule grade --input free.txt --csv class/marks.csv class").exits(2).prints(&["0 of 6"]);
        assert_eq!(desk.read("class/marks.csv"), expected);
    }
    desk.run("tumble schedule grade --input free.txt --csv free.txt class").exits(2).notes(&["name another file"]);
    desk.run("tumble schedule grade --csv nowhere/marks.csv class").exits(2).notes(&["no folder nowhere"]);
}
