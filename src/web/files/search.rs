//! Ranks names for quick open.

use crate::source::file_name;

/// Counts only when nothing matches better.
const SCATTERED: usize = 1000;

/// Lower is better: in the file's name, then anywhere in its path, then as letters in order.
fn rank(path: &str, words: &[&str]) -> Option<usize> {
    let path = path.to_lowercase();
    let name = file_name(&path);
    let rank_word = |word: &&str| {
        let mut letters = path.chars();
        let ranks = [name.starts_with(word), name.contains(word), path.contains(word)];
        let scattered = || word.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(SCATTERED);
        ranks.iter().position(|found| *found).or_else(scattered)
    };
    words.iter().map(rank_word).sum()
}

/// Indices of the paths that match, best first.
pub fn matches<'a>(paths: impl Iterator<Item = &'a str>, typed: &str) -> Vec<usize> {
    let typed = typed.to_lowercase();
    let words: Vec<&str> = typed.split_whitespace().collect();
    let length = |path: &str| if words.is_empty() { 0 } else { path.len() };
    let ranked: std::collections::BinaryHeap<_> =
        paths.enumerate().filter_map(|(index, path)| Some((rank(path, &words)?, length(path), index))).collect();
    let ranked = ranked.into_sorted_vec();
    let worst = ranked.first().map_or(0, |(best, ..)| best / SCATTERED);
    ranked.into_iter().take_while(|(rank, ..)| rank / SCATTERED == worst).map(|(.., index)| index).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn prefers_names_to_folders_and_folders_to_scattered_letters() {
        let paths = ["n/e/t.yaml", "net/port.yaml", "roles/subnet.yaml", "env/Network.yaml", "main.yaml"];
        assert_eq!(super::matches(paths.into_iter(), "net"), [3, 2, 1]);
        assert_eq!(super::matches(paths.into_iter(), "sbnt"), [2]);
        assert_eq!(super::matches(paths.into_iter(), "net env"), [3]);
    }
}
