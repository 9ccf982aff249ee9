//! When Heat replaces a resource, and when it refuses an update.

use super::marks::{self, Marks, differs};
use super::properties::normalised;
use super::{Deployed, Fate, Resource};
use crate::catalog::{ResourceType, Update};
use crate::compare::model::{Detail, Effect, Remark};
use crate::dialect::ParameterType;
use crate::environment::is_template_path;
use crate::eval::{NONE_TYPE, Origin, Stack};
use crate::source::{HashMap, Text};
use crate::template::{Expr, Field};
use crate::trace::Kind;
use crate::value::{Truth, Value};

/// A resource in one of the two versions.
pub(super) struct Candidate<'a> {
    pub stack: &'a Stack,
    pub index: usize,
    pub facts: Option<&'a ResourceType>,
    pub resource: &'a Resource,
}

pub(super) struct Reason {
    path: String,
    pub effect: Effect,
    remark: Remark,
    /// The property's new value, in which to look for a new id.
    value: Value,
}

impl Reason {
    pub fn new(path: impl Into<String>, effect: Effect, remark: Remark) -> Self {
        Self { path: path.into(), effect, remark, value: Value::NULL }
    }

    pub fn with_value(self, value: Value) -> Self {
        Self { value, ..self }
    }
}

impl Candidate<'_> {
    pub fn type_name(&self) -> &str {
        self.facts.map_or(&self.stack.resources[self.index].resolved_type, |facts| &facts.name)
    }

    pub fn field(&self, field: Field) -> Value {
        let expr = self.stack.template.resources[self.index].field(field);
        expr.map(|expr| self.stack.evaluate(expr).revealed()).unwrap_or_default()
    }

    pub fn property(&self, name: &str) -> Value {
        marks::select(&self.resource.properties, [name.into()])
    }

    fn creates_nothing(&self) -> bool {
        self.type_name() == NONE_TYPE || self.facts.is_some_and(|facts| facts.creates_nothing)
    }

    /// Heat updates a nested stack every time, changed or not.
    fn holds_stack(&self) -> bool {
        self.resource.inner.is_some() || is_template_path(self.type_name()) || self.type_name() == "OS::Heat::Stack"
    }

    fn is_restricted(&self, action: &str) -> bool {
        self.resource.restricted_actions.iter().any(|restricted| **restricted == *action)
    }

    fn is_always_replaced(&self) -> Truth {
        match self.facts.map(|facts| &*facts.name) {
            Some("OS::Heat::UpdateWaitConditionHandle") => Truth::True,
            Some("OS::Neutron::Port") => self.property("replacement_policy").equals(&"REPLACE_ALWAYS".into()),
            _ => Truth::False,
        }
    }

    pub fn is_steady(&self) -> bool {
        !self.is_always_replaced().possible() && self.resource.restricted_actions.is_empty()
    }

    /// Whether taking it out of the stack deletes anything.
    pub fn leaves_the_cloud(&self) -> bool {
        let is_retained = self
            .field(Field::DeletionPolicy)
            .as_str()
            .is_some_and(|policy| policy.to_lowercase().starts_with("retain"));
        !is_retained && !self.stack.resources[self.index].external
    }

    /// The id of these types is their name, so a replacement may well have the same.
    pub fn has_name_of(&self, old: &Self) -> bool {
        if !self.stack.template.version.rules().has_plugins {
            return super::aws::has_name_of(old, self);
        }
        matches!(self.type_name(), "OS::Nova::KeyPair" | "OS::Swift::Container")
            && !self.property("name").is_null()
            && differs(&old.property("name"), &self.property("name")) != Truth::True
    }

    pub fn fate(&self, name: &Text, effect: Effect, reasons: &[Reason], marks: &Marks) -> Fate {
        let written = &self.stack.template.resources[self.index];
        let mut details = Vec::new();
        let mut sources = Vec::new();
        for reason in reasons {
            let mut detail = Detail {
                path: reason.path.clone(),
                remark: Some(reason.remark),
                effect: Some(reason.effect),
                ..Detail::default()
            };
            let source = marks.source(&reason.value);
            if let Some(source) = source {
                [detail.before, detail.after] = source.sides().map(Some);
                detail.remark = Some(Remark::Input);
            }
            if reason.effect == effect {
                sources.push(source.map(|source| source.follows.as_ref().unwrap_or(&source.path).clone()));
            }
            details.push(detail);
        }
        let has_own_reason = sources.contains(&None);
        Fate {
            kind: Kind::Resource,
            name: name.clone(),
            caption: written.type_name.to_string(),
            span: written.declaration.name_span,
            effect,
            data_loss: None,
            reasons: details,
            follows: if has_own_reason { None } else { sources.into_iter().flatten().next() },
        }
    }
}

pub(super) fn lost_with_holder(effect: Effect) -> Reason {
    Reason::new("stack", effect, Remark::WithHolder)
}

pub(super) fn switched(effect: Effect) -> Reason {
    Reason::new("enabled", effect, Remark::Evaluated)
}

/// For a resource that did not exist: one that is only added needs no mark.
pub(super) fn switched_on(before: &Deployed, name: &str, new: &Candidate) -> Option<Reason> {
    before.index_of(name)?;
    (new.stack.resources[new.index].enabled == Truth::True).then(|| switched(Effect::Created))
}

/// Empty if the resource is left alone, or updated in place for reasons that its own differences show.
/// `configs` has the `inputs` of each configuration, by its id.
pub(super) fn judge(old: &Candidate, new: &Candidate, configs: &HashMap<Value, Value>, marks: &Marks) -> Vec<Reason> {
    if let Some(effect) = change_of_type(old, new) {
        let mut reasons = Vec::new();
        // A placeholder that stands in for another is not worth a mark.
        if !old.creates_nothing() || !new.creates_nothing() {
            reasons.push(Reason::new("type", effect, Remark::Differs));
        }
        if new.is_restricted("replace") && effect != Effect::MayReplace {
            reasons.push(Reason::new("restricted_actions", Effect::Refused, Remark::NoReplace));
        }
        return reasons;
    }
    let [old_id, new_id] = [old, new].map(|side| side.field(Field::ExternalId));
    if differs(&old_id, &new_id) == Truth::True {
        return vec![Reason::new("external_id", Effect::Refused, Remark::Differs)];
    }
    if !new_id.is_null() || new.creates_nothing() {
        return Vec::new();
    }
    let mut reasons = Vec::new();
    let always = new.is_always_replaced();
    if always == Truth::True {
        reasons.push(Reason::new("any update", Effect::Replaced, Remark::Always));
    } else if let Some(facts) = new.facts {
        reasons = changed_properties(facts, old, new, configs);
        if always.possible() {
            reasons.push(Reason::new("properties.replacement_policy", Effect::MayReplace, Remark::Unknown));
        }
    }
    // Heat goes by the environment that comes with the update.
    match reasons.iter().map(|reason| reason.effect).max() {
        Some(Effect::Replaced) if new.is_restricted("replace") => {
            reasons.push(Reason::new("restricted_actions", Effect::Refused, Remark::NoReplace));
        }
        None if new.is_restricted("update") && is_updated(old, new) => {
            reasons.push(Reason::new("restricted_actions", Effect::Refused, Remark::NoUpdate));
        }
        // Heat's own types, such as values and groups, only pass a new id on.
        None if new.facts.is_some() && !new.type_name().starts_with("OS::Heat::") && !old.holds_stack() => {
            reasons = new_references(&new.resource.properties, marks);
        }
        _ => {}
    }
    reasons
}

/// The properties that are updated in place because they refer to a resource that is replaced.
pub(super) fn new_references(properties: &Value, marks: &Marks) -> Vec<Reason> {
    let mut reasons = Vec::new();
    for (key, value) in properties.as_map().into_iter().flatten() {
        if marks.source(value).is_some_and(|source| source.is_certain) {
            reasons.push(
                Reason::new(format!("properties.{key}"), Effect::Updated, Remark::Input).with_value(value.clone()),
            );
        }
    }
    reasons
}

/// All templates are one type to Heat, so one can take another's place without a replacement.
fn change_of_type(old: &Candidate, new: &Candidate) -> Option<Effect> {
    let are_templates = is_template_path(old.type_name()) && is_template_path(new.type_name());
    let is_substitute = old.facts.and_then(|facts| facts.substitute.as_deref()) == Some(new.type_name());
    if are_templates || is_substitute || old.type_name() == new.type_name() {
        return None;
    }
    let is_known =
        |side: &Candidate| side.facts.is_some() || is_template_path(side.type_name()) || side.creates_nothing();
    Some(if new.creates_nothing() {
        Effect::Deleted
    } else if old.creates_nothing() {
        Effect::Created
    } else if is_known(old) && is_known(new) {
        Effect::Replaced
    } else {
        Effect::MayReplace
    })
}

/// Here Heat compares the definitions as they are given, so that another spelling of a value counts.
fn is_updated(old: &Candidate, new: &Candidate) -> bool {
    let definition = |side: &Candidate| {
        let written = &side.stack.template.resources[side.index];
        let prerequisites = written.field(Field::DependsOn).map_or(&[][..], Expr::items);
        Value::list([
            written.type_name.clone().into(),
            side.resource.properties.clone(),
            side.resource.metadata.clone(),
            Value::list(prerequisites.iter().filter_map(|name| name.constant.clone())),
            side.field(Field::DeletionPolicy),
            side.field(Field::UpdatePolicy),
            written.condition().map(crate::compare::written::form).unwrap_or_default(),
        ])
    };
    old.holds_stack() || differs(&definition(old), &definition(new)) == Truth::True
}

fn changed_properties(
    facts: &ResourceType,
    old: &Candidate,
    new: &Candidate,
    configs: &HashMap<Value, Value>,
) -> Vec<Reason> {
    let mut reasons = Vec::new();
    if &*facts.name == "AWS::AutoScaling::LaunchConfiguration" {
        reasons.extend(replacement(
            "metadata",
            differs(&old.resource.metadata, &new.resource.metadata),
            &new.resource.metadata,
        ));
    }
    if old.resource.properties == new.resource.properties {
        return reasons;
    }
    let sides = Sides([old, new].map(|side| normalised(&facts.properties, &side.resource.properties)));
    for (key, property) in &facts.properties {
        let changed = sides.differ(&[key]);
        if !changed.possible() {
            continue;
        }
        let is_renamed =
            |old_name: &&str| [old, new].iter().any(|side| side.resource.properties.get(old_name).is_some());
        let path = format!("properties.{}", property.old_name.as_deref().filter(is_renamed).unwrap_or(key));
        let value = sides.after(key);
        let replaces = match property.update {
            Update::Refused if changed == Truth::True => {
                reasons.push(Reason { path, effect: Effect::Refused, remark: Remark::Differs, value });
                continue;
            }
            Update::Refused => {
                reasons.push(Reason { path, effect: Effect::MayBeRefused, remark: Remark::Unknown, value });
                continue;
            }
            Update::Replace => Truth::True,
            Update::InPlace | Update::MayReplace => plug_in_replaces(&facts.name, key, &sides, configs),
        };
        reasons.extend(replacement(&path, changed.and(replaces), &value));
    }
    reasons
}

pub(super) fn replacement(path: &str, replaces: Truth, value: &Value) -> Option<Reason> {
    let (effect, remark) = match replaces {
        Truth::True => (Effect::Replaced, Remark::Differs),
        Truth::Undecided => (Effect::MayReplace, Remark::Unknown),
        Truth::False => return None,
    };
    Some(Reason { path: path.into(), effect, remark, value: value.clone() })
}

/// The old and the new properties.
struct Sides([Value; 2]);

impl Sides {
    fn at(&self, side: usize, path: &[&str]) -> Value {
        marks::select(&self.0[side], path.iter().map(|key| (*key).into()))
    }

    fn after(&self, key: &str) -> Value {
        self.at(1, &[key])
    }

    fn differ(&self, path: &[&str]) -> Truth {
        differs(&self.at(0, path), &self.at(1, path))
    }
}

/// What a type decides in its code about a changed property that its schema lets change in place.
fn plug_in_replaces(type_name: &str, key: &str, sides: &Sides, configs: &HashMap<Value, Value>) -> Truth {
    match (type_name, key) {
        ("OS::Nova::Server", "flavor" | "image" | "user_data") => {
            sides.after(&format!("{key}_update_policy")).equals(&"REPLACE".into())
        }
        ("OS::Heat::TestResource", "value") => sides.after("update_replace").truthiness(),
        ("OS::Heat::Stack", "context") => sides.differ(&["context", "region_name"]),
        ("OS::Heat::Delay", _) => Truth::True,
        ("AWS::EC2::EIPAssociation", "AllocationId" | "EIP") => Truth::any(
            ["InstanceId", "NetworkInterfaceId"].map(|key| sides.differ(&[key]).and(sides.after(key).truthiness())),
        ),
        ("OS::Mistral::ExternalResource", "input") => {
            let names = sides.after("replace_on_change_inputs");
            Truth::any(
                names.items().map(|name| name.as_str().map_or(Truth::Undecided, |name| sides.differ(&["input", name]))),
            )
        }
        ("OS::Heat::SoftwareDeployment" | "OS::Heat::StructuredDeployment", "input_values" | "config") => {
            has_replacing_input(sides, configs)
        }
        _ => Truth::False,
    }
}

/// Whether an input that the configuration marks `replace_on_change` gets another value.
fn has_replacing_input(sides: &Sides, configs: &HashMap<Value, Value>) -> Truth {
    let inputs = [0, 1].map(|side| configs.get(&sides.at(side, &["config"])).cloned().unwrap_or_default());
    let value_of = |side: usize, name: &str| {
        let declared = inputs[side].items().find(|input| input.get("name") == Some(name.into()));
        let default = declared.map(|input| input.get("default").unwrap_or_default());
        let given = sides.at(side, &["input_values", name]);
        if given.is_null() { default } else { Some(given) }
    };
    let mut replaces = Truth::False;
    for input in inputs[1].items() {
        let is_marked =
            input.get("replace_on_change").and_then(|flag| crate::value::python::to_bool(&flag)) == Some(true);
        let name = input.get("name").unwrap_or_default();
        if is_marked
            && let Some(name) = name.as_str()
            && let (Some(old), Some(new)) = (value_of(0, name), value_of(1, name))
        {
            replaces = replaces.or(differs(&old, &new));
        }
    }
    replaces
}

/// Heat compares the value that a parameter holds with the new one as it is given, before that is converted.
pub(super) fn immutable_parameters(before: &Deployed, stack: &Stack, values: &[Value]) -> Vec<Fate> {
    let mut fates = Vec::new();
    for (index, (name, parameter)) in stack.template.parameters.iter().enumerate() {
        let Some(old) = before.stack.template.parameters.get_index_of(name) else { continue };
        if !parameter.immutable {
            continue;
        }
        let held = &before.parameters[old];
        let is_text_for_other_type =
            stack.parameters[index].settings.first().is_some_and(|setting| match setting.origin {
                Origin::User | Origin::EnvironmentParameters => differs(held, &setting.value.revealed()) == Truth::True,
                // A list reaches a nested stack as text with commas.
                Origin::Property => parameter.kind == ParameterType::List,
                Origin::EnvironmentDefaults | Origin::TemplateDefault => false,
            });
        let (effect, remark) = match differs(held, &values[index]) {
            Truth::True => (Effect::Refused, Remark::Differs),
            _ if is_text_for_other_type => (Effect::Refused, Remark::Unconverted),
            Truth::Undecided => (Effect::MayBeRefused, Remark::Unknown),
            Truth::False => continue,
        };
        fates.push(Fate {
            kind: Kind::Parameter,
            name: name.clone(),
            caption: String::new(),
            span: parameter.declaration.name_span,
            effect,
            data_loss: None,
            reasons: vec![Detail {
                path: "value".into(),
                remark: Some(remark),
                effect: Some(effect),
                ..Detail::default()
            }],
            follows: None,
        });
    }
    fates
}
