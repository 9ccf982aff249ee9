//! One file as the search sees it: what it declares, where it gives values to names, and which files it names.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::copies::{SHORTEST, is_plain_word};
use super::declarations::{Declaration, is_among};
use crate::dialect::aws::samconfig;
use crate::dialect::heat::ENVIRONMENT_SECTIONS;
use crate::dialect::{Spelling, passed_path};
use crate::environment::is_built_in;
use crate::paste;
use crate::project::{FileKind, YAML_ENDINGS, has_yaml_ending};
use crate::source::{File, HashMap, HashSet, Text, is_url, resolve_path};
use crate::yaml::outline::{Outline, Part, ROOT, is_name_letter};

const VALUE_SECTIONS: &[&str] = &["parameters", "parameter_defaults"];
/// Keys of the language itself. They name a parameter only where values are passed.
#[rustfmt::skip]
const LANGUAGE_KEYS: &[&str] = &[
    "type", "value", "properties", "parameters", "condition", "description", "default", "hidden", "label", "metadata",
    "count", "resource", "resources", "template", "params", "data", "expression", "keys", "values",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Root,
    Environment,
    Other,
}

/// Read only when needed, and kept until the file changes.
#[derive(Debug)]
pub struct Source {
    pub file: Rc<File>,
    pub purpose: Purpose,
    /// False if it surely declares no hidden parameter.
    pub may_hide: bool,
    outline: OnceCell<Rc<Outline>>,
    contents: OnceCell<Contents>,
    named_paths: OnceCell<Vec<Text>>,
}

#[derive(Debug)]
pub struct Contents {
    pub outline: Rc<Outline>,
    pub is_template: bool,
    pub declarations: Vec<Declaration>,
    /// By name: each entry that may give a parameter of that name a value, at any depth.
    pub settings: HashMap<Text, Vec<usize>>,
    /// By name: the text after `name:` in a comment, or after the name in a line that is no entry.
    pub mentions: HashMap<Text, Vec<Range<usize>>>,
    /// The values that are surely meant for a parameter, each with the name that it is given under.
    pub given: Vec<(Text, usize)>,
    /// The same for those that share one text, as in a samconfig.
    pub given_in_text: Vec<(Text, Range<usize>)>,
    pub outputs: HashMap<Text, usize>,
    pub resources: HashMap<Text, usize>,
    /// The part that each alias stands for.
    pub aliases: HashMap<usize, usize>,
    aliased: HashSet<usize>,
    /// For `map_replace` on the way to a nested template: a new key, the map, and the old key. Computed keys are empty.
    pub renames: Vec<(Text, usize, Option<Text>)>,
    words: OnceCell<HashSet<Text>>,
}

impl Source {
    pub fn new(file: Rc<File>, purpose: Purpose) -> Self {
        let may_hide = ["hid", "Hid", "HID", "Ech", "oech", "_ech", "ECH"].iter().any(|part| file.text.contains(part));
        Self {
            file,
            purpose,
            may_hide,
            outline: OnceCell::new(),
            contents: OnceCell::new(),
            named_paths: OnceCell::new(),
        }
    }

    pub fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            if !samconfig::is_samconfig(&self.file.path, &self.file.text) {
                return Contents::of(self.outline().clone(), self.purpose);
            }
            let mut contents = Contents::of(self.outline().clone(), Purpose::Environment);
            contents.index_overrides();
            contents
        })
    }

    fn outline(&self) -> &Rc<Outline> {
        self.outline.get_or_init(|| {
            if let Some(template) = paste::unwrapped_in_place(&self.file) {
                return Rc::new(Outline::read(&template.into()));
            }
            let File { path, text, .. } = &*self.file;
            let is_yaml = self.purpose != Purpose::Other
                || samconfig::is_samconfig(path, text)
                || has_yaml_ending(path.trim_end_matches(".j2"))
                || ["parameters:", "Parameters", "parameter_defaults", "ParameterKey"]
                    .iter()
                    .any(|key| text.contains(key));
            Rc::new(Outline::read(&if is_yaml { text.clone() } else { Text::default() }))
        })
    }

    /// The templates and included files that it names, whether or not anything enables them.
    pub fn named_paths(&self) -> &[Text] {
        self.named_paths.get_or_init(|| {
            let mut paths = Vec::new();
            if !YAML_ENDINGS.iter().chain(&["get_file"]).any(|word| self.file.text.contains(word)) {
                return paths;
            }
            let outline = self.outline();
            for part in 0..outline.parts.len() {
                let written = outline.scalar(part);
                let is_template =
                    has_yaml_ending(written) && !written.contains('\n') && outline.may_name_template(part);
                if !is_template && outline.key(part) != "get_file" {
                    continue;
                }
                paths.push(resolve_path(&self.file.path, written).into());
                // A bucket may mirror the workspace.
                if is_url(written) || written.starts_with(['/', '$']) {
                    for (at, _) in written.match_indices(['/', '}']) {
                        paths.push(resolve_path(&self.file.path, written[at + 1..].trim_start_matches('/')).into());
                    }
                }
            }
            paths
        })
    }
}

/// Whether the properties of a built-in type may reach a parameter.
fn is_passing_type(name: &str) -> bool {
    !passed_path(name).is_empty() || name == "OS::Heat::Value"
}

impl Outline {
    fn may_name_template(&self, mut part: usize) -> bool {
        const KEYS: &[&str] = &["type", "TemplateURL", "Location", "aws:asset:path", "resource_registry"];
        let parent_key = self.key(self.parts[part].parent);
        if parent_key == "resources" || parent_key == "template" {
            return true;
        }
        while part != ROOT && !is_among(self.key(part), KEYS) && !self.key(part).starts_with("OS::") {
            part = self.parts[part].parent;
        }
        part != ROOT
    }
}

/// What surrounds a part.
#[derive(Clone, Copy, Default)]
struct Context {
    /// In a resource whose properties reach no parameter.
    is_inert: bool,
    is_prose: bool,
    /// Its children are values for a nested template's parameters.
    passes_values: bool,
    depth: usize,
}

impl Contents {
    fn of(outline: Rc<Outline>, purpose: Purpose) -> Self {
        let has_section = |keys| outline.children(ROOT).any(|section| is_among(outline.key(section), keys));
        let mut declarations = outline.declarations();
        let sections: Vec<&str> = outline.children(ROOT).map(|section| outline.key(section)).collect();
        let is_template = matches!(FileKind::told_by(&sections), Some((FileKind::Template, _)))
            || has_section(&["resources", "outputs"])
            || (purpose != Purpose::Environment && declarations.iter().any(|declaration| declaration.is_typed));
        let aliases = aliases(&outline);
        for declaration in &mut declarations {
            let merges = outline.entries(declaration.part, "<<").flat_map(|merge| merge..outline.parts[merge].next);
            for shared in merges.chain([declaration.part]).filter_map(|alias| aliases.get(&alias)) {
                for field in outline.children(*shared) {
                    outline.add_field(field, declaration);
                }
            }
        }
        for index in 1..declarations.len() {
            // A stray line may have cut a declaration in two.
            if declarations[index].is_hidden && !declarations[index].has_type && declarations[index - 1].has_type {
                declarations[index - 1].is_hidden = true;
            }
        }
        declarations.retain(|declaration| declaration.is_hidden || (is_template && declaration.has_fields));
        let gives_values = is_template
            || purpose != Purpose::Other
            || has_section(VALUE_SECTIONS)
            || outline.text.contains("ParameterKey")
            || outline.text.trim_start().starts_with(['[', '{']);
        let mut contents = Self {
            outline,
            is_template,
            declarations,
            aliased: aliases.values().copied().collect(),
            aliases,
            renames: Vec::new(),
            settings: HashMap::default(),
            mentions: HashMap::default(),
            given: Vec::new(),
            given_in_text: Vec::new(),
            outputs: HashMap::default(),
            resources: HashMap::default(),
            words: OnceCell::new(),
        };
        contents.index_parts(purpose, gives_values);
        for comment in contents.outline.comments.clone() {
            contents.index_mentions(comment, &[':', '=']);
        }
        contents
    }

    fn index_parts(&mut self, purpose: Purpose, gives_values: bool) {
        let declared: HashSet<usize> = self.declarations.iter().map(|declaration| declaration.part).collect();
        let mut contexts = vec![Context::default()];
        for part in ROOT + 1..self.outline.parts.len() {
            let outer = contexts[self.outline.parts[part].parent];
            contexts.push(self.context_of(part, outer));
            if !outer.is_prose && !outer.is_inert && (self.outline.has_scalar(part) || !declared.contains(&part)) {
                self.index_part(part, outer, purpose, gives_values);
            }
        }
    }

    /// Words that the file cannot do without, such as its resources' names.
    pub fn words(&self) -> &HashSet<Text> {
        self.words.get_or_init(|| {
            let outline = &self.outline;
            let mut words = HashSet::default();
            words.extend(self.declarations.iter().map(|declaration| outline.name(declaration.part)));
            for part in ROOT + 1..outline.parts.len() {
                let key = outline.key(part);
                let word = if key.eq_ignore_ascii_case("type") { outline.scalar(part) } else { key };
                if self.is_definition(part) {
                    words.insert(key);
                } else if word.len() >= SHORTEST && is_plain_word(word) {
                    words.insert(word);
                }
            }
            words.into_iter().map(Text::from).collect()
        })
    }

    /// A resource, an output, a condition or the like.
    fn is_definition(&self, part: usize) -> bool {
        let outline = &self.outline;
        let section = outline.parts[part].parent;
        self.is_template
            && section != ROOT
            && outline.parts[section].parent == ROOT
            && !outline.has_scalar(part)
            && !is_among(outline.key(section), VALUE_SECTIONS)
    }

    fn context_of(&self, part: usize, outer: Context) -> Context {
        let outline = &self.outline;
        let key = outline.key(part);
        let mut context = Context { depth: outer.depth + 1, passes_values: false, ..outer };
        if !self.is_template {
            return context;
        }
        context.is_prose |= key.eq_ignore_ascii_case("description") && outline.has_scalar(part);
        if outline.entry(part, "properties").is_some() && outline.entry(part, "type").is_some() {
            let is_inert = |name: &str| is_built_in(name) && !is_passing_type(name);
            context.is_inert = outline.entries(part, "type").all(|field| is_inert(outline.scalar(field)));
        }
        let parent = outline.parts[part].parent;
        context.passes_values = match key {
            "properties" => !is_built_in(self.type_of(parent)),
            "resource_properties" => true,
            "parameters" | "Parameters" => is_passing_type(self.type_of(outline.parts[parent].parent)),
            _ => false,
        };
        context
    }

    pub fn type_of(&self, resource: usize) -> &str {
        self.outline.entry(resource, "type").map_or("", |field| self.outline.scalar(field))
    }

    pub fn passes_values(&self, resource: usize) -> bool {
        is_passing_type(self.type_of(resource))
    }

    /// Whether it is a call, an alias or an anchor in use, which blanking the collection around it would destroy.
    pub fn is_linked(&self, part: usize, is_expression: bool) -> bool {
        self.aliases.contains_key(&part)
            || self.aliased.contains(&part)
            || (is_expression && self.outline.call(part).is_some())
    }

    /// A scalar that is data, rather than an alias or something that a function works on.
    pub fn is_literal(&self, mut part: usize) -> bool {
        if !self.outline.has_scalar(part) || self.aliases.contains_key(&part) {
            return false;
        }
        while part != ROOT && self.is_template && self.outline.call(part).is_none() {
            part = self.outline.parts[part].parent;
        }
        part == ROOT || !self.is_template
    }

    /// The text to blank for a part's value. Quotes stay, and so does an anchor that is used.
    pub fn value_range(&self, part: usize) -> Range<usize> {
        let outline = &self.outline;
        let Part { head, inline, end, .. } = &outline.parts[part];
        let is_call = outline.tag(part).is_some() && outline.call(part).is_some();
        if !head.is_empty() && !self.aliased.contains(&part) && !is_call {
            head.start..*end
        } else if outline.has_scalar(part) && !outline.children(part).any(|child| outline.is_loose(child)) {
            outline.scalar_range(part)
        } else {
            inline.start..*end
        }
    }

    fn index_renames(&mut self, call: usize) {
        let outline = &self.outline;
        let mut operands = outline.children(call);
        let (Some(map), Some(changes)) = (operands.next(), operands.next()) else { return };
        let keys = outline.entry(changes, "keys").unwrap_or(changes);
        if outline.call(keys).is_some() {
            self.renames.push((Text::default(), map, None));
        } else if keys != changes {
            for rename in outline.children(keys) {
                self.renames.push((outline.scalar(rename).into(), map, Some(outline.key(rename).into())));
            }
        }
    }

    fn index_part(&mut self, part: usize, outer: Context, purpose: Purpose, gives_values: bool) {
        let outline = &self.outline;
        let parent = outline.parts[part].parent;
        let key = outline.key(part);
        let section = if outer.depth == 1 { outline.key(parent) } else { "" };
        let in_values = is_among(section, VALUE_SECTIONS);
        if self.is_definition(part) {
            if section.eq_ignore_ascii_case("outputs") {
                self.outputs.insert(key.into(), part);
            } else if section.eq_ignore_ascii_case("resources") {
                self.resources.insert(key.into(), part);
            }
            return;
        }
        let is_misplaced = purpose == Purpose::Environment
            && !self.is_template
            && match outer.depth {
                0 => !outline.has_children(part) && !is_among(key, ENVIRONMENT_SECTIONS),
                1 => !is_among(section, ENVIRONMENT_SECTIONS) && !outline.parts[parent].is_item,
                _ => false,
            };
        let is_language = is_among(key, LANGUAGE_KEYS);
        if key == "ParameterValue" {
            let name = Text::from(outline.entry(parent, "ParameterKey").map_or("", |name| outline.scalar(name)));
            self.settings.entry(name.clone()).or_default().push(part);
            self.given.push((name, part));
        } else if (in_values && !(self.is_template && is_language)) || is_misplaced || outer.passes_values {
            self.settings.entry(key.into()).or_default().push(part);
            if !key.contains("::") && Spelling::named(key).is_none() {
                self.given.push((key.into(), part));
            }
        } else if gives_values && !key.is_empty() && !is_language && section != "parameter_merge_strategies" {
            self.settings.entry(key.into()).or_default().push(part);
        }
        let is_text = key.is_empty() && (outline.is_loose(part) || !self.is_template);
        let mentions_names = (is_text && gives_values) || key == "ParameterKey";
        if key == "map_replace" && outer.passes_values {
            self.index_renames(part);
        }
        if mentions_names {
            self.index_mentions(self.outline.scalar_range(part), &[':', '=', ',', ' ']);
        } else if self.outline.scalar(part).trim_start_matches(['|', '>', '-', '\n', '\r', ' ']).starts_with('{') {
            self.index_json_keys(part);
        }
    }

    pub(super) fn index_mentions(&mut self, range: Range<usize>, separators: &[char]) {
        const MOST_MENTIONS: usize = 16;
        let text = &self.outline.text[range.clone()];
        for (at, _) in text.match_indices(separators).take(MOST_MENTIONS) {
            let before = text[..at].trim_end_matches(['"', '\'', ' ']);
            let name = &before[before.trim_end_matches(is_name_letter).len()..];
            let value = text[at + 1..].trim_start();
            if !name.is_empty() && !value.is_empty() {
                self.mentions.entry(name.into()).or_default().push(range.end - value.len()..range.end);
            }
        }
    }

    /// Text that spells a JSON map gives a value to each of its keys.
    fn index_json_keys(&mut self, part: usize) {
        let text = self.outline.scalar(part);
        for (at, _) in text.match_indices("\":") {
            let before = text[..at].trim_end_matches('\\');
            let name = &before[before.trim_end_matches(is_name_letter).len()..];
            if !is_among(name, LANGUAGE_KEYS) {
                self.settings.entry(name.into()).or_default().push(part);
            }
        }
    }
}

fn aliases(outline: &Outline) -> HashMap<usize, usize> {
    let mut anchors = HashMap::default();
    let mut aliases = HashMap::default();
    if !outline.text.contains('*') {
        return aliases;
    }
    for part in 0..outline.parts.len() {
        if let Some(anchor) = outline.anchor(part) {
            anchors.insert(anchor, part);
        }
        if let Some(anchored) = outline.alias(part).and_then(|name| anchors.get(name)) {
            aliases.insert(part, *anchored);
        }
    }
    aliases
}
