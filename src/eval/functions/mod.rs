//! The functions that need nothing but their arguments' values.

mod aws;
mod collections;
mod placeholders;
mod repeat;
mod select;
mod text;
mod url;

pub use placeholders::placeholder_places;
pub use repeat::substitute;
pub use select::{PathRules, select_path};

use super::yaql;
use crate::dialect::{Function, Version};
use crate::limits;
use crate::source::Named;
use crate::value::{Shape, Truth, Value, python};

#[derive(Debug)]
pub enum Fault {
    /// The result hangs on a part of the arguments that is not known.
    Unknown,
    /// The engine fails. The message follows the function's name.
    Failed(String),
    /// The engine refuses the call whatever its other arguments are.
    Invalid(String),
    Unsupported(String),
    Limit(String),
}

pub type Outcome = Result<Value, Fault>;

/// What is left of the work that one analysis may do, in bytes built or scanned.
/// Clones draw on the same amount.
#[derive(Clone)]
pub struct Budget(std::rc::Rc<std::cell::Cell<usize>>);

impl Default for Budget {
    fn default() -> Self {
        Self::of(limits::EVALUATION_BYTES)
    }
}

impl Budget {
    pub fn of(bytes: usize) -> Self {
        Self(std::rc::Rc::new(bytes.into()))
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Fault> {
        self.0.set(self.0.get().saturating_sub(bytes));
        if self.is_spent() {
            Err(Fault::Limit(format!(
                "needs more than the {} MB of work that one analysis may do",
                limits::EVALUATION_BYTES >> 20
            )))
        } else {
            Ok(())
        }
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

pub fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::VALUE_BYTES {
        Err(Fault::Limit(format!("gives a value larger than {} MB", limits::VALUE_BYTES >> 20)))
    } else {
        Ok(())
    }
}

/// Whether an `if` that gives nothing leaves null in its place among the arguments, rather than dropping out.
pub fn keeps_positions(function: Function) -> bool {
    use Function as F;
    !matches!(
        function,
        F::GetParam
            | F::GetAttr
            | F::StrSplit
            | F::MapMerge
            | F::MapReplace
            | F::ListConcat
            | F::ListConcatUnique
            | F::Digest
            | F::MakeUrl
            | F::Length
            | F::ToJsonString
            | F::Cidr
    )
}

/// Runs a function whose arguments may hold secrets. No function knows of them: it gives the result from their
/// contents, and what may be shown of that result, or of its failure, from the arguments as they are.
pub fn with_secrets(arguments: &Value, mut function: impl FnMut(&Value) -> Outcome) -> Outcome {
    let outline = function(arguments);
    if !arguments.holds_secret() {
        return outline;
    }
    let untold = || String::from("fails on a hidden value");
    match (function(&arguments.revealed()), outline) {
        (Ok(result), outline) => Ok(result.sealed_beyond(outline.ok().as_ref())),
        (Err(Fault::Unknown), Ok(outline)) => Ok(outline),
        (Err(fault @ (Fault::Unknown | Fault::Limit(_))), _) => Err(fault),
        (Err(_), Err(fault @ (Fault::Failed(_) | Fault::Invalid(_) | Fault::Unsupported(_)))) => Err(fault),
        (Err(Fault::Failed(_)), _) => Err(Fault::Failed(untold())),
        (Err(Fault::Invalid(_)), _) => Err(Fault::Invalid(untold())),
        (Err(Fault::Unsupported(_)), _) => Err(Fault::Unsupported("it cannot be evaluated on a hidden value".into())),
    }
}

/// The arguments have the form that `template::forms` demands.
pub fn apply(function: Function, version: Version, arguments: &Value, mappings: &Value, budget: &Budget) -> Outcome {
    use Function as F;
    let item = |index: usize| arguments.as_list().and_then(|items| items.get(index)).cloned().unwrap_or_default();
    let key = |name: &str| arguments.get(name).unwrap_or_default();
    let rules = version.rules();
    // Comparing builds nothing, but may walk the whole of the smaller value.
    budget.spend(if function == F::Equals { item(0).size().min(item(1).size()) } else { 0 })?;
    let computed = match function {
        // These only move parts about, and pay for that themselves.
        F::MapMerge => return collections::map_merge(arguments, budget),
        F::MapReplace => return collections::map_replace(arguments, budget),
        F::ListConcat | F::ListConcatUnique => {
            return collections::list_concat(arguments, function == F::ListConcatUnique, budget);
        }
        F::Filter => return collections::filter(&item(0), &item(1), budget),
        F::Select => return select::select(&item(0), &item(1), rules.selects_leniently),
        F::FindInMap => return select::find_in_map(mappings, arguments, rules.scalars_are_text),
        F::Repeat => return repeat::repeat(arguments, version, budget),
        F::Yaql => return query(arguments, budget, &mut 0),
        F::Equals if rules.scalars_are_text => decided(aws::equals(&item(0), &item(1))),
        F::Equals => decided(item(0).equals(&item(1))),
        F::Contains => collections::contains(&item(0), &item(1), budget),
        F::ListContains => aws::each_member_in(&Value::list([item(1)]), &item(0), budget),
        F::EachMemberEquals => aws::each_member_in(&item(0), &Value::list([item(1)]), budget),
        F::EachMemberIn => aws::each_member_in(&item(0), &item(1), budget),
        F::Join => text::join(arguments, version),
        F::Split => text::split(&item(0), &item(1), budget),
        F::StrSplit => text::str_split(arguments, budget),
        F::Replace => text::replace(&item(1), &item(0), function, version, budget),
        F::StrReplace | F::StrReplaceStrict | F::StrReplaceVeryStrict => {
            text::replace(&key("template"), &key("params"), function, version, budget)
        }
        F::Digest => text::digest(arguments, budget),
        F::MakeUrl => url::make_url(arguments),
        F::MemberListToMap => collections::member_list_to_map(&item(0), &item(1), &item(2)),
        F::Sub => aws::sub(&item(0), &item(1)),
        F::Base64 => aws::base64(arguments, rules.encodes_base64),
        F::Cidr => aws::cidr(&item(0), &item(1), &item(2)),
        F::Length => fixed_list(arguments, "its argument").map(|items| (items.len() as i64).into()),
        F::ToJsonString => TextBuilder::of(&python::compact_json(arguments), arguments.is_known()),
        _ => Err(Fault::Unknown),
    }?;
    budget.spend(computed.size())?;
    Ok(version.hide_dynamic_references(computed))
}

/// `yaql`. Sets `most_items` to the longest collection that it went through.
pub fn query(arguments: &Value, budget: &Budget, most_items: &mut usize) -> Outcome {
    const BYTES_PER_STEP: usize = 8;
    let expression = arguments.get("expression").unwrap_or_default();
    let text = string(&expression, "`expression`")?;
    budget.spend(text.len())?;
    let outcome = yaql::run(text, &arguments.get("data").unwrap_or_else(|| Value::map([])));
    budget.spend(outcome.steps * BYTES_PER_STEP)?;
    *most_items = outcome.most_items;
    match outcome.result {
        Ok(value) => Ok(value),
        Err(yaql::Failure::Syntax(message)) => Err(Fault::Invalid(format!("cannot parse its expression: {message}"))),
        Err(yaql::Failure::Failed(message)) => Err(Fault::Failed(format!("fails: {message}"))),
        Err(yaql::Failure::Unsupported(message)) => Err(Fault::Unsupported(message)),
        Err(yaql::Failure::Limit(message)) => Err(Fault::Limit(format!("is past a limit: {message}"))),
    }
}

fn decided(truth: Truth) -> Outcome {
    truth.decided().map(Value::from).ok_or(Fault::Unknown)
}

/// The fault for a value that is not what `role` needs.
pub fn wrong(value: &Value, role: &str, needed: &str) -> Fault {
    if value.is_unknown() {
        return Fault::Unknown;
    }
    let shown = if value.is_null() { String::new() } else { format!(" ({})", value.preview(60)) };
    Fault::Failed(format!("needs {needed} as {role}, but gets {}{shown}", value.kind_name()))
}

pub fn string<'a>(value: &'a Value, role: &str) -> Result<&'a str, Fault> {
    value.as_str().ok_or_else(|| wrong(value, role, "a string"))
}

/// A string to fill in. One with a secret in it can be read around the mask.
fn template_text<'a>(value: &'a Value, role: &str) -> Result<&'a str, Fault> {
    match value.readable_text() {
        Some(text) if value.is_secret() => Ok(text),
        _ => string(value, role),
    }
}

fn list<'a>(value: &'a Value, role: &str) -> Result<&'a [Value], Fault> {
    value.as_list().ok_or_else(|| wrong(value, role, "a list"))
}

/// A list whose length, and so each item's position, is known.
fn fixed_list<'a>(value: &'a Value, role: &str) -> Result<&'a [Value], Fault> {
    let items = list(value, role)?;
    if value.is_known() || !items.iter().any(Value::may_be_absent) { Ok(items) } else { Err(Fault::Unknown) }
}

fn map<'a>(value: &'a Value, role: &str) -> Result<&'a Named<Value>, Fault> {
    value.as_map().ok_or_else(|| wrong(value, role, "a map"))
}

/// Text that may have unknown holes in it.
#[derive(Default)]
struct TextBuilder {
    text: String,
    has_holes: bool,
}

impl TextBuilder {
    fn of(text: &str, known: bool) -> Outcome {
        let mut builder = Self::default();
        builder.push(text, known)?;
        Ok(builder.finish())
    }

    fn push(&mut self, text: &str, known: bool) -> Result<(), Fault> {
        check_size(self.text.len() + text.len())?;
        self.text.push_str(text);
        self.has_holes |= !known;
        Ok(())
    }

    fn finish(self) -> Value {
        if self.has_holes { Value::unknown_shaped(&self.text, Shape::Text) } else { self.text.into() }
    }
}
