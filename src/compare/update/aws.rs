//! When CloudFormation replaces a resource, when it cannot, and what is lost with the old one.

use super::marks::{self, differs};
use super::rules::{Candidate, Reason, new_references, replacement};
use super::{Deployed, Run};
use crate::catalog::{Lifecycle, ResourceType, Stored};
use crate::compare::model::{DataLoss, Effect, Remark};
use crate::dialect::CFN_STACK_TYPE;
use crate::dialect::aws::as_text;
use crate::expand::SERVERLESS;
use crate::template::Field;
use crate::value::{Data, Truth, Value};

const NOT_LOADED: &str =
    "The catalogue of AWS's types is not loaded, so replacements and lost data may be missing here.";
const NOT_DESCRIBED: &str =
    "A changed resource is of a type that the catalogue does not describe, and may be replaced.";
const UNDER_MACRO: &str = "A macro may change what an update replaces.";
const GENERATED: &str = "Of what SAM generates, only the references are compared, so more of it may be replaced.";

impl Run<'_> {
    /// Empty if the resource is left alone, or updated in place for reasons that its own differences show.
    pub(super) fn judge_for_aws(&mut self, old: &Candidate, new: &Candidate) -> Vec<Reason> {
        let has_macro = [old, new].iter().any(|side| side.stack.template.expansion.has_unknown_macro());
        let is_sam = [old, new].iter().any(|side| side.type_name().starts_with(SERVERLESS));
        let is_same_type = old.type_name() == new.type_name();
        let [old_type, new_type] = [old, new].map(|side| &side.stack.resources[side.index].resolved_type);
        // A macro may turn two types into one, and so may a type that SAM has gained lately.
        let may_be_rewritten = has_macro || old_type.starts_with(SERVERLESS) || new_type.starts_with(SERVERLESS);
        if old_type != new_type && !may_be_rewritten {
            return vec![Reason::new("type", Effect::Refused, Remark::Differs)];
        }
        // SAM's properties and those of the type that it deploys cannot be held against each other.
        if !is_same_type && !has_macro {
            return vec![Reason::new("type", Effect::MayReplace, Remark::Unknown)];
        }
        if is_same_type && old.resource.properties == new.resource.properties {
            return Vec::new();
        }
        let sides = [old, new].map(|side| comparable(&side.resource.properties));
        if is_same_type && sides[0] == sides[1] {
            return Vec::new();
        }
        if has_macro {
            self.notice(UNDER_MACRO);
        } else if is_sam {
            self.notice(GENERATED);
        }
        let mut reasons = Vec::new();
        match lifecycle(new.facts) {
            _ if !is_same_type => return reasons,
            Some(lifecycle) => reasons = replacing_changes(lifecycle, &sides),
            None if self.analysis.aws_catalog.is_missing(new.type_name()) => self.notice(NOT_LOADED),
            None => self.notice(NOT_DESCRIBED),
        }
        // Only the catalogue can tell that the resource itself stays.
        if reasons.is_empty() && new.facts.is_some() {
            reasons = new_references(&sides[1], &self.marks);
        }
        reasons
    }

    /// What goes with the old resource. `new` takes its place, if any does.
    pub(super) fn data_loss(&mut self, old: &Candidate, new: Option<&Candidate>, effect: Effect) -> Option<DataLoss> {
        if old.stack.template.version.rules().has_plugins {
            return None;
        }
        // A removed resource has only its old policies. For a replacement, those that come with the update count.
        let policy = match (effect, new) {
            (Effect::Deleted, _) => old.field(Field::DeletionPolicy),
            (Effect::Replaced | Effect::MayReplace, Some(new)) => new.field(Field::UpdateReplacePolicy),
            _ => return None,
        };
        let takes_snapshot = effect == Effect::Deleted && old.type_name().starts_with("AWS::RDS::DB");
        if policy.as_str().is_some_and(|policy| policy != "Delete") || policy.is_null() && takes_snapshot {
            return None;
        }
        let loss = match &old.resource.inner {
            Some(inner) => self.loss_inside(inner)?,
            None if &*old.stack.resources[old.index].resolved_type == CFN_STACK_TYPE => DataLoss::Possible,
            None => self.own_loss(old)?,
        };
        let exists = old.stack.resources[old.index].enabled == Truth::True;
        Some(if exists && effect != Effect::MayReplace && policy.is_known() { loss } else { DataLoss::Possible })
    }

    fn loss_inside(&mut self, stack: &Deployed) -> Option<DataLoss> {
        let mut worst = None;
        for name in &stack.names {
            if let Some(member) = self.candidate(stack, name) {
                worst = worst.max(self.data_loss(&member, None, Effect::Deleted));
            }
        }
        worst
    }

    fn own_loss(&mut self, old: &Candidate) -> Option<DataLoss> {
        if self.analysis.aws_catalog.is_missing(old.type_name()) {
            self.notice(NOT_LOADED);
        }
        let is_set = |name: &str| as_text(&old.property(name)).equals(&"true".into());
        let is_copy = old.type_name() == "AWS::RDS::DBInstance"
            && ["DBClusterIdentifier", "SourceDBInstanceIdentifier"].iter().any(|key| is_given(&old.property(key)));
        let is_protected = is_set("DeletionProtection").or(is_set("DeletionProtectionEnabled")).possible();
        match lifecycle(old.facts)?.contents {
            Stored::Nothing => None,
            _ if is_copy => None,
            Stored::Guarded if is_set("EmptyOnDelete") != Truth::True => Some(DataLoss::Possible),
            _ if is_protected => Some(DataLoss::Possible),
            _ => Some(DataLoss::Certain),
        }
    }
}

fn lifecycle(facts: Option<&ResourceType>) -> Option<&Lifecycle> {
    facts?.aws.as_ref()
}

/// Every scalar is text, and two dynamic references may give the same.
fn comparable(value: &Value) -> Value {
    match value.data() {
        Data::List(items) => Value::list(items.iter().map(comparable)),
        Data::Map(entries) => Value::map(entries.iter().map(|(key, item)| (key.clone(), comparable(item)))),
        Data::Unknown(unknown) if unknown.text.contains("{{resolve:") => marks::unknown(std::slice::from_ref(value)),
        _ => as_text(value),
    }
}

/// The part at a path of the catalogue.
fn part_at(value: &Value, path: &str) -> Value {
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match step {
        "" => value.clone(),
        "*" if value.is_unknown() => value.clone(),
        "*" => {
            let parts: Vec<Value> =
                value.items().map(|item| part_at(&item, rest)).filter(|part| !part.is_null()).collect();
            if parts.is_empty() { Value::NULL } else { parts.into() }
        }
        key => part_at(&marks::select(value, [key.into()]), rest),
    }
}

fn differ_at([old, new]: &[Value; 2], path: &str) -> Truth {
    differs(&part_at(old, path), &part_at(new, path))
}

fn replacing_changes(lifecycle: &Lifecycle, sides: &[Value; 2]) -> Vec<Reason> {
    let label = |path: &str| format!("properties.{}", path.split("/*").next().unwrap_or(path).replace('/', "."));
    let mut reasons = Vec::new();
    for path in &lifecycle.replacing {
        reasons.extend(replacement(&label(path), differ_at(sides, path), &part_at(&sides[1], path)));
    }
    for path in &lifecycle.maybe_replacing {
        if differ_at(sides, path).possible() {
            let reason = Reason::new(label(path), Effect::MayReplace, Remark::Sometimes);
            reasons.push(reason.with_value(part_at(&sides[1], path)));
        }
    }
    let Some(effect) = reasons.iter().map(|reason| reason.effect).max() else { return reasons };
    // The new resource is created while the old one still has the name.
    if let Some(name) = lifecycle.unique_name.first()
        && !lifecycle.deletes_first
        && is_given(&part_at(&sides[1], name))
        && lifecycle.unique_name.iter().all(|key| differ_at(sides, key) == Truth::False)
    {
        let effect = if effect == Effect::Replaced { Effect::Refused } else { Effect::MayBeRefused };
        reasons.push(Reason::new(label(name), effect, Remark::NameTaken));
    }
    reasons
}

fn is_given(value: &Value) -> bool {
    !value.is_null() && !value.may_be_absent() && value.as_str() != Some("")
}

/// Whether a replacement may well have the same id, which is its name.
pub(super) fn has_name_of(old: &Candidate, new: &Candidate) -> bool {
    let Some(name) = lifecycle(new.facts).and_then(|lifecycle| lifecycle.unique_name.first()) else { return false };
    let [before, after] = [old, new].map(|side| comparable(&side.property(name)));
    is_given(&after) && differs(&before, &after) != Truth::True
}

/// `None` for an attribute that an update in place leaves alone, unless it reports the property of the same name.
pub(super) fn attribute(type_name: &str, id: &Value, properties: &Value, key: &str) -> Option<Value> {
    let made_from = match (type_name, key) {
        ("AWS::EC2::LaunchTemplate", "LatestVersionNumber") => marks::select(properties, ["LaunchTemplateData".into()]),
        ("AWS::DynamoDB::Table", "StreamArn") => marks::select(properties, ["StreamSpecification".into()]),
        ("AWS::CloudFormation::CustomResource", _) => properties.clone(),
        _ => {
            // `Arn`, `QueueUrl` and `GroupId` are other spellings of the resource's id.
            let owner = ["Arn", "Id", "Url"].iter().find_map(|ending| key.strip_suffix(ending))?;
            if !type_name.starts_with("AWS::") || !type_name.ends_with(owner) {
                return None;
            }
            return Some(format!("{}{key}", id.as_str()?).into());
        }
    };
    Some(marks::unknown(&[id.clone(), key.into(), comparable(&made_from)]))
}
