//! The names of a Java source's classes, without which it can be neither compiled nor run.

/// What Java needs to be told about a source, whatever its file is called.
pub struct JavaClasses {
    /// The class that the file must be named after.
    pub public: String,
    /// The class with `main`, with its package.
    pub main: String,
    /// Every class outside another.
    pub declared: Vec<String>,
}

impl JavaClasses {
    /// Of several classes with a `main`, the public one is run, or else the one that the file is named after.
    pub fn of(source: &str, file_stem: &str) -> JavaClasses {
        let tokens = java_tokens(source);
        let (mut package, mut class, mut public, mut mains) = (String::new(), "Main", None, Vec::new());
        let (mut depth, mut is_public, mut declared) = (0, false, Vec::new());
        for (at, &token) in tokens.iter().enumerate() {
            match (depth, token, &tokens[at + 1..]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", rest) => {
                    package = rest.iter().copied().take_while(|&token| token != ";").chain(["."]).collect();
                }
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", [name, ..]) if name.starts_with(in_java_name) => {
                    class = name;
                    declared.push(class.to_string());
                    public = public.or(std::mem::take(&mut is_public).then_some(class));
                }
                (1, "void", ["main", "(", ..]) => mains.push(class),
                _ => {}
            }
        }
        let named = public.into_iter().chain([file_stem, "Main"]).find(|name| mains.contains(name));
        let main = named.or(mains.first().copied()).unwrap_or(class);
        JavaClasses { public: public.unwrap_or(main).to_string(), main: package + main, declared }
    }
}

fn in_java_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Names and signs, without comments and literals.
fn java_tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.iter().find(|(open, _)| rest.starts_with(open)) {
            let mut chars = rest[open.len()..].chars();
            while !chars.as_str().is_empty() && !chars.as_str().starts_with(close) {
                if chars.next() == Some('\\') && open == close {
                    chars.next();
                }
            }
            rest = chars.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let name = rest.find(|c| !in_java_name(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(name.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        rest = after;
    }
    tokens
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
