//! What may be typed at the caret. Works from an [`Outline`] of the text, so the YAML may be broken.

use super::draft::Draft;
use super::vocabulary::{Vocabulary, is_template};
use super::{Caret, likelihood};
use crate::dialect::{Function, Spelling};
use crate::expand::global_sections;
use crate::project::has_yaml_ending;
use crate::source::Span;
use crate::yaml::outline::Outline;

/// Stands for the word being typed. It is from a private-use block, so templates do not contain it.
const CARET: char = '\u{f8f0}';

#[derive(Clone, Debug, PartialEq)]
pub struct Completions {
    /// The word around the caret.
    pub replace: Span,
    /// Not filtered by that word.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub insert: String,
    /// Goes after the caret, to close the bracket that `insert` starts with.
    pub closer: &'static str,
    /// The word looks like the start of this, so it is worth showing unasked.
    pub is_likely: bool,
    /// The line cannot end with the word as it stands, so Enter may take this.
    pub is_needed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum CompletionKind {
    Parameter,
    Resource,
    Condition,
    Function,
    Type,
    Property,
    Attribute,
    Keyword,
    Value,
}

impl Completion {
    pub(super) fn new(kind: CompletionKind, label: &str, detail: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: detail.into(),
            insert: label.into(),
            closer: "",
            is_likely: false,
            is_needed: false,
        }
    }
}

impl Caret<'_> {
    pub fn completions(&self) -> Option<Completions> {
        if !self.may_be_yaml() {
            return None;
        }
        let replace = self.word();
        let (before, after) = (&self.file.text[..replace.start as usize], &self.file.text[replace.end as usize..]);
        let text = format!("{before}{CARET}{after}");
        let outline = Outline::read(&text.into());
        let root = Draft::root(&outline);
        let here = root.find(CARET)?;
        // The lines under a scalar continue it.
        if here.parent()?.path().iter().any(|holder| !holder.scalar().is_empty()) {
            return None;
        }
        let vocabulary = Vocabulary { caret: self, root, here, version: Vocabulary::version(self, root) };
        let quoted = before.ends_with(['"', '\'']);
        let as_keys = |mut items: Vec<Completion>, holder: Draft| {
            items.retain(|item| holder.children().all(|sibling| sibling.key() != item.label));
            if !quoted && !after.starts_with(':') {
                items.iter_mut().for_each(|item| item.insert += ": ");
            }
            items
        };
        let mut items = match here.scalar().split_once(CARET) {
            None if here.key().len() > CARET.len_utf8() => return None,
            None if before.ends_with('!') => short_tags(&vocabulary),
            None => {
                let holder = here.parent()?;
                let values = if holder.children().count() == 1 && !here.in_flow() {
                    values(&vocabulary, holder, "")
                } else {
                    Vec::new()
                };
                [values, as_keys(keys(&vocabulary, holder), holder)].concat()
            }
            Some((lead, _)) => match values(&vocabulary, here, lead) {
                values if !lead.is_empty() => values,
                values if here.may_be_key() => [values, as_keys(keys(&vocabulary, here), here)].concat(),
                values if values.is_empty() && !quoted => flow_calls(&vocabulary, here),
                values => values,
            },
        };
        items.retain(|item| !item.label.is_empty() && !item.label.contains(CARET));
        likelihood::judge(&mut items, before, self.text(replace), after);
        (!items.is_empty()).then_some(Completions { replace, items })
    }

    /// False for a script or some other text that a template includes.
    fn may_be_yaml(&self) -> bool {
        self.stack.is_some() || has_yaml_ending(&self.file.path) || is_template(&self.file)
    }

    /// Dots belong to the word only in a path, because `A.B` is two names.
    fn word(&self) -> Span {
        let (before, after) = self.file.text.split_at(self.offset as usize);
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
        let has_dots = line.starts_with("type:");
        let is_part = |character: char| {
            character.is_alphanumeric() || "_-:".contains(character) || has_dots && "./".contains(character)
        };
        let lead = &before[before.trim_end_matches(is_part).len()..];
        let lead = lead.trim_start_matches(['-', ':']);
        let rest = after[..after.len() - after.trim_start_matches(is_part).len()].trim_end_matches(':');
        Span::new(self.file.id, before.len() - lead.len()..before.len() + rest.len())
    }
}

/// The function that a key or a short tag calls.
fn function(part: Draft) -> Option<Function> {
    let spelling = Spelling::named(part.key()).or_else(|| Spelling::named(&format!("Fn::{}", part.key())))?;
    (part.path().len() > 2).then_some(spelling.function)
}

/// The call that `part` is an argument of, with its position; `None` for the only argument.
fn argument_of(part: Draft) -> Option<(Function, Draft, Option<usize>)> {
    let call = if part.index().is_some() { part.parent()? } else { part };
    Some((function(call)?, call, part.index()))
}

/// Keys in lower case without underscores, so that one pattern serves HOT and CloudFormation.
fn plain_path(part: Draft) -> Vec<String> {
    part.path().into_iter().map(|step| step.key().to_lowercase().replace('_', "")).collect()
}

fn in_condition(part: Draft) -> bool {
    let path = plain_path(part);
    let chooses = |step: Draft| matches!(argument_of(step), Some((Function::If, _, Some(0))));
    path.first().is_some_and(|section| section == "conditions" || section == "rules")
        || path.get(2).is_some_and(|field| field == "condition")
        || part.path().into_iter().any(chooses)
}

fn takes_calls(part: Draft) -> bool {
    match &plain_path(part).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["resources" | "outputs", _, "type" | "description" | "dependson", ..] => false,
        ["resources" | "outputs" | "rules" | "globals", _, _, ..] | ["conditions", _, ..] => true,
        _ => false,
    }
}

/// What may stand as the scalar of `part`, after `lead`.
fn values<'a>(words: &Vocabulary<'a>, part: Draft<'a>, lead: &str) -> Vec<Completion> {
    let argument = argument_of(part);
    if let Some((Function::Sub, call, None | Some(0))) = argument {
        return match lead.rsplit_once("${").map(|(_, open)| open) {
            Some("") => {
                let bound = call.children().skip(1).flat_map(Draft::children);
                let bound = bound.map(|variable| Completion::new(CompletionKind::Value, variable.key(), "variable"));
                [bound.collect(), words.parameters(), words.resources()].concat()
            }
            Some(open) if open.ends_with('.') => words.attributes_after(open),
            _ => Vec::new(),
        };
    }
    if !lead.is_empty() {
        return match argument {
            Some((Function::GetAttr, _, None)) if lead.ends_with('.') => words.attributes_after(lead),
            _ => Vec::new(),
        };
    }
    let path = plain_path(part);
    match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["heattemplateversion"] => return words.versions(),
        ["resources", _, "type"] | ["resources", _, "properties", "resourcedef" | "resource", "type"] => {
            return words.types();
        }
        ["resources", _, "dependson"] | ["resources", _, "dependson", ""] => return words.resources(),
        ["resources" | "outputs", _, "condition"] => return words.conditions(),
        ["parameters", _, "type"] => return words.parameter_types(),
        ["parametergroups", "", "parameters", ""] => return words.declared_parameters(),
        _ => {}
    }
    let Some((function, call, position)) = argument else { return words.allowed_values(part) };
    let earlier: Vec<&str> = call.children().take(position.unwrap_or(0)).map(Draft::scalar).collect();
    match (function, position) {
        (Function::GetParam, None | Some(0)) => words.parameters(),
        (Function::GetParam, Some(_)) => words.parameter_keys(&earlier),
        (Function::ParameterRef, None) => [words.parameters(), words.resources()].concat(),
        (Function::GetResource, None) | (Function::GetAttr, None | Some(0)) => words.resources(),
        (Function::GetAttr, Some(1)) => words.attributes(earlier[0]),
        (Function::If, Some(0)) | (Function::Condition | Function::Not | Function::And | Function::Or, _) => {
            words.conditions()
        }
        (Function::FindInMap, Some(_)) => words.mapping_keys(&earlier),
        _ => Vec::new(),
    }
}

/// What may stand as a key under `holder`.
fn keys<'a>(words: &Vocabulary<'a>, holder: Draft<'a>) -> Vec<Completion> {
    let version = words.version;
    let path = plain_path(holder);
    let fixed: &[&str] = match (&path.iter().map(String::as_str).collect::<Vec<_>>()[..], function(holder)) {
        ([], _) if words.is_environment() => crate::dialect::heat::ENVIRONMENT_SECTIONS,
        (["parameters" | "parameterdefaults" | "parametermergestrategies"], _) if words.is_environment() => {
            return words.tree_parameters(path[0] == "parameters");
        }
        (["resourceregistry"], _) => return words.tree_types(),
        _ if words.is_environment() => &[],
        ([], _) => version.sections(),
        (["parameters", _], _) => version.parameter_keys(),
        (["parameters", _, "constraints", ""], _) => {
            &["allowed_values", "allowed_pattern", "length", "range", "modulo", "custom_constraint", "description"]
        }
        (["parameters", _, "constraints", "", "length" | "range"], _) => &["min", "max"],
        (["parametergroups", ""], _) => &["label", "description", "parameters"],
        (["resources", _], _) => version.resource_keys(),
        (["outputs", _], _) => version.output_keys(),
        (["globals"], _) => &Vec::from_iter(global_sections()),
        (["globals", _], _) => return words.properties(holder),
        (_, Some(Function::StrReplace | Function::StrReplaceStrict | Function::StrReplaceVeryStrict)) => {
            &["template", "params"]
        }
        (_, Some(Function::Repeat)) => &["for_each", "template", "permutations"],
        (_, Some(Function::Yaql)) => &["expression", "data"],
        (_, Some(Function::MakeUrl)) => {
            &["scheme", "username", "password", "host", "port", "path", "query", "fragment"]
        }
        _ if takes_calls(holder) => {
            let mut keys = words.properties(holder);
            // A call is a map with one key.
            if holder.children().count() <= 1 && (keys.is_empty() || path.len() > 3) {
                keys.extend(words.functions(in_condition(holder)));
            }
            return keys;
        }
        _ => &[],
    };
    fixed.iter().map(|key| Completion::new(CompletionKind::Keyword, key, "")).collect()
}

/// After `key: ` a call needs its braces.
fn flow_calls(words: &Vocabulary, part: Draft) -> Vec<Completion> {
    let mut calls = if takes_calls(part) { words.functions(in_condition(part)) } else { Vec::new() };
    for call in &mut calls {
        call.insert = format!("{{{}: ", call.label);
        call.closer = "}";
    }
    calls
}

fn short_tags(words: &Vocabulary) -> Vec<Completion> {
    let functions = if words.version.is_hot() { Vec::new() } else { words.functions(in_condition(words.here)) };
    let short = |call: Completion| Completion::new(call.kind, call.label.trim_start_matches("Fn::"), call.detail);
    functions.into_iter().map(short).collect()
}

#[cfg(test)]
mod tests {
    use super::super::fixture::at;

    const HOT: &str = "heat_template_version: newton
parameters:
  image: {type: string, hidden: true, default: swordfish}
  networks: {type: json, default: {public: {id: 1}, private: {}}}
conditions:
  big: true
resources:
  db: {type: db.yaml}
  web:
";
    const DB: &str = "heat_template_version: newton\nparameters: {size: {type: number}, tier: {type: string}}\noutputs: {dsn: {value: x}}";
    const AWS: &str = "AWSTemplateFormatVersion: '2010-09-09'
Parameters: {Env: {Type: String}}
Mappings: {Sizes: {dev: {Disk: 1}}}
Resources:
  Logs: {Type: 'AWS::S3::Bucket'}
  Web:
    Properties:
";

    fn offered(text: &str) -> Vec<String> {
        let found = at(&[("t.yaml", text), ("db.yaml", DB)], |caret| caret.completions());
        assert!(!format!("{found:?}").contains("swordfish"));
        found.iter().flat_map(|found| &found.items).map(|item| item.insert.clone()).collect()
    }

    #[test]
    fn completes_while_the_yaml_is_broken() {
        for (start, rest, wanted, unwanted) in [
            (HOT, "    properties: {a: {get_param: im§\n", "image", "db"),
            (HOT, "    properties:\n      a:\n        get_param:\n          §", "OS::stack_name", "db"),
            (HOT, "    properties: {a: {get_param: [networks, public, §", "id", "private"),
            (HOT, "    properties: {a: {get_resource: §\n  later:\n    type: x", "later", "web"),
            (HOT, "    properties: {a: {get_attr: [db, §", "dsn", "size"),
            (HOT, "    depends_on:\n    - §", "db", "web"),
            (HOT, "    condition: §", "big", "db"),
            (HOT, "    properties:\n      a: {if: [§", "big", "image"),
            (HOT, "    properties:\n      a: {§", "map_replace: ", "list_concat: "),
            (HOT, "    properties:\n      a: get§", "{get_attr: ", "{equals: "),
            (HOT, "    condition: {eq§", "equals: ", "get_attr: "),
            (HOT, "    type: db.yaml\n    properties:\n      size: 1\n      t§\n  x: [", "tier: ", "size: "),
            (HOT, "    prop§\n    type: x", "properties: ", "type: "),
            (HOT, "    type: §", "db.yaml", "t.yaml"),
            (AWS, "      A: !Ref §", "Logs", "Web"),
            (AWS, "      A: !Sub 'x-${§", "AWS::Region", "Sizes"),
            (AWS, "      A: !FindInMap [Sizes, !Ref Env, §", "Disk", "dev"),
            (AWS, "      A: !Ge§", "GetAtt", "get_attr"),
            (AWS, "    Type: AWS::SQ§", "AWS::SQS::Queue", "db.yaml"),
            (AWS, "      Q§\n    Type: AWS::SQS::Queue", "QueueName: ", "Arn: "),
            (AWS, "      Tags:\n      - Key: a\n        V§\n    Type: AWS::SQS::Queue", "Value: ", "Key: "),
            (AWS, "      TracingConfig: !If [C, {M§}]\n    Type: AWS::Lambda::Function", "Mode: ", "Role: "),
            (AWS, "      PackageType: §\n    Type: AWS::Lambda::Function", "Zip", "Role"),
            (AWS, "      A: !GetAtt Logs.§", "DomainName", "Tags"),
            (AWS, "      A: !Sub '${Db.Endpoint.§}'\n  Db: {Type: 'AWS::RDS::DBInstance'}", "Port", "DBInstanceArn"),
        ] {
            let offered = offered(&format!("{start}{rest}"));
            assert!(
                offered.iter().any(|item| item == wanted) && offered.iter().all(|item| item != unwanted),
                "{rest}: {offered:?}"
            );
        }
    }

    #[test]
    fn knows_what_sam_takes_and_generates() {
        let start = "Transform: AWS::Serverless-2016-10-31\nResources:\n  F:\n    Type: AWS::Serverless::Function\n";
        for (rest, wanted, unwanted) in [
            ("    Properties: {Events: {E: {Type: S§}}}", "SQS", "Zip"),
            ("    Properties: {Events: {E: {Type: SQS, Properties: {§}}}}", "Queue: ", "Path: "),
            ("Globals: {F§}", "Function: ", "Type: "),
            ("Globals: {Function: {T§}}", "Timeout: ", "Role: "),
            ("Globals: {Function: {Environment: {§}}}", "Variables: ", "Timeout: "),
            ("Outputs: {O: {Value: !Ref F§}}", "FRole", "O"),
            ("Outputs: {O: {Value: !GetAtt FRole.A§}}", "RoleId", "FRole"),
        ] {
            let offered = offered(&format!("{start}{rest}"));
            assert!(offered.contains(&wanted.into()) && !offered.contains(&unwanted.into()), "{rest}: {offered:?}");
        }
    }

    #[test]
    fn stays_quiet_in_prose() {
        for rest in ["    # get§", "    description: the §", "    properties:\n      a: |\n        get§"] {
            assert_eq!(offered(&format!("{HOT}{rest}")), [""; 0], "{rest}");
        }
    }

    #[test]
    fn replaces_the_whole_word() {
        let replaced = at(&[("t.yaml", &format!("{HOT}    properties: {{a: {{get_param: OS::st§ack}}}}"))], |caret| {
            caret.text(caret.completions().unwrap().replace).to_owned()
        });
        assert_eq!(replaced, "OS::stack");
    }
}
