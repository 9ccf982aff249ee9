//! Where two values differ, whatever the order of their keys.

use crate::dialect::Spelling;
use crate::source::Text;
use crate::value::{Data, MASK, Shape, Value, python};

/// The most of one value that is shown.
const SHOWN_CHARACTERS: usize = 140;
/// Kept before the first difference in a long text.
const CONTEXT_CHARACTERS: usize = 24;
/// A call up to this size is shown whole.
const SMALL_CALL: usize = 110;
/// Differences listed for one field.
pub(super) const MOST_DIFFERENCES: usize = 40;
/// Items of two lists that are each compared with all the others.
const MOST_MATCHED: usize = 200;

#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Key(Text),
    Index(usize),
    Line(usize),
}

#[derive(Clone)]
pub(super) struct Difference {
    pub steps: Vec<Step>,
    pub sides: [Option<Value>; 2],
}

/// Types count, so `1`, `1.0` and `true` differ. Being secret does not.
pub(super) fn same(old: &Value, new: &Value) -> bool {
    match (old.data(), new.data()) {
        _ if old.is_secret() || new.is_secret() => same(&old.revealed(), &new.revealed()),
        (Data::List(old), Data::List(new)) => {
            old.len() == new.len() && old.iter().zip(&**new).all(|(old, new)| same(old, new))
        }
        (Data::Map(old), Data::Map(new)) => {
            old.len() == new.len() && old.iter().all(|(key, old)| new.get(key).is_some_and(|new| same(old, new)))
        }
        (Data::Unknown(old), Data::Unknown(new)) => around_computed(&old.text) == around_computed(&new.text),
        _ => old == new,
    }
}

pub(super) fn same_if_any(old: Option<&Value>, new: Option<&Value>) -> bool {
    old.zip(new).map_or(old.is_none() && new.is_none(), |(old, new)| same(old, new))
}

/// To AWS, `80` and `"80"` are one value, and so are `true` and `"true"`.
pub(super) fn unquoted(value: &Value) -> Value {
    match value.data() {
        _ if value.is_secret() => unquoted(&value.revealed()).sealed_as(text_of(value).unwrap_or(MASK)),
        Data::Str(text) => match (text.parse::<bool>(), python::parse_number(text)) {
            (Ok(flag), _) => flag.into(),
            (_, Some(number)) if python::text(&number) == **text => number,
            _ => value.clone(),
        },
        Data::List(items) => Value::list(items.iter().map(unquoted)),
        Data::Map(entries) => Value::map(entries.iter().map(|(key, item)| (key.clone(), unquoted(item)))),
        _ => value.clone(),
    }
}

/// A hole such as `‹map_merge of port.ip›` describes one argument, and which one depends on the order of keys.
fn around_computed(text: &str) -> (&str, &str) {
    let mut start = 0;
    for (index, hole) in text.split('‹').enumerate() {
        if index > 0 && hole.split('›').next().is_some_and(|label| label.contains(' ')) {
            return (&text[..start], text.rsplit('›').next().unwrap_or_default());
        }
        start += hole.len() + '‹'.len_utf8();
    }
    (text, "")
}

/// At most one more than [`MOST_DIFFERENCES`].
pub(super) fn differences(old: Option<&Value>, new: Option<&Value>) -> Vec<Difference> {
    let mut search = Search::default();
    search.compare(old, new);
    search.found
}

#[derive(Default)]
struct Search {
    steps: Vec<Step>,
    found: Vec<Difference>,
}

impl Search {
    fn within(&mut self, step: Step, old: Option<&Value>, new: Option<&Value>) {
        self.steps.push(step);
        self.compare(old, new);
        self.steps.pop();
    }

    fn compare(&mut self, old: Option<&Value>, new: Option<&Value>) {
        if self.found.len() > MOST_DIFFERENCES || same_if_any(old, new) {
            return;
        }
        let known = self.found.len();
        if let (Some(old), Some(new)) = (old, new) {
            self.descend(old, new);
        }
        if self.found.len() == known {
            self.found.push(Difference { steps: self.steps.clone(), sides: [old.cloned(), new.cloned()] });
        }
    }

    fn descend(&mut self, old: &Value, new: &Value) {
        if let (Some(old_map), Some(new_map)) = (old.as_map(), new.as_map()) {
            let is_call = called(old).or(called(new)).is_some();
            if is_call && (called(old) != called(new) || old.size().max(new.size()) <= SMALL_CALL) {
                return;
            }
            for key in new_map.keys().chain(old_map.keys().filter(|key| !new_map.contains_key(*key))) {
                self.within(Step::Key(key.clone()), old_map.get(key), new_map.get(key));
            }
        } else if let (Some(old), Some(new)) = (old.as_list(), new.as_list()) {
            self.lists(old, new, Step::Index);
        } else if let (Some(old), Some(new)) = (lines(old), lines(new)) {
            self.lists(&old, &new, Step::Line);
        }
    }

    fn lists(&mut self, old: &[Value], new: &[Value], step: fn(usize) -> Step) {
        let head = old.iter().zip(new).take_while(|(old, new)| same(old, new)).count();
        let tail =
            old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| same(old, new)).count();
        let (old, new) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
        // Two single items are known to differ by now.
        let may_match = (2..=MOST_MATCHED).contains(&old.len().max(new.len()));
        let gone = if may_match { unmatched(old, new) } else { (0..old.len()).collect() };
        let come = if may_match { unmatched(new, old) } else { (0..new.len()).collect() };
        if gone.len() == come.len() {
            for (from, to) in gone.iter().zip(&come) {
                self.within(step(head + to), old.get(*from), new.get(*to));
            }
        } else {
            for index in &gone {
                self.within(step(head + index), old.get(*index), None);
            }
            for index in &come {
                self.within(step(head + index), None, new.get(*index));
            }
        }
    }
}

/// The indexes of the items that are not among the others.
fn unmatched(own: &[Value], others: &[Value]) -> Vec<usize> {
    let others: Vec<(u64, &Value)> = others.iter().map(|other| (other.fingerprint(), other)).collect();
    let is_matched = |item: &Value| {
        let wanted = item.fingerprint();
        others.iter().any(|(print, other)| *print == wanted && same(item, other))
    };
    (0..own.len()).filter(|index| !is_matched(&own[*index])).collect()
}

fn text_of(value: &Value) -> Option<&str> {
    value.as_str().or(value.as_unknown().map(|unknown| &*unknown.text))
}

/// Text that is, or is not, known like `model`.
fn like(model: &Value, text: &str) -> Value {
    if model.is_unknown() { Value::unknown_shaped(text, Shape::Text) } else { text.into() }
}

fn lines(value: &Value) -> Option<Vec<Value>> {
    let text = text_of(value).filter(|text| text.trim_end().contains('\n'))?;
    if !value.is_secret() {
        return Some(text.split('\n').map(|line| like(value, line)).collect());
    }
    // Each line keeps its own secret, unless a secret has lines of its own.
    let contents = lines(&value.revealed()).filter(|contents| contents.len() == text.split('\n').count())?;
    let seal = |(content, shown): (Value, &str)| if shown.contains(MASK) { content.sealed_as(shown) } else { content };
    Some(contents.into_iter().zip(text.split('\n')).map(seal).collect())
}

impl Difference {
    pub fn path(&self, field: &str) -> String {
        let mut path = field.to_owned();
        for step in &self.steps {
            path += &match step {
                Step::Key(key) => format!("{}{key}", if path.is_empty() { "" } else { "." }),
                Step::Index(index) => format!("[{index}]"),
                Step::Line(index) => format!(", line {}", index + 1),
            };
        }
        path
    }

    /// What takes the place of a secret, or gives way to one, may be that secret in the open.
    pub fn shown(&self) -> [Option<String>; 2] {
        let [Some(old), Some(new)] = &self.sides else {
            return self.sides.each_ref().map(|side| side.as_ref().map(shown));
        };
        if (old.is_secret() && new.is_known()) || (new.is_secret() && old.is_known()) {
            return [Some(MASK.into()), Some(MASK.into())];
        }
        let shared = text_of(old).zip(text_of(new)).filter(|(old, new)| old.len().max(new.len()) > SHOWN_CHARACTERS);
        let shared =
            shared.map_or(0, |(old, new)| old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count());
        [old, new].map(|side| match text_of(side) {
            Some(text) if shared > CONTEXT_CHARACTERS => {
                let rest = text.chars().skip(shared - CONTEXT_CHARACTERS).take(SHOWN_CHARACTERS);
                Some(shown(&like(side, &['…'].into_iter().chain(rest).collect::<String>())))
            }
            _ => Some(shown(side)),
        })
    }
}

/// The function that a map with one key calls.
fn called(value: &Value) -> Option<&'static str> {
    let map = value.as_map().filter(|map| map.len() == 1)?;
    Some(Spelling::named(map.keys().next()?)?.name)
}

pub(super) fn shown(value: &Value) -> String {
    value.preview(SHOWN_CHARACTERS)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_moved_item_is_matched_whatever_its_keys_order_and_secrecy() {
        let old = [json!({"a": 1, "b": [2]}), json!([[1]]), json!("pin")].map(|item| Value::from(&item));
        let new = [Value::from("pin").sealed(), Value::from(&json!([[true]])), Value::from(&json!({"b": [2], "a": 1}))];
        assert_eq!(unmatched(&old, &new), [1]);
    }
}
