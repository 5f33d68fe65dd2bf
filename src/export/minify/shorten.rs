//! Short names for a flat file's items, methods, fields and variables, the shortest for the commonest.

use super::syntax::{count_names, visit_arguments};
use quote::format_ident;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{File, Ident};

type Names = BTreeMap<String, String>;

/// Names that we give to something of our own, and also use for `std`'s. Only a value's type could tell the two apart,
/// so they stay as they are. One that is missing here makes a submission that does not compile.
const STD_NAMES: [&str; 5] = ["drop", "start", "end", "len", "next"];

/// Renames the methods, fields and variables, and returns the new names of the `items`.
pub fn shorten(file: &mut File, items: &BTreeSet<String>) -> Names {
    let taken = count_names(file);
    let mut declared = Declared::default();
    declared.visit_file(file);
    // A method and a field may have one name, so each kind has the whole alphabet.
    let methods = short_names(declared.methods, &taken, &BTreeMap::new(), 'a'..='z');
    let fields = short_names(declared.fields, &taken, &BTreeMap::new(), 'a'..='z');
    Shortener { methods, fields, variables: Names::new() }.visit_file_mut(file);
    short_names(items.iter().cloned(), &taken, &taken, 'A'..='Z')
}

/// A name for each of `names` that is not `taken`, the shortest for the one with most `uses`.
fn short_names(
    names: impl IntoIterator<Item = String>,
    uses: &BTreeMap<String, usize>,
    taken: &BTreeMap<String, usize>,
    initials: RangeInclusive<char>,
) -> Names {
    let mut names = Vec::from_iter(names);
    names.retain(|name| uses.contains_key(name) && !STD_NAMES.contains(&name.as_str()));
    names.sort_by_key(|name| std::cmp::Reverse(uses[name]));
    let initials = Vec::from_iter(initials);
    let is_free = |name: &String| !taken.contains_key(name) && syn::parse_str::<Ident>(name).is_ok();
    let free_names = (0..).map(|nth| nth_name(nth, &initials)).filter(is_free);
    names.into_iter().zip(free_names).collect()
}

/// Each initial alone, then each with one letter after it, and so on.
fn nth_name(nth: usize, initials: &[char]) -> String {
    let mut name = initials[nth % initials.len()].to_string();
    let mut rest = nth / initials.len();
    while rest > 0 {
        name.push(char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    name
}

#[derive(Default)]
struct Declared {
    methods: BTreeSet<String>,
    fields: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl Visit<'_> for Declared {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        // Flattening has renamed the functions that take no `self`.
        if signature.receiver().is_some() {
            self.methods.insert(signature.ident.to_string());
        }
        visit::visit_signature(self, signature);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.fields.extend(field.ident.as_ref().map(Ident::to_string));
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // With a capital it is an item, or a variant such as `None`.
        let name = pattern.ident.to_string();
        if name.starts_with(char::is_lowercase) {
            self.variables.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }
}

struct Shortener {
    methods: Names,
    fields: Names,
    /// Those of the item or the method in hand. Each has the whole alphabet.
    variables: Names,
}

impl Shortener {
    fn enter(&mut self, code: &impl quote::ToTokens, declare: impl FnOnce(&mut Declared)) {
        let mut declared = Declared::default();
        declare(&mut declared);
        // Every variable is renamed at once and no item has a lower-case name, so no short name is taken.
        self.variables = short_names(declared.variables, &count_names(code), &BTreeMap::new(), 'a'..='z');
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
        let names = if expression.path.segments.len() == 1 { &self.variables } else { &self.methods };
        if let Some(last) = expression.path.segments.last_mut() {
            rename(names, &mut last.ident);
        }
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        rename(&self.methods, &mut signature.ident);
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        rename(&self.methods, &mut call.method);
        visit_mut::visit_expr_method_call_mut(self, call);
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
