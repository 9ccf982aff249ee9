//! An architecture as text, for tests and for checking it against a template.

use super::{Architecture, Presence};

impl Architecture {
    /// A line for each thing, and then for each link. `?` marks what is undecided.
    pub fn outline(&self) -> Vec<String> {
        let mark = |is_undecided: bool| if is_undecided { "?" } else { "" };
        let mut lines = Vec::new();
        for thing in &self.things {
            let mut words =
                vec![format!("{:?} {}{}", thing.kind, thing.name, mark(thing.presence == Presence::Undecided))];
            words.extend((thing.presence == Presence::Existing).then(|| "existing".into()));
            words.extend(thing.count.iter().map(|count| format!("×{count}")));
            words.extend(thing.exposure.map(|exposure| format!("{exposure:?}")));
            words.extend(thing.parent.map(|parent| format!("in {}", self.things[parent].name)));
            words.extend(thing.details.iter().map(|line| format!("({line})")));
            words.extend(thing.badges.iter().map(|badge| format!("[{}]{}", badge.text, mark(badge.is_undecided))));
            lines.push(words.join(" "));
        }
        for link in &self.links {
            let from = &self.things[link.from].name;
            let to = &self.things[link.to].name;
            let line = format!("{from} -{:?}{}-> {to} {}", link.kind, mark(link.is_undecided), link.labels.join(", "));
            lines.push(line.trim_end().into());
        }
        lines
    }
}
