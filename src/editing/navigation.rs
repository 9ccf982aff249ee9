//! Go to definition and find references.

use super::Caret;
use super::nested::nested_templates;
use crate::dialect::Function;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::source::{Span, resolve_path};
use crate::template::{Expr, Item};
use crate::yaml::{self, Node, NodeKind};

impl Caret<'_> {
    /// Where the thing under the caret comes from, the likeliest first.
    ///
    /// A use leads to its declaration, a parameter's declaration to the environments that set it, a type to its
    /// template and the registry entries on the way, and a path to its file.
    pub fn definitions(&self) -> Vec<Span> {
        let mut places = Vec::new();
        for (_, mention) in self.mentions_here() {
            let declaration = mention.declaration();
            if let (true, Item::Parameter(index)) = (self.touches(declaration), mention.item) {
                let settings = mention.stack.parameters[index].settings.iter().filter_map(|setting| setting.span);
                places.extend(settings.filter(|span| span.file != self.file.id));
            }
            places.push(declaration);
        }
        if let (true, Some(stack)) = (places.is_empty(), &self.stack) {
            places = self.type_definitions(stack).or_else(|| self.mapping_definition(stack)).unwrap_or_default();
        }
        if places.is_empty() {
            places.extend(self.export_definitions().unwrap_or_default());
        }
        if places.is_empty() {
            places.extend(self.file_named_here());
        }
        places
    }

    /// Every place that names the thing under the caret: its declaration, then the rest by file and position.
    pub fn references(&self) -> Vec<Span> {
        let meant = self.mentions_here();
        let mut places = Vec::new();
        for mention in self.all_mentions() {
            if meant.iter().any(|(_, here)| here.means_the_same(&mention)) {
                let is_use = mention.scalar != mention.declaration();
                places.extend(self.spelling(&mention).into_iter().map(|span| (is_use, span)));
            }
        }
        places.order();
        places.dedup();
        places.into_iter().map(|(_, span)| span).collect()
    }

    fn type_definitions(&self, stack: &Stack) -> Option<Vec<Span>> {
        let index = stack.template.resources.values().position(|resource| self.touches(resource.type_span))?;
        let state = &stack.resources[index];
        let file = match state.nested.stack() {
            Some(child) if child.group.is_none() => Some(&child.template.file),
            _ => self.analysis.files.find(&state.resolved_type),
        };
        Some(file.map(|file| Span::new(file.id, 0..0)).into_iter().chain(state.mapped_by.iter().copied()).collect())
    }

    fn mapping_definition(&self, stack: &Stack) -> Option<Vec<Span>> {
        let around = self.expressions_here(stack);
        let call =
            around.iter().rev().find_map(|expr| expr.as_call()).filter(|call| call.function == Function::FindInMap)?;
        let last = call.arguments.items().iter().position(|key| self.touches(key.span))?;
        let mut node = stack.template.tree.get("Mappings")?;
        let mut place = None;
        for key in &call.arguments.items()[..=last] {
            let entry = node.entry(stack.evaluate(key).as_str()?)?;
            node = &entry.value;
            place = Some(entry.key_span);
        }
        Some(vec![place?])
    }

    /// A path in `get_file`, in a registry or in a group's member type.
    fn file_named_here(&self) -> Option<Span> {
        let tree = yaml::parse(self.file.id, &self.file.text).root?;
        let written = self.scalar_here(&tree)?.as_str()?;
        let mapped = || {
            let stack = self.stack.as_ref()?;
            let holder =
                stack.template.resources.values().position(|resource| self.touches(resource.declaration.span))?;
            let members = &stack.resources[holder].nested.stack()?.template.resources;
            members.values().find(|member| &*member.type_name == written)?;
            Some(&nested_templates(stack, holder, &self.stacks).first()?.0.template.file)
        };
        let file = self.analysis.files.find(&resolve_path(&self.file.path, written)).or_else(mapped)?;
        Some(Span::new(file.id, 0..0))
    }

    fn scalar_here<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        match &node.kind {
            _ if !self.touches(node.span) => None,
            NodeKind::Scalar(_) => Some(node),
            NodeKind::List(items) => items.iter().find_map(|item| self.scalar_here(item)),
            NodeKind::Map(entries) => entries.iter().find_map(|entry| self.scalar_here(&entry.value)),
        }
    }

    /// The expressions around the caret, outermost first.
    pub(super) fn expressions_here<'s>(&self, stack: &'s Stack) -> Vec<&'s Expr> {
        let template = &stack.template;
        let item = template.items().find(|item| self.touches(template.declaration(*item).span));
        let fields = item.map(|item| template.fields(item)).unwrap_or_default();
        let mut outermost = fields.into_iter().map(|(_, expr)| expr).find(|expr| self.touches(expr.span));
        // SAM moves written calls to other resources, and into maps that stand nowhere in the text.
        if template.expansion.sam.is_some() {
            let mut moved = None;
            for (_, field) in template.resources.values().flat_map(|resource| &resource.fields) {
                field.walk(&mut |expr| {
                    let is_written = expr.as_call().is_some_and(|call| !call.name_span.range().is_empty());
                    if is_written && self.touches(expr.span) {
                        moved.get_or_insert(expr);
                    }
                });
            }
            outermost = moved.or(outermost.filter(|_| !matches!(item, Some(Item::Resource(_)))));
        }
        std::iter::successors(outermost, |expr| expr.children().find(|child| self.touches(child.span))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::at;
    use super::*;

    const ROOT: &str = "heat_template_version: rocky
parameters:
  size: {type: number, default: 1}
resources:
  web:
    type: My::Web
    properties: {flavor: {get_param: size}}
outputs:
  url: {value: {get_attr: [web, address]}}
";
    const WEB: &str = "heat_template_version: rocky
parameters:
  flavor: {type: string}
outputs:
  address: {value: {get_param: flavor}}
";
    const ENV: &str = "resource_registry:\n  My::Web: web.yaml\nparameter_defaults:\n  size: 3\n";

    /// `marked` is a piece of one of the files, with the caret in it.
    fn places(marked: &str, ask: impl Fn(&Caret) -> Vec<Span>) -> Vec<String> {
        let [root, web, env] = [ROOT, WEB, ENV].map(|text| text.replacen(&marked.replace('§', ""), marked, 1));
        at(&[("root.yaml", &root), ("web.yaml", &web), ("env.yaml", &env)], |caret| {
            let place = |span: Span| {
                let file = caret.analysis.files.get(span.file).unwrap();
                format!("{}:{}", file.path, file.position(span.start).line)
            };
            ask(caret).into_iter().map(place).collect()
        })
    }

    #[test]
    fn definitions_cross_files() {
        for (marked, expected) in [
            ("get_param: si§ze", &["root.yaml:3"][..]),
            ("si§ze: {type", &["env.yaml:4", "root.yaml:3"]),
            ("[w§eb,", &["root.yaml:5"]),
            ("type: My::§Web", &["web.yaml:1", "env.yaml:2"]),
            ("{fla§vor: {get", &["web.yaml:3"]),
            ("add§ress]", &["web.yaml:5"]),
            ("si§ze: 3", &["root.yaml:3"]),
            ("web§.yaml", &["web.yaml:1"]),
            ("§type: number", &[]),
        ] {
            assert_eq!(places(marked, |caret| caret.definitions()), expected, "{marked}");
        }
    }

    #[test]
    fn references_cross_files() {
        assert_eq!(
            places("get_param: si§ze", |caret| caret.references()),
            ["root.yaml:3", "root.yaml:7", "env.yaml:4"]
        );
        assert_eq!(places("fla§vor: {type", |caret| caret.references()), ["web.yaml:3", "root.yaml:7", "web.yaml:5"]);
    }
}
