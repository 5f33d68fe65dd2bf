//! Gives short names to the items, methods, fields and variables of a flattened file. The most
//! frequent names become the shortest.

use super::syntax::{count_names, visit_arguments};
use quote::format_ident;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{File, Ident};

type Names = BTreeMap<String, String>;

/// Lists the names that the submission both declares itself and uses from `std`, such as the method
/// `len`. The minifier knows no types and cannot tell the two uses apart, so these names are kept.
/// If such a name is missing here, the submission fails to compile.
const STD_NAMES: [&str; 5] = ["drop", "start", "end", "len", "next"];

/// Renames the methods, fields and variables in `file`. Returns short names for `items`, which the
/// caller substitutes when it prints the file.
pub fn shorten(file: &mut File, items: &BTreeSet<String>) -> Names {
    let taken = count_names(file);
    let mut declared = Declared::default();
    declared.visit_file(file);
    // Methods and fields have separate namespaces, so both sets of names can start from `a`.
    let methods = short_names(declared.methods, &taken, &BTreeMap::new(), 'a'..='z');
    let fields = short_names(declared.fields, &taken, &BTreeMap::new(), 'a'..='z');
    Shortener { methods, fields, variables: Names::new() }.visit_file_mut(file);
    short_names(items.iter().cloned(), &taken, &taken, 'A'..='Z')
}

/// Maps each of `names` to a short name that starts with one of `initials` and is not in `taken`.
/// The names with the most `uses` get the shortest.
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

/// Returns the `nth` name in order of length: each initial alone, then each initial followed by one
/// letter, and so on.
fn nth_name(nth: usize, initials: &[char]) -> String {
    let mut name = initials[nth % initials.len()].to_string();
    let mut rest = nth / initials.len();
    while rest > 0 {
        name.push(char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    name
}

/// Collects the names that a piece of code declares.
#[derive(Default)]
struct Declared {
    methods: BTreeSet<String>,
    fields: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl Visit<'_> for Declared {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        // Functions that take no `self` were already renamed as items, by `flatten`.
        if signature.receiver().is_some() {
            self.methods.insert(signature.ident.to_string());
        }
        visit::visit_signature(self, signature);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.fields.extend(field.ident.as_ref().map(Ident::to_string));
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name in a pattern is not a variable, but a constant or a variant such as
        // `None`.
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
    /// Maps the variables of the current item or method to their new names, which start again from
    /// `a` in each.
    variables: Names,
}

impl Shortener {
    /// Chooses the variables' names for the item or method `code`. `declare` must visit that code.
    fn enter(&mut self, code: &impl quote::ToTokens, declare: impl FnOnce(&mut Declared)) {
        let mut declared = Declared::default();
        declare(&mut declared);
        // No short name can clash, because all the variables are renamed together and the items get
        // capitalised names.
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
