//! The parameter form: which fields to show, in which groups.

mod export;
mod field;
mod namesakes;
mod nested;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use export::ExportForm;
pub use field::{Control, Field, LocateSetting, Source};
pub use nested::SetNested;

use self::namesakes::Namesakes;
use super::{Query, Service};
use crate::analysis::Analysis;
use crate::cdk::is_boilerplate;
use crate::dialect::Dialect;
use crate::eval::{Origin, Stack};
use crate::source::{HashMap, Named, Text};
use crate::template::{Item, Parameter};
use crate::trace::distinct_stacks;
use crate::value::Value;

#[derive(Serialize, Deserialize)]
pub struct GetForm {
    pub stack: Vec<String>,
    /// Words that must each be in a parameter's name, label or description. They search nested stacks too.
    pub search: String,
    pub scope: Scope,
    pub limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    All,
    /// Given a value by something other than their default.
    Changed,
    /// With no value but, perhaps, the form's.
    Required,
    /// Read by a condition.
    Conditions,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub groups: Vec<(String, Vec<Field>)>,
    /// How many the limit leaves out.
    pub more: usize,
    /// The parameters in each [`Scope`], before the search.
    pub counts: [usize; 4],
    /// For a CloudFormation-style root: whose rules apply.
    pub dialect: Option<Dialect>,
}

/// For each parameter, whether it is in each scope.
fn scopes(stack: &Stack) -> Vec<[bool; 4]> {
    let mut scopes = Vec::new();
    for (index, state) in stack.parameters.iter().enumerate() {
        let is_changed = state.settings.iter().any(|setting| setting.origin != Origin::TemplateDefault);
        let is_required = state.settings.iter().all(|setting| setting.origin == Origin::User);
        let is_wanted = is_changed || !is_boilerplate(&stack.template, Item::Parameter(index));
        scopes.push([is_wanted, is_changed, is_required && is_wanted, false]);
    }
    for (reference, state) in stack.template.references.iter().zip(&stack.references) {
        if let Some(Item::Parameter(index)) = state.target
            && scopes[index][Scope::All as usize]
        {
            let site = &reference.site;
            scopes[index][Scope::Conditions as usize] |= site.in_condition || matches!(site.owner, Item::Condition(_));
        }
    }
    scopes
}

/// The template's groups, then the parameters that none of them holds, then TripleO's group of deprecated ones.
fn groups(stack: &Stack) -> Vec<(String, Vec<usize>)> {
    let template = &stack.template;
    let mut placed = vec![false; template.parameters.len()];
    let mut place = |index: &usize| !std::mem::replace(&mut placed[*index], true);
    let mut groups: Vec<(String, Vec<usize>)> = Vec::new();
    for group in &template.groups {
        let members = group.members.iter().filter_map(|(name, _)| template.parameters.get_index_of(name));
        groups.push((group.label.as_deref().unwrap_or("Unnamed group").into(), members.filter(&mut place).collect()));
    }
    let deprecated =
        Vec::from_iter(groups.extract_if(.., |(label, _)| label.to_ascii_lowercase().starts_with("deprecated")));
    let rest = if groups.is_empty() { "" } else { "Other" };
    groups.push((rest.into(), (0..template.parameters.len()).filter(place).collect()));
    groups.extend(deprecated);
    groups
}

impl GetForm {
    fn finds(&self, texts: &[Option<&Text>]) -> bool {
        let holds = |word: &str, text: &str| {
            text.as_bytes().windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
        };
        self.search.split_whitespace().all(|word| texts.iter().flatten().any(|text| holds(word, text)))
    }

    fn finds_parameter(&self, parameter: &Parameter) -> bool {
        self.finds(&[Some(&parameter.declaration.name), parameter.label.as_ref(), parameter.description.as_ref()])
    }

    fn add(&self, form: &mut Form, label: &str, field: impl FnOnce() -> Field) {
        if form.groups.iter().map(|(_, fields)| fields.len()).sum::<usize>() >= self.limit {
            form.more += 1;
        } else if let Some((_, fields)) = form.groups.last_mut().filter(|(last, _)| last == label) {
            fields.push(field());
        } else {
            form.groups.push((label.into(), vec![field()]));
        }
    }

    /// A row for each value that a name has in the stacks below, other than the one that it has here.
    fn add_nested(&self, form: &mut Form, analysis: &Analysis, top: &Rc<Stack>) {
        let mut names: Named<Vec<Namesakes>> = Named::default();
        let mut rows: HashMap<(Text, Value), usize> = HashMap::default();
        for (path, stack) in distinct_stacks(top).into_iter().skip(1) {
            let scopes = std::cell::LazyCell::new(|| scopes(stack));
            for (index, name) in stack.template.parameters.keys().enumerate() {
                if !self.finds(&[Some(name)]) || !scopes[index][self.scope as usize] {
                    continue;
                }
                let value = &stack.parameters[index].value;
                if top.template.parameters.get_index_of(name).is_some_and(|own| top.parameters[own].value == *value) {
                    continue;
                }
                let of_name = names.entry(name.clone()).or_default();
                let row = *rows.entry((name.clone(), value.clone())).or_insert(of_name.len());
                match of_name.get_mut(row) {
                    Some(namesakes) => namesakes.add(stack),
                    None => of_name.push(Namesakes::new([&self.stack[..], &path].concat(), stack.clone(), index)),
                }
            }
        }
        for namesakes in names.values().flatten() {
            self.add(form, "In nested stacks", || namesakes.field(analysis));
        }
    }
}

impl Query for GetForm {
    type Answer = Form;

    fn answer(self, service: &mut Service) -> Form {
        let analysis = service.shown();
        let mut form = Form::default();
        let Some(stack) = analysis.stack_at(&self.stack) else { return form };
        let template = &stack.template;
        let scopes = scopes(stack);
        form.counts = std::array::from_fn(|scope| scopes.iter().filter(|scopes| scopes[scope]).count());
        for (label, members) in groups(stack) {
            for index in members {
                // The CDK's own parameters are in no scope, but a search finds them.
                let is_sought = self.scope == Scope::All && !self.search.trim().is_empty();
                if (scopes[index][self.scope as usize] || is_sought)
                    && self.finds_parameter(&template.parameters[index])
                {
                    self.add(&mut form, &label, || Field::of(&analysis, &self.stack, stack, index));
                }
            }
        }
        if !self.search.trim().is_empty() {
            self.add_nested(&mut form, &analysis, stack);
        }
        if self.stack.is_empty() {
            form.dialect = (!template.version.is_hot()).then(|| template.version.dialect());
            for name in template.version.pseudo_parameters().iter().filter(|name| **name != "AWS::NoValue") {
                let set = service.request().values.contains_key(*name);
                if (self.scope == Scope::All || (set && self.scope == Scope::Changed))
                    && self.finds(&[Some(&Text::from(*name))])
                {
                    self.add(&mut form, "Pseudo parameters", || Field::pseudo(name));
                }
            }
        }
        form
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetNames;

/// What can be given a value in the root.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// With whether each is hidden.
    pub parameters: Vec<(String, bool)>,
    /// `None` while there is no root.
    pub conditions: Option<Vec<String>>,
}

impl Query for GetNames {
    type Answer = Names;

    fn answer(self, service: &mut Service) -> Names {
        let Some(root) = &service.shown.root else { return Names::default() };
        let template = &root.template;
        let mut parameters =
            Vec::from_iter(template.version.pseudo_parameters().iter().map(|name| (name.to_string(), false)));
        parameters.extend(template.parameters.iter().map(|(name, each)| (name.to_string(), each.has_secret_part())));
        Names { parameters, conditions: Some(template.conditions.keys().map(|name| name.to_string()).collect()) }
    }
}
