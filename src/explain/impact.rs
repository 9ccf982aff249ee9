//! "If I change this, what is affected?"

use super::derivation::Source;
use super::row::{Node, Tone};
use crate::analysis::Analysis;
use crate::catalog::Update;
use crate::sorting::Sorting;
use crate::template::Item;
use crate::trace::{Kind, Role, Selection, Step, Trace, Tracer, Way};

const STEPS: usize = 3000;

/// One section for each kind of thing that the parameter or the condition reaches, in any stack.
pub(super) fn sections(analysis: &Analysis, start: &Selection) -> Vec<Node> {
    let trace = Tracer::default().trace(analysis, start, None, &[Way::Forward], STEPS);
    let is_live = live_steps(&trace);
    let mut steps: Vec<(&Step, bool)> =
        trace.steps.iter().zip(is_live).filter(|(step, _)| step.owner != *start).collect();
    steps.order_by_key(|(step, is_live)| (!is_live, step.owner.stack.len()));
    let section = |title: &str, belongs: &dyn Fn(&Step) -> bool| {
        let own = steps.iter().filter(|(step, _)| belongs(step));
        let nodes = Vec::from_iter(own.map(|(step, is_live)| describe(analysis, start, step, *is_live)));
        let count = format!("{}{}", nodes.len(), if trace.is_cut_short { " or more" } else { "" });
        Some(Node::section(title, nodes)?.noted(count))
    };
    let sections = [
        section("Affects conditions", &|step| step.role == Role::Condition && step.owner.kind == Kind::Condition),
        section("Turns on or off", &|step| step.role == Role::Switch),
        section("Affects properties", &|step| step.role == Role::Slot && step.owner.kind == Kind::Resource),
        section("Affects outputs", &|step| step.role == Role::Slot && step.owner.kind == Kind::Output),
    ];
    let sections: Vec<Node> = sections.into_iter().flatten().collect();
    let nothing = || Node::section("Affects", vec![Node::new("nothing", Source::Nothing).toned(Tone::Idle)]);
    if sections.is_empty() { Vec::from_iter(nothing()) } else { sections }
}

/// Which steps are reached without going through a branch that is not taken.
fn live_steps(trace: &Trace) -> Vec<bool> {
    let mut is_live: Vec<bool> = trace.steps.iter().map(|step| step.is_start).collect();
    let mut users = vec![Vec::new(); is_live.len()];
    for link in trace.links.iter().filter(|link| link.taken.possible()) {
        users[link.from].push(link.to);
    }
    let mut pending: Vec<usize> = (0..is_live.len()).filter(|step| is_live[*step]).collect();
    while let Some(step) = pending.pop() {
        pending.extend(users[step].iter().filter(|user| !std::mem::replace(&mut is_live[**user], true)));
    }
    is_live
}

fn describe(analysis: &Analysis, start: &Selection, step: &Step, is_live: bool) -> Node {
    let within = step.owner.stack.strip_prefix(&start.stack[..]).unwrap_or(&step.owner.stack);
    let owner =
        Selection { stack: within.to_vec(), name: step.stack.title(step.item).to_string(), ..step.owner }.path();
    let label =
        if step.role == Role::Slot && !step.label.is_empty() { format!("{owner}.{}", step.label) } else { owner };
    let source = if step.role == Role::Switch { Source::Nothing } else { Source::Data(step.value.clone()) };
    let node = Node::new(label, source).at(step.span).linked(Some(step.owner.clone()));
    let update = || {
        let Item::Resource(index) = step.item else { return None };
        let facts = analysis.resource_facts(&step.stack, index)?;
        let keys: Vec<&str> = step.label.split(['.', '[']).filter(|key| !key.ends_with(']')).collect();
        facts.update_at(&keys).filter(|update| *update != Update::InPlace)
    };
    match step.role {
        Role::Slot if !step.stack.enabled(step.item).possible() => node.noted("off now").toned(Tone::Idle),
        Role::Switch => {
            let state = step.stack.enabled(step.item).decided().map_or("undecided", |on| if on { "on" } else { "off" });
            node.noted(format!("{}, {state} now", step.owner.kind.name()))
        }
        _ if !is_live => node.noted("not with these values").toned(Tone::Idle),
        Role::Slot => node.noted(update().map_or("", Update::effect)),
        _ => node,
    }
}
