//! Makes one value fit a new type, losing as little of it as it can.

use rustc_hash::FxHashMap;

use crate::schema::{Context, Kind, Mismatch, Type, Value, conform};

/// What of `value` fits `ty`, and the first reason why some of it did not.
pub fn fit(ty: &Type, mut value: Value, context: Context<'_>) -> (Option<Value>, Option<Mismatch>) {
    let mut reason = None;
    loop {
        let mismatches = match conform(ty, value.clone(), context) {
            Ok(value) => return (Some(value), reason),
            Err(mismatches) => mismatches,
        };
        let paths: Vec<_> = mismatches.iter().map(|mismatch| &mismatch.path.0[..]).collect();
        reason = reason.or_else(|| mismatches.first().cloned());
        match prune(value.clone(), &paths) {
            Some(rest) if rest != value => value = rest,
            _ => return (None, reason),
        }
    }
}

/// `value` without what lies at these paths.
fn prune(value: Value, paths: &[&[Value]]) -> Option<Value> {
    let mut below = FxHashMap::<_, Vec<_>>::default();
    for path in paths {
        let (key, rest) = path.split_first()?;
        below.entry(key).or_default().push(rest);
    }
    let is_list = matches!(value, Value::List(_));
    let kept = value.into_entries().into_iter().filter_map(|(key, item)| match below.get(&key) {
        Some(paths) => Some((key, prune(item, paths)?)),
        None => Some((key, item)),
    });
    Some(if is_list { Value::List(kept.map(|(_, item)| item).collect()) } else { Value::Map(kept.collect()) })
}

/// Changes `new` so that filling in defaults leaves nil where `old` already had a field that could be nil.
pub fn keep_nils(new: &mut Type, old: &Type) {
    match (&mut new.kind, &old.kind) {
        (_, Kind::Optional(old)) => keep_nils(new, old),
        (Kind::Optional(new), _) => keep_nils(new, old),
        (Kind::List(new), Kind::List(old)) | (Kind::Map(_, new), Kind::Map(_, old)) => keep_nils(new, old),
        (Kind::Record(fields), Kind::Record(_)) => {
            for field in fields {
                let Some(old) = old.child(&Value::Text(field.name.clone())) else { continue };
                if old.allows_nil() && field.ty.allows_nil() {
                    (field.ty.default, field.ty.required) = (Value::Nil, false);
                }
                keep_nils(&mut field.ty, old);
            }
        }
        _ => {}
    }
}

/// Whether a value of this type can stop fitting because a template is gone.
pub fn names_templates(ty: &Type) -> bool {
    match &ty.kind {
        Kind::Template => true,
        Kind::List(inner) | Kind::Optional(inner) => names_templates(inner),
        Kind::Map(key, item) => names_templates(key) || names_templates(item),
        Kind::Record(fields) => fields.iter().any(|field| names_templates(&field.ty)),
        _ => false,
    }
}
