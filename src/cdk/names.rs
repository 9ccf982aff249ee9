//! Construct paths as people think of them: from the stack down, without filler and hashes.

use super::Construct;
use crate::source::Text;

/// A deeper path is cut short, so that walking the tree needs little stack.
pub(super) const MOST_STEPS: usize = 40;
/// What the CDK puts in the ids of some things that a stack has only one of.
const SINGLETON_MARK: &str = "MnL3mNNYN";

/// For the paths of one stack's resources.
pub(super) fn constructs(paths: Vec<Option<Text>>) -> Vec<Option<Construct>> {
    let all_steps = Vec::from_iter(paths.iter().map(|path| steps(path.as_deref().unwrap_or_default())));
    let stack = stack_length(&all_steps);
    let mut constructs = Vec::new();
    for (path, steps) in paths.iter().zip(&all_steps) {
        let Some(path) = path.clone().filter(|_| !steps.is_empty()) else {
            constructs.push(None);
            continue;
        };
        let steps = Vec::from_iter(steps[stack..].iter().map(|step| (*step).to_owned()));
        constructs.push(Some(Construct { path, title: title(&steps).into(), steps }));
    }
    constructs
}

/// What people are shown for the construct at the end of these steps.
pub fn title(steps: &[String]) -> String {
    Vec::from_iter(steps.iter().map(|step| without_hashes(step))).join("/")
}

/// `Resource` and `Default` name the child that a construct is mainly about.
fn steps(path: &str) -> Vec<&str> {
    let is_filler = |step: &str| matches!(step, "" | "Resource" | "Default") || step.ends_with(".NestedStackResource");
    let steps = path.split('/').filter(|step| !is_filler(step));
    steps.map(|step| step.strip_suffix(".NestedStack").unwrap_or(step)).take(MOST_STEPS).collect()
}

/// How many steps all the paths start with. Stages and nested stacks make that more than one.
fn stack_length(paths: &[Vec<&str>]) -> usize {
    let mut paths = paths.iter().filter(|steps| !steps.is_empty());
    let Some(first) = paths.next() else { return 0 };
    let mut length = first.len() - 1;
    for steps in paths {
        let shared = first.iter().zip(steps).take_while(|(one, other)| one == other).count();
        length = length.min(shared).min(steps.len() - 1);
    }
    length
}

fn without_hashes(step: &str) -> String {
    let mut plain = String::new();
    for piece in step.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        plain += before_hash(word, 32, 'a'..='f').or_else(|| before_hash(word, 8, 'A'..='F')).unwrap_or(word);
        plain += &piece[word.len()..];
    }
    plain.replace(SINGLETON_MARK, "")
}

/// A hash has both digits and letters, so that a date or a word at the end of a name stays.
fn before_hash(word: &str, length: usize, letters: std::ops::RangeInclusive<char>) -> Option<&str> {
    let (start, hash) = word.split_at_checked(word.len().checked_sub(length)?)?;
    let digits = hash.chars().filter(char::is_ascii_digit).count();
    let letters = hash.chars().filter(|letter| letters.contains(letter)).count();
    let is_hash = digits > 0 && letters > 0 && digits + letters == length;
    (is_hash && !start.is_empty()).then_some(start)
}

#[cfg(test)]
mod tests {
    fn titles(paths: &[&str]) -> Vec<String> {
        let constructs = super::constructs(paths.iter().map(|path| Some((*path).into())).collect());
        constructs.into_iter().map(|found| found.map(|found| found.title.to_string()).unwrap_or_default()).collect()
    }

    #[test]
    fn leaves_out_the_stack_and_filler() {
        assert_eq!(titles(&["Prod/App/Fn/Resource", "Prod/App/Fn/Role/Resource"]), ["Fn", "Fn/Role"]);
        assert_eq!(titles(&["A/Api/Default/x/Resource", "A/Db.NestedStack/Db.NestedStackResource"]), ["Api/x", "Db"]);
        assert_eq!(titles(&["Resource", "/", "Lone"]), ["", "", "Lone"]);
    }

    #[test]
    fn leaves_out_hashes_but_not_numbers() {
        let paths =
            ["A/Tidy0123456789abcdef0123456789abcdef", "A/from AJobs0BA8D2FB:80", "A/Log20240101", "A/é1234567A"];
        assert_eq!(titles(&paths), ["Tidy", "from AJobs:80", "Log20240101", "é"]);
    }
}
