//! "Did you mean".

use unicode_normalization::UnicodeNormalization;

const MOST_LISTED: usize = 12;
/// Comparing takes time in proportion to the length.
const MOST_COMPARED_CHARS: usize = 100;
/// A shorter name is part of too many others.
const SHORTEST_PART: usize = 4;

/// Help for a name that is not among `known`: the closest one, or else the choices.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    did_you_mean(wrong, &known).or_else(|| choices(known.iter().map(S::as_ref).collect()))
}

/// Names the closest of `known`, if one is close.
pub fn did_you_mean<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let plain = |name: &str| name.nfc().take(MOST_COMPARED_CHARS).collect::<String>().to_lowercase();
    let lowered = plain(wrong);
    let distance = |name: &str| {
        let name = plain(name);
        let edits = strsim::osa_distance(&lowered, &name);
        let is_part = name.len().min(lowered.len()) >= SHORTEST_PART
            && (name.contains(&lowered) || lowered.contains(&name));
        (is_part || edits <= (name.len().max(lowered.len()) + 1) / 3).then_some(edits)
    };
    let close = |name: S| Some((distance(name.as_ref())?, name.as_ref().to_owned()));
    let (_, name) = known.into_iter().filter_map(close).min()?;
    // macOS writes `é` in file names as two characters, and keyboards type it as one.
    let looks_the_same = name != wrong && name.nfc().eq(wrong.nfc());
    let remark = if looks_the_same { ", whose accents are encoded differently" } else { "" };
    Some(format!("did you mean `{name}`{remark}?"))
}

fn choices(mut names: Vec<&str>) -> Option<String> {
    names.sort_unstable();
    let more = names.len().saturating_sub(MOST_LISTED);
    names.truncate(MOST_LISTED);
    let tail = if more > 0 { format!(" and {more} more") } else { String::new() };
    (!names.is_empty()).then(|| format!("the choices are {}{tail}", names.join(", ")))
}
