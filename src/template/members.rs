//! The template that the engine writes for the members of a group.

use super::{Declaration, Expr, Field, Resource, Template};
use crate::source::{Span, Text};
use crate::value::Value;
use crate::yaml::{Node, NodeKind};

pub struct Member {
    pub name: Text,
    pub type_name: Text,
    pub type_span: Span,
    pub properties: Value,
    pub metadata: Value,
    /// The member that it waits for.
    pub after: Option<Text>,
}

impl Template {
    /// Every span points at `definition`, the text in this template that the members come from.
    pub fn for_members(&self, definition: Span, members: impl IntoIterator<Item = Member>) -> Template {
        let mut template =
            Self::empty(&self.file, self.version, Node { span: definition, kind: NodeKind::Scalar(Value::NULL) });
        let literal = |value| Expr::literal(definition, value);
        for Member { name, type_name, type_span, properties, metadata, after } in members {
            let given = [(Field::Properties, properties), (Field::Metadata, metadata)]
                .into_iter()
                .filter(|(_, value)| !value.is_null());
            let wait = after.map(|name| (Field::DependsOn, Expr::list(definition, [literal(name.into())].into())));
            let fields = given.map(|(field, value)| (field, literal(value))).chain(wait).collect();
            let declaration = Declaration { name: name.clone(), name_span: type_span, span: definition };
            template.resources.insert(name, Resource { declaration, type_name, type_span, fields });
        }
        template.collect_references();
        template
    }
}

impl Resource {
    /// The map that becomes the nested template's parameters, below `groups` definitions of members.
    pub fn passed_properties(&self, groups: usize) -> Option<&Expr> {
        let properties = (0..groups).try_fold(self.properties()?, |properties, _| {
            let member = properties.get("resource_def").or_else(|| properties.get("resource"));
            member.map_or_else(|| properties.get("resource_properties"), |member| member.get("properties"))
        })?;
        if &*self.type_name == "AWS::CloudFormation::Stack" { properties.get("Parameters") } else { Some(properties) }
    }
}
