//! Checks the DOMjudge zip against each rule of DOMjudge's importer. The rules were read from
//! `ImportProblemService.php`, `LanguageFixture.php` and the judge daemon, in 8.3.2, in 9.0.0 and
//! on the main branch at a023fd3ec.

use crate::support::Desk;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::read_to_string;

type Entries = BTreeMap<String, String>;

/// Lists the extensions of the languages that a new installation accepts.
const SUBMITTABLE: [&str; 4] = ["c", "cpp", "java", "py"];

fn entries(desk: &Desk, name: &str) -> Entries {
    let mut zip = zip::ZipArchive::new(File::open(desk.path().join(name)).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let file = zip.by_index(index).unwrap();
        // The importer makes an attachment executable if it has no Unix permissions.
        assert_eq!(file.unix_mode().map(|mode| mode & 0o777), Some(0o644));
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), read_to_string(file).unwrap())
    };
    (0..count).map(entry).collect()
}

fn under<'a>(entries: &'a Entries, prefix: &str) -> Vec<(&'a str, &'a str)> {
    entries.iter().filter_map(|(name, text)| Some((name.strip_prefix(prefix)?, &**text))).collect()
}

fn settings<'a>(text: &'a str, sign: &str) -> BTreeMap<&'a str, &'a str> {
    let setting = |line: &'a str| line.split_once(sign).map(|(name, value)| (name.trim_end(), value.trim()));
    text.lines().map(|line| setting(line).expect("each line is a setting")).collect()
}

fn check_settings(entries: &Entries, is_interactive: bool) {
    // The importer looks for both files only at the root, and silently uses 10 seconds if it finds
    // no time limit.
    let yaml = settings(&entries["problem.yaml"], ":");
    let ini = settings(&entries["domjudge-problem.ini"], "=");
    assert!(ini.len() == 1 && ini["timelimit"].parse::<f64>().unwrap() > 0.0);
    // Without this setting, the installation's memory limit would apply instead of the statement's.
    assert_eq!((yaml["limits"], yaml["  memory"]), ("", "1024"));
    // A problem without a name would be named after the zip.
    assert!(!yaml["name"].is_empty());
    // The importer compares this value as a whole string, and any other value makes the problem
    // non-interactive.
    assert_eq!(yaml.get("validation").copied(), is_interactive.then_some("custom interactive"));
    // DOMjudge's main branch refuses a scoring problem in a pass-fail contest, and refuses a second
    // time limit that differs from the first.
    assert!(!yaml.contains_key("type") && !entries.contains_key(".timelimit"));
    // That branch also aborts if a test group's YAML file is empty, or if its range is not two
    // numbers.
    assert!(under(entries, "data/").iter().all(|(name, _)| !name.ends_with(".yaml")));
}

fn check_statement(entries: &Entries) {
    // The importer takes the first of these statements that it finds, and never reads TeX.
    let candidates =
        ["problem_statement/", ""].map(|at| ["pdf", "html", "txt"].map(|kind| format!("{at}problem.{kind}")));
    assert_eq!(candidates.as_flattened().iter().find(|name| entries.contains_key(*name)).unwrap(), "problem.html");
    // DOMjudge stores only that one file, and serves it under a policy that allows inline styles
    // and `data:` images.
    let page = &entries["problem.html"];
    assert!(page.contains("<meta charset=\"utf-8\">") && page.contains("<h2>Sample</h2>"));
    assert!(page.split("src=").skip(1).all(|rest| rest.starts_with("\"data:image/png;base64,iVBOR")));
    assert!(!page.contains("href=") && !page.contains("<script"));
}

fn check_data(entries: &Entries) {
    for group in ["data/sample/", "data/secret/"] {
        let files = under(entries, group);
        let inputs: Vec<_> = files.iter().filter_map(|(name, _)| name.strip_suffix(".in")).collect();
        // The importer silently skips an input without an answer, and disables a problem without
        // tests.
        assert!(!inputs.is_empty() && inputs.iter().all(|name| entries.contains_key(&format!("{group}{name}.ans"))));
        // The importer warns about Windows line ends and about other encodings.
        assert!(files.iter().all(|(_, text)| text.is_ascii() && !text.contains('\r')));
    }
}

fn check_programs(entries: &Entries, is_interactive: bool) {
    let solutions = under(entries, "submissions/");
    for (name, source) in &solutions {
        let (verdict, file) = name.split_once('/').unwrap();
        assert!(["accepted", "wrong_answer"].contains(&verdict) && !file.contains('/'), "{name}");
        assert!(SUBMITTABLE.contains(&file.rsplit('.').next().unwrap()) && source.len() <= 256 * 1024, "{name}");
    }
    for verdict in ["accepted/", "wrong_answer/"] {
        assert!(solutions.iter().any(|(name, _)| name.starts_with(verdict)));
    }
    // From release 9 on, every file whose path starts with `output_validator` is part of the
    // validator, while release 8 needs `output_validators`. The files must share a directory, and
    // without a build script only C, C++, Java and Python are built.
    let validators: Vec<_> = under(entries, "output_validator").into_iter().map(|(name, _)| name).collect();
    assert_eq!(validators, Vec::from_iter(is_interactive.then_some("s/interactor/interactor.c")));
    // The importer drops an empty attachment, and ignores the directories in the others' paths.
    assert!(under(entries, "attachments/").iter().all(|(name, text)| !name.contains('/') && !text.is_empty()));
}

#[test]
fn each_zip_keeps_the_importers_rules() {
    for (problem, options) in [("dice", ""), ("schedule", ""), ("tetris", "--games 2")] {
        let desk = Desk::new();
        let ran = desk.run(&format!("tumble {problem} package --format domjudge p.zip --seed 1 {options}")).exits(0);
        assert_eq!(ran.err, "");
        let entries = entries(&desk, "p.zip");
        check_settings(&entries, problem == "tetris");
        check_statement(&entries);
        check_data(&entries);
        check_programs(&entries, problem == "tetris");
    }
}

#[test]
fn a_mark_that_only_the_rust_solution_reaches_is_told() {
    let desk = Desk::new();
    let ran = desk.run("tumble tetris package --format domjudge t.zip --games 1 --seed 1 --pass-mark 4000");
    ran.exits(0).says(&["unless Rust is enabled", "4,000 points"]);
    let entries = entries(&desk, "t.zip");
    assert!(entries["output_validators/interactor/interactor.c"].contains("PASS_MARK = 4000"));
    assert!(entries["problem.html"].contains("<strong>4,000 points</strong>"));
    assert!(entries.contains_key("submissions/accepted/mini.rs"));
    assert!(entries.contains_key("submissions/wrong_answer/survivor.py"));
}

#[test]
fn a_name_that_makes_a_poor_id_draws_a_warning() {
    Desk::new().run("tumble schedule package --format domjudge 'week 1.zip'").exits(0).says(&["warning: DOMjudge"]);
}
