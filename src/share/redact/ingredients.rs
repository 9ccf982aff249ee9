//! What an expression is made of, as far as its own file says.

use super::document::Setting;
use super::jinja::may_be_same;
use super::names::Names;
use super::outline::{Outline, Shape};
use crate::source::HashSet;
use crate::template::{SubPiece, sub_pieces};

#[derive(Default)]
pub struct Ingredients<'a> {
    pub literals: Vec<usize>,
    pub parameters: Vec<&'a str>,
    pub files: Vec<&'a str>,
    /// Each resource that is read, with the attribute's name and the keys after it. Computed ones are empty.
    pub attributes: Vec<(usize, Vec<&'a str>)>,
}

/// The names in `${…}`, without those that only a shell would take.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    sub_pieces(text).into_iter().filter_map(|piece| match piece {
        SubPiece::Variable(name)
            if !name.replace("::", "").contains(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)) =>
        {
            Some(name)
        }
        _ => None,
    })
}

impl Outline {
    pub fn ingredients(&self, setting: &Setting, hidden: &Names) -> Ingredients<'_> {
        let mut found = Ingredients::default();
        let (mut pending, mut seen) = (vec![setting.part], HashSet::default());
        while let Some(written) = pending.pop() {
            let part = self.target(written);
            let children = &self.0[part].children;
            let first = self.text(children.first().copied().unwrap_or(part));
            let called = if written == setting.part { "" } else { self.key(written) };
            let mut reads: Vec<Vec<&str>> = Vec::new();
            match self.0[part].tag.as_deref().unwrap_or(called) {
                _ if !seen.insert(part) => {}
                "get_param" | "Ref" | "!Ref" => found.parameters.push(first),
                "get_file" => found.files.push(first),
                "get_resource" => reads.push(vec![first, "OS::stack_id"]),
                "get_attr" | "Fn::GetAtt" | "!GetAtt" if children.is_empty() => {
                    reads.push(first.splitn(2, '.').collect())
                }
                "get_attr" | "Fn::GetAtt" | "!GetAtt" => reads.push(self.words(children)),
                "Fn::FindInMap" | "!FindInMap" => {
                    let keys = self.words(&children[..children.len().min(3)]);
                    pending.extend(self.reached(self.values(0, &["Mappings"]), &keys));
                    pending.extend(children.iter().skip(3));
                }
                "if" | "Fn::If" | "!If" => pending.extend(children.iter().skip(1)),
                _ if self.0[part].shape == Shape::Scalar => {
                    let is_kept = self.is_blank(part) || !setting.is_sure && hidden.is_harmless(first);
                    found.literals.extend((!is_kept).then_some(part));
                    for name in variables(first) {
                        match name.split_once('.') {
                            Some((resource, attribute)) => reads.push(vec![resource, attribute]),
                            None => found.parameters.push(name),
                        }
                    }
                }
                _ if self.0[part].shape == Shape::Map => pending.extend(children.iter().skip(1).step_by(2)),
                _ => pending.extend(children),
            }
            for (name, path) in reads.iter().filter_map(|read| read.split_first()) {
                for resource in self.reached(self.values(0, &["resources", "Resources"]), &[name]) {
                    // `OS::Heat::Value` gives back its property.
                    if let ["value", keys @ ..] = path {
                        let properties = self.values(resource, &["properties", "Properties"]);
                        pending.extend(self.narrowed(self.reached(properties, &["value"]), keys));
                    }
                    found.attributes.push((resource, path.into()));
                }
            }
        }
        found
    }

    /// The parts of this template's outputs that an attribute of its holder, or of a group of them, may give.
    pub fn outputs_for(&self, path: &[&str]) -> Vec<usize> {
        let outputs = self.members(&["outputs", "Outputs"]);
        let given = |output: usize| {
            let name = self.key(output);
            let is_named = |word: &&str| may_be_same(word, name) || word.rsplit('.').next() == Some(name);
            let keys = match path.iter().position(is_named) {
                Some(at) => &path[at + 1..],
                None if matches!(path, [] | ["", ..] | ["attributes" | "outputs" | "outputs_list", "", ..]) => &[],
                None => return Vec::new(),
            };
            self.narrowed(self.values(output, &["value", "Value"]), keys)
        };
        outputs.into_iter().flat_map(given).collect()
    }

    /// Operands as text; computed ones are empty.
    fn words(&self, operands: &[usize]) -> Vec<&str> {
        let is_call = |operand: usize| self.0[self.target(operand)].tag.is_some();
        operands.iter().map(|operand| if is_call(*operand) { "" } else { self.text(*operand) }).collect()
    }

    /// All that these top-level sections declare.
    pub fn members(&self, sections: &[&str]) -> Vec<usize> {
        self.reached(self.values(0, sections), &[""])
    }

    /// What stands under these keys in turn. An empty key may be any.
    pub fn reached(&self, maps: Vec<usize>, keys: &[&str]) -> Vec<usize> {
        keys.iter().fold(maps, |maps, key| {
            let fits = |written: &str| key.is_empty() || may_be_same(key, written);
            let mut inner = Vec::from_iter(maps.into_iter().flat_map(|map| self.values_where(map, &fits)));
            // Aliases would otherwise multiply at each step.
            inner.sort_unstable();
            inner.dedup();
            inner
        })
    }

    /// Follows keys into expressions for as long as they are written out.
    fn narrowed(&self, mut parts: Vec<usize>, keys: &[&str]) -> Vec<usize> {
        for key in keys.iter().take_while(|key| !key.is_empty()) {
            let inner = self.reached(parts.clone(), &[key]);
            if inner.is_empty() || parts.len() > 1 {
                break;
            }
            parts = inner;
        }
        parts
    }
}
