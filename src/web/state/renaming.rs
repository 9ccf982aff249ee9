//! What goes by a name follows it when it changes: values, what-ifs, the selection and the view.

use std::rc::Rc;

use super::{Session, State};
use crate::scene::Focus;
use crate::source::HashMap;
use crate::trace::{Kind, Selection};

impl Session {
    /// Moves the form's value or the what-if to the new name.
    pub(super) fn rename_setting(&mut self, old: &Selection, new: &str) {
        let request = &mut self.workspace.request;
        match old.kind {
            _ if !old.stack.is_empty() => {}
            Kind::Parameter => {
                // A value that waited under the new name was typed for another parameter.
                request.values.remove(new);
                request.secret_values.remove(new);
                let Some(value) = request.values.remove(&old.name) else { return };
                request.values.insert(new.into(), value);
                if request.secret_values.remove(&old.name) {
                    request.secret_values.insert(new.into());
                } else if self.public_names.contains(&old.name) {
                    Rc::make_mut(&mut self.public_names).insert(new.into());
                }
            }
            Kind::Condition => {
                if let Some(value) = request.forced_conditions.remove(&old.name) {
                    request.forced_conditions.insert(new.into(), value);
                }
            }
            Kind::Resource | Kind::Output | Kind::Import | Kind::Template => {}
        }
    }
}

impl State {
    /// Keeps the user looking at the same things.
    pub(super) fn rename_in_view(&mut self, old: &Selection, new: &str) {
        let inner = old.inner_stack();
        let rename_stack = |stack: &mut Vec<String>| {
            if old.kind == Kind::Resource && stack.starts_with(&inner) {
                stack[old.stack.len()] = new.into();
            }
        };
        let view = &mut self.session.view;
        let focuses = view.focus.iter_mut().chain(view.other_focuses.iter_mut().map(|(_, focus)| focus));
        let focused = focuses.filter_map(|focus| match focus {
            Focus::Item(item) | Focus::Property(item, _) => Some(item),
            Focus::Named(_) => None,
        });
        for selection in self.selection.iter_mut().chain(focused) {
            rename_stack(&mut selection.stack);
            if selection == old {
                selection.name = new.into();
            }
        }
        rename_stack(&mut view.stack);
        for path in view.open.iter_mut().chain(&mut view.filters.resources).chain(&mut view.filters.exceptions) {
            let mut stack = path.split('/').map(String::from).collect();
            rename_stack(&mut stack);
            *path = stack.join("/");
        }
    }

    /// Typing over a declaration's name is a rename too: it shows as one name changing in its place.
    pub(super) fn follow_retyped_name(&mut self, kind: Kind, before: &[String], now: &[String]) {
        let differing = Vec::from_iter(before.iter().zip(now).filter(|(old, new)| old != new));
        let [(old, new)] = differing[..] else { return };
        let request = &self.session.workspace.request;
        let has_setting = match kind {
            Kind::Condition => request.forced_conditions.contains_key(old),
            _ => request.values.contains_key(old) && !request.values.contains_key(new),
        };
        if self.is_typing && before.len() == now.len() && has_setting {
            self.session.rename_setting(&Selection::new(kind, old), new);
        }
    }
}

/// The change of words that turns `from` into `to`, made in `edited`, a later version of `from`.
/// `None` if the edits leave it unclear which words are meant.
pub(super) fn carry_over(from: &str, to: &str, edited: &str) -> Option<String> {
    let [from, to, edited] = [from, to, edited].map(words);
    if from.len() != to.len() {
        return None;
    }
    // For each word, what each of its occurrences becomes.
    let mut becomes: HashMap<&str, Vec<&str>> = HashMap::default();
    for (old, new) in from.iter().zip(&to) {
        becomes.entry(old).or_default().push(new);
    }
    becomes.retain(|old, news| news.iter().any(|new| new != old));
    let mut merged = edited.clone();
    for (old, news) in becomes {
        let places = Vec::from_iter((0..edited.len()).filter(|index| edited[*index] == old));
        let is_always_the_same = news.iter().all(|new| *new == news[0]);
        if places.len() != news.len() && !is_always_the_same {
            return None;
        }
        for (place, new) in places.into_iter().zip(news.iter().cycle()) {
            merged[place] = new;
        }
    }
    Some(merged.concat())
}

/// Names and paths, and the runs of other characters between them.
fn words(text: &str) -> Vec<&str> {
    let is_in_name = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"_-./".contains(byte);
    let runs = text.as_bytes().chunk_by(|a, b| is_in_name(a) == is_in_name(b));
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::carry_over;

    #[test]
    fn takes_a_rename_back_in_text_that_has_been_edited_since() {
        let merged = carry_over("n: 6\nb: é", "count: 6\nb: é", "n: 7\nb: é\nc: {get_param: n}");
        assert_eq!(merged.unwrap(), "count: 7\nb: é\nc: {get_param: count}");
    }

    #[test]
    fn leaves_a_namesake_alone_or_gives_up() {
        assert_eq!(carry_over("n: n", "count: n", "# a\nn: n").unwrap(), "# a\ncount: n");
        assert_eq!(carry_over("n: n", "count: n", "n: n n"), None);
    }
}
