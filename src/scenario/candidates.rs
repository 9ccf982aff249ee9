//! The few values of a variable that are worth trying.

use indexmap::IndexSet;

use super::solver::{Indexed, Unknown};
use super::{Choice, Probe, Variable, sample};
use crate::dialect::{Function, ParameterType};
use crate::source::{HashSet, Text};
use crate::template::{Expr, Parameter, Rule};
use crate::value::{Truth, Value, python};

/// Combinations of changes to the parts of one list or map.
const COMBINATIONS: usize = 128;
/// Single changes to the parts of one list or map.
const PARTS: usize = 512;
/// Constants taken from one test that is not a plain comparison.
const GUESSES: usize = 32;
/// Tests that are read for one variable, and constants that are taken from them all.
const MENTIONS: usize = 2000;

pub(super) struct Domain {
    pub candidates: Vec<Choice>,
    pub starts_with_current: bool,
    /// Any other value gives each test the same result as one of these does, but for the loose tests.
    pub is_complete: bool,
    /// The tests that do more than compare the whole variable with constants.
    pub loose_tests: Vec<usize>,
    /// The template mentions more values than are tried.
    pub is_cut_short: bool,
}

/// Whether the parameter has few enough values to list them all.
pub(super) fn is_closed(parameter: &Parameter) -> bool {
    match parameter.kind {
        ParameterType::Boolean => true,
        ParameterType::String | ParameterType::Number => parameter.allowed_values().is_some(),
        ParameterType::List | ParameterType::Json => false,
    }
}

pub(super) fn domain(probe: &Probe, unknowns: &Indexed<Variable, Unknown>, index: usize) -> Domain {
    let (variable, unknown) = unknowns.get_index(index).expect("a variable of this solver");
    let parameter = probe.parameter(variable);
    let mut list =
        Candidates { probe, variable, parameter, found: Vec::new(), seen: HashSet::default(), lost_one: false };
    let current = probe.current(variable).map(|value| value.revealed()).filter(Value::is_known);
    if current.is_some() {
        list.keep(probe.current(variable).unwrap_or_default(), false);
    }
    let starts_with_current = current.is_some();
    parameter.iter().filter_map(|parameter| parameter.default.as_ref()).for_each(|(value, _)| list.offer(value, false));
    if let Some(parameter) = parameter.filter(|parameter| is_closed(parameter)) {
        let booleans = [true.into(), false.into()];
        // Checking each of hundreds of allowed values against all the others would tell nothing.
        let mut unlisted = parameter.clone();
        let listing =
            unlisted.constraints.iter().position(|constraint| matches!(constraint.rule, Rule::AllowedValues(_)));
        if let Some(listing) = listing {
            unlisted.constraints.remove(listing);
        }
        list.parameter = Some(&unlisted);
        for value in parameter.allowed_values().unwrap_or(&booleans) {
            list.offer(value, false);
        }
        return Domain {
            is_complete: !list.lost_one,
            loose_tests: Vec::new(),
            candidates: list.found,
            starts_with_current,
            is_cut_short: false,
        };
    }
    let mut hints = Hints::new(probe, variable);
    let loose_tests: Vec<usize> =
        unknown.tests.iter().take(MENTIONS).filter(|(_, test)| !hints.read(test)).map(|(index, _)| *index).collect();
    let is_cut_short = unknown.tests.len() > MENTIONS || hints.is_full;
    hints.borrow_from_peers(unknowns);
    list.combine(probe.current(variable).filter(|value| !value.is_unknown()).unwrap_or_default(), &hints.parts);
    list.lost_one = false;
    hints.wholes.iter().for_each(|value| list.offer(value, false));
    let has_every_constant = !list.lost_one && !is_cut_short;
    // CloudFormation compares `5` and `"5"` as equal, so a constant counts in the form that the parameter gives it too.
    let held = hints.wholes.iter().filter_map(|value| probe.stack.admit(parameter?, value).ok());
    let mentioned: Vec<Value> = held.chain(hints.wholes.iter().cloned()).map(|value| value.revealed()).collect();
    let texts: HashSet<&str> = mentioned.iter().filter_map(Value::as_str).collect();
    let is_new = |Choice { value, .. }: &Choice| {
        let value = value.revealed();
        value.as_str().map_or_else(|| value.is_among(&mentioned) == Truth::False, |text| !texts.contains(text))
    };
    // For a plain comparison, all values that it does not name are alike.
    let needed = if loose_tests.is_empty() { 1 } else { 6 };
    let mut new = list.found.iter().filter(|choice| is_new(choice)).count();
    if new < needed {
        for value in sample::values(variable, parameter, &mentioned) {
            let before = list.found.len();
            list.offer(&value, true);
            new += list.found[before..].iter().filter(|choice| is_new(choice)).count();
            if new >= needed {
                break;
            }
        }
    }
    hints.guesses.iter().for_each(|value| list.offer(value, true));
    Domain {
        is_complete: has_every_constant && new > 0,
        loose_tests,
        candidates: list.found,
        starts_with_current,
        is_cut_short,
    }
}

struct Candidates<'a> {
    probe: &'a Probe<'a>,
    variable: &'a Variable,
    parameter: Option<&'a Parameter>,
    found: Vec<Choice>,
    seen: HashSet<Value>,
    /// The parameter can hold a value that cannot be typed, such as a list with a comma inside an item.
    lost_one: bool,
}

impl Candidates<'_> {
    fn keep(&mut self, value: Value, invented: bool) {
        let is_hidden = self.parameter.is_some_and(|parameter| parameter.hidden);
        let value = if is_hidden { value.sealed() } else { value };
        if self.seen.insert(value.clone()) {
            self.found.push(Choice { variable: self.variable.clone(), value, invented });
        }
    }

    /// Keeps the value as the variable would hold it, if its type and constraints allow.
    fn offer(&mut self, value: &Value, invented: bool) {
        let Some(parameter) = self.parameter else {
            return value
                .as_str()
                .filter(|text| !text.is_empty())
                .into_iter()
                .for_each(|_| self.keep(value.clone(), invented));
        };
        let stack = self.probe.stack;
        let Ok(held) = stack.admit(parameter, value) else { return };
        let survives_typing = || {
            let typed = stack.admit(parameter, &parameter.input_text(stack.template.version, &held).into());
            typed.is_ok_and(|typed| typed.revealed().equals(&held.revealed()) == Truth::True)
        };
        // A number parameter holds `true` as it is, which cannot be typed. It is offered 1 as well.
        if parameter.kind == ParameterType::Number && held.revealed().as_bool().is_some() {
            return;
        }
        let is_scalar = !matches!(parameter.kind, ParameterType::List | ParameterType::Json);
        if held.revealed().is_known() && (is_scalar || survives_typing()) {
            self.keep(held, invented);
        } else {
            self.lost_one = true;
        }
    }

    /// Each change alone, then in pairs, and so on.
    fn combine(&mut self, current: Value, parts: &[Part]) {
        let mut made = vec![(current, 0)];
        let mut next = 0;
        while let Some((base, first)) = made.get(next).cloned() {
            for (at, part) in parts.iter().enumerate().skip(first) {
                let changed = part.applied_to(&base);
                if changed != base && (next == 0 || made.len() < COMBINATIONS) {
                    self.offer(&changed, part.is_invented());
                    made.push((changed, at + 1));
                }
            }
            next += 1;
        }
    }
}

/// A change to a part of a list or a map.
#[derive(PartialEq)]
enum Part {
    /// Adds the item, or takes it out.
    Toggle(Value),
    Set {
        path: Vec<Value>,
        value: Value,
        invented: bool,
    },
}

impl Part {
    fn applied_to(&self, whole: &Value) -> Value {
        match self {
            Self::Set { path, value, .. } => with_part(whole, path, value),
            Self::Toggle(item) if item.is_among(whole.as_list().unwrap_or_default()) == Truth::True => {
                Value::list(whole.items().filter(|other| other.equals(item) != Truth::True))
            }
            Self::Toggle(item) => Value::list(whole.items().chain([item.clone()])),
        }
    }

    fn is_invented(&self) -> bool {
        matches!(self, Self::Set { invented: true, .. })
    }
}

fn with_part(whole: &Value, path: &[Value], part: &Value) -> Value {
    let Some((key, rest)) = path.split_first() else { return part.clone() };
    match python::to_int(key).and_then(|index| usize::try_from(index).ok()) {
        Some(index) if index < GUESSES && (whole.as_list().is_some() || key.as_str().is_none()) => {
            let mut items: Vec<Value> = whole.items().collect();
            items.resize(items.len().max(index + 1), "example".into());
            items[index] = with_part(&items[index], rest, part);
            Value::from(items)
        }
        _ => {
            let mut entries = whole.as_map().cloned().unwrap_or_default();
            let key = Text::from(python::text(key));
            let inner = with_part(&whole.get(&key).unwrap_or_default(), rest, part);
            entries.insert(key, inner);
            Value::from(entries)
        }
    }
}

/// What a variable's tests suggest.
struct Hints<'a> {
    probe: &'a Probe<'a>,
    variable: &'a Variable,
    /// Each once, in the order in which they were met.
    wholes: IndexSet<Value, foldhash::fast::FixedState>,
    /// More were met than are kept.
    is_full: bool,
    /// Constants that may have nothing to do with the variable.
    guesses: Vec<Value>,
    parts: Vec<Part>,
    /// The variables that it is compared with.
    peers: Vec<Variable>,
    /// The test being read compares the whole variable with constants.
    is_plain: bool,
}

impl<'a> Hints<'a> {
    fn new(probe: &'a Probe<'a>, variable: &'a Variable) -> Self {
        let (wholes, guesses, parts, peers) = Default::default();
        Self { probe, variable, wholes, guesses, parts, peers, is_plain: true, is_full: false }
    }

    fn mention(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if self.wholes.len() >= MENTIONS && !self.wholes.contains(&value) {
                self.is_full = true;
                return;
            }
            self.wholes.insert(value);
        }
    }

    /// Says whether the test is plain.
    fn read(&mut self, test: &Expr) -> bool {
        self.is_plain = true;
        if !self.is_full {
            self.gather(test);
        }
        self.is_plain
    }

    fn gather(&mut self, test: &Expr) {
        let Some(call) = test.as_call() else { return };
        let (one, many) = match (call.function, call.arguments.items()) {
            (Function::Equals, [left, right]) => {
                let (read, other) = if self.path_read_by(left).is_some() { (left, right) } else { (right, left) };
                return self.compared(test, read, other, &[self.probe.stack.evaluate(other)]);
            }
            (Function::Contains, [item, list]) | (Function::ListContains, [list, item]) => (item, list),
            _ => return self.guess(test),
        };
        if self.path_read_by(many).is_some_and(|path| path.is_empty()) {
            let item = self.probe.stack.evaluate(one);
            self.mention(
                [Value::list([]), Value::list([item.clone()]), item.clone()].into_iter().filter(Value::is_known),
            );
            let is_list =
                self.probe.parameter(self.variable).is_some_and(|parameter| parameter.kind != ParameterType::String);
            self.parts.extend((item.is_known() && is_list && self.parts.len() < PARTS).then_some(Part::Toggle(item)));
            return self.guess(test);
        }
        match self.probe.stack.evaluate(many).as_list() {
            Some(items) => self.compared(test, one, many, items),
            None => self.guess(test),
        }
    }

    /// `read` is compared with `other`, which now gives `values`.
    fn compared(&mut self, test: &Expr, read: &Expr, other: &Expr, values: &[Value]) {
        let Some(path) = self.path_read_by(read) else { return self.guess(test) };
        if read
            .as_call()
            .is_some_and(|call| self.probe.follows_from_region(call.operands()[0].as_str().unwrap_or_default()))
        {
            self.is_plain = false;
            return;
        }
        let known = values.iter().filter(|value| value.is_known());
        for value in known {
            if path.is_empty() {
                // Python takes `true` for 1.
                self.mention([value.clone()].into_iter().chain(value.as_bool().map(|flag| i64::from(flag).into())));
                let is_json =
                    self.probe.parameter(self.variable).is_some_and(|parameter| parameter.kind == ParameterType::Json);
                self.is_plain &= !is_json || value.as_map().is_some() || value.as_list().is_some();
            } else {
                for (value, invented) in [(value.clone(), false), (sample::unlike(value), true)] {
                    let part = Part::Set { path: path.clone(), value, invented };
                    self.parts.extend((self.parts.len() < PARTS && !self.parts.contains(&part)).then_some(part));
                }
            }
        }
        self.is_plain &= path.is_empty() && read.as_call().is_some_and(|call| call.operands().len() == 1);
        if !other.constant.as_ref().is_some_and(Value::is_known) {
            self.guess(test);
        }
    }

    /// For a test that is not understood, any constant in it may matter, and any key of a mapping that it reads.
    fn guess(&mut self, test: &Expr) {
        self.is_plain = false;
        let mut constants = Vec::new();
        let mut keys = Vec::new();
        let mappings = &self.probe.stack.template.mappings;
        test.walk(&mut |expr| match (expr.as_call(), &expr.constant) {
            (Some(call), _) if call.function == Function::FindInMap => {
                let mut level = vec![mappings.clone()];
                for key in call.arguments.items() {
                    let entries = || level.iter().filter_map(Value::as_map).flatten();
                    if self.path_read_by(key).is_some() {
                        keys.extend(entries().map(|(name, _)| Value::from(name.clone())));
                    }
                    let fits = |name: &str| key.as_str().is_none_or(|key| key == name);
                    level = entries().filter(|(name, _)| fits(name)).map(|(_, inner)| inner.clone()).collect();
                }
            }
            (Some(call), _) if call.function == Function::Yaql => {
                let expression = call.arguments.get("expression").and_then(Expr::as_str).unwrap_or_default();
                constants.extend(expression.split(['\'', '"']).skip(1).step_by(2).map(Value::from));
                let numbers =
                    expression.split(|character: char| !character.is_ascii_digit()).filter_map(python::parse_int);
                constants
                    .extend(numbers.flat_map(|number| [number, number.saturating_add(1), number - 1]).map(Value::from));
            }
            (Some(_), _) => self.peers.extend(self.probe.variable_read_by(expr).filter(|read| read != self.variable)),
            (None, Some(constant)) if !is_name(test, expr) => constants.push(constant.clone()),
            _ => {}
        });
        constants.truncate(GUESSES);
        self.mention(keys);
        self.guesses.extend(constants.into_iter().filter(Value::is_known));
    }

    /// Parameters compared with each other can be equal only if they share candidates.
    fn borrow_from_peers(&mut self, unknowns: &Indexed<Variable, Unknown>) {
        let mut next = 0;
        while next < GUESSES
            && let Some(peer) = self.peers.get(next).cloned()
        {
            next += 1;
            if peer == *self.variable || self.peers[..next - 1].contains(&peer) {
                continue;
            }
            let mut theirs = Hints::new(self.probe, &peer);
            unknowns
                .get(&peer)
                .iter()
                .flat_map(|unknown| &unknown.tests)
                .take(GUESSES)
                .for_each(|(_, test)| theirs.gather(test));
            let allowed = self.probe.parameter(&peer).and_then(Parameter::allowed_values).unwrap_or_default();
            let values = self.probe.current(&peer).into_iter().chain(allowed.iter().cloned()).chain(theirs.wholes);
            self.mention(values.filter(Value::is_known).take(GUESSES));
            self.peers.extend(theirs.peers);
        }
    }

    /// The keys after the name, if the expression reads this variable. A key that has no value yet gets a sample.
    fn path_read_by(&self, expr: &Expr) -> Option<Vec<Value>> {
        self.probe.variable_read_by(expr).filter(|read| read == self.variable)?;
        let key = |key: &Expr| {
            Some(self.probe.stack.evaluate(key)).filter(Value::is_known).unwrap_or_else(|| "example".into())
        };
        Some(expr.as_call()?.operands()[1..].iter().map(key).collect())
    }
}

/// Whether a constant is part of a call's own wording, such as a parameter's name, and not a value.
fn is_name(test: &Expr, constant: &Expr) -> bool {
    let mut around =
        std::iter::successors(Some(test), |expr| expr.children().find(|child| child.span.contains(constant.span)));
    around.any(|expr| match expr.as_call() {
        Some(call) if call.function == Function::Yaql => {
            call.arguments.get("expression").is_some_and(|text| text.span == constant.span)
        }
        Some(call) => matches!(call.function, Function::GetParam | Function::ParameterRef | Function::FindInMap),
        None => false,
    })
}
