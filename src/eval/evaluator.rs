//! Evaluates one expression against a stack, which may still be under construction.

use super::Stack;
use super::functions::{self, Budget, Fault, Outcome, PathRules, select_path, string};
use super::yaql::STOCK_ITEM_LIMIT;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::aws::NO_VALUE;
use crate::dialect::{Function, Spelling, Version};
use crate::limits;
use crate::source::is_url;
use crate::template::{Call, Expr, ExprKind, ReferenceKind};
use crate::value::{Data, Shape, Truth, Value};

/// How much of an expression the engine looks at, and so which of its failures count.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    /// A branch that may not be taken.
    Nothing,
    /// A disabled resource: Heat parses it, and decides its `if`s.
    Parsing,
    Evaluation,
}

pub(super) struct Evaluator<'a> {
    stack: &'a Stack,
    budget: &'a Budget,
    pub reach: Reach,
    pub problems: Vec<Diagnostic>,
    /// Counts the reads of values that the engine has only while it deploys.
    deployment_reads: usize,
    /// Those of them whose value is known here all the same, such as a nested stack's output.
    known_reads: usize,
    /// While conditions are being decided: which ones are, and the first undone one that was asked for.
    pub settled: Option<&'a [bool]>,
    pub awaited: Option<usize>,
    /// Heat validates nothing in a resource that has an `external_id`.
    pub in_external: bool,
    /// Heat evaluates metadata only when it creates the resource.
    pub in_metadata: bool,
    pub in_output: bool,
}

fn invalid() -> Value {
    Value::unknown("invalid")
}

impl<'a> Evaluator<'a> {
    pub fn new(stack: &'a Stack, budget: &'a Budget, reach: Reach) -> Self {
        Self {
            stack,
            budget,
            reach,
            problems: Vec::new(),
            deployment_reads: 0,
            known_reads: 0,
            settled: None,
            awaited: None,
            in_external: false,
            in_metadata: false,
            in_output: false,
        }
    }

    fn version(&self) -> Version {
        self.stack.template.version
    }

    pub fn report(&mut self, problem: impl FnOnce() -> Diagnostic) {
        if self.reach == Reach::Evaluation {
            self.problems.push(problem());
        }
    }

    pub fn within<T>(&mut self, reach: Reach, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.reach, reach);
        let result = work(self);
        self.reach = outer;
        result
    }

    pub fn value(&mut self, expr: &Expr) -> Value {
        self.optional(expr).map_or(Value::NULL, Value::certainly_present)
    }

    /// `None` if the expression leaves its list or map: `AWS::NoValue`, or an `if` without the branch taken.
    fn optional(&mut self, expr: &Expr) -> Option<Value> {
        let value = match (&expr.constant, &expr.kind) {
            (Some(constant), _) => return Some(constant.clone()),
            (_, ExprKind::Call(call)) => self.call(call)?,
            (_, ExprKind::Map(entries)) => {
                Value::map(entries.iter().filter_map(|entry| Some((entry.key.clone(), self.optional(&entry.value)?))))
            }
            _ => Value::list(expr.items().iter().filter_map(|item| self.optional(item))),
        };
        if value.size() <= limits::VALUE_BYTES && value.depth() <= limits::VALUE_DEPTH {
            return Some(value);
        }
        let message = format!(
            "This value is larger than {} MB, or nested more than {} deep",
            limits::VALUE_BYTES >> 20,
            limits::VALUE_DEPTH
        );
        self.report(|| Diagnostic::error(&codes::LIMIT, expr.span, message));
        Some(Value::unknown("too large"))
    }

    /// The value of a place that takes a condition. Heat decides these even while it only parses.
    pub fn truth(&mut self, expr: &Expr) -> Truth {
        let reach = if self.reach == Reach::Nothing { Reach::Nothing } else { Reach::Evaluation };
        let in_metadata = std::mem::take(&mut self.in_metadata);
        let truth = self.within(reach, |this| {
            let value = this.value(expr);
            match value.data() {
                Data::Null => Truth::True,
                Data::Str(_) => this.named_condition(&value, expr),
                _ => this.boolean(&value, expr),
            }
        });
        self.in_metadata = in_metadata;
        truth
    }

    pub fn boolean(&mut self, value: &Value, expr: &Expr) -> Truth {
        let content = value.revealed();
        if content.is_unknown() {
            return self.stack.told_truth(expr);
        }
        if content.as_bool().is_none() {
            let advice = self.version().word(
                "Compare the value with `equals`, or use a boolean parameter.",
                "Compare the value with `Fn::Equals`.",
            );
            self.report(|| {
                let message = format!(
                    "A condition must give true or false, but this gives {} ({})",
                    value.kind_name(),
                    value.preview(60)
                );
                let newer = expr.entries().first().and_then(|entry| Spelling::named(&entry.key)?.hot_release_for(true));
                let hint = newer.map_or(advice.into(), |release| {
                    format!("This function works in conditions from template version {}.", release.date())
                });
                Diagnostic::error(&codes::INVALID_CONDITION, expr.span, message).with_hint(hint)
            });
        }
        content.as_bool().map_or(Truth::Undecided, Truth::from)
    }

    fn named_condition(&mut self, name: &Value, written: &Expr) -> Truth {
        let Some(index) = name.as_str().and_then(|name| self.stack.template.conditions.get_index_of(name)) else {
            self.undeclared(ReferenceKind::Condition, name, written);
            return Truth::Undecided;
        };
        if self.settled.is_some_and(|settled| !settled[index]) {
            self.awaited.get_or_insert(index);
        }
        self.stack.conditions[index].value
    }

    pub fn undeclared(&mut self, kind: ReferenceKind, name: &Value, written: &Expr) -> Value {
        let template = &self.stack.template;
        if name.is_unknown() || name.as_str().is_some_and(|name| template.may_declare(kind, name)) {
            return Value::unknown(name.preview(60).trim_matches(['"', '‹', '›']));
        }
        let severity =
            if self.in_metadata && kind == ReferenceKind::Parameter { Severity::Warning } else { Severity::Error };
        self.report(|| Diagnostic { severity, ..template.undeclared(kind, name, written.span) });
        invalid()
    }

    fn call(&mut self, call: &Call) -> Option<Value> {
        if let Some(fault) = &call.fault {
            if self.in_external && fault.is(&codes::FUNCTION_UNAVAILABLE) && !call.fault_stops_parsing {
                // Only validation refuses a removed function. Without it, the call stays as data.
                self.report(|| Diagnostic { severity: Severity::Warning, ..(**fault).clone() });
                return Some(Value::map([(call.name.into(), self.value(&call.arguments))]));
            }
            if self.reach >= if call.fault_stops_parsing { Reach::Parsing } else { Reach::Evaluation } {
                self.problems.push((**fault).clone());
            }
            return Some(invalid());
        }
        let truth = match call.function {
            Function::If => return self.choose(call.arguments.items()),
            Function::ParameterRef
                if call.arguments.as_str() == Some(NO_VALUE)
                    && self.version().pseudo_parameters().contains(&NO_VALUE) =>
            {
                return None;
            }
            Function::External if self.stack.template.is_outline => return Some(Value::unknown("not recovered")),
            Function::Not => !self.truth(&call.operands()[0]),
            Function::And | Function::Or => self.combine(call.operands(), call.function == Function::Or),
            Function::Condition => {
                let name = self.value(&call.arguments);
                self.named_condition(&name, &call.arguments)
            }
            _ => return Some(self.apply(call)),
        };
        Some(truth.decided().map_or_else(|| Value::unknown("undecided"), Value::from))
    }

    fn choose(&mut self, arguments: &[Expr]) -> Option<Value> {
        let branch = |this: &mut Self, taken: bool| this.optional(arguments.get(if taken { 1 } else { 2 })?);
        if let Some(taken) = self.truth(&arguments[0]).decided() {
            return branch(self, taken);
        }
        let [first, second] = self.within(Reach::Nothing, |this| [branch(this, true), branch(this, false)]);
        if first == second && first.as_ref().is_none_or(Value::is_known) {
            return first;
        }
        let shape = match (&first, &second) {
            (Some(first), Some(second)) if !first.may_be_absent() && !second.may_be_absent() => Shape::Any,
            _ => Shape::MaybeAbsent,
        };
        let [first, second] = [first, second].map(|value| value.map_or("nothing".into(), |value| value.preview(80)));
        Some(Value::unknown_shaped(&format!("‹{first} or {second}›"), shape))
    }

    /// Heat evaluates every function among the operands, but stops looking names up at the one that decides.
    fn combine(&mut self, operands: &[Expr], decisive: bool) -> Truth {
        let mut result = Truth::from(!decisive);
        for operand in operands {
            let is_name = operand.as_call().is_none_or(|call| call.function == Function::Condition);
            let truth = match result.decided() {
                Some(decided) if decided != decisive => self.truth(operand),
                Some(_) if is_name => continue,
                Some(_) => {
                    self.value(operand);
                    continue;
                }
                None if is_name => self.within(Reach::Nothing, |this| this.truth(operand)),
                None => self.truth(operand),
            };
            result = if decisive { result.or(truth) } else { result.and(truth) };
        }
        result
    }

    fn arguments(&mut self, call: &Call) -> Value {
        match &call.arguments.kind {
            ExprKind::List(items) if call.function == Function::Filter && items.len() == 2 => {
                // With nothing to filter, Heat never evaluates the values to remove.
                let reads_before = self.deployment_reads;
                let sequence = self.value(&items[1]);
                let is_needed = sequence.truthiness() == Truth::True || self.deployment_reads > reads_before;
                let reach = if is_needed || self.reach == Reach::Nothing { self.reach } else { Reach::Parsing };
                Value::list([self.within(reach, |this| this.value(&items[0])), sequence])
            }
            _ if call.arguments.constant.is_some() || !functions::keeps_positions(call.function) => {
                self.value(&call.arguments)
            }
            ExprKind::List(items) => Value::list(items.iter().map(|item| self.value(item))),
            ExprKind::Map(entries) => {
                Value::map(entries.iter().map(|entry| (entry.key.clone(), self.value(&entry.value))))
            }
            _ => self.value(&call.arguments),
        }
    }

    fn apply(&mut self, call: &Call) -> Value {
        let reads_before = self.deployment_reads;
        let known_before = self.known_reads;
        let arguments = self.arguments(call);
        let mappings = &self.stack.template.mappings;
        let outcome = match call.function {
            Function::GetParam | Function::ParameterRef => self.parameter(call, &arguments),
            Function::GetResource | Function::GetAttr => {
                let known = self.problems.len();
                let value = self.resource(call, &arguments);
                self.known_reads += usize::from(!value.is_unknown());
                // Heat never validates this one in an output: the stack is created, and the output shows an error.
                if self.in_output && call.name == "get_resource" || self.in_external {
                    self.problems[known..].iter_mut().for_each(|problem| problem.severity = Severity::Warning);
                }
                Ok(value)
            }
            Function::Yaql => self.query(call, &arguments),
            Function::Split
                if !self.version().rules().evaluates_every_argument && call.operands()[0].as_call().is_some() =>
            {
                Err(Fault::Failed("needs its delimiter written out: Heat does not evaluate a function there".into()))
            }
            Function::GetAzs => {
                self.deployment_reads += 1;
                Err(Fault::Unknown)
            }
            Function::External if call.name == "Fn::ImportValue" => {
                self.stack.imported.get(&arguments).cloned().ok_or(Fault::Unknown)
            }
            Function::GetFile => self.file(call, &arguments),
            Function::ResourceFacade => self.facade(&arguments),
            function => functions::with_secrets(&arguments, |arguments| {
                functions::apply(function, self.version(), arguments, mappings, self.budget)
            }),
        };
        let fault = match outcome {
            Ok(value) => return value,
            Err(fault) => fault,
        };
        let name = call.name;
        let span = call.name_span;
        let late_severity = if self.known_reads > known_before { Severity::Error } else { Severity::Warning };
        let usage =
            || format!("It takes {}.", Spelling::named(name).map_or("other arguments", |spelling| spelling.usage));
        match fault {
            Fault::Unknown => return unknown_result(call, &arguments),
            Fault::Unsupported(reason) => {
                self.report(|| Diagnostic::note(&codes::NOT_EVALUATED, span, format!("`{name}` is shown as unknown: {reason}")));
                return unknown_result(call, &arguments);
            }
            Fault::Limit(message) => self.report(|| Diagnostic::error(&codes::LIMIT, span, format!("`{name}` {message}"))),
            Fault::Failed(message) if self.deployment_reads > reads_before && !self.stack.fails_as_written(call) => self.report(|| {
                Diagnostic::new(late_severity, &codes::FUNCTION_FAILED, span, format!("`{name}` {message}"))
                    .with_hint("Validation does not see this, because it involves other resources. It fails when it is evaluated during deployment.")
            }),
            Fault::Failed(message) if self.in_metadata && !self.stack.fails_as_written(call) => self.report(|| {
                Diagnostic::warning(&codes::FUNCTION_FAILED, span, format!("`{name}` {message}"))
                    .with_hint("Validation does not evaluate metadata. This fails when the resource is created.")
            }),
            Fault::Failed(message) | Fault::Invalid(message) => {
                self.report(|| Diagnostic::error(&codes::FUNCTION_FAILED, span, format!("`{name}` {message}")).with_hint(usage()));
            }
        }
        invalid()
    }

    fn parameter(&mut self, call: &Call, arguments: &Value) -> Outcome {
        let selectors: Vec<Value> =
            if call.function == Function::GetParam { arguments.items().collect() } else { Vec::new() };
        let (name, path) = selectors.split_first().unwrap_or((arguments, &[]));
        let text = string(name, "the parameter's name")?;
        let template = &self.stack.template;
        let value = if let Some(index) = template.parameters.get_index_of(text) {
            self.stack.parameters[index].value.clone()
        } else if template.version.pseudo_parameters().contains(&text) {
            self.deployment_reads += usize::from(!self.stack.pseudo_parameters.contains_key(text));
            self.stack.pseudo_value(text)
        } else if template.version.rules().evaluates_every_argument
            && template.resources.contains_key(text)
            && call.arguments.as_call().is_some()
        {
            self.resource(call, name)
        } else {
            return Ok(self.undeclared(
                ReferenceKind::Parameter,
                name,
                call.operands().first().unwrap_or(&call.arguments),
            ));
        };
        Ok(select_path(value, path, PathRules::Parameter))
    }

    fn resource(&mut self, call: &Call, arguments: &Value) -> Value {
        self.deployment_reads += 1;
        let selectors: Vec<Value> =
            if call.function == Function::GetAttr { arguments.items().collect() } else { Vec::new() };
        let (name, path) = selectors.split_first().unwrap_or((arguments, &[]));
        let written = call.operands().first().unwrap_or(&call.arguments);
        let Some(index) = name.as_str().and_then(|name| self.stack.template.resources.get_index_of(name)) else {
            return self.undeclared(ReferenceKind::Resource, name, written);
        };
        let stack = self.stack;
        if !stack.resources[index].enabled.possible() {
            self.report(|| stack.template.disabled(index, written.span));
        }
        if call.function != Function::GetAttr {
            return stack.reference_id(index);
        }
        let is_unusable = |key: &Value| {
            key.as_list().is_some() || key.as_map().is_some() || path.len() == 1 && key.as_number().is_some()
        };
        if self.version().rules().has_attribute_paths
            && let Some(at) = path.iter().position(is_unusable)
        {
            let message = format!("{} cannot name an attribute or a part of one", path[at].preview(40));
            let span = call.arguments.items().get(at + 1).unwrap_or(written).span;
            self.report(|| Diagnostic::error(&codes::FUNCTION_ARGUMENTS, span, message).with_hint("Use a string."));
        }
        stack.attribute(index, path, self.budget).unwrap_or_else(|missing| {
            self.report(|| missing.diagnostic(call.arguments.items().get(1).unwrap_or(written).span));
            invalid()
        })
    }

    fn query(&mut self, call: &Call, arguments: &Value) -> Outcome {
        let mut most_items = 0;
        let outcome =
            functions::with_secrets(arguments, |arguments| functions::query(arguments, self.budget, &mut most_items));
        if most_items > STOCK_ITEM_LIMIT {
            self.report(|| {
                let message =
                    format!("`yaql` goes through more than the {STOCK_ITEM_LIMIT} items that Heat allows by default");
                Diagnostic::warning(&codes::YAQL_ITEMS, call.name_span, message)
                    .with_hint("The cloud's `limit_iterators`, under `[yaql]` in heat.conf, must be raised.")
            });
        }
        outcome
    }

    fn file(&mut self, call: &Call, path: &Value) -> Outcome {
        self.deployment_reads += 1;
        let name = string(path, "the path")?;
        if call.arguments.as_call().is_some() && !is_url(name) {
            self.report(|| {
                let message = format!("The client never uploads {}, because its path is computed", path.preview(80));
                Diagnostic::error(&codes::UNSENT_FILE, call.name_span, message).with_hint(
                    "Write the path out. To choose between files, put a `get_file` on each branch of an `if`.",
                )
            });
            return Ok(invalid());
        }
        let text = self.stack.included.get(name);
        Ok(text.map_or_else(
            || Value::unknown_shaped(&format!("‹file {}›", path.preview(80)), Shape::Text),
            |text| super::uploads::contents(name, text),
        ))
    }

    fn facade(&mut self, part: &Value) -> Outcome {
        self.deployment_reads += 1;
        let key = string(part, "the part to read")?.to_lowercase().replace('_', "");
        self.stack.facade.as_ref().and_then(|facade| facade.get(&key)).ok_or(Fault::Unknown)
    }
}

/// Names the function and what it waits for: `‹str_split of subnet.cidr›`.
fn unknown_result(call: &Call, arguments: &Value) -> Value {
    fn first_unknown(value: &Value) -> Option<&Value> {
        let mut parts = value
            .as_list()
            .unwrap_or_default()
            .iter()
            .chain(value.as_map().into_iter().flat_map(|entries| entries.values()));
        if value.is_unknown() { Some(value) } else { first_unknown(parts.find(|part| !part.is_known())?) }
    }
    let subject = first_unknown(arguments).unwrap_or(arguments).preview(60).replace("\\\"", "\"");
    let gives_text = matches!(
        call.function,
        Function::Join
            | Function::Sub
            | Function::Digest
            | Function::Replace
            | Function::StrReplace
            | Function::StrReplaceStrict
            | Function::StrReplaceVeryStrict
    );
    let text = format!("‹{} of {}›", call.name, subject.trim_start_matches('‹').trim_end_matches('›'));
    Value::unknown_shaped(&text, if gives_text { Shape::Text } else { Shape::Any })
}
