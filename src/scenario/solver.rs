//! The search for values that make a formula hold.
//!
//! It fixes one variable at a time, simplifies, and remembers the result for each formula that remains. Conditions
//! that share no parameter therefore add to the work, and do not multiply it.

use std::rc::Rc;

use indexmap::IndexMap;

use super::candidates::{self, Domain};
use super::formula::{Formula, Formulas, Node, Picked, Wanted};
use super::{Choice, Probe, Variable, Witness};
use crate::eval::Stack;
use crate::source::{HashMap, HashSet, Text};
use crate::template::{Call, Expr};
use crate::value::Truth;

const STEPS_PER_QUESTION: usize = 50_000;
/// All questions together get this many, and [`STEPS_PER_REFERENCE`] more as the template grows.
const STEPS: usize = 400_000;
const STEPS_PER_REFERENCE: usize = 200;
const STEPS_PER_EVALUATION: usize = 10;
/// For asking at all: the asker goes on to evaluate something with the answer.
const STEPS_PER_ASKING: usize = 10;
/// Variables fixed on the way to one answer.
const DEPTH: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Empty if the current values will do.
    Found(Witness),
    Impossible,
    /// None were found, but there may be some.
    Unsure,
}

impl Outcome {
    pub fn witness(self) -> Option<Witness> {
        if let Self::Found(witness) = self { Some(witness) } else { None }
    }
}

pub(super) struct Test {
    pub expr: Expr,
    pub variables: Vec<usize>,
    /// It reads a parameter whose name is computed, so what it depends on is not known.
    pub is_computed: bool,
}

#[derive(Default)]
pub(super) struct Unknown {
    pub tests: Vec<(usize, Expr)>,
    /// Those that read it, as indexes into the solver's.
    pub rules: Vec<usize>,
    domain: Option<Rc<Domain>>,
}

#[derive(Clone, Copy)]
enum Verdict {
    /// Holds with this candidate for its first variable, and then whatever satisfies the rest.
    Holds {
        candidate: usize,
        rest: Formula,
    },
    Fails {
        proven: bool,
    },
}

pub(super) type Indexed<K, V> = IndexMap<K, V, foldhash::fast::FixedState>;

/// Answers questions about one stack's template. What-ifs are ignored: it reasons about real values.
pub struct Solver<'s> {
    pub(super) stack: &'s Stack,
    pub probe: Probe<'s>,
    pub(super) formulas: Formulas,
    pub(super) tests: Indexed<*const Call, Test>,
    pub(super) unknowns: Indexed<Variable, Unknown>,
    pub(super) named: HashMap<(usize, Wanted), Formula>,
    /// What a CloudFormation template's `Rules` demand, each with its variables.
    pub(super) rules: Vec<(Formula, Vec<usize>)>,
    results: HashMap<(usize, Picked), Truth>,
    simplified: HashMap<(Formula, usize, usize), Formula>,
    verdicts: HashMap<Formula, Verdict>,
    /// All work that can grow faster than the template is counted here.
    pub(super) steps: usize,
    step_limit: usize,
    has_given_up: bool,
}

impl<'s> Solver<'s> {
    pub fn new(stack: &'s Stack) -> Self {
        let (formulas, tests, unknowns, named, rules, results, simplified, verdicts) = Default::default();
        let probe = Probe::new(stack);
        let mut solver = Self {
            stack,
            probe,
            formulas,
            tests,
            unknowns,
            named,
            rules,
            results,
            simplified,
            verdicts,
            steps: 0,
            step_limit: 0,
            has_given_up: false,
        };
        solver.read_template();
        solver
    }

    /// Whether a limit has left some question unanswered, so that finding nothing does not mean that there is nothing.
    pub fn is_cut_short(&self) -> bool {
        self.has_given_up || self.formulas.has_lost_one || self.probe.is_cut_short()
    }

    /// Records that a search has met a limit.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    /// Whether there are steps left for more work. If not, the search counts as cut short.
    pub fn can_go_on(&mut self) -> bool {
        let has_room = self.steps <= self.most_steps() && !self.probe.is_spent();
        self.has_given_up |= !has_room;
        has_room
    }

    fn most_steps(&self) -> usize {
        STEPS + STEPS_PER_REFERENCE * self.stack.template.references.len()
    }

    /// Looks for values under which the goal holds, changing no more of the current ones than it must.
    pub fn solve(&mut self, goal: Formula) -> Outcome {
        if self.formulas.first_variable(goal).is_some() && !self.can_go_on() {
            return Outcome::Unsure;
        }
        self.steps += STEPS_PER_ASKING;
        self.step_limit = self.most_steps().min(self.steps + STEPS_PER_QUESTION);
        let mut goal = self.with_rules(goal);
        if let Verdict::Fails { proven } = self.search(goal, 0) {
            return if proven && self.is_plain(goal) { Outcome::Impossible } else { Outcome::Unsure };
        }
        let mut witness = Witness::new();
        while let (Some(variable), Some(&Verdict::Holds { candidate, rest })) =
            (self.formulas.first_variable(goal), self.verdicts.get(&goal))
        {
            witness.extend(self.change(variable, candidate));
            goal = rest;
            self.steps += 1;
        }
        Outcome::Found(witness)
    }

    /// Each variable that the formula depends on, with the key that it reads there, if it reads just one.
    pub(super) fn reads(&self, formula: Formula) -> Vec<(usize, Option<Text>)> {
        let mut reads = Vec::new();
        for leaf in self.formulas.leaves(formula) {
            let Node::Test { test, picked, .. } = leaf else { continue };
            let mut keyed = Vec::new();
            self.tests[*test].expr.walk(&mut |part| {
                let variable = self.probe.variable_read_by(part).and_then(|read| self.unknowns.get_index_of(&read));
                let key = || part.as_call()?.operands().get(1)?.constant.as_ref()?.as_text().cloned();
                keyed.extend(variable.map(|variable| (variable, key())));
            });
            let indirect = picked.iter().filter(|(variable, _)| keyed.iter().all(|(read, _)| read != variable));
            reads.extend(indirect.map(|(variable, _)| (*variable, None)));
            reads.append(&mut keyed);
        }
        reads
    }

    /// Whether the candidates stand for every value, as far as this formula's tests can tell.
    fn is_plain(&mut self, formula: Formula) -> bool {
        let test = |leaf: &Node| if let Node::Test { test, .. } = leaf { Some(*test) } else { None };
        let tests: Vec<usize> = self.formulas.leaves(formula).into_iter().filter_map(test).collect();
        self.steps += tests.len();
        tests.into_iter().all(|test| {
            let variables = self.tests[test].variables.clone();
            variables.into_iter().all(|variable| self.domain(variable).loose_tests.binary_search(&test).is_err())
        })
    }

    /// Adds the rules that a change to the goal's variables could break, directly or through other rules.
    fn with_rules(&mut self, goal: Formula) -> Formula {
        if self.rules.is_empty() {
            return goal;
        }
        let mut parts = vec![goal];
        let mut pending = self.formulas.variables(goal);
        let mut involved: HashSet<usize> = pending.iter().copied().collect();
        let mut added = HashSet::default();
        while let Some(variable) = pending.pop() {
            self.steps += 1;
            for index in self.unknowns[variable].rules.iter().filter(|index| added.insert(**index)) {
                let (rule, reads) = &self.rules[*index];
                parts.push(*rule);
                pending.extend(reads.iter().filter(|read| involved.insert(**read)));
                self.steps += reads.len();
            }
        }
        self.all(&parts)
    }

    fn search(&mut self, goal: Formula, depth: usize) -> Verdict {
        let Some(variable) = self.formulas.first_variable(goal) else {
            let fails = Verdict::Fails { proven: goal == Formula::FALSE };
            return if goal == Formula::TRUE { Verdict::Holds { candidate: 0, rest: goal } } else { fails };
        };
        if let Some(known) = self.verdicts.get(&goal) {
            return *known;
        }
        let domain = self.domain(variable);
        let mut proven = domain.is_complete;
        let candidates = match self.formulas.required_candidate(goal, variable) {
            Some(only) => only..only + 1,
            None => 0..domain.candidates.len(),
        };
        for candidate in candidates {
            if self.steps > self.step_limit || depth > DEPTH {
                self.give_up();
                return Verdict::Fails { proven: false };
            }
            let rest = self.simplify(goal, variable, candidate);
            match self.search(rest, depth + 1) {
                Verdict::Holds { .. } => {
                    return *self.verdicts.entry(goal).or_insert(Verdict::Holds { candidate, rest });
                }
                Verdict::Fails { proven: here } => proven &= here,
            }
        }
        if self.steps <= self.step_limit {
            self.verdicts.insert(goal, Verdict::Fails { proven });
        }
        Verdict::Fails { proven }
    }

    /// What remains of a formula once the variable has this candidate.
    fn simplify(&mut self, formula: Formula, variable: usize, candidate: usize) -> Formula {
        self.steps += 1;
        if !self.formulas.may_read(formula, variable) {
            return formula;
        }
        if let Some(known) = self.simplified.get(&(formula, variable, candidate)) {
            return *known;
        }
        let node = self.formulas.node(formula).clone();
        let all = matches!(node, Node::All(_));
        let simpler = match node {
            Node::Is { variable: tested, candidate: needed } if tested == variable => {
                Formula::constant(needed == candidate)
            }
            Node::Constant(_) | Node::Is { .. } => formula,
            Node::Test { test, wanted, mut picked } => {
                picked.iter_mut().filter(|(read, _)| *read == variable).for_each(|(_, pick)| *pick = Some(candidate));
                self.test_formula(test, wanted, picked)
            }
            Node::All(mut parts) | Node::Any(mut parts) => {
                parts.iter_mut().for_each(|part| *part = self.simplify(*part, variable, candidate));
                self.formulas.join(all, &parts)
            }
        };
        self.simplified.insert((formula, variable, candidate), simpler);
        simpler
    }

    /// A test, or its result once every variable has been picked.
    pub(super) fn test_formula(&mut self, test: usize, wanted: Wanted, picked: Picked) -> Formula {
        let key = (test, picked);
        let truth = if self.tests[test].is_computed {
            Truth::Undecided
        } else if key.1.iter().any(|(_, candidate)| candidate.is_none()) {
            return self.formulas.add(Node::Test { test, wanted, picked: key.1 });
        } else if let Some(known) = self.results.get(&key) {
            *known
        } else {
            self.steps += STEPS_PER_EVALUATION;
            let changes: Witness =
                key.1.iter().filter_map(|(variable, pick)| self.change(*variable, (*pick)?)).collect();
            self.probe.assume(&changes);
            *self.results.entry(key).or_insert(self.probe.truth(&self.tests[test].expr))
        };
        match truth.decided() {
            Some(value) => Formula::constant(value == wanted.value),
            None if wanted.or_undecided => Formula::TRUE,
            None => Formula::UNSURE,
        }
    }

    /// `None` if the candidate is the current value.
    fn change(&mut self, variable: usize, candidate: usize) -> Option<Choice> {
        let domain = self.domain(variable);
        (candidate > 0 || !domain.starts_with_current).then(|| domain.candidates[candidate].clone())
    }

    pub(super) fn domain(&mut self, variable: usize) -> Rc<Domain> {
        if let Some(domain) = &self.unknowns[variable].domain {
            return domain.clone();
        }
        let domain = Rc::new(candidates::domain(&self.probe, &self.unknowns, variable));
        self.steps += domain.candidates.len();
        self.has_given_up |= domain.is_cut_short;
        self.unknowns[variable].domain.insert(domain).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;
    use crate::scenario::{describe, named};

    /// How the last condition can be made true, and false.
    fn outcomes(parameters: &str, conditions: &str) -> [String; 2] {
        let text = format!("heat_template_version: rocky\nparameters: {{{parameters}}}\nconditions: {{{conditions}}}");
        let analysis = Analysis::of_text(&text, &[]);
        let stack = analysis.root.as_ref().expect("a template");
        let mut solver = Solver::new(stack);
        [true, false].map(|value| {
            let goal = solver.condition(&stack.template.conditions.last().unwrap().1.expr, value);
            match solver.solve(goal) {
                Outcome::Found(witness) => describe(&named(&stack.template, &witness)).replace('`', ""),
                other => format!("{other:?}"),
            }
        })
    }

    #[test]
    fn finds_values_of_every_type() {
        let equals = |constant: &str| format!("c: {{equals: [{{get_param: p}}, {constant}]}}");
        for (parameter, condition, expected) in [
            ("type: string, default: ''", equals("''"), ["", "p is \"example\""]),
            ("type: string", equals("'True'"), ["p is \"True\"", "p is \"False\""]),
            ("type: string, default: a", equals("true"), ["Impossible", ""]),
            ("type: string, default: a, hidden: true", equals("b"), ["p is ******", ""]),
            ("type: string, default: a, constraints: [allowed_values: [a, b]]", equals("c"), ["Impossible", ""]),
            (
                "type: string, default: '', constraints: [allowed_pattern: '(vol-[0-9]{3})?']",
                equals("''"),
                ["", "p is \"vol-000\""],
            ),
            ("type: number, default: 5, constraints: [range: {min: 5, max: 9}]", equals("5"), ["", "p is 6"]),
            (
                "type: comma_delimited_list, default: []",
                format!("b: {{contains: [b, {{get_param: p}}]}}, {}", equals("''")),
                ["Impossible", ""],
            ),
            (
                "type: string, default: a",
                "c: {yaql: {expression: '$.data.len() = 40', data: {get_param: p}}}".into(),
                ["Unsure", ""],
            ),
            ("type: string, default: N, constraints: [allowed_pattern: '[YN]']", equals("N"), ["", "p is \"Y\""]),
            ("type: number, default: 5", equals("true"), ["p is 1", ""]),
            ("type: boolean, default: false", "c: {get_param: p}".into(), ["p is true", ""]),
            ("type: comma_delimited_list, default: []", equals("''"), ["Impossible", ""]),
            (
                "type: comma_delimited_list, default: [a]",
                "c: {contains: [b, {get_param: p}]}".into(),
                ["p is [\"a\", \"b\"]", ""],
            ),
            (
                "type: json, default: {a: 1}",
                "c: {equals: [{get_param: [p, b, c]}, 2]}".into(),
                ["p is {a: 1, b: {c: 2}}", ""],
            ),
        ] {
            assert_eq!(outcomes(&format!("p: {{{parameter}}}"), &condition), expected, "{parameter}: {condition}");
        }
    }

    #[test]
    fn follows_a_key_that_another_parameter_gives() {
        let parameters = "skip: {type: json, default: {}}, host: {type: string, default: node-0}";
        let [on, _] = outcomes(parameters, "c: {equals: [{get_param: [skip, {get_param: host}]}, 1]}");
        assert_eq!(on, "skip is {node-0: 1}");
    }

    #[test]
    fn changes_a_plain_parameter_rather_than_a_map() {
        let parameters = "nfs: {type: boolean, default: false}, role: {type: json, default: {}}";
        let [on, _] = outcomes(parameters, "c: {or: [{get_param: nfs}, {equals: [{get_param: [role, nfs]}, true]}]}");
        assert_eq!(on, "nfs is true");
    }

    #[test]
    fn never_copies_a_secret_into_another_parameter() {
        let parameters = "a: {type: string, default: x}, b: {type: string, default: swordfish, hidden: true}";
        let [on, _] = outcomes(parameters, "c: {equals: [{get_param: a}, {get_param: b}]}");
        assert_eq!(on, "b is ******");
    }

    #[test]
    fn proves_things_about_sixty_related_conditions() {
        let parameters: String = (0..120).map(|at| format!("p{at}: {{type: boolean, default: false}},")).collect();
        let pair = |at: usize| format!("c{at}: {{and: [{{get_param: p{}}}, {{get_param: p{}}}]}},", 2 * at, 2 * at + 1);
        let names = |order: &mut dyn Iterator<Item = usize>| order.map(|at| format!("c{at},")).collect::<String>();
        let (some, others) = (names(&mut (0..59)), names(&mut (0..60).rev()));
        let conditions = (0..60).map(pair).collect::<String>()
            + &format!("x: {{and: [{{or: [{some}]}}, {{not: {{or: [{others}]}}}}]}}");
        assert_eq!(outcomes(&parameters, &conditions), ["Impossible", ""]);
    }
}
