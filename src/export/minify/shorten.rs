//! Short names for a flat file's items, fields and variables, the shortest for the commonest.

use super::syntax::{count_names, visit_arguments};
use quote::format_ident;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{File, Ident};

type Names = BTreeMap<String, String>;

/// A name of `std`'s that a variable could share, and the public fields of its ranges.
const OF_STD: [&str; 3] = ["drop", "start", "end"];

/// Renames the fields and variables, and returns the new names of the `items`.
pub fn shorten(file: &mut File, items: &BTreeSet<String>) -> Names {
    let taken = count_names(file);
    let mut declared = Declared::default();
    declared.visit_file(file);
    let fields = short_names(declared.fields, &taken, &BTreeMap::new(), 'a'..='z');
    Shortener { fields, variables: Names::new() }.visit_file_mut(file);
    short_names(items.iter().cloned(), &taken, &taken, 'A'..='Z')
}

fn short_names(
    names: impl IntoIterator<Item = String>,
    uses: &BTreeMap<String, usize>,
    taken: &BTreeMap<String, usize>,
    initials: RangeInclusive<char>,
) -> Names {
    let mut names: Vec<_> =
        names.into_iter().filter(|name| uses.contains_key(name) && !OF_STD.contains(&&**name)).collect();
    names.sort_by_key(|name| std::cmp::Reverse(uses[name]));
    let count = initials.clone().count();
    let spell = |mut n: usize| {
        let mut name = String::from_iter(initials.clone().nth(n % count));
        n /= count;
        while n > 0 {
            name.push(char::from(b'a' + ((n - 1) % 26) as u8));
            n = (n - 1) / 26;
        }
        name
    };
    let is_free = |name: &String| !taken.contains_key(name) && syn::parse_str::<Ident>(name).is_ok();
    names.into_iter().zip((0..).map(spell).filter(is_free)).collect()
}

#[derive(Default)]
struct Declared {
    fields: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl Visit<'_> for Declared {
    fn visit_field(&mut self, field: &syn::Field) {
        self.fields.extend(field.ident.as_ref().map(Ident::to_string));
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // With a capital it is an item, or a variant such as `None`.
        let name = pattern.ident.to_string();
        self.variables.extend((name.len() > 1 && name.starts_with(char::is_lowercase)).then_some(name));
        visit::visit_pat_ident(self, pattern);
    }
}

struct Shortener {
    fields: Names,
    /// Those of the item or the method in hand. Each has the whole alphabet.
    variables: Names,
}

impl Shortener {
    fn enter(&mut self, code: &impl quote::ToTokens, declare: impl FnOnce(&mut Declared)) {
        let mut declared = Declared::default();
        declare(&mut declared);
        let uses = count_names(code);
        self.variables = short_names(declared.variables, &uses, &uses, 'a'..='z');
    }
}

fn rename(names: &Names, name: &mut Ident) {
    if let Some(new) = names.get(&name.to_string()) {
        *name = format_ident!("{new}");
    }
}

impl VisitMut for Shortener {
    fn visit_file_mut(&mut self, file: &mut File) {
        for item in &mut file.items {
            self.enter(item, |declared| declared.visit_item(item));
            self.visit_item_mut(item);
        }
    }

    fn visit_impl_item_mut(&mut self, item: &mut syn::ImplItem) {
        self.enter(item, |declared| declared.visit_impl_item(item));
        visit_mut::visit_impl_item_mut(self, item);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        rename(&self.variables, &mut pattern.ident);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_expr_path_mut(&mut self, expression: &mut syn::ExprPath) {
        if expression.path.get_ident().is_some() {
            rename(&self.variables, &mut expression.path.segments[0].ident);
        }
    }

    fn visit_field_mut(&mut self, field: &mut syn::Field) {
        if let Some(name) = &mut field.ident {
            rename(&self.fields, name);
        }
    }

    fn visit_member_mut(&mut self, member: &mut syn::Member) {
        if let syn::Member::Named(name) = member {
            rename(&self.fields, name);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        visit_arguments(self, call).expect("they were read while flattening");
    }
}
