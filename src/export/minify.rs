//! Makes a bundle small, since every byte of code is a byte less of weights.

use anyhow::Result;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{File, ImplItem, Item, UseTree};

/// Names that we declare and that `std` or the language uses too. A missing one fails to compile.
const SHARED_NAMES: &str = "main new first last len next count sum from bytes default Item take push stdin clear";

const LINE_WIDTH: usize = 200;

pub fn minify(source: &str) -> Result<String> {
    let mut file = syn::parse_file(source)?;
    file.items = flatten(file.items);
    loop {
        let mut pruner = Pruner { uses: count_names(&file), pruned: false };
        pruner.visit_file_mut(&mut file);
        if !pruner.pruned {
            break;
        }
    }
    let mut printer = Printer { names: short_names(&file), text: String::new(), line_start: 0 };
    printer.print(file.into_token_stream());
    Ok(printer.text + "\n")
}

/// All the items in one module, which needs no `pub` and no imports of ours. The names in a bundle
/// must therefore differ. Nothing in it is ever displayed, so that code goes too.
fn flatten(items: Vec<Item>) -> Vec<Item> {
    let flattened = |item| match item {
        Item::Mod(module) => flatten(module.content.map(|(_, items)| items).unwrap_or_default()),
        Item::Use(import) if !matches!(&import.tree, UseTree::Path(path) if path.ident == "std") => Vec::new(),
        Item::Use(_) | Item::Impl(_) if is_for_display(&item) => Vec::new(),
        item => vec![item],
    };
    items.into_iter().flat_map(flattened).collect()
}

fn is_for_display(item: &Item) -> bool {
    let heading = match item {
        Item::Impl(block) => block.trait_.as_ref().map(|(_, name, _)| name.to_token_stream()).unwrap_or_default(),
        other => other.to_token_stream(),
    };
    heading.into_iter().any(|token| matches!(token, TokenTree::Ident(name) if name == "fmt" || name == "Error"))
}

fn count_names(file: &File) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    let mut pending: Vec<_> = file.to_token_stream().into_iter().collect();
    while let Some(token) = pending.pop() {
        match token {
            TokenTree::Group(group) => pending.extend(group.stream()),
            TokenTree::Ident(name) => *counts.entry(name.to_string()).or_default() += 1,
            _ => {}
        }
    }
    counts
}

/// Drops documentation, visibility, idle derives, and the items that nothing names.
struct Pruner {
    uses: BTreeMap<String, usize>,
    pruned: bool,
}

impl Pruner {
    fn keeps(&mut self, name: &syn::Ident) -> bool {
        let used = name == "main" || self.uses[&name.to_string()] > 1;
        self.pruned |= !used;
        used
    }
}

impl VisitMut for Pruner {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !["doc", "non_exhaustive"].iter().any(|name| attribute.path().is_ident(name)));
        for attribute in attributes.iter_mut().filter(|attribute| attribute.path().is_ident("derive")) {
            let derived = attribute.meta.to_token_stream().to_string();
            let kept = ["Clone", "Copy", "Default", "PartialEq"].into_iter().filter(|name| derived.contains(name));
            let kept = kept.map(|name| quote::format_ident!("{name}"));
            *attribute = syn::parse_quote!(#[derive(#(#kept),*)]);
        }
    }

    fn visit_visibility_mut(&mut self, visibility: &mut syn::Visibility) {
        *visibility = syn::Visibility::Inherited;
    }

    fn visit_file_mut(&mut self, file: &mut File) {
        file.items.retain(|item| name_of(item).is_none_or(|name| self.keeps(name)));
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        if block.trait_.is_none() {
            block.items.retain(|item| !matches!(item, ImplItem::Fn(function) if !self.keeps(&function.sig.ident)));
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

/// The names that the file itself declares.
#[derive(Default)]
struct Declared(BTreeSet<String>);

impl<'a> Visit<'a> for Declared {
    fn visit_item(&mut self, item: &'a Item) {
        self.0.extend(name_of(item).map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_signature(&mut self, signature: &'a syn::Signature) {
        self.0.insert(signature.ident.to_string());
        visit::visit_signature(self, signature);
    }

    fn visit_field(&mut self, field: &'a syn::Field) {
        self.0.extend(field.ident.as_ref().map(ToString::to_string));
    }

    fn visit_pat_ident(&mut self, pattern: &'a syn::PatIdent) {
        // With a capital it is a variant, such as `None`.
        self.0.extend(Some(pattern.ident.to_string()).filter(|name| name.starts_with(char::is_lowercase)));
    }
}

/// A short name for each declared one, the shortest for the commonest, in a case that draws no warning.
fn short_names(file: &File) -> BTreeMap<String, String> {
    let uses = count_names(file);
    let mut declared = Declared::default();
    declared.visit_file(file);
    let own = |name: &String| name.len() > 2 && !SHARED_NAMES.split(' ').any(|shared| shared == name);
    let mut names: Vec<_> = declared.0.into_iter().filter(own).collect();
    names.sort_by_key(|name| std::cmp::Reverse(uses[name]));

    let unused = |first: char, last: char| {
        let pairs = (first..=last).flat_map(move |a| (first..=last).map(move |b| format!("{a}{b}")));
        let is_free = |name: &String| !uses.contains_key(name) && syn::parse_str::<syn::Ident>(name).is_ok();
        (first..=last).map(String::from).chain(pairs).filter(is_free)
    };
    let (mut lower, mut upper) = (unused('a', 'z'), unused('A', 'Z'));
    let shorten = |name: String| {
        let short = if name.starts_with(char::is_lowercase) { lower.next() } else { upper.next() };
        Some((name, short?))
    };
    names.into_iter().filter_map(shorten).collect()
}

struct Printer {
    names: BTreeMap<String, String>,
    text: String,
    line_start: usize,
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        let mut joined = false;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => {
                    let [open, close] = match group.delimiter() {
                        Delimiter::Parenthesis => ["(", ")"],
                        Delimiter::Brace => ["{", "}"],
                        Delimiter::Bracket => ["[", "]"],
                        Delimiter::None => ["", ""],
                    };
                    self.text += open;
                    self.print(group.stream());
                    // In parentheses a last comma may make a tuple.
                    if close != ")" && self.text.ends_with(',') {
                        self.text.pop();
                    }
                    self.text += close;
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    self.push(&self.names.get(&name).cloned().unwrap_or(name), joined);
                }
                other => self.push(&other.to_string(), joined),
            }
            joined = matches!(token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
        }
    }

    /// Adds a token, after a space only where two tokens would otherwise read as one.
    fn push(&mut self, token: &str, joined: bool) {
        let is_word = |c: char| c.is_alphanumeric() || "_\"'".contains(c);
        let (last, next) = (self.text.chars().last().unwrap_or(' '), token.chars().next().unwrap_or(' '));
        let fuses = is_word(last) && is_word(next)
            || ["::", "<-", "&&", "||", "==", ">=", "/*", ".."].contains(&&*format!("{last}{next}"));
        if !joined && self.text.len() - self.line_start > LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if !joined && fuses {
            self.text.push(' ');
        }
        self.text += token;
    }
}
