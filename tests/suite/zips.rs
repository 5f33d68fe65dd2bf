//! A zip is a folder: as a student's work, among their files, and as the whole class.

use crate::kernel::SANDBOX;
use crate::solutions::{desk_with_a_free_week, grade, judge, programs, rows_of};
use crate::solutions::{BARE_MAIN_C, FREE_WEEK, MODULE_PY, RIGHT_PY, STUB_PY, WEEK_C};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::ZipWriter;

fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn too_many_files() -> Vec<u8> {
    let names = Vec::from_iter((0..10_001).map(|number| number.to_string()));
    zipped(&Vec::from_iter(names.iter().map(|name| (&**name, ""))))
}

/// Changes the size that a zip's directory states for its one entry.
fn with_stated_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let central = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[central + 24..central + 28].copy_from_slice(&size.to_le_bytes());
    zip
}

/// Sets the flag that says that a zip's one entry is encrypted, in both of its headers.
fn encrypted(mut zip: Vec<u8>) -> Vec<u8> {
    let central = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for flags in [6, central + 8] {
        zip[flags] |= 1;
    }
    zip
}

#[test]
fn a_zip_is_unpacked_wherever_it_is_among_a_students_files() {
    let desk = desk_with_a_free_week();
    let project =
        [("hw/main.py", "from week import answer\nanswer()"), ("hw/week.py", MODULE_PY), ("__MACOSX/._hw", "")];
    desk.write("class/ann.zip", zipped(&project));
    desk.write("class/bob/main.py", STUB_PY);
    desk.write("class/bob/final/work.ZIP", zipped(&[("src\\main.c", BARE_MAIN_C), ("src\\week.c", WEEK_C)]));
    desk.write("class/cy/data.zip", zipped(&[("answer.txt", "-1"), ("make.py", "")]));
    desk.write("class/cy/main.py", "import zipfile\nprint(zipfile.ZipFile('data.zip').read('answer.txt').decode())");
    desk.write("class/dee.zip", zipped(&[("inner.zip", zipped(&[("main.py", RIGHT_PY)]))]));
    desk.write("class/eve.zip", zipped(&[("env/pyvenv.cfg", ""), ("env/tool.py", RIGHT_PY), ("main.py", STUB_PY)]));
    let ran = grade(&desk, "").exits(2).notes(&["inner.zip was not opened", "were not counted: env"]);
    assert_eq!(rows_of(&ran), ["ann.zip AC", "bob AC", "cy AC", "dee.zip -", "eve.zip WA"]);
    assert_eq!(programs(&ran)[..3], ["ann.zip/hw/main.py", "bob/final/work.ZIP/src/main.c", "cy/main.py"]);

    judge(&desk, "class/ann.zip").exits(0).prints(&["Program: class/ann.zip/hw/main.py"]);
    judge(&desk, "class/bob").exits(1).prints(&["1 of 2 programs"]);
    judge(&desk, "--main src/main.c class/bob").exits(0);
}

#[test]
fn a_bad_zip_costs_only_its_own_student() {
    let desk = desk_with_a_free_week();
    let right = zipped(&[("main.py", RIGHT_PY)]);
    let mut damaged = right.clone();
    damaged[40] ^= 1;
    let uploads = [
        ("a_1_1_work.zip", right.clone()),
        ("b_2_2_work.zip", right[..50].to_vec()),
        ("c_3_3_work.zip", damaged),
        ("d_4_4_work.zip", encrypted(right)),
        ("e_5_5_work.zip", zipped(&[("main.py", RIGHT_PY), ("../../../escaped", "")])),
        ("f_6_6_work.zip", with_stated_size(zipped(&[("zeros", "")]), 257 << 20)),
        ("g_7_7_work.zip", too_many_files()),
        ("h_8_8_main-1.py", RIGHT_PY.into()),
        ("h_8_9_old.zip", "PK".into()),
        ("../i_9_9_main.py", RIGHT_PY.into()),
    ];
    desk.write("submissions.zip", zipped(&uploads));
    let options = format!("{FREE_WEEK} {} --json --names canvas", *SANDBOX);
    let ran =
        desk.shell(&format!("mkdir scratch; export TMPDIR=scratch; tumble schedule grade {options} submissions.zip"));
    let ran = ran.exits(2).notes(&["no student's:\n  ../i_9_9_main.py\n"]);
    let rows = ran.json_lines();
    let reasons = [
        "",
        "is broken",
        "cannot unpack main.py",
        "encrypted",
        "leads outside",
        "256 MiB",
        "10,000 files",
        "old.zip was not",
    ];
    assert_eq!(rows.len(), reasons.len());
    for (row, reason) in rows.iter().zip(reasons) {
        assert!(row["reason"].as_str().unwrap().contains(reason), "{row}");
        assert_eq!(row["mark"] == 100.0, row["student"] == "a" || row["student"] == "h", "{row}");
    }
    assert_eq!(rows[0]["program"], "submissions.zip/a_1_1_work.zip/main.py");
    assert_eq!(desk.run("ls -A . scratch").ok(), ".:\nfree.txt\nscratch\nsubmissions.zip\n\nscratch:\n");
}

#[test]
fn a_zipped_class_has_the_students_that_its_folder_has() {
    let desk = desk_with_a_free_week();
    let grade = |options: &str| desk.run(&format!("tumble schedule grade {FREE_WEEK} {} --json {options}", *SANDBOX));
    for top in ["", "class/"] {
        let names =
            ["ann.py", "target/src/main.py", "target/.git/hook.py", ".DS_Store"].map(|name| format!("{top}{name}"));
        desk.write("class.zip", zipped(&names.each_ref().map(|name| (&**name, RIGHT_PY))));
        assert_eq!(rows_of(&grade("class.zip").exits(0)), ["ann.py AC", "target AC"]);
    }
    grade("--csv class.zip class.zip").exits(2).notes(&["name another file"]);

    desk.write("moodle.zip", zipped(&[("Zoé Li_7_assignsubmission_file/hw.zip", zipped(&[("a.py", RIGHT_PY)]))]));
    assert_eq!(rows_of(&grade("--names moodle moodle.zip").exits(0)), ["Zoé Li AC"]);
    desk.write("canvas.zip", zipped(&[("ann_1_2_a.py", RIGHT_PY)]));
    grade("canvas.zip").notes(&["add --names canvas"]);
    desk.write("broken.zip", "PK");
    grade("broken.zip").exits(2).notes(&["cannot read broken.zip: it is broken"]);
}

#[test]
fn an_entry_is_never_unpacked_past_its_stated_size() {
    let desk = desk_with_a_free_week();
    desk.write("work.zip", with_stated_size(zipped(&[("main.py", RIGHT_PY)]), 3));
    judge(&desk, "work.zip").exits(2).notes(&["work.zip was not opened: cannot unpack main.py"]);
}

#[test]
fn a_zip_past_the_limits_leaves_the_allowance_to_the_others() {
    let desk = desk_with_a_free_week();
    desk.write("class/ann/a.zip", too_many_files());
    desk.write("class/ann/b.zip", with_stated_size(zipped(&[("video", "")]), 257 << 20));
    desk.write("class/ann/c.zip", zipped(&[("main.py", RIGHT_PY)]));
    let ran = grade(&desk, "").exits(0).notes(&["a.zip was not opened", "b.zip was not opened"]);
    assert_eq!(programs(&ran), ["ann/c.zip/main.py"]);
}

#[test]
fn the_usual_methods_of_compression_are_read() {
    let desk = desk_with_a_free_week();
    for method in ["bzip2", "deflate64", "lzma"] {
        let zip = format!("{}/tests/data/zips/{method}.zip", env!("CARGO_MANIFEST_DIR"));
        desk.write(&format!("class/{method}.zip"), std::fs::read(zip).unwrap());
    }
    assert_eq!(rows_of(&grade(&desk, "").exits(0)), ["bzip2.zip AC", "deflate64.zip AC", "lzma.zip AC"]);
}

#[test]
fn judge_says_that_a_zip_inside_a_zip_was_not_opened() {
    let desk = desk_with_a_free_week();
    desk.write("work/outer.zip", zipped(&[("inner.zip", zipped(&[("main.py", RIGHT_PY)]))]));
    for named in ["work/outer.zip", "work"] {
        judge(&desk, named).exits(2).notes(&["inner.zip was not opened: it is inside another zip"]);
    }
}

#[test]
fn a_failure_in_a_zip_gets_no_command_that_could_not_work() {
    let desk = desk_with_a_free_week();
    desk.write("work.zip", zipped(&[("main.py", STUB_PY)]));
    let ran = judge(&desk, "work.zip").exits(1).notes(&["unpack the zip"]);
    assert!(!ran.err.contains("tumble schedule"), "{}", ran.err);
}
