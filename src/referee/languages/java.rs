//! Reads the names of the classes that a Java source declares and uses.

use super::tokens::{code, in_name, tokens};
use std::collections::BTreeSet;

const KINDS_OF_CLASS: [&str; 4] = ["class", "interface", "enum", "record"];

/// The classes of one source, whatever its file is called.
pub struct JavaClasses {
    /// The class that the file must be named after.
    pub public: String,
    /// The class to run, with its package.
    pub main: String,
    /// Its top-level classes, with their package.
    pub declared: BTreeSet<String>,
    /// Every full name that a name in its code could stand for. Most of these are no class at all.
    pub mentioned: BTreeSet<String>,
}

impl JavaClasses {
    /// Of several classes with a `main`, the public one is run, or else the one that the file is named after.
    pub fn of(source: &str, file_stem: &str) -> JavaClasses {
        let code = code(source);
        let tokens = tokens(&code);
        let mut package = String::new();
        let mut public = None;
        let mut declared = BTreeSet::new();
        let mut with_main = Vec::new();

        let mut class = "Main";
        let mut depth = 0;
        let mut has_seen_public = false;
        for (at, &token) in tokens.iter().enumerate() {
            match (depth, token, &tokens[at + 1..]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", rest) => package = dotted_name(rest) + ".",
                (0, "public", _) => has_seen_public = true,
                (0, _, [name, ..]) if KINDS_OF_CLASS.contains(&token) && name.starts_with(in_name) => {
                    class = name;
                    declared.insert(package.clone() + class);
                    if has_seen_public && public.is_none() {
                        public = Some(class);
                    }
                }
                (1, "void", ["main", "(", ..]) => with_main.push(class),
                _ => {}
            }
        }
        let named = public.into_iter().chain([file_stem, "Main"]).find(|name| with_main.contains(name));
        let main = named.or(with_main.first().copied()).unwrap_or(class);
        let mentioned = mentioned(&tokens, &package);
        JavaClasses { public: public.unwrap_or(main).to_string(), main: package + main, declared, mentioned }
    }
}

/// Joins the tokens of a name such as `java.util.List`, up to its end. A wildcard's `*` is left off.
fn dotted_name(tokens: &[&str]) -> String {
    const MOST_PARTS: usize = 32;
    let mut name = String::new();
    for pair in tokens.chunks(2).take(MOST_PARTS).take_while(|pair| pair[0].starts_with(in_name)) {
        name += pair[0];
        if pair.last() != Some(&".") {
            break;
        }
        name.push('.');
    }
    name
}

/// Lists the full names of the classes that the code may use. A simple name such as `Week` gives one candidate in the
/// source's own `package`, and one in each package that is imported with a wildcard.
fn mentioned(tokens: &[&str], package: &str) -> BTreeSet<String> {
    let mut packages = BTreeSet::from([package.to_string()]);
    let mut simple_names = BTreeSet::new();
    // A class that the source declares, or imports by name, hides any other of that name.
    let mut hidden = BTreeSet::new();
    let mut names = BTreeSet::new();
    for at in (0..tokens.len()).filter(|&at| tokens[at].starts_with(in_name) && (at == 0 || tokens[at - 1] != ".")) {
        if may_be_a_class(tokens, at) {
            simple_names.insert(tokens[at]);
        }
        let name = dotted_name(&tokens[at..]);
        if at > 0 && (tokens[at - 1] == "import" || KINDS_OF_CLASS.contains(&tokens[at - 1])) {
            hidden.extend(name.rsplit('.').next().map(String::from));
        }
        // In `a.b.Week.answer`, the class may end after any part but the first, which is a simple name.
        names.extend(name.match_indices('.').skip(1).map(|(end, _)| name[..end].to_string()));
        if name.ends_with('.') {
            packages.insert(name);
        } else if name.contains('.') {
            names.insert(name);
        }
    }
    simple_names.retain(|name| !hidden.contains(*name));
    for package in packages {
        names.extend(simple_names.iter().map(|name| format!("{package}{name}")));
    }
    names
}

/// Returns whether the name at `at` stands where only a class could, or before a `.`.
///
/// This keeps a constant `N` from pulling in an unrelated `N.java`. It misses a few uses, such as a cast, but `javac`
/// also looks for classes on its class path.
fn may_be_a_class(tokens: &[&str], at: usize) -> bool {
    let before = if at > 0 { tokens[at - 1] } else { "" };
    match (before, &tokens[at + 1..]) {
        ("new" | "extends" | "implements" | "permits" | "throws" | "instanceof" | "@", _) => true,
        (_, [".", ..] | [":", ":", ..] | ["[", "]", ..]) | ("<" | ",", [">", ..]) | (",", ["{", ..]) => true,
        (_, ["<", argument, ..]) => argument.starts_with(|first: char| first.is_uppercase() || first == '?'),
        (_, [variable, ..]) => variable.starts_with(in_name),
        (_, []) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn javas_classes_are_found_past_comments_and_literals() {
        for (source, public, main) in [
            ("public class Dice { public static void main(String[] a) {} }", "Dice", "Dice"),
            ("class Die { char c = '{'; } class Sol { static void main(String[] a) {} } class Z {}", "Sol", "Sol"),
            ("// public class Old {\npackage a.b; public final class P {} class M { void main() {} }", "P", "a.b.M"),
            ("class T { void main() {} String s = \"\\\"}\"; } /* } */ public class U { void main() {} }", "U", "U"),
            ("class T { void main() {} } class File { void main() {} } class Main { void main() {} }", "File", "File"),
            ("public class ../x", "Main", "Main"),
        ] {
            let classes = JavaClasses::of(source, "File");
            assert_eq!((&*classes.public, &*classes.main), (public, main), "{source}");
        }
    }

    #[test]
    fn a_class_is_mentioned_only_in_a_package_that_the_source_can_see() {
        let source = "package a; import b.*; import static c.C.f; import i.I; class A { class N {} N n; I i; W w = d.e.D.g(K + 1); /* T */ }";
        let JavaClasses { declared, mentioned, .. } = JavaClasses::of(source, "A");
        assert_eq!(declared, ["a.A".to_string()].into());
        assert!(["a.W", "b.W", "c.C", "d.e.D"].iter().all(|name| mentioned.contains(*name)));
        assert!(!["W", "c.W", "a.D", "a.T", "a.N", "a.I", "a.K"].iter().any(|name| mentioned.contains(*name)));
    }
}
