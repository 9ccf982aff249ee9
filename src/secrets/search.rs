//! Follows each hidden parameter back to every place that its value may come from, on any branch.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::copies::{Values, add_value};
use super::declarations::{is_among, says_hidden};
use super::source::{Contents, Purpose, Source};
use super::{Mark, Secrecy, WITHHELD};
use crate::diagnostic::closest;
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::dialect::{Function, Spelling};
use crate::environment::is_built_in;
use crate::source::{FileId, HashMap, HashSet, Text, resolve_path};
use crate::yaml;
use crate::yaml::outline::{Outline, ROOT};

/// Past these, a whole value counts as secret rather than a part of it. Parts could multiply at each step.
const LONGEST_PATH: usize = 8;
const MOST_PATHS: usize = 50_000;

/// The keys that lead to a part of a value.
type Path = Vec<Text>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Parameter(Text),
    Output(Text),
    Written { source: usize, part: usize, is_expression: bool },
}

/// Something that gives a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lead {
    origin: Origin,
    path: Path,
    /// It is only worked into the secret, as a scheme into an address. Its copies elsewhere are no secret.
    is_ingredient: bool,
}

#[derive(Default)]
pub struct Found {
    pub names: BTreeMap<Text, Secrecy>,
    pub marks: HashMap<FileId, Vec<Mark>>,
    pub values: Values,
}

pub struct Search<'a> {
    sources: &'a [Rc<Source>],
    /// Each with the name of the parameter that it feeds.
    pending: Vec<(Lead, Text)>,
    seen: HashSet<Lead>,
    /// The look-ups in mappings that have been followed, each as a lead to the mappings with its keys.
    looked_up: HashSet<(Lead, Path)>,
    found: Found,
}

impl<'a> Search<'a> {
    /// Starts from the hidden declarations.
    pub fn new(sources: &'a [Rc<Source>]) -> Self {
        let mut search = Self {
            sources,
            pending: Vec::new(),
            seen: HashSet::default(),
            looked_up: HashSet::default(),
            found: Found::default(),
        };
        for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.may_hide) {
            let Contents { outline, declarations, .. } = source.contents();
            for declaration in declarations.iter().filter(|declaration| declaration.is_hidden) {
                search.add_name(&outline.name(declaration.part).into());
            }
            for comment in outline.comments.iter().filter(|comment| says_hidden(&outline.text[(*comment).clone()])) {
                search.mark_comments(index, comment.clone(), &Text::default());
            }
        }
        search
    }

    pub fn add_name(&mut self, name: &Text) {
        self.add(Lead { origin: Origin::Parameter(name.clone()), path: Vec::new(), is_ingredient: false }, name);
    }

    pub fn add_part(&mut self, source: usize, part: usize, name: &Text) {
        let origin = Origin::Written { source, part, is_expression: true };
        self.add(Lead { origin, path: Vec::new(), is_ingredient: false }, name);
    }

    fn add(&mut self, mut lead: Lead, name: &Text) {
        lead.path.truncate(if self.seen.len() < MOST_PATHS { LONGEST_PATH } else { 0 });
        if self.seen.insert(lead.clone()) {
            self.pending.push((lead, name.clone()));
        }
    }

    /// `typed` are the names that the user gives values to.
    pub fn finish(mut self, typed: &[&str]) -> Found {
        self.follow_all();
        if !self.found.names.is_empty() {
            self.add_misspelt_names(typed);
            self.follow_all();
        }
        self.found
    }

    /// A value under a name that nothing declares may be meant for a hidden parameter.
    fn add_misspelt_names(&mut self, typed: &[&str]) {
        let declared = super::declared_names(self.sources);
        let mut misspelt = Vec::new();
        let is_close = |name: &str| closest(name, self.found.names.keys()).is_some();
        for source in self.sources {
            let contents = source.contents();
            if !contents.is_template && source.purpose == Purpose::Other {
                continue;
            }
            let in_text = contents.given_in_text.iter().map(|(name, _)| name);
            misspelt.extend(in_text.filter(|name| !declared.contains(&***name) && is_close(name)).cloned());
            for (name, part) in contents.given.iter().filter(|(name, _)| !declared.contains(&**name)) {
                if !name.is_empty() && (is_close(name) || self.goes_to_hiding_template(source, *part)) {
                    misspelt.push(name.clone());
                }
            }
        }
        misspelt
            .extend(typed.iter().filter(|name| !declared.contains(*name) && is_close(name)).map(|name| (*name).into()));
        for name in misspelt {
            self.add_name(&name);
        }
    }

    fn goes_to_hiding_template(&self, holder: &Source, property: usize) -> bool {
        let contents = holder.contents();
        let parts = &contents.outline.parts;
        let type_name = contents.type_of(parts[parts[property].parent].parent);
        if !contents.outline.has_scalar(property) || !crate::environment::is_template_path(type_name) {
            return false;
        }
        let path = resolve_path(&holder.file.path, type_name);
        let child = self.sources.iter().find(|source| *source.file.path == path);
        child.is_some_and(|child| child.contents().declarations.iter().any(|declaration| declaration.is_hidden))
    }

    fn follow_all(&mut self) {
        while !self.pending.is_empty() {
            // Names are looked up together, so that each file is gone through once a round.
            let mut parameters: HashMap<Text, Vec<Lead>> = HashMap::default();
            while let Some((lead, name)) = self.pending.pop() {
                match &lead.origin {
                    Origin::Parameter(parameter) => parameters.entry(parameter.clone()).or_default().push(lead),
                    Origin::Output(output) => self.follow_output(output, &lead, &name),
                    Origin::Written { source, part, is_expression } => {
                        self.follow_written(*source, *part, *is_expression, &lead, &name)
                    }
                }
            }
            for (name, leads) in &parameters {
                let secrecy =
                    if leads.iter().any(|lead| lead.path.is_empty()) { Secrecy::Whole } else { Secrecy::Part };
                let known = self.found.names.entry(name.clone()).or_insert(secrecy);
                *known = secrecy.max(*known);
            }
            for source in 0..self.sources.len() {
                self.follow_parameters(source, &parameters);
            }
        }
    }

    fn follow_parameters(&mut self, source: usize, parameters: &HashMap<Text, Vec<Lead>>) {
        if parameters.is_empty() {
            return;
        }
        let contents = self.sources[source].contents();
        let outline = &contents.outline;
        let written = |part: usize, is_expression: bool, lead: &Lead| Lead {
            origin: Origin::Written { source, part, is_expression },
            ..lead.clone()
        };
        for declaration in &contents.declarations {
            let Some((name, leads)) = parameters.get_key_value(outline.name(declaration.part)) else { continue };
            for lead in leads {
                for value in &declaration.values {
                    self.add(written(*value, false, lead), name);
                }
                let choices = if lead.path.is_empty() { &declaration.choices[..] } else { &[] };
                for choice in choices {
                    self.add(Lead { is_ingredient: true, ..written(*choice, false, lead) }, name);
                }
            }
            let Some(defaults) = contents.mentions.get("default").or(contents.mentions.get("Default")) else {
                continue;
            };
            let start = outline.parts[declaration.part].key.start;
            let end = outline.parts.get(outline.parts[declaration.part].next).map_or(usize::MAX, |next| next.key.start);
            for mention in defaults.iter().filter(|mention| (start..end).contains(&mention.start)) {
                self.mark_mention(source, mention.clone(), name);
            }
        }
        for (name, parts) in &contents.settings {
            for lead in parameters.get(name).into_iter().flatten() {
                for part in parts {
                    self.add(written(*part, contents.is_template, lead), name);
                }
            }
        }
        for (name, mentions) in contents.mentions.iter().filter(|(name, _)| parameters.contains_key(*name)) {
            for mention in mentions {
                self.mark_mention(source, mention.clone(), name);
            }
        }
        for (new_key, map, old_key) in &contents.renames {
            for (name, leads) in parameters.iter().filter(|(name, _)| new_key.is_empty() || *name == new_key) {
                let path = match old_key {
                    Some(key) => [key].into_iter().chain(&leads[0].path).cloned().collect(),
                    None => Vec::new(),
                };
                self.add(Lead { path, ..written(*map, true, &leads[0]) }, name);
            }
        }
    }

    fn follow_output(&mut self, output: &Text, lead: &Lead, name: &Text) {
        for (index, source) in self.sources.iter().enumerate() {
            let contents = source.contents();
            if let Some(part) = contents.outputs.get(output).and_then(|part| contents.outline.entry(*part, "value")) {
                let origin = Origin::Written { source: index, part, is_expression: true };
                self.add(Lead { origin, ..lead.clone() }, name);
            }
        }
    }

    fn follow_written(&mut self, source: usize, part: usize, is_expression: bool, lead: &Lead, name: &Text) {
        let contents = self.sources[source].contents();
        let outline = &contents.outline;
        let inner = |part: usize, path: &[Text]| Lead {
            origin: Origin::Written { source, part, is_expression },
            path: path.to_vec(),
            is_ingredient: lead.is_ingredient,
        };
        if let Some(anchored) = contents.aliases.get(&part) {
            return self.add(inner(*anchored, &lead.path), name);
        }
        if is_expression && let Some((function, arguments)) = outline.call(part) {
            return self.follow_call(source, function, arguments, lead, name);
        }
        let is_collection = outline.has_children(part) && !outline.has_scalar(part) && !outline.is_loose(part + 1);
        let is_linked = |inside: usize| contents.is_linked(inside, is_expression);
        let goes_inside =
            !lead.path.is_empty() || lead.is_ingredient || (part..outline.parts[part].next).any(is_linked);
        if !is_collection || !goes_inside {
            return self.mark_part(source, part, lead, name);
        }
        for child in outline.children(part) {
            match lead.path.split_first() {
                Some(_) if outline.key(child) == "<<" => self.add(inner(child, &lead.path), name),
                // An `if` may leave a list, so any item may have the index.
                Some((key, rest)) if outline.parts[child].is_item || outline.key(child) == &**key => {
                    self.add(inner(child, rest), name)
                }
                Some(_) => {}
                None => self.add(inner(child, &[]), name),
            }
        }
    }

    fn follow_call(&mut self, source: usize, function: Function, arguments: usize, lead: &Lead, name: &Text) {
        let contents = self.sources[source].contents();
        let outline = &contents.outline;
        let operands: Vec<usize> = outline.children(arguments).filter(|child| !outline.is_loose(*child)).collect();
        let operand = |part: usize, path: &[Text], is_ingredient: bool| Lead {
            origin: Origin::Written { source, part, is_expression: true },
            path: path.to_vec(),
            is_ingredient: is_ingredient || lead.is_ingredient,
        };
        let mut names: Path = operands.iter().map(|operand| outline.written_name(*operand).into()).collect();
        if operands.is_empty() {
            let text = outline.scalar(arguments);
            names = if function == Function::GetAttr {
                text.split('.').map(Text::from).collect()
            } else {
                vec![text.into()]
            };
        }
        match function {
            Function::GetParam | Function::ParameterRef => self.follow_read(source, None, &names, lead, name),
            Function::GetAttr => self.follow_read(source, Some(&names[0]), &names[1..], lead, name),
            Function::GetFile => self.mark_file(&resolve_path(&self.sources[source].file.path, &names[0]), name),
            Function::FindInMap => {
                let mut entries = Vec::from_iter(outline.entry(ROOT, "Mappings"));
                if !self.looked_up.insert((operand(ROOT, &lead.path, false), names.clone())) {
                    entries.clear();
                }
                for key in names.iter().take(3) {
                    let children = entries.iter().flat_map(|map| outline.children(*map));
                    entries = children.filter(|child| key.is_empty() || outline.key(*child) == &**key).collect();
                }
                for entry in entries.into_iter().chain(operands.get(3).copied()) {
                    self.add(operand(entry, &lead.path, false), name);
                }
            }
            Function::If | Function::MapMerge | Function::ListConcat | Function::Select | Function::MapReplace => {
                let skipped = usize::from(matches!(function, Function::If | Function::Select));
                let path: &[Text] = if function == Function::Select { &[] } else { &lead.path };
                let count = if function == Function::MapReplace { 1 } else { operands.len() };
                for part in operands.iter().skip(skipped).take(count) {
                    self.add(operand(*part, path, false), name);
                }
            }
            Function::Sub => {
                self.follow_sub(source, operands.first().copied().unwrap_or(arguments), lead, name);
                if let Some(variables) = operands.get(1) {
                    self.add(operand(*variables, &[], true), name);
                }
            }
            Function::GetResource | Function::Condition | Function::External | Function::GetAzs => {}
            _ if operands.is_empty() => self.mark_part(source, arguments, lead, name),
            _ => {
                // A delimiter, an algorithm or a query says how the function works, not what it works on.
                let has_setting =
                    matches!(function, Function::Join | Function::Split | Function::StrSplit | Function::Digest);
                for part in operands.into_iter().skip(usize::from(has_setting)) {
                    if outline.key(part) != "expression" || outline.scalar(part).contains(['\'', '"']) {
                        self.add(operand(part, &[], true), name);
                    }
                }
            }
        }
    }

    /// A parameter or, with `resource`, an attribute. An empty name is one that is computed.
    fn follow_read(&mut self, source: usize, resource: Option<&Text>, names: &[Text], lead: &Lead, name: &Text) {
        let contents = self.sources[source].contents();
        let mut names = names.to_vec();
        if resource.is_some() && names.len() > 1 && matches!(&*names[0], "Outputs" | "attributes" | "outputs_list") {
            names.remove(0);
        }
        let Some((first, keys)) = names.split_first() else { return };
        let path = keys.iter().chain(&lead.path).take_while(|key| !key.is_empty()).cloned().collect();
        let origin = match resource.map(|resource| contents.resources.get(resource)) {
            None if first.contains("::") || first.is_empty() || contents.resources.contains_key(first) => return,
            None => Origin::Parameter(first.clone()),
            Some(Some(holder)) if contents.type_of(*holder) == "OS::Heat::Value" => {
                let properties = contents.outline.entry(*holder, "properties");
                let Some(part) = properties.and_then(|part| contents.outline.entry(part, "value")) else { return };
                Origin::Written { source, part, is_expression: true }
            }
            Some(Some(holder)) if is_built_in(contents.type_of(*holder)) && !contents.passes_values(*holder) => return,
            Some(_) => Origin::Output(first.rsplit('.').next().unwrap_or_default().into()),
        };
        self.add(Lead { origin, path, is_ingredient: lead.is_ingredient }, name);
    }

    /// The variables stay, and with them the edges that they make.
    fn follow_sub(&mut self, source: usize, text: usize, lead: &Lead, name: &Text) {
        let outline = &self.sources[source].contents().outline;
        for piece in sub_pieces(outline.scalar(text).trim_start_matches(['|', '>', '-'])) {
            match piece {
                SubPiece::Variable(variable) => {
                    let names: Path = variable.split('.').map(Text::from).collect();
                    let resource = if names.len() > 1 { names.first() } else { None };
                    let whole = Lead { path: Vec::new(), ..lead.clone() };
                    self.follow_read(source, resource, &names[usize::from(resource.is_some())..], &whole, name);
                }
                SubPiece::Text(text) if text.contains(char::is_alphanumeric) => {
                    let text = text.trim();
                    let start = text.as_ptr().addr() - outline.text.as_ptr().addr();
                    self.mark(source, start..start + text.len(), name);
                }
                SubPiece::Text(_) => {}
            }
        }
    }

    fn mark(&mut self, source: usize, range: Range<usize>, name: &Text) {
        let file = &self.sources[source].file;
        if file.text[range.clone()].trim() != WITHHELD {
            self.found.marks.entry(file.id).or_default().push(Mark { range, name: name.clone() });
        }
    }

    fn mark_file(&mut self, path: &str, name: &Text) {
        if let Some(source) = self.sources.iter().position(|source| *source.file.path == *path) {
            let text = &self.sources[source].file.text;
            add_value(&mut self.found.values, text, name);
            self.mark(source, 0..text.len(), name);
        }
    }

    fn mark_mention(&mut self, source: usize, range: Range<usize>, name: &Text) {
        let text = &self.sources[source].file.text[range.clone()];
        if !is_blank(text) {
            add_value(&mut self.found.values, text.trim_matches(['"', '\'']), name);
            self.mark(source, range.clone(), name);
        }
    }

    fn mark_part(&mut self, source: usize, part: usize, lead: &Lead, name: &Text) {
        let contents = self.sources[source].contents();
        let outline = &contents.outline;
        let range = contents.value_range(part);
        let text = outline.text[range.clone()].trim();
        let is_quoted = outline.parts[part].inline.start < outline.scalar_range(part).start;
        if is_blank(text) && (is_quoted || !text.is_empty()) || lead.is_ingredient && is_slight(text) {
            return;
        }
        self.mark_comments(source, outline.parts[part].key.start.min(range.start)..range.end, name);
        if text.is_empty() {
            return;
        }
        self.mark(source, range, name);
        if lead.is_ingredient {
            return;
        }
        if !outline.parts[part].head.is_empty() {
            add_value(&mut self.found.values, text, name);
        }
        for inside in (part..outline.parts[part].next).filter(|inside| outline.has_scalar(*inside)) {
            let written = &outline.text[outline.parts[inside].inline.clone()];
            let unquoted = yaml::parse(FileId::default(), written).root.and_then(|node| node.as_text().cloned());
            add_value(&mut self.found.values, unquoted.as_deref().unwrap_or(written), name);
            add_value(&mut self.found.values, outline.scalar(inside), name);
        }
    }

    /// The comments on these lines, and those right above and below them: people note passwords there.
    fn mark_comments(&mut self, source: usize, range: Range<usize>, name: &Text) {
        let Outline { text, comments, .. } = &*self.sources[source].contents().outline;
        let breaks = |gap: Range<usize>| text[gap].bytes().filter(|byte| *byte == b'\n').take(2).count();
        let has_own_line = |comment: &Range<usize>| {
            let before = text[..comment.start - 1].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        };
        let first = comments.partition_point(|comment| comment.end <= range.start);
        let mut nearby = Vec::new();
        let mut start = range.start;
        for comment in comments[..first].iter().rev() {
            if breaks(comment.end..start) > 1 || !has_own_line(comment) {
                break;
            }
            nearby.push(comment);
            start = comment.start;
        }
        let mut end = range.end;
        for comment in &comments[first..] {
            match breaks(end.min(comment.start)..comment.start) {
                0 => {}
                1 if has_own_line(comment) => {}
                _ => break,
            }
            nearby.push(comment);
            end = end.max(comment.end);
        }
        for comment in nearby {
            let words = text[comment.clone()].trim_start();
            if words.contains(char::is_alphanumeric) && !words.starts_with("heatscope") {
                self.mark(source, comment.end - words.len()..comment.end, name);
            }
        }
    }
}

fn is_blank(text: &str) -> bool {
    matches!(text, "" | "''" | "\"\"" | "~" | "null" | "[]" | "{}")
}

/// A switch, a small number or punctuation: too little to be a secret, unless a template says that it is one.
pub fn is_slight(text: &str) -> bool {
    const MOST_DIGITS: usize = 4;
    is_blank(text)
        || is_among(text, &["true", "false", "yes", "no", "on", "off"])
        || (text.len() <= MOST_DIGITS && text.parse::<f64>().is_ok())
        || !text.contains(char::is_alphanumeric)
}

impl Outline {
    /// The function that a part calls, and the part that holds the arguments.
    pub fn call(&self, part: usize) -> Option<(Function, usize)> {
        if let Some(tag) = self.tag(part) {
            let spelling = Spelling::named(tag).or_else(|| Spelling::named(&format!("Fn::{tag}")))?;
            return Some((spelling.function, part));
        }
        let spelling = self.children(part).next().and_then(|first| Spelling::named(self.key(first)))?;
        Some((spelling.function, part + 1))
    }

    /// Empty if the name is computed.
    fn written_name(&self, part: usize) -> &str {
        if self.tag(part).is_some() { "" } else { self.scalar(part) }
    }
}
