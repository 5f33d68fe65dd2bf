//! Removes from a flattened file everything that the program does not need in order to run.

use super::syntax::{count_names, name_of, name_of_member, visit_arguments};
use quote::{format_ident, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, File, Ident};

const KEPT_DERIVES: [&str; 4] = ["Clone", "Copy", "Default", "PartialEq"];

/// Removes unused methods and unused `items`, repeating until none is left. It also removes doc
/// comments, attributes such as `#[inline]`, `pub`, and every derive that is not in
/// [`KEPT_DERIVES`].
pub fn prune(file: &mut File, items: &BTreeSet<String>) {
    loop {
        let mut members = UsedMembers::default();
        members.visit_file_mut(file);
        let mut pruner = Pruner { uses: count_names(file), members: members.0, pruned: false };
        file.items.retain_mut(|item| match name_of(item) {
            Some(name) if items.contains(&name.to_string()) => pruner.keeps(name),
            _ => true,
        });
        pruner.visit_file_mut(file);
        if !pruner.pruned {
            return;
        }
    }
}

/// Collects the names that occur in method calls or after `::`. Only those count as uses of a
/// method, so a field or a variable of the same name does not keep a method alive.
#[derive(Default)]
struct UsedMembers(BTreeSet<Ident>);

impl VisitMut for UsedMembers {
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.0.insert(call.method.clone());
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        self.0.extend(path.segments.iter().skip(1).map(|segment| segment.ident.clone()));
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        visit_arguments(self, call).expect("flattening has read these arguments");
    }
}

struct Pruner {
    uses: BTreeMap<String, usize>,
    members: BTreeSet<Ident>,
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
            let before = block.items.len();
            block.items.retain_mut(|item| name_of_member(item).is_none_or(|name| self.members.contains(name)));
            self.pruned |= block.items.len() < before;
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}
