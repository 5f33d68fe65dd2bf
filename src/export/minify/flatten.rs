//! Moves the items of all modules to the top level of the file, and gives each a unique name. This
//! first pass of the minifier removes the need for `mod` blocks, paths and most imports.

use super::syntax::{count_names, name_of, name_of_member, visit_arguments};
use anyhow::{bail, Result};
use quote::{format_ident, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, File, Ident, ImplItem, Item, Type, UseTree};

/// Lists the primitive types that occur so often that a short type alias saves bytes.
const PRIMITIVES: [&str; 6] = ["usize", "u32", "u64", "i16", "i32", "f32"];

/// Identifies an item by the segments of its path, which starts at the root of the file or at
/// `std`.
type ItemPath = Vec<String>;

fn within(place: &[String], name: impl ToString) -> ItemPath {
    [place, &[name.to_string()]].concat()
}

/// Records what every name in every module refers to.
#[derive(Default)]
struct Scopes {
    modules: BTreeSet<ItemPath>,
    imports: BTreeMap<ItemPath, ItemPath>,
    /// Maps the path of everything that is renamed to its new name. That covers the items, the
    /// associated constants and functions that take no `self`, and the imports from `std`.
    names: BTreeMap<ItemPath, Ident>,
}

/// Returns the flattened file and the set of new item names. None of those names occurs in the
/// original file.
pub fn flatten(mut file: File) -> Result<(File, BTreeSet<String>)> {
    let taken = count_names(&file);
    let aliases = PRIMITIVES.iter().filter(|&&name| taken.contains_key(name)).map(|name| format_ident!("{name}"));
    let mut scopes = Scopes::default();
    let mut items = Vec::new();
    scopes.gather(Vec::new(), &[], std::mem::take(&mut file.items), &mut items)?;

    let mut places: Vec<_> = aliases.clone().map(|name| vec!["std".into(), name.to_string()]).collect();
    places.extend(scopes.imports.iter().filter(|(_, to)| to[0] == "std").map(|(from, _)| from.clone()));
    for (module, item) in &mut items {
        places.extend(name_of(item).map(|name| within(module, name)).filter(|place| place != &["main"]));
        let Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) = item else { continue };
        let Some(owner) = scopes.owner(module, &block.self_ty) else { continue };
        for member in &mut block.items {
            let is_method = matches!(member, ImplItem::Fn(function) if function.sig.receiver().is_some());
            if !is_method {
                places.extend(name_of_member(member).map(|name| within(&owner, name)));
            }
        }
    }
    let fresh = (0..).map(|n: usize| format_ident!("Item{n}")).filter(|name| !taken.contains_key(&name.to_string()));
    scopes.names = places.into_iter().zip(fresh).collect();

    for primitive in aliases {
        let alias = &scopes.names[&vec!["std".into(), primitive.to_string()]];
        file.items.push(parse_quote!(type #alias = #primitive;));
    }
    for (module, mut item) in items {
        let mut renamer = Renamer { scopes: &scopes, module: &module, owner: None, failure: Ok(()) };
        if !renamer.is_for_display(&item) {
            renamer.visit_item_mut(&mut item);
            renamer.failure?;
            file.items.push(item);
        }
    }
    Ok((file, scopes.names.values().map(Ident::to_string).collect()))
}

impl Scopes {
    /// Adds the items of `module` and of its submodules to `flat`, and records their imports.
    /// `conditions` are the `#[cfg]` attributes of the enclosing modules, which are copied to each
    /// item.
    fn gather(
        &mut self,
        module: ItemPath,
        conditions: &[Attribute],
        items: Vec<Item>,
        flat: &mut Vec<(ItemPath, Item)>,
    ) -> Result<()> {
        for item in items {
            match item {
                Item::Mod(inner) => {
                    let own = inner.attrs.into_iter().filter(|attribute| attribute.path().is_ident("cfg"));
                    let conditions: Vec<_> = conditions.iter().cloned().chain(own).collect();
                    self.gather(within(&module, inner.ident), &conditions, inner.content.unwrap_or_default().1, flat)?;
                }
                item => {
                    if let Item::Use(import) = &item {
                        self.import(&module, module.clone(), &import.tree)?;
                        if !matches!(&import.tree, UseTree::Path(path) if path.ident == "std") {
                            continue;
                        }
                    }
                    flat.push((module.clone(), parse_quote!(#(#conditions)* #item)));
                }
            }
        }
        self.modules.insert(module);
        Ok(())
    }

    fn import(&mut self, module: &[String], from: ItemPath, tree: &UseTree) -> Result<()> {
        let (place, name) = match tree {
            UseTree::Path(path) => return self.import(module, step(from, &path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().try_for_each(|tree| self.import(module, from.clone(), tree))
            }
            UseTree::Glob(_) => bail!("this is a bug in tumble: the module {module:?} has an import with a star"),
            UseTree::Name(leaf) => (step(from, &leaf.ident), None),
            UseTree::Rename(leaf) => (step(from, &leaf.ident), Some(leaf.rename.to_string())),
        };
        self.imports.insert(within(module, name.or(place.last().cloned()).unwrap_or_default()), place);
        Ok(())
    }

    /// Resolves `name` in the module or type at `place`, following imports to the item's
    /// definition. An import from `std` is not followed, since the import itself gets a new name.
    fn follow(&self, place: ItemPath, name: &Ident) -> ItemPath {
        let mut place = step(place, name);
        while let Some(source) = self.imports.get(&place).filter(|source| source[0] != "std") {
            place.clone_from(source);
        }
        place
    }

    fn owner(&self, module: &[String], owner: &Type) -> Option<ItemPath> {
        let Type::Path(owner) = owner else { return None };
        Some(owner.path.segments.iter().fold(module.to_vec(), |place, segment| self.follow(place, &segment.ident)))
    }
}

/// Returns the path that results from appending the segment `name` to `place`.
fn step(mut place: ItemPath, name: &Ident) -> ItemPath {
    match &*name.to_string() {
        "crate" => place.clear(),
        "std" => place = vec!["std".into()],
        "super" => drop(place.pop()),
        "self" => {}
        name => place.push(name.into()),
    }
    place
}

/// Rewrites one item to use the new names.
///
/// A variable that has the same name as an item is renamed along with that item. Shadowing then
/// works as before, so the renamer need not know which of the two a name refers to.
struct Renamer<'a> {
    scopes: &'a Scopes,
    module: &'a [String],
    /// Holds the path of the type that `Self` refers to, inside an `impl` block.
    owner: Option<ItemPath>,
    failure: syn::Result<()>,
}

impl Renamer<'_> {
    fn rename(&self, within: &[String], name: &mut Ident) {
        if let Some(new) = self.scopes.names.get(&self.scopes.follow(within.to_vec(), name)) {
            *name = new.clone();
        }
    }

    /// Returns whether `item` only imports or implements `Display`, `Debug` or `Error`. Such items
    /// are dropped.
    fn is_for_display(&self, item: &Item) -> bool {
        if let Item::Use(syn::ItemUse { tree, .. }) = item {
            return ["std :: fmt", "std :: error :: Error"].contains(&&*tree.to_token_stream().to_string());
        }
        let Item::Impl(syn::ItemImpl { trait_: Some((_, path, _)), .. }) = item else { return false };
        let follow = |place, segment: &syn::PathSegment| {
            let place = self.scopes.follow(place, &segment.ident);
            self.scopes.imports.get(&place).cloned().unwrap_or(place)
        };
        let place = path.segments.iter().fold(self.module.to_vec(), follow).join("::");
        ["std::fmt::Display", "std::fmt::Debug", "std::error::Error"].contains(&&*place)
    }

    /// Rewrites each import in `tree` as `name as NewName`. `parent` is the path segment before
    /// `tree`, which a `self` in the tree refers to.
    fn rename_imports(&self, tree: &mut UseTree, parent: Option<&Ident>) {
        let (ident, mut name) = match tree {
            UseTree::Path(path) => return self.rename_imports(&mut path.tree, Some(&path.ident)),
            UseTree::Group(group) => {
                for tree in &mut group.items {
                    self.rename_imports(tree, parent);
                }
                return;
            }
            UseTree::Glob(_) => return,
            UseTree::Name(leaf) if leaf.ident == "self" => (&leaf.ident, parent.unwrap_or(&leaf.ident).clone()),
            UseTree::Name(leaf) => (&leaf.ident, leaf.ident.clone()),
            UseTree::Rename(leaf) => (&leaf.ident, leaf.rename.clone()),
        };
        self.rename(self.module, &mut name);
        *tree = parse_quote!(#ident as #name);
    }
}

impl VisitMut for Renamer<'_> {
    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}

    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Use(import) => self.rename_imports(&mut import.tree, None),
            Item::Impl(block) => self.owner = self.scopes.owner(self.module, &block.self_ty),
            _ => {
                if let Some(name) = name_of(item) {
                    self.rename(self.module, name);
                }
            }
        }
        if let (Item::Impl(block @ syn::ItemImpl { trait_: None, .. }), Some(owner)) = (&mut *item, &self.owner) {
            for name in block.items.iter_mut().filter_map(name_of_member) {
                self.rename(owner, name);
            }
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.rename(self.module, &mut pattern.ident);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_generic_param_mut(&mut self, parameter: &mut syn::GenericParam) {
        match parameter {
            syn::GenericParam::Type(parameter) => self.rename(self.module, &mut parameter.ident),
            syn::GenericParam::Const(parameter) => self.rename(self.module, &mut parameter.ident),
            syn::GenericParam::Lifetime(_) => {}
        }
        visit_mut::visit_generic_param_mut(self, parameter);
    }

    // A field and a variable of the same name may get different new names, so the shorthand
    // `Point { x }` is expanded to `Point { x: x }`.
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let visited = visit_arguments(self, call);
        if self.failure.is_ok() {
            self.failure = visited;
        }
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let mut place = self.module.to_vec();
        let last = path.segments.len() - 1;
        for (n, mut segment) in std::mem::take(&mut path.segments).into_iter().enumerate() {
            let inner = step(place.clone(), &segment.ident);
            let next = match &self.owner {
                Some(owner) if segment.ident == "Self" => owner.clone(),
                // A module may have the same name as a function that is imported beside it. Here
                // the module is meant.
                _ if self.scopes.modules.contains(&inner) => inner,
                _ => self.scopes.follow(place.clone(), &segment.ident),
            };
            // A segment that names one of the bundle's modules is dropped, since those modules no
            // longer exist.
            if n == last || !self.scopes.modules.contains(&next) {
                self.rename(&place, &mut segment.ident);
                if n == 0 && PRIMITIVES.iter().any(|name| segment.ident == name) {
                    self.rename(&["std".into()], &mut segment.ident);
                }
                path.segments.push(segment);
            }
            place = next;
        }
    }
}
