//! The workspace's other stacks, each evaluated once and kept until one of its files changes.

use std::rc::Rc;

use super::{Joins, Member};
use crate::dialect::{Dialect, Version};
use crate::environment::Environment;
use crate::eval::{Cache, RootInputs, Stack, evaluate_tree};
use crate::parsing::Parser;
use crate::project::{FileKind, cdk};
use crate::secrets::Secrets;
use crate::sorting::Sorting;
use crate::source::{File, FileId, FileMap, Files, HashMap, HashSet, Named, Text};
use crate::template::Reading;
use crate::value::Value;

/// When the workspace's other templates are read, to join them to the root.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Joining {
    Never,
    #[default]
    IfRootImports,
    /// For the overview of stacks, and to know who imports from the root.
    Always,
    /// The same, and each of them gets the root's values.
    WithSharedValues,
}

/// What a file's text suggests, without parsing it.
#[derive(Clone, Copy)]
pub(crate) struct Signs {
    pub imports: bool,
    /// It is a stack of a CDK application, which has an overview whether or not anything is imported.
    pub is_synthesized: bool,
    /// That, or it imports, exports, or holds a template that may.
    pub takes_part: bool,
}

impl Signs {
    pub fn of(path: &str, text: &str) -> Self {
        let imports = text.contains("ImportValue");
        let is_synthesized = path.ends_with(cdk::TEMPLATE_ENDING)
            && ["aws:cdk:path", "CheckBootstrapVersion", "AWS::CDK::Metadata"].iter().any(|sign| text.contains(sign));
        let has_words = imports || is_synthesized || text.contains("Export") || text.contains("TemplateURL");
        let takes_part = has_words && text.contains("Resources") && FileKind::of(path, text) == FileKind::Template;
        Self { imports: imports && takes_part, is_synthesized, takes_part }
    }
}

#[derive(Default)]
pub(crate) struct Neighbours {
    joining: Joining,
    signs: HashMap<FileId, (Rc<File>, Signs)>,
    /// Empty unless one of them imports, or is the CDK's.
    files: Files,
    kept: HashMap<FileId, Kept>,
    /// What the kept stacks were sealed with.
    secrets: Rc<Secrets>,
}

struct Kept {
    /// `None` if it is no template of AWS's.
    member: Option<Rc<Member>>,
    is_broken: bool,
    /// The paths that it asked for, and what it got.
    files: Vec<(Text, Option<Rc<File>>)>,
}

impl Neighbours {
    pub fn use_files(&mut self, files: &Files, joining: Joining) {
        self.joining = joining;
        self.files = Files::default();
        if joining == Joining::Never {
            return;
        }
        let mut may_join = false;
        for file in files.iter() {
            if self.signs.get(&file.id).is_none_or(|(seen, _)| !Rc::ptr_eq(seen, file)) {
                self.signs.insert(file.id, (file.clone(), Signs::of(&file.path, &file.text)));
            }
            let signs = self.signs[&file.id].1;
            may_join |= signs.imports || signs.is_synthesized;
        }
        if may_join {
            self.files = files.clone();
        }
    }

    /// `values` and `environment` are the root's.
    pub fn join(
        &mut self,
        root: &Rc<Stack>,
        values: &Named<Value>,
        environment: &Rc<Environment>,
        parser: &mut Parser,
    ) -> Joins {
        if root.template.version != Version::Aws {
            return Joins::default();
        }
        let own = Member::of(root);
        if self.joining == Joining::IfRootImports && own.imports().next().is_none() {
            return Joins::new(vec![Rc::new(own)], Vec::new());
        }
        self.drop_outdated(parser.secrets());
        let own_files: HashSet<FileId> = own.parts.iter().map(|part| part.stack.template.file.id).collect();
        let mut members = Vec::new();
        let mut unreadable = Vec::new();
        let manifests = self.files.iter().filter(|file| file.path.ends_with(cdk::MANIFEST));
        let manifests: FileMap = manifests.map(|file| (file.path.clone(), file.text.clone())).collect();
        for file in self.files.iter() {
            if !self.signs[&file.id].1.takes_part
                || own_files.contains(&file.id)
                || cdk::is_spare(&file.path, &manifests)
            {
                continue;
            }
            let kept = self.kept.entry(file.id).or_insert_with(|| match self.joining {
                Joining::WithSharedValues => evaluate(file, &self.files, values, environment, parser),
                _ => evaluate(file, &self.files, &Named::default(), &Rc::default(), parser),
            });
            members.extend(kept.member.clone());
            if kept.is_broken {
                unreadable.push(file.path.clone());
            }
        }
        let nested = members.iter().flat_map(|member| &member.parts[1..]);
        let nested: HashSet<FileId> = nested.map(|part| part.stack.template.file.id).collect();
        members.retain(|member| !nested.contains(&member.file().id));
        members.order_by(|left, right| left.file().path.cmp(&right.file().path));
        members.insert(0, Rc::new(own));
        Joins::new(members, unreadable)
    }

    fn drop_outdated(&mut self, secrets: &Rc<Secrets>) {
        let before = std::mem::replace(&mut self.secrets, secrets.clone());
        let is_current = |(path, seen): &(Text, Option<Rc<File>>)| match (self.files.find(path), seen) {
            (Some(now), Some(seen)) => Rc::ptr_eq(now, seen) && secrets.seals_alike(&before, now),
            (now, seen) => now.is_none() && seen.is_none(),
        };
        self.kept.retain(|_, kept| self.joining != Joining::WithSharedValues && kept.files.iter().all(is_current));
    }
}

/// Nothing is loaded for a neighbour: it has the nested templates that the workspace has.
fn evaluate(
    file: &Rc<File>,
    workspace: &Files,
    values: &Named<Value>,
    environment: &Rc<Environment>,
    parser: &mut Parser,
) -> Kept {
    let mut files = vec![(file.path.clone(), Some(file.clone()))];
    let template = match parser.template(file, Reading { dialect: None, trimmed: false }) {
        Ok(template) if template.version.dialect() == Dialect::Aws => template,
        other => return Kept { member: None, is_broken: other.is_err(), files },
    };
    let mut fetch = |path: &str| {
        let found = workspace.find(path).cloned();
        files.push((path.into(), found.clone()));
        found
    };
    let inputs = RootInputs { values, forced_conditions: &Default::default(), told: &Rc::default() };
    let stack = evaluate_tree(template, &inputs, environment, &mut Cache::default(), parser, &mut fetch);
    Kept { member: Some(Rc::new(Member::of(&Rc::new(stack)))), is_broken: false, files }
}
