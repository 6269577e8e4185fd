//! "Did you mean".

const MOST_LISTED: usize = 12;

/// Help for a name that is not among `known`: the closest one, or else the choices.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    let lowered: String = wrong.to_lowercase().chars().take(100).collect();
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::osa_distance(&lowered, &name);
        let is_part =
            name.len().min(lowered.len()) >= 4 && (name.contains(&lowered) || lowered.contains(&name));
        (is_part || edits <= (name.len().max(lowered.len()) + 1) / 3).then_some(edits)
    };
    let closest = known.iter().filter_map(|name| Some((distance(name.as_ref())?, name.as_ref()))).min();
    if let Some((_, name)) = closest {
        return Some(format!("did you mean `{name}`?"));
    }
    let mut names: Vec<&str> = known.iter().map(S::as_ref).collect();
    names.sort_unstable();
    let more = names.len().saturating_sub(MOST_LISTED);
    names.truncate(MOST_LISTED);
    let tail = if more > 0 { format!(" and {more} more") } else { String::new() };
    (!names.is_empty()).then(|| format!("the choices are {}{tail}", names.join(", ")))
}
