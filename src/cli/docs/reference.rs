//! A template's reference as Markdown. The tables tell what is written, and hold no path, date or given value.

use super::markdown::{paragraphs, prose, table};
use super::uses::Uses;
use super::wording::{LONGEST_VALUE, constraints, expression};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::export::{code_span, mermaid};
use crate::scene::text::count;
use crate::scene::{Composer, Pane, ViewOptions};
use crate::template::{Expr, Item};
use crate::value::Truth;

/// More than this cannot be read at a page's width. GitHub draws up to 500 edges.
const MOST_CARDS: usize = 60;
const MOST_EDGES: usize = 200;
/// In characters. Of a longer expression, the names in it say more.
const LONGEST_OUTPUT: usize = 80;

struct Writer<'a> {
    analysis: &'a Analysis,
    stack: &'a Stack,
    uses: Uses<'a>,
    blocks: Vec<String>,
}

pub fn write(analysis: &Analysis, stack: &Stack) -> String {
    let mut writer = Writer { analysis, stack, uses: Uses::of(stack), blocks: Vec::new() };
    writer.blocks.extend(stack.template.description.as_deref().map(paragraphs));
    if stack.template.expansion.has_unseen_parts() {
        writer.blocks.push("A macro or a loop may add to what is listed here.".into());
    }
    writer.parameters();
    writer.conditions();
    writer.outputs();
    writer.resources();
    writer.blocks.retain(|block| !block.is_empty());
    writer.blocks.join("\n\n") + "\n"
}

fn written(expr: Option<&Expr>) -> String {
    expr.map(|expr| code_span(&expression(expr))).unwrap_or_default()
}

impl Writer<'_> {
    fn section<const N: usize>(&mut self, heading: &str, titles: [&str; N], rows: &[[String; N]]) {
        if !rows.is_empty() {
            self.blocks.extend([format!("## {heading}"), table(titles, rows)]);
        }
    }

    fn parameters(&mut self) {
        let template = &self.stack.template;
        if template.parameters.is_empty() {
            return;
        }
        self.blocks.push("## Parameters".into());
        let mut is_grouped = vec![false; template.parameters.len()];
        for group in &template.groups {
            let members = group.members.iter().filter_map(|(name, _)| template.parameters.get_index_of(name));
            let members = Vec::from_iter(members);
            if members.is_empty() {
                continue;
            }
            self.blocks.push(format!("### {}", prose(group.label.as_deref().unwrap_or("A group"))));
            self.blocks.extend(group.description.as_deref().map(paragraphs));
            self.parameter_table(&members);
            for index in members {
                is_grouped[index] = true;
            }
        }
        let others = Vec::from_iter((0..is_grouped.len()).filter(|index| !is_grouped[*index]));
        if others.is_empty() {
            return;
        }
        if others.len() < is_grouped.len() {
            self.blocks.push("### Other parameters".into());
        }
        self.parameter_table(&others);
    }

    fn parameter_table(&mut self, indexes: &[usize]) {
        let rows = Vec::from_iter(indexes.iter().map(|index| self.parameter(*index)));
        self.blocks.push(table(["Name", "Type", "Default", "Description", "Reaches"], &rows));
    }

    fn parameter(&self, index: usize) -> [String; 5] {
        let parameter = &self.stack.template.parameters[index];
        let mut kind = code_span(&parameter.type_name);
        for (word, is_set) in [(", hidden", parameter.hidden), (", immutable", parameter.immutable)] {
            if is_set {
                kind += word;
            }
        }
        let default = match &parameter.default {
            Some((value, _)) => code_span(&value.preview(LONGEST_VALUE)),
            None => "**required**".into(),
        };
        let mut lines = Vec::from_iter(parameter.label.iter().chain(&parameter.description).map(|text| prose(text)));
        lines.dedup();
        lines.extend(constraints(self.analysis, parameter));
        lines.retain(|line| !line.is_empty());
        let reach = self.uses.users_of(Item::Parameter(index));
        [code_span(&parameter.declaration.name), kind, default, lines.join("<br>"), reach]
    }

    fn conditions(&mut self) {
        let mut rows = Vec::new();
        for (index, (name, condition)) in self.stack.template.conditions.iter().enumerate() {
            rows.push([code_span(name), written(Some(&condition.expr)), self.uses.users_of(Item::Condition(index))]);
        }
        self.section("Conditions", ["Name", "True when", "Decides"], &rows);
    }

    fn outputs(&mut self) {
        let mut rows = Vec::new();
        for (index, (name, output)) in self.stack.template.outputs.iter().enumerate() {
            rows.push([
                code_span(name),
                prose(output.description.as_deref().unwrap_or_default()),
                self.output_value(index),
                written(output.export.as_ref().map(|export| export.get("Name").unwrap_or(export))),
                written(output.condition.as_ref()),
            ]);
        }
        self.section("Outputs", ["Name", "Description", "Value", "Exported as", "Only if"], &rows);
    }

    fn output_value(&self, index: usize) -> String {
        let value = expression(&self.stack.template.outputs[index].value);
        if value.chars().count() <= LONGEST_OUTPUT {
            return code_span(&value);
        }
        match self.uses.used_by(Item::Output(index)) {
            sources if sources.is_empty() => {
                code_span(&String::from_iter(value.chars().take(LONGEST_OUTPUT).chain(['…'])))
            }
            sources => format!("Made from {sources}"),
        }
    }

    fn resources(&mut self) {
        let mut rows = Vec::new();
        for (index, resource) in self.stack.template.resources.values().enumerate() {
            let item = Item::Resource(index);
            let origin = match &resource.origin {
                Some(origin) if origin.is_shared => "SAM".into(),
                Some(origin) => format!("SAM, for {}", code_span(&origin.generated_by)),
                None => String::new(),
            };
            rows.push([
                code_span(self.stack.title(item)),
                code_span(&resource.type_name),
                self.uses.used_by(item),
                written(resource.condition()),
                origin,
            ]);
        }
        self.section("Resources", ["Name", "Type", "Refers to", "Only if", "Generated by"], &rows);
        if rows.len() > 1 {
            self.picture();
        }
    }

    fn picture(&mut self) {
        let mut composer = Composer::default();
        let draft = composer.draft(self.analysis, &ViewOptions::default());
        let scene = composer.fit(draft, Pane::PAGE);
        self.blocks.push("## Dependencies".into());
        if scene.nodes.len() > MOST_CARDS || scene.edges_without_junctions().len() > MOST_EDGES {
            let resources = count(self.stack.resources.len(), "resource");
            self.blocks.push(format!("{resources} are too many to draw here. `heatscope graph` draws them."));
            return;
        }
        let mut caption = String::from("An arrow leads from a resource to one that waits for it.");
        if scene.nodes.iter().any(|node| node.card.state != Truth::True) {
            caption += " A dashed box depends on a condition that is false or undecided with the default values.";
        }
        if let Some(folded) = &scene.folded {
            caption += &format!(" {}.", prose(folded.trim_end_matches('.')));
        }
        self.blocks.extend([caption, format!("```mermaid\n{}```", mermaid(&scene))]);
    }
}
