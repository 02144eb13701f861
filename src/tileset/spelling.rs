//! Finds the likely typo.

/// Longer names are not compared: the cost is the product of the lengths.
const MAX_NAME_BYTES: usize = 200;

/// `; did you mean "x"?` for the closest of the `known` names, or nothing if none is close.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let tolerance = (lower.chars().count() / 3).min(3);
    known
        .into_iter()
        .filter(|&other| other != name && name.len().max(other.len()) <= MAX_NAME_BYTES)
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| format!("; did you mean \"{other}\"?"))
        .unwrap_or_default()
}

/// The likely typo, or else all of the `known` names.
pub(crate) fn typo_or_choices(name: &str, known: &[&str]) -> String {
    or_remedy(suggestion(name, known.iter().copied()), &format!("use {}", known.join(", ")))
}

/// A [`suggestion`], or `; remedy` if it found nothing.
pub(crate) fn or_remedy(hint: String, remedy: &str) -> String {
    if hint.is_empty() { format!("; {remedy}") } else { hint }
}
