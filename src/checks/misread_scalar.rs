//! Unquoted text that YAML 1.1 takes for a boolean or a number.

use super::Subject;
use crate::catalog::{Kind, Property};
use crate::diagnostic::{Code, Diagnostic, Fix, Severity};
use crate::dialect::{Function, ParameterType};
use crate::sorting::Sorting;
use crate::source::{File, Named, Span};
use crate::template::{Expr, ExprKind, Item};
use crate::value::{Data, Value, python};
use crate::yaml::{Node, NodeKind};

pub static CODE: Code = Code {
    name: "misread-scalar",
    explanation: "Without quotes, YAML 1.1 reads this as a boolean or a number, and the text is lost. Put it in quotes.

| Written | Read as |
|---|---|
| `yes`, `no`, `on`, `off` | `true` or `false` |
| `0644` | 420, in base 8 |
| `52:54:00:12:34:56` | 41135085296, in base 60 |
| `1.10` | 1.1 |

Booleans and decimals are reported only where text is expected: a string parameter or property, \
a part of a joined or substituted text, a key, or a list of other strings.",
};

const MENDED_TOGETHER: usize = 100;

/// What the place does with the value.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Text,
    /// Takes the value as it is, and is not known to want a boolean.
    Anything,
    Unknown,
    /// A file mode, or another number that is meant to be in base 8.
    Number,
}

struct Reader<'a> {
    file: &'a File,
    problems: Vec<Diagnostic>,
}

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let template = &subject.stack.template;
    let mut reader = Reader { file: &template.file, problems: Vec::new() };
    let declared = template.tree.get(template.version.word("parameters", "Parameters"));
    for entry in declared.map_or(&[][..], Node::entries) {
        let Some(parameter) = template.parameters.get(&entry.key) else { continue };
        let expected = match parameter.kind {
            ParameterType::String | ParameterType::List => Expected::Text,
            _ => Expected::Unknown,
        };
        let constraints = entry.value.get("constraints").and_then(Node::as_list).unwrap_or_default();
        let allowed = constraints.iter().filter_map(|constraint| constraint.get("allowed_values"));
        let direct = ["default", "Default", "AllowedValues"].into_iter().filter_map(|key| entry.value.get(key));
        let before = reader.problems.len();
        for node in direct.chain(allowed) {
            reader.node(node, expected);
        }
        // A default in quotes would no longer be among allowed values that are not, so they are mended together.
        let mut fixes: Vec<_> =
            reader.problems[before..].iter_mut().flat_map(|problem| &mut problem.fixes).take(MENDED_TOGETHER).collect();
        let mut edits: Vec<_> = fixes.iter().flat_map(|fix| fix.edits.clone()).collect();
        edits.order();
        edits.dedup();
        for fix in &mut fixes {
            fix.edits.clone_from(&edits);
        }
    }
    for item in template.items() {
        let schema = match item {
            Item::Resource(index) if template.version.rules().has_plugins => {
                let type_name = &subject.stack.resources[index].resolved_type;
                subject.catalog.and_then(|catalog| Some(&catalog.find(type_name)?.properties))
            }
            _ => None,
        };
        let expected = if matches!(item, Item::Output(_)) { Expected::Anything } else { Expected::Unknown };
        for (field, expr) in template.fields(item) {
            let is_properties = field == crate::template::Field::Properties;
            reader.expr(expr, expected, if is_properties { schema } else { None });
        }
    }
    reader.problems
}

fn expected_under(key: &str, property: Option<&Property>) -> Expected {
    match property.map(|property| property.item.as_deref().unwrap_or(property).kind) {
        Some(Kind::String) => Expected::Text,
        Some(Kind::Any) => Expected::Anything,
        _ if key.ends_with("mode") || key == "permissions" => Expected::Number,
        _ => Expected::Unknown,
    }
}

impl Reader<'_> {
    fn node(&mut self, node: &Node, expected: Expected) {
        match &node.kind {
            NodeKind::Scalar(value) => self.scalar(node.span, value, expected),
            NodeKind::List(items) => {
                for item in items.iter() {
                    self.node(item, expected);
                }
            }
            NodeKind::Map(entries) => {
                for entry in entries.iter() {
                    self.node(&entry.value, expected_under(&entry.key, None));
                }
            }
        }
    }

    fn expr(&mut self, expr: &Expr, expected: Expected, keys: Option<&Named<Property>>) {
        match &expr.kind {
            ExprKind::Literal => {
                if let Some(value) = &expr.constant {
                    self.scalar(expr.span, value, expected);
                }
            }
            ExprKind::List(items) => {
                let among_text =
                    items.len() > 2 && items.iter().filter(|item| item.as_str().is_some()).count() * 2 > items.len();
                for item in items.iter() {
                    self.expr(item, if among_text { Expected::Text } else { expected }, keys);
                }
            }
            ExprKind::Map(entries) => {
                for entry in entries.iter() {
                    if let Ok(flag) = entry.key.parse::<bool>() {
                        self.scalar(entry.key_span, &flag.into(), Expected::Text);
                    }
                    let property = keys.and_then(|keys| keys.get(&entry.key));
                    self.expr(&entry.value, expected_under(&entry.key, property), property.map(Property::keys));
                }
            }
            ExprKind::Call(call) => match (call.function, call.arguments.get("params")) {
                (Function::If, _) => {
                    let [condition, branches @ ..] = call.operands() else { return };
                    self.expr(condition, Expected::Unknown, None);
                    for branch in branches {
                        self.expr(branch, expected, keys);
                    }
                }
                (Function::Join, _) => self.expr(&call.arguments, Expected::Text, None),
                (_, Some(params)) if params.as_map().is_some() => {
                    for text in params.children().chain(call.arguments.get("template")) {
                        self.expr(text, Expected::Text, None);
                    }
                }
                _ => {
                    for operand in call.operands() {
                        self.expr(operand, Expected::Unknown, None);
                    }
                }
            },
        }
    }

    fn scalar(&mut self, span: Span, value: &Value, expected: Expected) {
        let is_secret = value.is_secret();
        let value = &value.revealed();
        let Some(number) = value.as_number() else { return };
        let written = self.file.slice(span);
        let is_octal =
            || written.starts_with('0') && matches!(value.data(), Data::Int(8..)) && !written.starts_with("0x");
        let (severity, reading) = match (value.data(), expected) {
            (Data::Bool(_), _) if !["yes", "no", "on", "off"].iter().any(|word| word.eq_ignore_ascii_case(written)) => {
                return;
            }
            (Data::Bool(_), Expected::Text) => (Severity::Warning, "the boolean"),
            (Data::Bool(_), Expected::Anything) => (Severity::Note, "the boolean"),
            (Data::Bool(_), _) => return,
            _ if !written.starts_with(|first: char| first.is_ascii_digit()) => return,
            _ if written.contains(':') => (Severity::Warning, "the base-60 number"),
            (_, Expected::Text) if is_octal() => (Severity::Warning, "the base-8 number"),
            (_, Expected::Anything | Expected::Unknown) if is_octal() => (Severity::Note, "the base-8 number"),
            (_, Expected::Text) if number.is_finite() && python::text(value) != written => {
                (Severity::Warning, "the number")
            }
            _ => return,
        };
        let message = match is_secret {
            true => "This value is not read as the text that is written".into(),
            false => format!("`{written}` is read as {reading} {value}, not as text"),
        };
        let quotes =
            [Span { end: span.start, ..span }, Span { start: span.end, ..span }].map(|place| (place, "'".into()));
        let mut problem =
            Diagnostic::new(severity, &CODE, span, message).with_hint("If text is meant, put it in quotes.");
        if !super::edits::is_json(self.file) {
            problem.fixes.push(Fix { title: "Put it in quotes".into(), edits: quotes.into() });
        }
        self.problems.push(problem);
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    #[test]
    fn finds_text_that_was_lost() {
        let text = "parameters:
  a: {type: string, default: «yes», constraints: [allowed_values: [«yes», 'no']]}
  b: {type: boolean, default: yes}
  c: {type: string, default: «1.10»}
resources:
  port:
    type: OS::Neutron::Port
    properties: {name: «off», admin_state_up: off, mac_address: «52:54:00:12:34:56»}
  data:
    type: T
    properties: {become: yes, mode: 0644, pin: «0644», «on»: 1, countries: [se, «no», dk], n: 1.10, t: true}";
        check(&CODE, text);
    }

    #[test]
    fn adds_quotes() {
        assert_eq!(
            fixed(&CODE, "outputs: {o: {value: {list_join: [' ', [«0644»]]}}}"),
            "outputs: {o: {value: {list_join: [' ', ['0644']]}}}"
        );
    }

    #[test]
    fn quotes_a_default_and_its_allowed_values_together() {
        let text = "parameters: {a: {type: string, default: «on», constraints: [allowed_values: [«on», «off»]]}}";
        assert_eq!(fixed(&CODE, text), text.replace(['«', '»'], "'"));
    }

    #[test]
    fn does_not_repeat_a_secret() {
        let found = check(&CODE, "parameters: {pin: {type: string, hidden: true, default: «0123»}}");
        assert_eq!(found[0].message, "This value is not read as the text that is written");
    }
}
