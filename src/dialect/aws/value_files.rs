//! The files in which AWS's tools keep a stack's parameter values.

use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{Dialect, heat};
use crate::source::{File, Span};
use crate::value::Value;
use crate::yaml::{Entry, Node, NodeKind};

const PAIR_KEYS: &[&str] = &["ParameterKey", "ParameterValue", "UsePreviousValue", "ResolvedValue"];
const GIT_SYNC_KEYS: &[&str] = &["template-file-path", "parameters", "tags"];
/// What `describe-stacks` prints for a `NoEcho` parameter.
const NOT_SHOWN: &str = "****";
const FORMS: &str = "Write `[{\"ParameterKey\": \"Name\", \"ParameterValue\": \"text\"}]`, or `[\"Name=text\"]`, or \
    `{\"Parameters\": {\"Name\": \"text\"}}`.";

struct Reader<'a> {
    file: &'a File,
    values: Vec<Entry<Node>>,
    problems: &'a mut Vec<Diagnostic>,
}

/// The values in the file, or `None` if it is to be read as a Heat environment. `dialect` is the root template's.
#[inline(never)]
pub fn read(file: &File, tree: &Node, dialect: Dialect, problems: &mut Vec<Diagnostic>) -> Option<Vec<Entry<Node>>> {
    let has = |key: &str| tree.get(key).is_some();
    let is_aws = dialect == Dialect::Aws;
    let has_heat_section = heat::ENVIRONMENT_SECTIONS.iter().any(|section| *section != "parameters" && has(section));
    let mut reader = Reader { file, values: Vec::new(), problems };
    if let Some(stacks) = tree.get("Stacks").and_then(Node::as_list) {
        reader.described_stacks(stacks, tree.span);
    } else if has("Parameters") || has("StackName") {
        reader.stack(tree);
    } else if tree.as_list().is_some_and(|items| is_aws || items.iter().all(is_pair)) {
        reader.parameters(tree);
    } else if has("template-file-path") || (is_aws && !has_heat_section && (has("parameters") || has("tags"))) {
        reader.git_sync(tree);
    } else if is_aws && !has_heat_section && !tree.is_empty() {
        reader.refuse(Span { end: tree.span.start, ..tree.span }, "This is not a parameter file that AWS's tools read");
    } else {
        return None;
    }
    Some(reader.values)
}

fn is_pair(item: &Node) -> bool {
    item.get("ParameterKey").is_some() || item.as_str().is_some_and(|text| text.contains('='))
}

fn scalar(span: Span, value: Value) -> Node {
    Node { span, kind: NodeKind::Scalar(value) }
}

impl Reader<'_> {
    fn refuse(&mut self, span: Span, message: &str) {
        self.problems.push(Diagnostic::error(&codes::ENVIRONMENT, span, message).with_hint(FORMS));
    }

    /// Returns whether all its keys are allowed.
    fn check_keys(&mut self, map: &Node, allowed: &[&str], holder: &str) -> bool {
        let known = self.problems.len();
        for entry in map.entries().iter().filter(|entry| !allowed.contains(&&*entry.key)) {
            let problem = Diagnostic::error(
                &codes::ENVIRONMENT,
                entry.key_span,
                format!("`{}` is not a key of {holder}", entry.key),
            );
            let hinted = problem.with_hint(format!("Allowed here: {}.", allowed.join(", ")));
            self.problems.push(hinted.suggesting(&entry.key, allowed));
        }
        self.problems.len() == known
    }

    fn described_stacks(&mut self, stacks: &[Node], span: Span) {
        if let [only] = stacks {
            return self.stack(only);
        }
        let message = format!("This file describes {} stacks, and values can come from only one", stacks.len());
        let problem = Diagnostic::error(&codes::ENVIRONMENT, Span { end: span.start, ..span }, message);
        self.problems.push(problem.with_hint("Run `describe-stacks` with `--stack-name`."));
    }

    /// A stack as `describe-stacks` prints it or `--cli-input-json` takes it, or CodePipeline's configuration.
    fn stack(&mut self, stack: &Node) {
        if let Some(parameters) = stack.get("Parameters") {
            self.parameters(parameters);
        }
        let mut set = |name: &str, source: &Entry<Node>, text: &str| {
            let value = scalar(source.value.span, text.into());
            self.values.push(Entry { key: name.into(), key_span: source.key_span, value });
        };
        if let Some(name) = stack.entry("StackName")
            && let Some(text) = name.value.as_str().filter(|text| !text.is_empty() && !text.starts_with("arn:"))
        {
            set("AWS::StackName", name, text);
        }
        if let Some(id) = stack.entry("StackId")
            && let Some(text) = id.value.as_str()
            && let ["arn", _, "cloudformation", region, account, _] = text.split(':').collect::<Vec<_>>()[..]
        {
            set("AWS::StackId", id, text);
            set("AWS::Region", id, region);
            set("AWS::AccountId", id, account);
        }
    }

    fn git_sync(&mut self, deployment: &Node) {
        self.check_keys(deployment, GIT_SYNC_KEYS, "a deployment file");
        if let Some(parameters) = deployment.get("parameters") {
            self.parameters(parameters);
        }
    }

    /// A map of values, or a list of pairs.
    fn parameters(&mut self, parameters: &Node) {
        match &parameters.kind {
            NodeKind::Map(entries) => {
                for entry in entries.iter() {
                    self.values.push(Entry { value: self.as_written(&entry.value), ..entry.clone() });
                }
            }
            NodeKind::List(pairs) => {
                for pair in pairs.iter() {
                    self.pair(pair);
                }
            }
            NodeKind::Scalar(_) if parameters.is_null() => {}
            NodeKind::Scalar(_) => self.refuse(parameters.span, "The parameters must be a map or a list"),
        }
    }

    fn pair(&mut self, pair: &Node) {
        if let Some((name, text)) = pair.as_str().and_then(|text| text.split_once('=')) {
            return self.values.push(Entry {
                key: name.into(),
                key_span: pair.span,
                value: scalar(pair.span, text.into()),
            });
        }
        let has_right_keys = self.check_keys(pair, PAIR_KEYS, "a parameter's entry");
        let Some((name, key_span)) = pair.get("ParameterKey").and_then(|key| Some((key.as_text()?.clone(), key.span)))
        else {
            if has_right_keys {
                self.refuse(pair.span, "This entry does not name a parameter");
            }
            return;
        };
        let keeps_previous = pair.get("UsePreviousValue").is_some_and(|flag| !flag.is_empty());
        let value = match pair.get("ParameterValue") {
            Some(given) if given.as_str() == Some(NOT_SHOWN) => scalar(given.span, Value::unknown("value not shown")),
            Some(given) if !(keeps_previous && given.is_empty()) => self.as_written(given),
            _ if keeps_previous => scalar(pair.span, Value::unknown("previous value")),
            _ => {
                if has_right_keys {
                    self.refuse(key_span, &format!("`{name}` has neither `ParameterValue` nor `UsePreviousValue`"));
                }
                scalar(key_span, Value::unknown(&name))
            }
        };
        self.values.push(Entry { key: name, key_span, value });
    }

    /// Every value is text to AWS, so `012345670123` keeps its zero and `1.10` its last digit.
    fn as_written(&self, node: &Node) -> Node {
        match &node.kind {
            NodeKind::Scalar(value) if value.as_number().is_some() && value.as_bool().is_none() => {
                scalar(node.span, self.file.slice(node.span).into())
            }
            NodeKind::List(items) => {
                Node { span: node.span, kind: NodeKind::List(items.iter().map(|item| self.as_written(item)).collect()) }
            }
            _ => node.clone(),
        }
    }
}
