//! Removes the constants of a flattened file whose numbers are shorter to write where they are used.

use super::syntax::count_names;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::{Expr, ExprLit, File, Item, ItemConst, Lit};

/// A constant's name has about this many bytes once it is shortened.
const NAME_BYTES: usize = 2;

/// Removes those constants from `file`. Returns the number for each of their names, which the caller
/// substitutes when it prints the file.
pub fn inline(file: &mut File) -> BTreeMap<String, String> {
    let mut aliases = BTreeMap::new();
    for item in &file.items {
        if let Item::Type(alias) = item {
            aliases.insert(alias.ident.to_string(), alias.ty.to_token_stream().to_string());
        }
    }
    let mentions = count_names(file);
    let mut numbers = BTreeMap::new();
    file.items.retain(|item| {
        let Item::Const(constant) = item else { return true };
        // A constant with a `#[cfg]` may have another value on another machine.
        if !constant.attrs.is_empty() {
            return true;
        }
        let Some(number) = typed_number(constant, &aliases) else { return true };
        let name = constant.ident.to_string();
        let uses = mentions[&name] - 1;
        let is_shorter = uses * number.len() < "const Ab:C=0;".len() + uses * NAME_BYTES;
        if is_shorter {
            numbers.insert(name, number);
        }
        !is_shorter
    });
    numbers
}

/// Returns the constant's number with its type as a suffix, as in `0.5f32`, so that it means the
/// same wherever it is put. Returns `None` unless the constant is a plain number.
fn typed_number(constant: &ItemConst, aliases: &BTreeMap<String, String>) -> Option<String> {
    let digits = match &*constant.expr {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_digits(),
        Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => number.base10_digits().trim_end_matches(".0"),
        _ => return None,
    };
    let kind = constant.ty.to_token_stream().to_string();
    Some(format!("{digits}{}", aliases.get(&kind).unwrap_or(&kind)))
}
