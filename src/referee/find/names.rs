//! Groups the files of a class into students, by the names that a learning platform gave them.

use super::archive::Archive;
use super::folder::{is_junk, Item, Kind};
use super::student::{Student, Upload, Work};
use crate::text::{escape_non_utf8, path_text};
use anyhow::{anyhow, ensure, Result};
use regex_lite::{Captures, Regex};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Each platform's name, with a pattern for the paths of its files.
///
/// If several of a learning platform's patterns fit a path, the first one with the longest `file` is used. The patterns
/// have the [`GROUPS`] of a user's pattern, and also `prefix`, with which the name of that student's feedback must
/// start. The word `UPLOAD` in a pattern is replaced by [`CANVAS_UPLOAD`].
const PLATFORMS: [(&str, &str); 8] = [
    ("moodle", r"(?<prefix>(?<name>[^/]+?)_(?<id>\d+)_assignsubmission_(?:file|onlinetext))(?:_?/|_)(?<file>.+)"),
    // The assignment's title is taken to end at its first `_`. The rest of a longer title then stays on the id, which
    // is safer than cutting an id short.
    ("blackboard", r"[^/_]*_(?<id>[^/]+?)_[^/_]+_(?<attempt>\d{4}(?:-\d\d){5})_(?<file>.+)"),
    // Each attempt also has a receipt, which holds any text that the student typed.
    ("blackboard", r"[^/_]*_(?<id>[^/]+?)_[^/_]+_(?<attempt>\d{4}(?:-\d\d){5})(?<file>\.txt)$"),
    ("canvas", r"(?<prefix>(?<name>[^/]*?)(?<id>\d+)_question_\d+_\d+)_UPLOAD"),
    ("canvas", r"(?<prefix>(?:LATE_)?anon_(?<id>[^/_]+)_\d+)_UPLOAD"),
    ("canvas", r"(?<prefix>(?<name>[^/]+?)(?:_LATE)?_(?<id>\d+)_\d+)_UPLOAD"),
    // A student who typed text or gave a link has no upload, and so no prefix for feedback.
    ("canvas", r"(?:LATE_)?anon_(?<id>[^/_]+)_(?<file>(?:text|link)\.html)$"),
    ("canvas", r"(?<name>[^/]+?)(?:_LATE)?_(?<id>\d+)_(?<file>(?:text|link)\.html)$"),
];
/// The pattern for a file's own name on Canvas. When a student uploads the same name again, Canvas adds a count or a
/// UUID before the extensions, which the group `number` matches.
const CANVAS_UPLOAD: &str = concat!(
    r"(?<file>[^/]+?(?<number>-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?",
    r"(?:\.[A-Za-z][A-Za-z0-9]*)*(?:\.[^./]*)?$|.+)"
);
/// The groups that a user's pattern may have.
const GROUPS: [&str; 4] = ["id", "file", "name", "attempt"];

/// The patterns that the value of `--names` stands for.
#[derive(Clone)]
pub struct Names(Vec<Regex>);

/// What the path of one file says about its student.
struct Label {
    id: String,
    feedback_prefix: Option<String>,
    name: Option<String>,
    /// The numbers in the attempt, and then its text. Comparing numbers first puts attempt 10 after attempt 9.
    attempt: (Vec<u128>, String),
    upload: Upload,
}

impl Names {
    /// Reads a learning platform's name, or a regular expression.
    pub fn parse(text: &str) -> Result<Names> {
        let mut patterns = Vec::new();
        for (platform, pattern) in PLATFORMS {
            if platform.eq_ignore_ascii_case(text) {
                // The download may have been unpacked into a folder of its own.
                patterns.push(Regex::new(&format!("(?:^|/){}", pattern.replace("UPLOAD", CANVAS_UPLOAD)))?);
            }
        }
        if !patterns.is_empty() {
            return Ok(Names(patterns));
        }
        let pattern = Regex::new(text).map_err(|error| anyhow!("it is not a regular expression: {error}"))?;
        let groups: Vec<&str> = pattern.capture_names().flatten().collect();
        ensure!(
            groups.contains(&"id") && groups.contains(&"file"),
            "expected moodle, canvas, blackboard, or a pattern with the groups (?<id>...) and (?<file>...)"
        );
        for group in groups {
            ensure!(GROUPS.contains(&group), "the group {group} is not one of {}", GROUPS.join(", "));
        }
        Ok(Names(vec![pattern]))
    }

    /// Returns the first learning platform that could have given one of these files its name.
    pub fn platform_of<'a>(files: impl Iterator<Item = &'a PathBuf> + Clone) -> Option<&'static str> {
        PLATFORMS.iter().map(|&(platform, _)| platform).find(|platform| {
            let Ok(names) = Names::parse(platform) else { return false };
            let item = |file: &PathBuf| Item { path: file.clone(), kind: Kind::File };
            files.clone().any(|file| names.label(file.parent().unwrap_or(file), &item(file)).is_some())
        })
    }

    /// Returns the students whose items these are, in order of name, and the paths that are nobody's. `archive` holds
    /// the items if the class is a zip.
    pub fn group(
        &self,
        class: &Path,
        items: Vec<Item>,
        archive: Option<&Arc<Archive>>,
    ) -> (Vec<Student>, Vec<PathBuf>) {
        let mut labels = Vec::new();
        let mut strays = Vec::new();
        for item in items {
            match self.label(class, &item) {
                Some(label) => labels.push(label),
                None if is_junk(&item.path) => {}
                None => strays.push(item.path),
            }
        }
        let mut by_id: BTreeMap<String, Vec<Label>> = BTreeMap::new();
        for label in labels {
            by_id.entry(label.id.clone()).or_default().push(label);
        }
        let mut students: Vec<Student> = by_id.into_iter().map(|(id, labels)| student(id, labels, archive)).collect();
        students.sort_by(|a, b| a.name.cmp(&b.name));
        (students, strays)
    }

    fn label(&self, class: &Path, item: &Item) -> Option<Label> {
        let parts = item.path.strip_prefix(class).ok()?.iter().map(|part| escape_non_utf8(part.as_encoded_bytes()));
        let path = parts.collect::<Vec<_>>().join("/");
        let fitting = self.0.iter().filter_map(|pattern| pattern.captures(&path));
        let groups = fitting.min_by_key(|groups| groups.name("file").map(|file| file.start()))?;
        let text = |group: &str| groups.name(group).map(|it| it.as_str().to_string()).filter(|it| !it.is_empty());

        let attempt = text("attempt").unwrap_or_default();
        let numbers = attempt.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
        let whole_name = inside(&text("file")?)?;
        // A file such as `.DS_Store` can be recognised by its name only now that the learning platform's prefix is
        // gone.
        let item =
            Item { path: item.path.clone(), kind: if is_junk(&whole_name) { Kind::PassedOver } else { item.kind } };
        let upload = match without_number(&groups) {
            Some(name) => Upload { item, name: inside(&name)?, numbered_name: Some(whole_name) },
            None => Upload { item, name: whole_name, numbered_name: None },
        };
        Some(Label {
            id: text("id")?,
            feedback_prefix: text("prefix"),
            name: text("name"),
            attempt: (numbers, attempt),
            upload,
        })
    }
}

/// Drops the parts of a path, such as `..`, that could lead out of the student's folder.
fn inside(name: &str) -> Option<PathBuf> {
    let path: PathBuf = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_))).collect();
    path.file_name().is_some().then_some(path)
}

fn without_number(groups: &Captures) -> Option<String> {
    let file = groups.name("file")?;
    let number = groups.name("number")?;
    let mut name = file.as_str().to_string();
    name.replace_range(number.start() - file.start()..number.end() - file.start(), "");
    Some(name)
}

/// Makes a student from the labels of all the files that have their id. Only their last attempt is kept.
fn student(id: String, mut labels: Vec<Label>, archive: Option<&Arc<Archive>>) -> Student {
    let last_attempt = labels.iter().map(|label| label.attempt.clone()).max().unwrap_or_default();
    labels.retain(|label| label.attempt == last_attempt);
    let name = labels.iter().find_map(|label| label.name.clone()).unwrap_or(id.clone());
    let feedback_prefix = labels.iter().find_map(|label| label.feedback_prefix.clone());
    let mut uploads: Vec<Upload> = labels.into_iter().map(|label| label.upload).collect();

    // Files that differ only by their numbers, such as `part-1.txt` and `part-2.txt`, keep those numbers.
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for upload in &uploads {
        *counts.entry(path_text(&upload.name)).or_default() += 1;
    }
    for upload in uploads.iter_mut().filter(|upload| counts[&path_text(&upload.name)] > 1) {
        if let Some(numbered) = upload.numbered_name.take() {
            upload.name = numbered;
        }
    }
    Student { name, id: Some(id), feedback_prefix, work: Work::Uploads(uploads, archive.cloned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a line for each student, and one for each stray.
    fn grouped(names: &str, files: &[&str]) -> Vec<String> {
        let class = Path::new("class");
        let files = files.iter().map(|file| Item { path: class.join(file), kind: Kind::File }).collect();
        let (students, strays) = Names::parse(names).unwrap().group(class, files, None);
        let line = |Student { name, id, work, .. }| {
            let Work::Uploads(uploads, _) = work else { unreachable!() };
            let names: Vec<_> = uploads.iter().map(|upload| path_text(&upload.name).replace('\\', "/")).collect();
            format!("{name} #{}: {}", id.unwrap_or_default(), names.join(" "))
        };
        students.into_iter().map(line).chain(strays.iter().map(|_| "stray".into())).collect()
    }

    #[test]
    fn moodle_has_three_layouts() {
        let files = [
            "Zoé Li_7_assignsubmission_file/src/a.py",
            "Zoé Li_8_assignsubmission_file_/_b.py",
            "download/Al_9_assignsubmission_file_my_1_2_c-1.py",
            "Bo_10_assignsubmission_onlinetext/onlinetext.html",
        ];
        assert_eq!(
            grouped("moodle", &files),
            ["Al #9: my_1_2_c-1.py", "Bo #10: onlinetext.html", "Zoé Li #7: src/a.py", "Zoé Li #8: _b.py"]
        );
    }

    #[test]
    fn canvas_loses_its_numbers_unless_they_tell_files_apart() {
        let files = [
            "liann_LATE_7_900_week-12.h",
            "liann_LATE_7_901_lab_3_4_main-1-1.cpp",
            "group_a_8_902_part-1.txt",
            "group_a_8_903_part-2.txt",
            "LATE_anon_x9Yz1_904_run-1",
        ];
        let students =
            ["group_a #8: part-1.txt part-2.txt", "liann #7: week.h lab_3_4_main-1.cpp", "x9Yz1 #x9Yz1: run"];
        assert_eq!(grouped("canvas", &files), students);
    }

    #[test]
    fn canvas_has_students_who_hand_in_text_or_a_link() {
        let files = ["bo_9_text.html", "cy_LATE_10_link.html", "anon_x9Yz1_text.html", "di_11_900_text.html", "a.html"];
        let students = ["bo #9: text.html", "cy #10: link.html", "di #11: text.html", "x9Yz1 #x9Yz1: text.html"];
        assert_eq!(grouped("canvas", &files), [&students[..], &["stray"]].concat());
    }

    #[test]
    fn canvas_has_quizzes_and_ninth_uploads() {
        let files = [
            "li_ann7_question_55_900_a_1_2_b-2.test.js",
            "bo_8_901_hw1_question_2_3_a-3f2b8c1e-7a4d-4e0b-9c55-012345678901.tar.gz",
        ];
        assert_eq!(grouped("canvas", &files), ["bo #8: hw1_question_2_3_a.tar.gz", "li_ann #7: a_1_2_b.test.js"]);
    }

    #[test]
    fn blackboard_keeps_the_last_attempt_and_whole_ids_in_any_language() {
        let files = [
            "Lab 3_s_101_attempt_2026-03-02-10-00-00_old.py",
            "Lab 3_s_101_attempt_2026-03-10-09-00-00_new.py",
            "Lab 3_s_101_attempt_2026-03-10-09-00-00.txt",
            "Lab 3_s_102_попытка_2026-03-01-10-00-00_a_b.py",
        ];
        assert_eq!(grouped("blackboard", &files), ["s_101 #s_101: new.py .txt", "s_102 #s_102: a_b.py"]);
    }

    #[test]
    fn a_pattern_orders_attempts_by_number_and_keeps_files_inside() {
        let pattern = r"(?<id>\d+)\.v(?<attempt>\d+)x(?<file>.*)";
        assert_eq!(grouped(pattern, &["1.v9x/a.py", "1.v10x../b.py", "2.v1x"]), ["1 #1: b.py", "stray"]);
        for bad in ["gradescope", "(?<id>.", "(?<id>.)(?<file>.)(?<nmae>.)"] {
            assert!(Names::parse(bad).is_err(), "{bad}");
        }
    }
}
