//! Classes as learning platforms export them. `names.rs` has the finer points of each one's names.

use crate::solutions::{desk_with_a_free_week, grade, rows_of};
use serde_json::json;

/// Each student's id, and their files. The last forgot a file that the first has.
const HANDED_IN: [(u32, &str, &str, &str); 4] = [
    (101, "main", ".sh", "#!/bin/sh\n. ./week.inc\n"),
    (101, "week", ".inc", "echo -1\n"),
    (102, "main", ".sh", "#!/bin/sh\necho -1\n"),
    (103, "main", ".sh", "#!/bin/sh\n. ./week.inc\n"),
];

#[test]
fn each_platforms_files_are_grouped_into_students() {
    for (names, form, student) in [
        ("moodle", "Ann ID_ID_assignsubmission_file_STEM.EXT", "Ann "),
        ("canvas", "annID_LATE_ID_9000ID_STEM-1.EXT", "ann"),
        ("blackboard", "Lab 3_ID_attempt_2026-03-02-10-00-00_STEM.EXT", ""),
        (r"'submission_(?<id>\d+)/(?<file>.+)'", "submission_ID/STEM.EXT", ""),
    ] {
        let stray = "submission_metadata.yml";
        let desk = desk_with_a_free_week();
        for (id, stem, extension, text) in HANDED_IN {
            let file = form.replace("STEM", stem).replace(".EXT", extension).replace("_ID", &format!("_{id}"));
            desk.write(&format!("class/{}", file.replace("ID", &id.to_string())), text);
        }
        desk.write(&format!("class/{stray}"), "");
        let ran =
            grade(&desk, &format!("--names {names} --csv marks.csv --report-dir reports")).exits(1).notes(&[stray]);
        assert_eq!(rows_of(&ran), ["101 AC", "102 AC", "103 RTE"].map(|row| format!("{student}{row}")));
        assert_eq!(ran.json_lines()[2]["id"], json!("103"));
        assert!(desk.read("marks.csv").starts_with(&format!(
            "\u{feff}student,id,program,verdict,reason,passed,cases,mark\r\n{student}101,101,class/"
        )));
        let report = match names {
            "moodle" => "Ann 103_103_assignsubmission_file_feedback.txt",
            "canvas" => "ann103_LATE_103_9000103_feedback.txt",
            _ => "103.txt",
        };
        assert!(desk.read(&format!("reports/{report}")).contains("RTE on"));

        let is_flat = !form.contains('/');
        let warning = format!("add --names {names}");
        assert_eq!(grade(&desk, "").exits(2).err.contains(&warning), is_flat, "{names}");
    }
}

#[test]
fn names_that_fit_nothing_are_refused() {
    let desk = desk_with_a_free_week();
    desk.write("class/ann.py", "");
    grade(&desk, "--names canvas").exits(2).notes(&["class/ann.py", "no student whose files fit --names"]);
    grade(&desk, "--names '(?<id>.*)'").exits(2).notes(&["(?<file>...)"]);
}

#[test]
fn a_student_who_hands_in_only_text_has_a_row_with_no_mark() {
    for (names, file) in [
        ("moodle", "Ann_101_assignsubmission_onlinetext/onlinetext.html"),
        ("canvas", "ann_101_text.html"),
        ("blackboard", "Lab 3_101_attempt_2026-03-02-10-00-00.txt"),
    ] {
        let desk = desk_with_a_free_week();
        desk.write(&format!("class/{file}"), "<p>print(-1)</p>");
        let ran = grade(&desk, &format!("--names {names}")).exits(2).notes(&["found no program", "Look at the work"]);
        assert_eq!(json!([ran.column("id"), ran.column("mark")]), json!([["101"], [null]]));
    }
}
