//! Minifies the source of the Tetris submission. The submission has a size limit, so every byte
//! saved on code can hold network weights instead.
//!
//! The minifier has five passes: `flatten` moves all items into one module, `prune` drops unused
//! code, `inline` replaces constants by their numbers, `shorten` shortens the names, and `print`
//! writes the tokens without needless spaces.

mod flatten;
mod inline;
mod print;
mod prune;
mod shorten;
mod syntax;

use anyhow::Result;
use quote::quote;

pub use print::LINE_WIDTH;

/// Returns a smaller program that behaves like `source`.
///
/// The program must not rely on `Debug`, `Display`, `Hash` or an ordering for its own types,
/// because those implementations are dropped.
pub fn minify(source: &str) -> Result<String> {
    let (mut file, items) = flatten::flatten(syn::parse_file(source)?)?;
    prune::prune(&mut file, &items);
    let numbers = inline::inline(&mut file);
    let mut names = shorten::shorten(&mut file, &items);
    names.extend(numbers);
    Ok(print::print(quote!(#![allow(warnings)] #file), &names))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    /// This program is hard to rename correctly. Some of its names occur in two modules, some also
    /// exist in `std`, and some are at once an item, a field and a variable.
    const AWKWARD: &str = r#"
        use crate::left::{len, Stack as Pile, SIZE};
        use right::right;
        use std::io::{self, Write};
        fn main() {
            let len = len(SIZE) + right(right::SIZE);
            let first = Pile::new(len);
            let last = right::Stack::new();
            let Pile { first: count, .. } = first;
            let sum: usize = vec![count; 3].iter().sum();
            writeln!(io::stdout(), "{} {} {} {}", first.len(), last.0.len(), sum, (len..9).end).unwrap();
        }
        mod left {
            pub const SIZE: usize = 2;
            #[derive(Clone, Copy, Debug)]
            pub struct Stack { pub first: usize, len: usize }
            impl Stack {
                const LAST: usize = 7;
                pub fn new(len: usize) -> Self { Self { first: Self::LAST, len } }
                pub fn len(self) -> usize { self.len + [self.first].first().unwrap() }
                pub fn count_of_all(self) -> usize { let count_of_all = self.len; count_of_all }
            }
            pub fn len(push: usize) -> usize { let mut all = Vec::new(); all.push(push); all[0] + all.len() }
            pub fn unused_function() {}
        }
        mod right {
            pub const SIZE: u32 = 5;
            pub struct Stack(pub String);
            impl Stack { pub fn new() -> Stack { Stack(String::from("main")) } }
            pub fn right(take: u32) -> usize { main() + super::left::SIZE * (0..9).take(take as usize).count() }
            const TEN: f32 = 10.0;
            const WIDE: u64 = 1;
            #[cfg(all())] const NONE: u32 = 0;
            #[cfg(any())] const NONE: u32 = 1;
            fn main() -> usize { TEN.powi(2) as usize + (WIDE.leading_zeros() - 63 + NONE) as usize }
        }
    "#;

    #[test]
    fn a_program_with_awkward_names_means_the_same() {
        let small = super::minify(AWKWARD).unwrap();
        assert!(small.len() < AWKWARD.len() / 2 && !small.contains("SIZE"), "{small}");
        assert_eq!(small.matches("fn ").count(), AWKWARD.matches("fn ").count() - 2, "{small}");
        assert!(small.contains("10f32") && small.contains("1u64"), "{small}");
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("small.rs");
        let program = folder.path().join("small.exe");
        std::fs::write(&source, &small).unwrap();
        assert!(Command::new("rustc").arg(source).arg("-o").arg(&program).status().unwrap().success(), "{small}");
        assert_eq!(Command::new(program).output().unwrap().stdout, b"120 4 21 9\n");
    }
}
