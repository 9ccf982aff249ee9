//! What an expression is made of, as far as its own file says.

use super::document::Setting;
use super::jinja::may_be_same;
use super::names::Names;
use super::outline::{Outline, Shape};
use super::stand_in::{Needs, is_picky, is_setting};
use crate::source::HashSet;
use crate::template::{Function, Spelling, SubPiece, Version, sub_pieces};

#[derive(Default)]
pub struct Ingredients<'a> {
    /// Each with the YAML that takes its place.
    pub literals: Vec<(usize, String)>,
    pub parameters: Vec<&'a str>,
    pub files: Vec<&'a str>,
    /// Each resource that is read, with the attribute's name and the keys after it. Computed ones are empty.
    pub attributes: Vec<(usize, Vec<&'a str>)>,
}

pub struct Callee {
    pub function: Function,
    pub arguments: usize,
}

impl Callee {
    fn named(name: &str, arguments: usize) -> Option<Self> {
        let function = Spelling::named(name)?.function;
        // Outside conditions, which hold no secrets, these are ordinary keys.
        let is_data = matches!(function, Function::Condition | Function::And | Function::Or | Function::Not);
        (!is_data).then_some(Self { function, arguments })
    }
}

impl Outline {
    /// The call that a part is: by its tag, or as a map with a function's name for its only key.
    pub fn callee_of(&self, part: usize) -> Option<Callee> {
        let part = self.target(part);
        match (&self.0[part].tag, &self.0[part].children[..]) {
            (Some(tag), _) => Callee::named(&format!("Fn::{}", &tag[1..]), part).or(Callee::named(&tag[1..], part)),
            (None, [_, value]) => Callee::named(self.key(*value), self.target(*value)),
            _ => None,
        }
    }

    /// The variables in the text of `Fn::Sub` that name something. Any other `${…}` may be a part of the secret.
    fn variables(&self, text: usize, arguments: usize) -> Vec<&str> {
        let given = self.0[arguments].children.get(1).copied();
        let scopes = [self.values(0, &["Parameters", "Resources"]), Vec::from_iter(given)].concat();
        let is_declared = |name: &str| scopes.iter().any(|scope| !self.values(*scope, &[name]).is_empty());
        let is_attribute = |name: &str| {
            name.split_once('.').is_some_and(|(resource, _)| {
                !self.reached(self.values(0, &["Resources"]), &[resource]).is_empty() && !resource.is_empty()
            })
        };
        let names = sub_pieces(self.text(text)).into_iter();
        let names = names.filter_map(|piece| if let SubPiece::Variable(name) = piece { Some(name) } else { None });
        names
            .filter(|name| Version::Aws.pseudo_parameters().contains(name) || is_declared(name) || is_attribute(name))
            .collect()
    }

    pub fn ingredients(&self, setting: &Setting, hidden: &Names) -> Ingredients<'_> {
        use Function as F;
        let mut found = Ingredients::default();
        let start = Needs { is_picky: hidden.constrained.contains(setting.name), ..Needs::default() };
        let (mut pending, mut seen) = (vec![(setting.part, start)], HashSet::default());
        while let Some((written, needs)) = pending.pop() {
            if !seen.insert(self.target(written)) {
                continue;
            }
            // Jinja's branches, or a tag, can leave a call in a map that is not one.
            let by_key = || Callee::named(self.key(written), self.target(written)).filter(|_| written != setting.part);
            let call = self.callee_of(written).or_else(by_key);
            let part = call.as_ref().map_or(self.target(written), |call| call.arguments);
            let function = call.map(|call| call.function);
            let children = &self.0[part].children;
            let first = self.text(children.first().copied().unwrap_or(part));
            let mut reads: Vec<Vec<&str>> = Vec::new();
            let mut inner = Needs { is_picky: needs.is_picky || function.is_some_and(is_picky), sub: None, ..needs };
            match function {
                Some(F::GetParam | F::ParameterRef) => found.parameters.push(first),
                Some(F::GetFile) => found.files.push(first),
                Some(F::GetResource) => reads.push(vec![first, "OS::stack_id"]),
                Some(F::GetAttr) if children.is_empty() => reads.push(first.splitn(2, '.').collect()),
                Some(F::GetAttr) => reads.push(self.words(children)),
                Some(F::FindInMap) => {
                    let keys = self.words(&children[..children.len().min(3)]);
                    let entries = self.reached(self.values(0, &["Mappings"]), &keys);
                    pending.extend(entries.into_iter().map(|entry| (entry, Needs { is_data: true, ..needs })));
                    pending.extend(children.iter().skip(3).map(|fallback| (*fallback, needs)));
                }
                Some(F::If) => pending.extend(children.iter().skip(1).map(|branch| (*branch, needs))),
                // These name a value that is kept elsewhere.
                Some(F::GetAzs | F::ResourceFacade) => {}
                Some(F::External) if self.values(part, &["Parameters"]).is_empty() => {}
                // Arguments that are themselves a call.
                Some(_) if part != self.target(written) && self.callee_of(part).is_some() => {
                    pending.push((part, inner))
                }
                _ if self.0[part].shape == Shape::Scalar => {
                    inner.sub = if function == Some(F::Sub) { Some(part) } else { needs.sub };
                    let variables = inner.sub.map(|arguments| self.variables(part, arguments)).unwrap_or_default();
                    let is_kept = self.is_blank(part) || !setting.is_sure && hidden.is_harmless(first);
                    found.literals.extend((!is_kept).then(|| (part, self.stand_in(part, inner, &variables))));
                    for name in variables {
                        match name.split_once('.') {
                            Some((resource, attribute)) => reads.push(vec![resource, attribute]),
                            None => found.parameters.push(name),
                        }
                    }
                }
                _ => {
                    if matches!(function, Some(F::Split | F::StrSplit)) && !first.contains(char::is_alphanumeric) {
                        inner.delimiter = first;
                    }
                    let is_map = self.0[part].shape == Shape::Map;
                    let operands = children.iter().filter(|child| !is_map || self.0[**child].key.is_some());
                    for (index, &operand) in operands.enumerate() {
                        let is_plain = self.0[self.target(operand)].shape == Shape::Scalar
                            && self.0[self.target(operand)].tag.is_none();
                        let (key, text) = (self.key(operand), self.text(operand));
                        if !(is_plain
                            && function.is_some_and(|function| is_setting(function, index, key, text, hidden)))
                        {
                            let sub = (function == Some(F::Sub) && index == 0).then_some(part);
                            pending.push((operand, Needs { sub, ..inner }));
                        }
                    }
                }
            }
            for (name, path) in reads.iter().filter_map(|read| read.split_first()) {
                for resource in self.reached(self.values(0, &["resources", "Resources"]), &[name]) {
                    // `OS::Heat::Value` gives back its property.
                    if let ["value", keys @ ..] = path {
                        let properties = self.values(resource, &["properties", "Properties"]);
                        let values = self.narrowed(self.reached(properties, &["value"]), keys);
                        pending.extend(values.into_iter().map(|value| (value, Needs { sub: None, ..needs })));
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
