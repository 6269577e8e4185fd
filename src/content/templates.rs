//! Inheritance: each template after its parents, and its patches after itself.

use rustc_hash::FxHashSet;

use super::layers::Merged;
use super::node::{Node, Tag};
use super::resolver::Resolver;
use super::{Diagnostic, Template};
use crate::schema::{Kind, cycle_text};

/// The most ancestors that a template with several parents may have, since they are all laid anew.
const MAX_MIXED_ANCESTORS: usize = 256;

#[derive(Default)]
struct Lineage<'a> {
    /// Each with the node that names it.
    parents: Vec<(usize, &'a Node)>,
    lacks_parent: bool,
}

pub fn resolve(resolver: &mut Resolver<'_>) -> Vec<Template> {
    let definitions = &resolver.documents.templates;
    let mut lineages: Vec<_> = definitions.values().map(|d| lineage(resolver, &d.layers)).collect();
    let mut all = vec![Merged::lost(); definitions.len()];
    for at in parents_first(resolver, &mut lineages) {
        let Lineage { parents, lacks_parent } = &lineages[at];
        let mut merged = parents.first().map_or_else(Merged::default, |&(first, _)| all[first].clone());
        merged.lacks_parent |= *lacks_parent || parents.iter().any(|&(parent, _)| all[parent].lacks_parent);
        let mixed_in = mixed_in(&lineages, at).unwrap_or_else(|| {
            let message =
                format!("a template with several parents can have at most {MAX_MIXED_ANCESTORS} ancestors");
            resolver.errors.extend((!merged.lacks_parent).then(|| parents[1].1.error(message)));
            merged.lacks_parent = true;
            Vec::new()
        });
        for layer in mixed_in.into_iter().chain([at]).flat_map(|at| &definitions[at].layers) {
            merged.apply(resolver, layer);
        }
        if !resolver.has_room_for(&merged, &definitions[at].place) {
            all.fill(Merged::lost());
            break;
        }
        all[at] = merged;
    }
    let mut templates = Vec::with_capacity(all.len());
    for (((id, definition), merged), Lineage { parents, .. }) in definitions.iter().zip(all).zip(lineages) {
        let (place, spawns) = (definition.place.clone(), !is_abstract(resolver, &definition.layers));
        if spawns {
            merged.check_together(resolver, &place);
        }
        templates.push(Template {
            id: id.clone(),
            is_abstract: !spawns,
            properties: merged.property_values(resolver, &place, spawns),
            components: merged
                .components
                .keys()
                .filter_map(|&id| merged.component(resolver, id, spawns))
                .collect(),
            parents: parents
                .iter()
                .filter_map(|&(at, _)| Some(definitions.get_index(at)?.0.clone()))
                .collect(),
            place,
            merged,
        });
    }
    templates
}

/// What the last layer that speaks of it says. It is not inherited.
fn is_abstract(resolver: &mut Resolver<'_>, layers: &[Node]) -> bool {
    layers.iter().filter_map(|layer| layer.get("abstract")).fold(false, |_, flag| {
        !flag.is_empty() && flag.read(Kind::Bool, "abstract", &mut resolver.errors) != Some(false.into())
    })
}

/// The parents that a template names. A patch replaces them, or adds to them with `!append`.
fn lineage<'a>(resolver: &mut Resolver<'_>, layers: &'a [Node]) -> Lineage<'a> {
    let mut lineage = Lineage::default();
    for extends in layers.iter().filter_map(|layer| layer.get("extends")) {
        match extends.tag {
            Some(Tag::Append) => {}
            None | Some(Tag::Remove) if extends.tag.is_none() || extends.is_blank() => {
                lineage.parents.clear()
            }
            _ => resolver
                .errors
                .push(extends.error("`extends` takes only `!append` with ids, or a bare `!remove`")),
        }
        for node in extends.one_or_many() {
            let id = node.read_untagged(Kind::Key, "extends", &mut resolver.errors);
            match id.and_then(|id| resolver.template(&id, node)) {
                Some(parent) => lineage.parents.push((parent, node)),
                None => lineage.lacks_parent = true,
            }
        }
    }
    lineage
}

/// An order with parents before their children. Each link that closes a cycle is reported and cut.
fn parents_first(resolver: &mut Resolver<'_>, lineages: &mut [Lineage<'_>]) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        OnPath(usize),
        Done,
    }
    let mut visits = vec![Visit::New; lineages.len()];
    let mut order = Vec::with_capacity(lineages.len());
    for start in 0..lineages.len() {
        // Each template on the way, with the number of its parents that are dealt with.
        let mut path = if visits[start] == Visit::New { vec![(start, 0)] } else { Vec::new() };
        while let Some(&(at, next)) = path.last() {
            let depth = path.len() - 1;
            visits[at] = Visit::OnPath(depth);
            match lineages[at].parents.get(next).map(|&(parent, node)| (parent, node, visits[parent])) {
                Some((parent, _, Visit::New)) => path.push((parent, 0)),
                Some((_, _, Visit::Done)) => path[depth].1 += 1,
                Some((_, node, Visit::OnPath(from))) => {
                    let error = cycle(resolver, &path[from..], node);
                    resolver.errors.push(error);
                    lineages[at].parents.remove(next);
                    lineages[at].lacks_parent = true;
                }
                None => {
                    visits[at] = Visit::Done;
                    order.push(at);
                    path.pop();
                }
            }
        }
    }
    order
}

fn cycle(resolver: &Resolver<'_>, members: &[(usize, usize)], link: &Node) -> Diagnostic {
    let name =
        |&(at, _): &(usize, usize)| resolver.documents.templates.get_index(at).map(|(id, _)| id.label());
    let names = cycle_text(members.iter().filter_map(name));
    link.error(format!("templates extend each other in a cycle: {names}"))
        .help("take one of them out of `extends`".to_owned())
}

/// The templates that the parents after the first bring, parents first. One that is reached in two ways counts
/// once, so that a later parent does not undo an earlier one's changes to an ancestor that they share.
fn mixed_in(lineages: &[Lineage<'_>], at: usize) -> Option<Vec<usize>> {
    fn visit(
        lineages: &[Lineage<'_>],
        at: usize,
        seen: &mut FxHashSet<usize>,
        order: &mut Vec<usize>,
    ) -> Option<()> {
        if seen.insert(at) {
            (seen.len() <= MAX_MIXED_ANCESTORS).then_some(())?;
            lineages[at].parents.iter().try_for_each(|&(parent, _)| visit(lineages, parent, seen, order))?;
            order.push(at);
        }
        Some(())
    }
    let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
    if let [(first, _), others @ ..] = &lineages[at].parents[..]
        && !others.is_empty()
    {
        visit(lineages, *first, &mut seen, &mut Vec::new())?;
        others.iter().try_for_each(|&(parent, _)| visit(lineages, parent, &mut seen, &mut order))?;
    }
    Some(order)
}
