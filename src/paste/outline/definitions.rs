//! Finds sections and definitions among lines that have no indentation.
//!
//! Every definition but a condition has one key that it cannot lack: `type` or `value`. Its name is an earlier key that
//! has no value on its line and is followed by one of the section's keywords.

use std::ops::Range;

use crate::dialect::aws::account_type;
use crate::dialect::{Function, Spelling};
use crate::paste::lines::{Line, unquoted};
use crate::paste::words::{Section, is, value_of};
use crate::project::has_yaml_ending;

/// Keys under which a group defines its members, as a resource is defined.
const MEMBER_KEYS: [&str; 2] = ["resource_def", "resource"];
const PARAMETER_TYPES: [&str; 5] = ["string", "number", "json", "comma_delimited_list", "boolean"];

/// Indexes into the lines that were searched.
#[derive(Clone, Copy, Debug)]
pub(in crate::paste) struct Definition {
    pub name: usize,
    /// The line with its `type` or `value`.
    pub main: usize,
}

/// Each section's lines, without its key. Properties may bear a section's name too, so a definition must follow.
pub(super) fn sections(lines: &[Line]) -> Vec<(Section, Range<usize>)> {
    let mut found: Vec<(Section, Range<usize>)> = Vec::new();
    let mut is_open = false;
    let last_mains = Section::ALL.map(|section| {
        lines
            .iter()
            .rposition(|line| section == Section::Conditions || is_main(section, *line) || inline(section, *line))
    });
    for (index, line) in lines.iter().enumerate() {
        let Some(key) = line.opening_key() else { continue };
        let section = Section::named(key).filter(|section| {
            let style = |line: &Line| line.content().starts_with(char::is_uppercase);
            let is_new = |(seen, range): &(Section, Range<usize>)| {
                seen != section && style(&lines[range.start - 1]) == style(line)
            };
            found.iter().all(is_new)
                && last_mains[*section as usize] > Some(index)
                && starts_with_definition(*section, &lines[index + 1..])
        });
        // These hold maps that look like definitions, and may stand between the sections that matter.
        let after_declarations =
            found.last().is_some_and(|(last, _)| matches!(last, Section::Parameters | Section::Conditions));
        let is_other = after_declarations && matches!(key, "Mappings" | "Metadata" | "Rules" | "parameter_groups");
        if is_open && (section.is_some() || is_other) {
            found.last_mut().into_iter().for_each(|(_, range)| range.end = index);
            is_open = false;
        }
        if let Some(section) = section {
            found.push((section, index + 1..lines.len()));
            is_open = true;
        }
    }
    found
}

fn starts_with_definition(section: Section, lines: &[Line]) -> bool {
    let is_loop = |line: &Line| line.key().is_some_and(|key| key.starts_with("Fn::ForEach"));
    match section {
        Section::Conditions => !lines.is_empty() && is_condition(lines, 0, true),
        _ => lines.first().is_some_and(|first| is_loop(first) || inline(section, *first) || is_name(section, lines, 0)),
    }
}

pub(in crate::paste) fn definitions(section: Section, lines: &[Line]) -> Vec<Definition> {
    if section == Section::Conditions {
        let names = (0..lines.len()).filter(|index| is_condition(lines, *index, *index == 0));
        return names.map(|name| Definition { name, main: name }).collect();
    }
    let mut found: Vec<Definition> = Vec::new();
    // Those followed by a keyword that data seldom has are trusted over the rest.
    let (mut likely, mut possible): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    let mut awaits_member = false;
    // Inside an output, data may be a map of `name: {value: ...}` too. Only its first entry shows that it is data.
    let mut is_in_data = false;
    for (index, line) in lines.iter().enumerate() {
        let name = if inline(section, *line) && !is_child(lines, index) {
            index
        } else if is_name(section, lines, index) {
            let next = lines[index + 1].key().unwrap_or_default();
            let is_common = ["description", "metadata", "condition", "version"].iter().any(|word| is(next, word));
            is_in_data = section == Section::Outputs && is(next, "value") && (is_in_data || is_child(lines, index));
            if is_in_data {
                continue;
            }
            let is_doubtful = is_child(lines, index) || (section == Section::Resources && is_common);
            if is_doubtful { &mut possible } else { &mut likely }.push(index);
            continue;
        } else if is_main(section, *line) || is_custom_type(section, lines, index) {
            let adjacent = possible.last().filter(|name| section == Section::Resources && **name + 1 == index).copied();
            let doubtful =
                possible.last().copied().filter(|name| section != Section::Outputs || !is_child(lines, *name));
            let Some(name) = adjacent.or(likely.last().copied()).or(doubtful) else { continue };
            let key = lines[name].key().unwrap_or_default();
            if section == Section::Resources
                && MEMBER_KEYS.contains(&key)
                && (awaits_member || key != "resource" || likely.first().is_some_and(|outer| *outer < name))
            {
                for names in [&mut likely, &mut possible] {
                    names.truncate(names.partition_point(|candidate| *candidate < name));
                }
                awaits_member = false;
                continue;
            }
            awaits_member = line.text.contains("ScalingGroup");
            name
        } else {
            continue;
        };
        found.push(Definition { name, main: index });
        likely.clear();
        possible.clear();
    }
    found
}

/// The line above has no value yet, so this one is a part of it.
fn is_child(lines: &[Line], index: usize) -> bool {
    let opens = |line: Line| {
        let item = line.from(line.text.trim_start_matches([' ', '-']));
        item.opening_key().is_some() || item.entry().is_some_and(|(_, value)| value.starts_with(['|', '>']))
    };
    index > 0 && opens(lines[index - 1])
}

fn is_name(section: Section, lines: &[Line], index: usize) -> bool {
    let is_keyword = |key: &str| section.has_keyword(key);
    let Some((key, next)) = lines[index].opening_key().zip(lines.get(index + 1).and_then(|next| next.key())) else {
        return false;
    };
    // A parameter may well be called `description`; a `default` with nothing after it is no name.
    let may_be_keyword = !["default", "value", "schema"].iter().any(|word| is(key, word)) || index == 0;
    is_keyword(next)
        && Spelling::named(key).is_none()
        && (!is_keyword(key) || (may_be_keyword && section != Section::Resources))
}

fn is_main(section: Section, line: Line) -> bool {
    match section {
        Section::Outputs => value_of(line, "value").is_some(),
        _ => value_of(line, "type").is_some_and(|name| is_type(section, unquoted(name.trim_end_matches(',')))),
    }
}

fn is_type(section: Section, name: &str) -> bool {
    match section {
        Section::Parameters => account_type(name).is_some() || PARAMETER_TYPES.iter().any(|word| is(name, word)),
        _ => !name.contains([' ', '{']) && (name.contains("::") || has_yaml_ending(name)),
    }
}

/// An environment can map any word to a template.
fn is_custom_type(section: Section, lines: &[Line], index: usize) -> bool {
    let is_word = value_of(lines[index], "type").is_some_and(|name| !name.is_empty() && !name.contains([' ', '{']));
    let next = lines.get(index + 1).and_then(|next| next.key()).unwrap_or_default();
    section == Section::Resources
        && is_word
        && (is(next, "properties") || is(next, "depends_on"))
        && is_child(lines, index)
}

/// A whole definition on one line: `name: {type: string}`.
fn inline(section: Section, line: Line) -> bool {
    let is_flow = line.entry().is_some_and(|(key, value)| value.starts_with('{') && !section.has_keyword(key));
    is_flow
        && flow_entries(line).next().is_some_and(|first| first.key().is_some_and(|key| section.has_keyword(key)))
        && flow_entries(line).any(|entry| is_main(section, entry))
}

/// The outermost entries of `name: {key: value, ...}`, each as a line of its own.
pub(super) fn flow_entries(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let value = line.entry().map_or(line.text, |(_, value)| value);
    let inner = value.strip_prefix('{').map_or(&value[..0], |inner| inner.strip_suffix('}').unwrap_or(inner));
    let mut depth = 0;
    let parts = inner.split(move |character| {
        depth += i32::from(matches!(character, '{' | '[')) - i32::from(matches!(character, '}' | ']'));
        character == ',' && depth == 0
    });
    parts.map(move |text| Line { start: line.range_of(text).start, text })
}

fn is_condition(lines: &[Line], index: usize, is_first: bool) -> bool {
    let Some((key, value)) = lines[index].entry() else { return false };
    let start = if value.is_empty() { lines.get(index + 1).map_or("", |next| next.content()) } else { value };
    let word = unquoted(
        start.trim_start_matches(['{', ' ']).split([' ', '[']).next().unwrap_or_default().trim_end_matches(':'),
    );
    let tagged = word.strip_prefix('!').map(|short| format!("Fn::{short}"));
    let decides = Spelling::named(tagged.as_deref().unwrap_or(word)).is_some_and(|spelling| {
        use Function::{And, Contains, Equals, GetParam, Not, Or, Yaql};
        // The data of a `yaql` call reads parameters in the same way, most often on one line.
        let is_flag = spelling.function == GetParam && (value.is_empty() || is_first || !within_yaql(lines, index));
        is_flag || matches!(spelling.function, Equals | Not | And | Or | Contains | Yaql)
    });
    let is_constant = word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    let is_argument = Spelling::named(key).is_some() || matches!(key, "data" | "expression");
    (decides || is_constant) && !is_argument && (is_first || !is_child(lines, index))
}

fn within_yaql(lines: &[Line], index: usize) -> bool {
    lines[index.saturating_sub(6)..index].iter().any(|line| line.opening_key() == Some("data"))
}
