//! What the thing under the caret is, and its value.

use super::Caret;
use super::mention::Mention;
use crate::catalog::ResourceType;
use crate::dialect::{Function, Spelling};
use crate::eval::Stack;
use crate::explain::{origin_text, truth_text};
use crate::source::Span;
use crate::template::{Expr, Item, ReferenceKind, Resource};
use crate::value::Value;

const VALUE_CHARACTERS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hover {
    pub span: Span,
    pub title: String,
    /// What kind of thing it is.
    pub subtitle: String,
    /// Each a label and its text.
    pub facts: Vec<(String, String)>,
    pub description: Option<String>,
    /// The address of the official reference.
    pub reference: Option<String>,
}

impl Hover {
    fn new(span: Span, title: &str, subtitle: impl Into<String>) -> Self {
        Self { span, title: title.into(), subtitle: subtitle.into(), ..Self::default() }
    }

    fn fact(&mut self, label: &str, text: impl Into<String>) {
        self.facts.push((label.into(), text.into()));
    }

    fn value(&mut self, label: &str, value: &Value) {
        self.fact(label, value.preview(VALUE_CHARACTERS));
    }
}

impl Caret<'_> {
    pub fn hover(&self) -> Option<Hover> {
        let named = self.mentions_here().first().map(|(span, mention)| self.describe_item(*span, mention));
        let Some(stack) = &self.stack else { return named };
        let around = self.expressions_here(stack);
        let selection = around.iter().rev().find(|expr| expr.as_call().is_some()).filter(|expr| {
            let selects = |function| matches!(function, Function::GetParam | Function::GetAttr | Function::FindInMap);
            expr.as_call().is_some_and(|call| selects(call.function) && call.operands().len() > 1)
        });
        match named {
            Some(mut hover) => {
                selection.into_iter().for_each(|expr| hover.value("Here", &stack.evaluate(expr)));
                Some(hover)
            }
            None => (self.describe_type(stack))
                .or_else(|| self.describe_attribute(stack))
                .or_else(|| self.describe_import())
                .or_else(|| self.describe_key(stack, &around))
                .or_else(|| self.describe_sam_key(stack))
                .or_else(|| self.describe_call(stack, &around, selection.copied())),
        }
    }

    fn describe_item(&self, span: Span, mention: &Mention) -> Hover {
        let stack = &mention.stack;
        let template = &mention.stack.template;
        let mut hover = Hover::new(span, mention.name(), "");
        match mention.item {
            Item::Parameter(index) => {
                let parameter = &template.parameters[index];
                let state = &stack.parameters[index];
                hover.subtitle = format!("parameter · {}", parameter.type_name);
                hover.description = parameter.description.as_deref().map(|text| text.trim().into());
                match state.settings.first() {
                    Some(setting) => {
                        hover.value("Value", &state.value);
                        hover.fact("From", origin_text(&self.analysis.files, setting));
                    }
                    None => hover.fact("Value", "none yet"),
                }
                if let Some(allowed) = parameter.allowed_values() {
                    hover.value("Allowed", &Value::list(allowed.iter().cloned()));
                }
            }
            Item::Condition(index) => {
                let state = stack.conditions[index];
                hover.subtitle = "condition".into();
                hover.fact(if state.forced { "What-if" } else { "Value" }, truth_text(state.value));
            }
            Item::Resource(index) => {
                let resource = &template.resources[index];
                let state = &stack.resources[index];
                hover.subtitle = format!("resource · {}", resource.type_name);
                if state.resolved_type != resource.type_name {
                    hover.fact(template.mapping_label(), &*state.resolved_type);
                }
                if let Some(origin) = &resource.origin {
                    hover.fact("Generated for", &*origin.generated_by);
                }
                let generated = Vec::from_iter(template.generated_for(mention.name()));
                if !generated.is_empty() {
                    hover.fact("Generates", generated.join(", "));
                }
                if resource.condition().is_some() {
                    hover.fact(
                        "Created",
                        state.enabled.decided().map_or("undecided", |on| if on { "yes" } else { "no" }),
                    );
                }
                if state.properties.truthiness().possible() {
                    hover.value("Properties", &state.properties);
                }
            }
            Item::Output(index) => {
                hover.subtitle = "output".into();
                hover.description = template.outputs[index].description.as_deref().map(|text| text.trim().into());
                hover.value("Value", &stack.outputs[index].value);
            }
            Item::Assertion(_) => hover.subtitle = "rule".into(),
        }
        if template.file.id != self.file.id {
            hover.fact("Declared in", &*template.file.path);
        }
        hover
    }

    fn describe_type(&self, stack: &Stack) -> Option<Hover> {
        let resources = &stack.template.resources;
        let index = resources.values().position(|one| one.origin.is_none() && self.touches(one.type_span))?;
        let resource = &resources[index];
        let state = &stack.resources[index];
        let mut hover = Hover::new(resource.type_span, &resource.type_name, "resource type");
        if state.resolved_type != resource.type_name {
            hover.fact(stack.template.mapping_label(), &*state.resolved_type);
        }
        state
            .mapped_by
            .iter()
            .filter_map(|span| self.analysis.files.get(span.file))
            .for_each(|file| hover.fact("By", &*file.path));
        match state.nested.stack().map(|child| (child.group, child)) {
            Some((Some(group), _)) => hover.fact("Members", group.size.to_string()),
            Some((None, child)) => {
                hover.description = child.template.description.as_deref().map(|text| text.trim().into())
            }
            None => {}
        }
        if let Some(facts) = self.analysis.resource_facts(stack, index) {
            let required = facts.properties.iter().filter(|(_, property)| property.required).map(|(name, _)| &**name);
            hover.reference = facts.reference_url();
            if facts.aws.is_none() {
                hover.fact("Status", facts.status.name());
            }
            hover.fact(
                "Requires",
                Some(required.collect::<Vec<_>>().join(", "))
                    .filter(|names| !names.is_empty())
                    .unwrap_or("nothing".into()),
            );
        }
        Some(hover)
    }

    fn describe_attribute(&self, stack: &Stack) -> Option<Hover> {
        let mut references = stack.template.references.iter().zip(&stack.references);
        let (reference, state) = references.find(|(reference, _)| {
            reference.kind == ReferenceKind::Attribute
                && reference.selectors().first().is_some_and(|name| self.touches(name.span))
        })?;
        let Item::Resource(index) = state.target? else { return None };
        let facts = self.analysis.type_facts(stack.template.version, &stack.resources[index].resolved_type)?;
        let written = reference.selectors().first()?;
        let name = written.as_str()?;
        let kind = facts.attributes.get(name)?.kind;
        let mut hover = Hover::new(written.span, name, format!("attribute of {} · {}", facts.name, kind.name()));
        hover.value("Value", &stack.evaluate(&reference.site.expr));
        hover.reference = facts.reference_url();
        Some(hover)
    }

    /// A key shows the value under it.
    fn describe_key(&self, stack: &Stack, around: &[&Expr]) -> Option<Hover> {
        let entry = around.last()?.entries().iter().find(|entry| self.touches(entry.key_span))?;
        let mut hover = Hover::new(entry.key_span, &entry.key, "");
        let value = stack.evaluate(&entry.value);
        hover.subtitle = value.kind_name().into();
        hover.value("Value", &value);
        if let Some((facts, keys)) = self.property_here(stack, around) {
            if let Some(property) = facts.property_at(&keys) {
                hover.subtitle = format!("property · {}", property.summary());
                hover.reference = facts.reference_url();
                if !property.allowed.is_null() {
                    hover.value("Allowed", &property.allowed);
                }
            }
            if let Some(update) = facts.update_at(&keys) {
                hover.fact("Changing it", update.effect());
            }
        }
        Some(hover)
    }

    /// A key that SAM uses up, such as `Events`, and so is in no deployed resource.
    fn describe_sam_key(&self, stack: &Stack) -> Option<Hover> {
        stack.template.expansion.sam.as_ref()?;
        let resources = stack.template.tree.get("Resources")?.entries();
        let resource = &resources.iter().find(|resource| self.touches(resource.value.span))?.value;
        let facts = self.analysis.aws_catalog.find(resource.get("Type")?.as_str()?)?;
        let mut holder = resource.get("Properties")?;
        let mut keys = Vec::new();
        loop {
            let entry = holder.entries().iter().find(|entry| self.touches(entry.span()))?;
            keys.push(&entry.key);
            if self.touches(entry.key_span) {
                let subtitle = format!("property · {}", facts.property_at(keys)?.summary());
                return Some(Hover {
                    reference: facts.reference_url(),
                    ..Hover::new(entry.key_span, &entry.key, subtitle)
                });
            }
            holder = &entry.value;
        }
    }

    /// The built-in type whose properties the caret is in, and the keys that lead there.
    fn property_here<'s>(&'s self, stack: &Stack, around: &[&'s Expr]) -> Option<(&'s ResourceType, Vec<&'s str>)> {
        let is_holder =
            |resource: &Resource| resource.properties().is_some_and(|properties| std::ptr::eq(properties, around[0]));
        let index = stack.template.resources.values().position(is_holder)?;
        let facts = self.analysis.resource_facts(stack, index)?;
        let entries = around.iter().flat_map(|expr| expr.entries());
        let keys: Vec<&str> = entries
            .filter(|entry| self.touches(entry.key_span) || self.touches(entry.value.span))
            .map(|entry| &*entry.key)
            .collect();
        (!keys.is_empty()).then_some((facts, keys))
    }

    fn describe_call(&self, stack: &Stack, around: &[&Expr], selection: Option<&Expr>) -> Option<Hover> {
        let innermost = around.iter().rev().find(|expr| expr.as_call().is_some())?;
        let call = innermost.as_call()?;
        let reads =
            selection.is_some() || call.function == Function::ParameterRef || call.function == Function::GetParam;
        let span = match around.last() {
            _ if self.touches(call.name_span) => call.name_span,
            Some(innermost) if reads => innermost.span,
            _ => return None,
        };
        let mut hover = Hover::new(span, call.name, "function");
        hover.value("Value", &stack.evaluate(innermost));
        Spelling::named(call.name).into_iter().for_each(|spelling| hover.fact("Takes", spelling.usage));
        Some(hover)
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::at;

    const TEMPLATE: &str = "heat_template_version: rocky
parameters:
  ports: {type: json, default: {web: 8000}}
  password: {type: string, hidden: true, default: swordfish}
conditions:
  open: {equals: [{get_param: password}, '']}
resources:
  server: {type: OS::Nova::Server, condition: open}
outputs:
  url: {value: {list_join: [':', [x, {get_param: password}]]}}
  port: {value: {number: {get_param: [ports, web]}}}
";

    #[test]
    fn describes_aws_types_properties_and_attributes() {
        let template = "Resources:
  Images:
    Type: AWS::ECR::Repository
    Properties: {EncryptionConfiguration: {EncryptionType: KMS}}
Outputs: {Address: {Value: !GetAtt Images.RepositoryUri}}";
        for (marked, subtitle, fact) in [
            ("EC§R", "resource type", "nothing"),
            ("Encryption§Type", "property · string, required", "replaces the resource"),
            ("Repository§Uri", "attribute of AWS::ECR::Repository · string", "‹Images.RepositoryUri›"),
        ] {
            let text = template.replacen(&marked.replace('§', ""), marked, 1);
            let hover = at(&[("t.yaml", &text)], |caret| caret.hover()).unwrap();
            assert_eq!((&*hover.subtitle, &*hover.facts.last().unwrap().1), (subtitle, fact));
            assert!(hover.reference.unwrap().ends_with("/aws-resource-ecr-repository.html"));
        }
    }

    #[test]
    fn describes_the_keys_that_sam_uses_up() {
        let text = "Transform: AWS::Serverless-2016-10-31
Resources:
  Job: {Type: AWS::Serverless::Function, Properties: {Events: {Get: {Type: Api, Properties: {Pa§th: /, Method: get}}}}}";
        let hover = at(&[("t.yaml", text)], |caret| caret.hover()).unwrap();
        assert_eq!((&*hover.title, &*hover.subtitle), ("Path", "property · string"));
        assert!(hover.reference.unwrap().ends_with("/sam-resource-function.html"));
    }

    #[test]
    fn knows_what_sam_generates_and_the_calls_that_it_moves() {
        let text = "Transform: AWS::Serverless-2016-10-31
Resources:
  Job:
    Type: AWS::Serverless::Function
    Properties: {Events: {Nightly: {Type: Schedule, Properties: {Schedule: !Join ['', [dai, ly]]}}}}";
        let shown = |marked: &str| {
            let text = text.replacen(&marked.replace('§', ""), marked, 1);
            at(&[("t.yaml", &text)], |caret| format!("{:?}", caret.hover()))
        };
        assert!(shown("J§ob:").contains("JobRole, JobNightlyPermission, JobNightly"));
        assert!(shown("!Jo§in").contains("daily"));
    }

    #[test]
    fn shows_values_and_masks_secrets() {
        for (marked, expected) in [
            ("[po§rts, web]", "ports|Value={web: 8000}|From=the template's default|Here=8000"),
            ("[ports, w§eb]", "get_param|Value=8000|Takes=name, or [name, key, ...]"),
            ("pass§word: {type", "password|Value=******|From=the template's default"),
            ("list_§join", "list_join|Value=x:******|Takes=[delimiter, list, ...]"),
            ("condition: op§en", "open|Value=false"),
            ("ser§ver: {type", "server|Created=no"),
            ("num§ber: {get", "number|Value=8000"),
        ] {
            let hover =
                at(&[("t.yaml", &TEMPLATE.replacen(&marked.replace('§', ""), marked, 1))], |caret| caret.hover())
                    .unwrap();
            let facts: String = hover.facts.iter().map(|(label, text)| format!("|{label}={text}")).collect();
            assert_eq!(hover.title + &facts, expected);
        }
    }
}
