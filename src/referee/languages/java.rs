//! The names of a Java source's classes, without which it can be neither compiled nor run.

use super::tokens::{code, in_name, tokens};

/// What Java needs to be told about a source, whatever its file is called.
pub struct JavaClasses {
    /// The class that the file must be named after.
    pub public: String,
    /// The class with `main`, with its package.
    pub main: String,
}

impl JavaClasses {
    /// Of several classes with a `main`, the public one is run, or else the one that the file is named after.
    pub fn of(source: &str, file_stem: &str) -> JavaClasses {
        let code = code(source);
        let tokens = tokens(&code);
        let mut package = String::new();
        let mut public = None;
        let mut with_main = Vec::new();

        let mut class = "Main";
        let mut depth = 0;
        let mut has_seen_public = false;
        for (at, &token) in tokens.iter().enumerate() {
            match (depth, token, &tokens[at + 1..]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", rest) => {
                    package = rest.iter().copied().take_while(|&token| token != ";").collect();
                    package.push('.');
                }
                (0, "public", _) => has_seen_public = true,
                (0, "class" | "interface" | "enum" | "record", [name, ..]) if name.starts_with(in_name) => {
                    class = name;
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
        JavaClasses { public: public.unwrap_or(main).to_string(), main: package + main }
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
}
