//! Provides the helpers for Rust syntax that the minifier's passes share.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::BTreeMap;
use syn::visit_mut::VisitMut;

/// Counts how often each identifier occurs in `code`.
pub fn count_names(code: &impl ToTokens) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    let mut pending: Vec<_> = code.to_token_stream().into_iter().collect();
    while let Some(token) = pending.pop() {
        match token {
            TokenTree::Group(group) => pending.extend(group.stream()),
            TokenTree::Ident(name) => *counts.entry(name.to_string()).or_default() += 1,
            _ => {}
        }
    }
    counts
}

/// Runs `visitor` on the arguments of a macro call, which `syn` leaves unparsed. The arguments must
/// be valid as the contents of an array expression, as those of `vec!` and `write!` are.
pub fn visit_arguments(visitor: &mut impl VisitMut, call: &mut syn::Macro) -> syn::Result<()> {
    let arguments = &call.tokens;
    let mut array: syn::Expr = syn::parse2(quote!([#arguments]))?;
    visitor.visit_expr_mut(&mut array);
    let inside = |token| if let TokenTree::Group(group) = token { group.stream() } else { TokenStream::new() };
    call.tokens = array.into_token_stream().into_iter().flat_map(inside).collect();
    Ok(())
}

pub fn name_of(item: &mut syn::Item) -> Option<&mut syn::Ident> {
    use syn::Item;
    match item {
        Item::Const(item) => Some(&mut item.ident),
        Item::Enum(item) => Some(&mut item.ident),
        Item::Fn(item) => Some(&mut item.sig.ident),
        Item::Static(item) => Some(&mut item.ident),
        Item::Struct(item) => Some(&mut item.ident),
        Item::Trait(item) => Some(&mut item.ident),
        Item::Type(item) => Some(&mut item.ident),
        _ => None,
    }
}

pub fn name_of_member(item: &mut syn::ImplItem) -> Option<&mut syn::Ident> {
    match item {
        syn::ImplItem::Const(item) => Some(&mut item.ident),
        syn::ImplItem::Fn(item) => Some(&mut item.sig.ident),
        _ => None,
    }
}
