//! Runs the manual's commands as a user would who has installed tumble and has no checkout.

use crate::kernel::SANDBOX;
use crate::support::{quoted, Desk, Ran, TUMBLE};
use pulldown_cmark::{Event, Parser, Tag};
use std::path::Path;
use std::{env, fs};

/// Runs a page's `sh` blocks in order, in an empty directory, and returns their output. A block
/// that needs another tool is marked `console` instead, and is not run.
fn follow(page: &str) -> String {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let script: String = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(script.contains("tumble "), "{page} has no commands");
    // The pages tell a reader who has no sandbox which flag to add.
    assert!(!script.contains(" grade ") || text.contains("--no-sandbox"), "{page}");
    let script = script.replace(" grade --", &format!(" grade {} --", *SANDBOX));
    let mut path = vec![Path::new(TUMBLE).parent().unwrap().to_path_buf()];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    let desk = Desk::new();
    let mut shell = desk.command(&format!("sh -exc {}", quoted(&script)));
    Ran::from(shell.env("PATH", env::join_paths(path).unwrap()).output().unwrap()).ok()
}

#[test]
fn the_readmes_commands_work() {
    follow("README.md");
}

#[test]
fn the_coachs_commands_work() {
    follow("docs/hosting.md");
}

#[test]
fn the_exports_commands_work() {
    follow("docs/exports.md");
}

#[test]
fn each_problems_sample_has_the_answer_that_its_page_gives() {
    for (page, answer) in [("dice", "0 1 1 0 0 1\n"), ("schedule", "2 3\n"), ("tetris", "0 0\n0 4\n0 8\n")] {
        let page = format!("docs/{page}.md");
        assert!(follow(&page).starts_with(answer), "{page}");
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&page)).unwrap();
        assert!(text.contains(&format!("```text\n{answer}```")), "{page}");
    }
}

/// Returns the anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || [' ', '-'].contains(c);
    heading.trim_start_matches('#').trim().to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| root.join(name)));
    for page in pages.filter(|path| path.is_file()) {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event else {
                continue;
            };
            let (file, section) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            let is_found = target.exists() && (section.is_empty() || has_section(fs::read_to_string(target).unwrap()));
            assert!(is_found || link.starts_with("https://"), "{link} in {}", page.display());
        }
    }
}
