//! The parameters that a file declares. A field belongs to the name before it, so wrong indentation hides no secret.

use crate::diagnostic::closest;
use crate::yaml::outline::{Outline, ROOT};

#[rustfmt::skip]
const OTHER_SECTIONS: &[&str] = &[
    "resources", "outputs", "conditions", "mappings", "metadata", "rules", "globals", "transform", "parameter_groups",
    "parameter_defaults", "resource_registry",
];
/// The fields that never hold a parameter's value.
#[rustfmt::skip]
const HARMLESS_FIELDS: &[&str] = &[
    "type", "hidden", "noecho", "label", "description", "immutable", "tags", "constraints", "length", "range", "modulo",
    "min", "max", "step", "offset", "allowed_pattern", "custom_constraint", "allowedpattern", "minlength", "maxlength",
    "minvalue", "maxvalue", "constraintdescription", "heat_template_version", "awstemplateformatversion",
    "heattemplateformatversion",
];
const CHOICE_FIELDS: &[&str] = &["allowed_values", "allowedvalues"];
const TYPES: &[&str] = &["string", "number", "boolean", "json", "comma_delimited_list", "commadelimitedlist"];

#[derive(Debug, Default)]
pub struct Declaration {
    pub part: usize,
    pub is_hidden: bool,
    /// Whether it has a type that only a parameter can have.
    pub is_typed: bool,
    pub has_type: bool,
    pub has_fields: bool,
    /// Its default, and whatever else may be meant as its value.
    pub values: Vec<usize>,
    /// Its allowed values, which give a secret away.
    pub choices: Vec<usize>,
}

pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether text that is not read as entries says to hide something.
pub fn says_hidden(text: &str) -> bool {
    let is_on = |after: &str| {
        let flag = after.trim_start_matches([':', ' ', '"', '\'']);
        flag.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("true"))
    };
    ["hidden", "NoEcho"].iter().any(|key| text.contains(key) && text.split(key).skip(1).any(is_on))
}

fn is_flag(key: &str) -> bool {
    const FLAGS: &[&str] = &["hidden", "noecho"];
    is_among(key, FLAGS) || (key.starts_with(['h', 'H', 'n', 'N']) && closest(key, FLAGS).is_some())
}

impl Outline {
    pub fn declarations(&self) -> Vec<Declaration> {
        let mut found: Vec<Declaration> = Vec::new();
        let mut in_parameters = true;
        // Those before it are in an earlier section, and take no more fields.
        let mut first_open = 0;
        let mut part = ROOT + 1;
        while part < self.parts.len() {
            let key = self.key(part);
            let is_section = self.parts[part].parent == ROOT;
            let mut next = part + 1;
            if is_section && key.eq_ignore_ascii_case("parameters") {
                in_parameters = true;
            } else if !in_parameters && !self.is_hidden_declaration(part) {
                // Neither a name nor a field.
            } else if is_among(key, OTHER_SECTIONS) && !self.has_type(part) {
                in_parameters = false;
                first_open = found.len();
            } else if self.is_name(part, found.last()) {
                in_parameters = true;
                found.push(Declaration { part, ..Declaration::default() });
            } else if let Some(declaration) = found[first_open..].last_mut()
                && self.add_field(part, declaration)
            {
                next = self.parts[part].next;
            }
            part = next;
        }
        found
    }

    fn has_type(&self, part: usize) -> bool {
        self.entry(part, "type").is_some_and(|field| self.has_scalar(field))
    }

    fn is_hidden_declaration(&self, part: usize) -> bool {
        self.entries(part, "type").any(|field| is_among(self.scalar(field), TYPES))
            && self.children(part).any(|field| self.hides(field))
    }

    fn hides(&self, field: usize) -> bool {
        const OFF: &[&str] = &["", "false", "no", "off", "0", "null", "~"];
        is_flag(self.key(field)) && !is_among(self.scalar(field), OFF)
    }

    /// The key, or a word that has lost its colon.
    pub fn name(&self, part: usize) -> &str {
        if self.is_loose(part) { self.scalar(part) } else { self.key(part) }
    }

    fn is_name(&self, part: usize, before: Option<&Declaration>) -> bool {
        let key = self.key(part);
        let parent = self.parts[part].parent;
        if is_among(key, HARMLESS_FIELDS) || is_among(key, CHOICE_FIELDS) || key.eq_ignore_ascii_case("default") {
            return self.has_type(part) && self.key(parent).eq_ignore_ascii_case("parameters");
        }
        if self.has_type(part) {
            return !self.name(part).is_empty();
        }
        let is_inside = before.is_some_and(|before| before.has_fields && part < self.parts[before.part].next);
        let has_value = self.has_scalar(part) && self.alias(part).is_none();
        !key.is_empty() && key != "<<" && !has_value && !is_inside && self.parts[part].head.is_empty()
    }

    /// Returns whether all that is under the field is its value.
    pub fn add_field(&self, field: usize, declaration: &mut Declaration) -> bool {
        let key = self.key(field);
        let text = self.scalar(field);
        let parent_key = self.key(self.parts[field].parent);
        let is_default = key.eq_ignore_ascii_case("default");
        let is_prose =
            is_among(key, &["description", "label", "constraintdescription", "allowed_pattern", "allowedpattern"]);
        declaration.is_hidden |= self.hides(field) || (!is_prose && says_hidden(text));
        declaration.has_type |= key.eq_ignore_ascii_case("type");
        declaration.is_typed |= key.eq_ignore_ascii_case("type") && is_among(text, TYPES);
        declaration.has_fields |= is_default || key == "<<" || is_among(key, HARMLESS_FIELDS);
        if is_among(key, CHOICE_FIELDS) {
            declaration.choices.extend(self.children(field));
            return true;
        }
        // Two lines that were joined make one field.
        let is_harmless = (is_among(key, HARMLESS_FIELDS) || is_flag(key)) && (is_prose || !text.contains(": "));
        let continues_prose = !is_default && is_among(parent_key, &["description", "constraintdescription", "tags"]);
        let opens_constraint = self.parts[field].is_item && !self.has_scalar(field) && parent_key == "constraints";
        if is_harmless || continues_prose || opens_constraint {
            return false;
        }
        if key == "<<" {
            return true;
        }
        declaration.values.push(field);
        !self.has_scalar(field)
    }
}
