//! Drops what a flat file does not need to run.

use super::syntax::{count_names, name_of, name_of_member};
use quote::{format_ident, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, File, Ident, Item};

const KEPT_DERIVES: [&str; 4] = ["Clone", "Copy", "Default", "PartialEq"];

/// Drops documentation, hints, visibility, idle derives, and the `items` and methods that nothing names.
pub fn prune(file: &mut File, items: &BTreeSet<String>) {
    loop {
        let mut pruner = Pruner { uses: count_names(file), pruned: false };
        let is_used =
            |item: &mut Item| name_of(item).is_none_or(|name| !items.contains(&name.to_string()) || pruner.keeps(name));
        file.items.retain_mut(is_used);
        pruner.visit_file_mut(file);
        if !pruner.pruned {
            return;
        }
    }
}

struct Pruner {
    uses: BTreeMap<String, usize>,
    pruned: bool,
}

impl Pruner {
    fn keeps(&mut self, name: &Ident) -> bool {
        let used = self.uses[&name.to_string()] > 1;
        self.pruned |= !used;
        used
    }
}

impl VisitMut for Pruner {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| ["cfg", "derive", "repr"].iter().any(|name| attribute.path().is_ident(name)));
        for attribute in attributes.iter_mut().filter(|attribute| attribute.path().is_ident("derive")) {
            let derived = attribute.meta.to_token_stream().to_string();
            let kept = KEPT_DERIVES.iter().filter(|&name| derived.contains(name)).map(|name| format_ident!("{name}"));
            *attribute = parse_quote!(#[derive(#(#kept),*)]);
        }
    }

    fn visit_visibility_mut(&mut self, visibility: &mut syn::Visibility) {
        *visibility = syn::Visibility::Inherited;
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        if block.trait_.is_none() {
            block.items.retain_mut(|item| name_of_member(item).is_none_or(|name| self.keeps(name)));
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}
