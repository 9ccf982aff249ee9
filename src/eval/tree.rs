//! Evaluates a root template and every stack nested in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cache::{Cache, Kept, Key};
use super::functions::Budget;
use super::parameters::{self, Sources};
use super::properties::Handover;
use super::{ConditionState, Group, Nested, Placeholder, ResourceState, Stack, conditions, groups, uploads};
use crate::cdk::{self, Constructs};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::aws::pseudo_value;
use crate::dialect::{CFN_STACK_TYPE, GroupKind, passed_path};
use crate::environment::{Environment, Resolution, Scope, Target};
use crate::limits;
use crate::parsing::{Fetch, Parser};
use crate::secrets::Answers;
use crate::source::{File, FileId, Named, Span, Text, is_url, resolve_path};
use crate::template::{Field, Reading, Template};
use crate::value::{Truth, Value, python};

/// What the user gives the root.
pub struct RootInputs<'a> {
    pub values: &'a Named<Value>,
    pub forced_conditions: &'a BTreeMap<String, bool>,
    /// What a link's sender found out with the secrets that the link leaves out.
    pub told: &'a Rc<Answers>,
}

pub fn evaluate_tree(
    template: Rc<Template>,
    inputs: &RootInputs,
    environment: &Rc<Environment>,
    cache: &mut Cache,
    parser: &mut Parser,
    fetch: &mut Fetch,
) -> Stack {
    let from_file = |name: &str| Some(environment.parameters.get(name)?.given.last()?.value.clone());
    let set = |name: &&str| {
        let given = inputs.values.get(*name).cloned().or_else(|| from_file(name))?;
        Some((Text::from(*name), python::text(&given).into()))
    };
    let pseudo_parameters: Named<Value> = template.version.pseudo_parameters().iter().filter_map(set).collect();
    let inherited: Named<Value> =
        pseudo_parameters.clone().into_iter().filter(|(name, _)| !name.to_lowercase().contains("stack")).collect();
    cache.use_secrets(parser.secrets());
    cache.drop_outdated(fetch, environment, &inherited);
    let mut tree = Tree {
        root_path: template.file.path.clone(),
        cache,
        parser,
        fetch,
        environment,
        inherited,
        budget: Budget::default(),
        ancestors: Vec::new(),
        files: Vec::new(),
        resources: 0,
        refusals: 0,
    };
    let mut stack = tree.start(template, inputs.values, true);
    stack.pseudo_parameters = pseudo_parameters;
    stack.told = inputs.told.clone();
    for (name, value) in inputs.forced_conditions {
        if let Some(index) = stack.template.conditions.get_index_of(name.as_str()) {
            stack.conditions[index] = ConditionState { value: (*value).into(), forced: true };
        }
    }
    tree.fill(&mut stack, &environment.registry.root_scope());
    cache.keep_only_under(&stack);
    stack
}

struct Tree<'a, 'f> {
    root_path: Text,
    cache: &'a mut Cache,
    parser: &'a mut Parser,
    fetch: &'a mut Fetch<'f>,
    environment: &'a Environment,
    /// The pseudo parameters that nested stacks share with the root.
    inherited: Named<Value>,
    budget: Budget,
    /// Each stack being evaluated, outermost first.
    ancestors: Vec<Ancestor>,
    /// What the innermost of them has asked for so far.
    files: Vec<(Text, Option<Rc<File>>)>,
    resources: usize,
    refusals: usize,
}

struct Ancestor {
    file: FileId,
    /// The registry's entry that its resource in hand goes through, if any.
    mapping: Option<Span>,
}

/// A resource that may hold a stack.
struct Holder<'a> {
    stack: &'a Stack,
    index: usize,
    scope: Scope,
    span: Span,
    problems: &'a mut Vec<Diagnostic>,
}

impl Holder<'_> {
    fn name(&self) -> &Text {
        &self.stack.template.resources[self.index].declaration.name
    }

    fn told(&self) -> Option<Rc<Answers>> {
        self.stack.told.nested.get(self.name()).cloned()
    }
}

impl Tree<'_, '_> {
    fn file(&mut self, path: &str) -> Option<Rc<File>> {
        let file = (self.fetch)(path);
        self.files.push((path.into(), file.clone()));
        file
    }

    fn start(&mut self, mut template: Rc<Template>, given: &Named<Value>, is_root: bool) -> Stack {
        let sources = Sources { environment: self.environment, given, is_root, budget: &self.budget };
        let mut problems = Vec::new();
        let version = template.version;
        let resolve = |parameter, problems: &mut _| parameters::resolve(parameter, version, &sources, problems);
        let declared = template.clone();
        let states: Vec<_> = declared.parameters.values().map(|parameter| resolve(parameter, &mut problems)).collect();
        // What a loop generates depends on its list, so such a template is read again for these values.
        let value_of = |name: &Text| match template.parameters.get_index_of(name) {
            Some(index) => states[index].value.clone(),
            None => pseudo_value(name, &self.inherited),
        };
        let looped: Named<Value> =
            template.expansion.loop_parameters.keys().map(|name| (name.clone(), value_of(name))).collect();
        if !looped.is_empty()
            && let Ok(mut expanded) =
                self.parser.with_loop_values(&template.file, Reading::in_project(template.version.dialect()), &looped)
            && expanded.parameters.keys().eq(template.parameters.keys())
        {
            expanded.parameters.clone_from(&template.parameters);
            template = Rc::new(expanded);
        }
        let imported = self.cache.imported.clone();
        Stack { diagnostics: problems, imported, ..Stack::start(template, states, self.inherited.clone()) }
    }

    fn fill(&mut self, stack: &mut Stack, scope: &Scope) {
        let template = stack.template.clone();
        let registry = &self.environment.registry;
        self.resources += template.resources.len() + 1;
        self.include_files(stack);
        stack.constructs = Constructs::of(&template, &self.root_path.clone(), &mut |path| self.file(path));
        let resolve = |(name, resource): (&Text, &crate::template::Resource)| {
            registry.resolve(scope, &template.file.path, name, &template.deployed_type(resource))
        };
        let resolutions: Vec<Resolution> = template.resources.iter().map(resolve).collect();
        let unknown = Value::unknown("circular");
        stack.resources = resolutions
            .iter()
            .map(|found| ResourceState::pending(found.name.clone(), found.entries.clone(), &unknown))
            .collect();
        conditions::decide(stack, &self.budget);
        self.ancestors.push(Ancestor { file: template.file.id, mapping: None });
        let budget = self.budget.clone();
        stack.finish(&budget, &mut |stack, index, problems| {
            let resource = &template.resources[index];
            let resolution = &resolutions[index];
            let scope = registry.inner_scope(scope, &resource.declaration.name, resolution);
            if let Some(own) = self.ancestors.last_mut() {
                own.mapping =
                    if resolution.target == Target::Template { resolution.entries.last().copied() } else { None };
            }
            self.nest(Holder { stack, index, scope, span: resource.type_span, problems }, resolution)
        });
        self.ancestors.pop();
    }

    fn include_files(&mut self, stack: &mut Stack) {
        let mut included = crate::source::HashMap::default();
        for (written, span) in &stack.template.included_paths {
            let path = resolve_path(&stack.template.file.path, written);
            match self.file(&path) {
                Some(file) => {
                    included.insert(written.clone(), self.parser.secrets().seal_file(&file));
                }
                None => stack.diagnostics.push(missing_file(&path, *span)),
            }
        }
        stack.included = Rc::new(included);
    }

    fn nest(&mut self, holder: Holder, resolution: &Resolution) -> Nested {
        let name = &resolution.name;
        let version = holder.stack.template.version;
        match resolution.target {
            Target::Template if resolution.is_unsent => {
                let hint = "It reads only the first level under `resources`. Map a new type's name to the file at the top of `resource_registry`, and use that name here.";
                holder
                    .problems
                    .extend(resolution.entries.last().map(|entry| uploads::unsent(name, *entry).with_hint(hint)));
                self.nest_template(holder, name)
            }
            Target::Template => self.nest_template(holder, name),
            _ if &**name == CFN_STACK_TYPE => self.nest_by_url(holder),
            Target::BuiltIn => {
                let Some(kind) = GroupKind::of(name) else { return Nested::None };
                let nested = self.nest_group(Holder { problems: &mut *holder.problems, ..holder }, kind);
                if let Some(members) = nested.stack() {
                    holder.problems.extend(uploads::check_members(holder.stack, holder.index, members));
                }
                nested
            }
            Target::Unmapped if !version.rules().has_environments || name.is_empty() => Nested::None,
            Target::Unmapped => {
                let problem = Diagnostic::note(
                    &codes::MISSING_FILE,
                    holder.span,
                    format!("No environment maps the type `{name}`"),
                );
                let problem = problem.with_hint(
                    "Add an environment that has it under `resource_registry`, unless the cloud provides it.",
                );
                let mapped = self.environment.registry.mappings().map(|(name, _)| name);
                holder.problems.push(if resolution.entries.is_empty() {
                    problem.suggesting(name, mapped)
                } else {
                    problem
                });
                Nested::Placeholder(Placeholder::UnmappedType)
            }
        }
    }

    /// `TemplateURL` names a path before packaging, or a bucket that mirrors the workspace.
    fn nest_by_url(&mut self, holder: Holder) -> Nested {
        let url = holder.stack.resources[holder.index].properties.get("TemplateURL").unwrap_or_default();
        let text = python::text(&url);
        let root = self.root_path.clone();
        let asset =
            cdk::nested_template(&holder.stack.template, holder.index, &text, &root, &mut |path| self.file(path));
        if let Some(path) = asset {
            return self.nest_template(holder, &path.into());
        }
        let base = holder.stack.template.file.path.clone();
        let known_end = text.rsplit('›').next().unwrap_or_default();
        let is_remote = is_url(&text) || !url.is_known();
        let endings = known_end.match_indices('/').map(|(at, _)| &known_end[at + 1..]);
        let endings = if is_remote { endings.collect() } else { Vec::new() };
        let whole = (url.as_str().is_some() || !known_end.starts_with('/')).then_some(known_end);
        let mut paths = whole
            .into_iter()
            .chain(endings)
            .filter(|path| !path.is_empty() && !url.is_null())
            .map(|path| resolve_path(&base, path));
        // Names such as `main.yaml` are common, so a guess must not lead back to a template on the way here.
        let found = paths.find(|path| {
            self.file(path).is_some_and(|file| !is_remote || self.ancestors.iter().all(|outer| outer.file != file.id))
        });
        if let Some(path) = found.as_ref().filter(|path| is_remote && !is_url(path)) {
            let note = Diagnostic::note(
                &codes::MISSING_FILE,
                holder.span,
                format!("`TemplateURL` is not fetched, and is taken to mean `{path}`"),
            );
            holder.problems.push(note.with_hint("If the address holds another template, rename or remove that file."));
        }
        match found.or_else(|| url.as_str().map(|url| resolve_path(&base, url))) {
            Some(path) => self.nest_template(holder, &path.into()),
            None => Nested::Placeholder(Placeholder::Undecided),
        }
    }

    fn nest_template(&mut self, mut holder: Holder, path: &Text) -> Nested {
        let Some(file) = self.file(path) else {
            holder.problems.push(missing_file(path, holder.span));
            return Nested::Placeholder(Placeholder::MissingFile(path.clone()));
        };
        if let Some(problem) = self.endless_nesting(&holder, &file) {
            return self.refuse(&mut holder, problem);
        }
        let parent = &holder.stack.template;
        let child = match self.parser.template(&file, Reading::in_project(parent.version.dialect())) {
            Ok(child) => child,
            Err(problems) => {
                holder.problems.extend(problems.iter().cloned());
                return Nested::Placeholder(Placeholder::Unreadable(path.clone()));
            }
        };
        let resource = &parent.resources[holder.index];
        let state = &holder.stack.resources[holder.index];
        let written = holder.stack.passed_properties(holder.index);
        let values = passed_path(&state.resolved_type)
            .iter()
            .try_fold(state.properties.clone(), |values, key| values.with_entries_sealed().get(key))
            .unwrap_or_else(|| Value::map([]));
        let given = Handover { resource, written, values: &values, child: &child }
            .parameter_values(self.environment, holder.problems);
        let facade = child.reads_facade.then(|| facade(holder.stack, holder.index));
        let key = Key {
            template: Rc::as_ptr(&child).addr(),
            group: None,
            values: given.clone().into_iter().collect(),
            facade: facade.clone(),
            told: holder.told(),
            told_size: None,
            scope: holder.scope.clone(),
        };
        self.shared(holder, key, &child, |tree| Some(Stack { facade, ..tree.start(child.clone(), &given, false) }))
    }

    /// A template may come up again through the registry, but each entry works only once on the way down.
    fn endless_nesting(&self, holder: &Holder, file: &File) -> Option<Diagnostic> {
        let (own, outer) = self.ancestors.split_last()?;
        let problem = |hint: &str| {
            Diagnostic::error(&codes::NESTING, holder.span, format!("`{}` is nested inside itself", file.path))
                .with_hint(hint)
        };
        if own.mapping.is_some() && outer.iter().any(|ancestor| ancestor.mapping == own.mapping) {
            let mut problem =
                problem("Inside a template, Heat forgets the mapping that led to it, so this type is not found.");
            if holder.stack.resources[holder.index].enabled != Truth::True {
                problem.severity = Severity::Warning;
            }
            return Some(problem);
        }
        // The client follows paths whatever the conditions say, so a loop of them never ends.
        let mut by_path = self.ancestors.iter().rev().take_while(|ancestor| ancestor.mapping.is_none());
        if by_path.any(|ancestor| ancestor.file == file.id) {
            return Some(problem("A template cannot contain itself, directly or through others."));
        }
        None
    }

    fn nest_group(&mut self, holder: Holder, kind: GroupKind) -> Nested {
        let parent = holder.stack.template.clone();
        let index = holder.index;
        let properties = holder.stack.resources[index].properties.clone();
        let told_size = holder.stack.told.counts.get(holder.name()).copied();
        let key = Key {
            template: Rc::as_ptr(&parent).addr(),
            group: Some(index),
            values: vec![(Text::default(), properties.clone())],
            facade: None,
            told: holder.told(),
            told_size,
            scope: holder.scope.clone(),
        };
        self.shared(holder, key, &parent, |tree| {
            let members = groups::members(kind, &parent.resources[index], &properties, told_size, &tree.budget)?;
            let template = Rc::new(parent.for_members(members.definition, members.shown));
            Some(Stack {
                group: Some(Group { kind, size: members.size }),
                ..Stack::start(template, Vec::new(), Named::default())
            })
        })
    }

    /// The stack for this key: the one kept, or else the one that `start` begins.
    fn shared(
        &mut self,
        mut holder: Holder,
        key: Key,
        template: &Rc<Template>,
        start: impl FnOnce(&mut Self) -> Option<Stack>,
    ) -> Nested {
        if self.ancestors.len() > limits::STACK_DEPTH {
            let message = format!("Stacks are nested more than {} deep", limits::STACK_DEPTH);
            let problem = Diagnostic::error(&codes::LIMIT, holder.span, message);
            return self.refuse(&mut holder, problem);
        }
        if let Some(kept) = self.cache.stack(&key) {
            self.refusals += usize::from(kept.partial);
            return Nested::Stack(kept.stack.clone());
        }
        if self.resources > limits::RESOURCES || self.budget.is_spent() {
            let message = format!(
                "The tree has more than {} resources, or needs more than {} MB of work",
                limits::RESOURCES,
                limits::EVALUATION_BYTES >> 20
            );
            let problem = Diagnostic::error(&codes::LIMIT, holder.span, message);
            return self.refuse(&mut holder, problem);
        }
        let Some(mut stack) = start(self) else { return Nested::Placeholder(Placeholder::Undecided) };
        stack.told = holder.told().unwrap_or_default();
        let outer_files = std::mem::take(&mut self.files);
        let refusals = self.refusals;
        self.fill(&mut stack, &holder.scope);
        let stack = Rc::new(stack);
        let files = std::mem::replace(&mut self.files, outer_files);
        let partial = self.refusals > refusals || self.budget.is_spent();
        self.cache.keep(key, Kept { stack: stack.clone(), template: template.clone(), files, partial });
        Nested::Stack(stack)
    }

    fn refuse(&mut self, holder: &mut Holder, problem: Diagnostic) -> Nested {
        self.refusals += 1;
        holder.problems.push(problem);
        Nested::Placeholder(Placeholder::Refused)
    }
}

fn missing_file(path: &str, span: Span) -> Diagnostic {
    let (message, hint) = if is_url(path) {
        ("is remote, and has not been fetched", "Fetch it, or use a local copy.")
    } else {
        ("is not in the workspace", "Add the file to see what it gives.")
    };
    Diagnostic::note(&codes::MISSING_FILE, span, format!("`{path}` {message}")).with_hint(hint)
}

/// The parts of the holder that `resource_facade` reads, by their names in lower case without `_`.
fn facade(stack: &Stack, index: usize) -> Value {
    let field =
        |field, absent: Value| stack.template.resources[index].field(field).map_or(absent, |expr| stack.evaluate(expr));
    let policy = field(Field::DeletionPolicy, "Delete".into());
    let capitalised = ["Delete", "Retain", "Snapshot"]
        .into_iter()
        .find(|name| policy.as_str().is_some_and(|policy| policy.eq_ignore_ascii_case(name)));
    Value::map([
        ("metadata".into(), field(Field::Metadata, Value::map([]))),
        ("updatepolicy".into(), field(Field::UpdatePolicy, Value::map([]))),
        ("deletionpolicy".into(), capitalised.map_or(policy, Value::from)),
    ])
}
