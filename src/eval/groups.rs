//! The members of groups, chains and deployment groups.

use super::functions::{Budget, substitute};
use crate::dialect::GroupKind;
use crate::limits;
use crate::source::{HashSet, Span, Text};
use crate::template::{Expr, Member, Resource};
use crate::value::{Value, python};

pub(super) struct Members {
    pub size: usize,
    pub shown: Vec<Member>,
    /// The text that they come from.
    pub definition: Span,
}

/// `None` if their number, names or types are not known. `told_size` stands in for a count that was withheld.
pub(super) fn members(
    kind: GroupKind,
    resource: &Resource,
    properties: &Value,
    told_size: Option<usize>,
    budget: &Budget,
) -> Option<Members> {
    properties.as_map()?;
    let given = |key: &str| properties.get(key).filter(|value| !value.is_null());
    let passed = |key: &str| properties.get(key).unwrap_or_default();
    let span_at = |path: &[&str]| {
        let written =
            resource.properties().and_then(|properties| path.iter().try_fold(properties, |expr, key| expr.get(key)));
        written.map_or(resource.type_span, |expr: &Expr| expr.span)
    };
    let count = |value: Value| {
        let content = value.revealed();
        if content.is_unknown() {
            return told_size;
        }
        // The members tell their number, and a large one may be a key.
        usize::try_from(python::to_int(&content)?)
            .ok()
            .filter(|size| !value.is_secret() || *size <= limits::GROUP_MEMBERS)
    };
    let member = |name: Text, type_name, type_span, properties| Member {
        name,
        type_name,
        type_span,
        properties,
        metadata: Value::NULL,
        after: None,
    };
    match kind {
        GroupKind::Counted | GroupKind::Scaling => {
            let key = kind.member_properties_path()[0];
            let definition = passed(key);
            let counted = kind == GroupKind::Counted;
            let size = if counted {
                count(given("count").unwrap_or(1.into()))?
            } else {
                count(given("desired_capacity").or(given("min_size"))?)?
            };
            let type_name = given(key)?.get("type")?.as_text()?.clone();
            let skipped = skipped_names(given("removal_policies"))?;
            let index_var = given("index_var").map_or(Some("%index%".into()), |name| name.as_text().cloned())?;
            let shared = definition.get("properties").unwrap_or_default();
            let shared = if counted { without(&shared, |_, value| value.is_null()) } else { shared };
            let names = (0usize..).map(|index| Text::from(index.to_string())).filter(|name| !skipped.contains(name));
            let uses_index = counted && mentions(&shared.revealed(), &index_var);
            let shown = names.take(size.min(limits::GROUP_MEMBERS)).map(|name| {
                let own = if uses_index {
                    budget
                        .spend(shared.size())
                        .and_then(|()| {
                            shared.compute(|shared| substitute(shared, &[(&index_var, &name.clone().into())], false))
                        })
                        .ok()?
                } else {
                    shared.clone()
                };
                Some(Member {
                    metadata: definition.get("metadata").unwrap_or_default(),
                    ..member(name, type_name.clone(), span_at(&[key, "type"]), own)
                })
            });
            Some(Members { size, shown: shown.collect::<Option<_>>()?, definition: span_at(&[key]) })
        }
        GroupKind::Chain => {
            let types = given("resources")?;
            let in_turn = given("concurrent").map_or(Some(false), |flag| python::to_bool(&flag)) == Some(false);
            let written =
                resource.properties().and_then(|properties| properties.get("resources")).map_or(&[][..], Expr::items);
            let size = types.as_list()?.len();
            let shown = types.items().enumerate().map(|(index, type_name)| {
                let span = if written.len() == size { written[index].span } else { span_at(&["resources"]) };
                let after = if in_turn && index > 0 { Some((index - 1).to_string().into()) } else { None };
                Some(Member {
                    after,
                    ..member(
                        index.to_string().into(),
                        type_name.as_text()?.clone(),
                        span,
                        passed("resource_properties"),
                    )
                })
            });
            Some(Members { size, shown: shown.collect::<Option<_>>()?, definition: span_at(&["resource_properties"]) })
        }
        GroupKind::Deployments(type_name) => {
            let servers = given("servers")?;
            let shared = without(properties, |key, _| key == "servers");
            let shown = servers.as_map()?.iter().map(|(name, server)| {
                if server.may_be_absent() {
                    return None;
                }
                let own = shared.as_map()?.clone().into_iter().chain([("server".into(), passed("servers").get(name)?)]);
                Some(member(name.clone(), type_name.into(), resource.type_span, Value::map(own)))
            });
            let shown: Vec<Member> = shown.collect::<Option<_>>()?;
            Some(Members { size: shown.len(), shown, definition: span_at(&[]) })
        }
    }
}

fn without(map: &Value, unwanted: impl Fn(&str, &Value) -> bool) -> Value {
    let Some(entries) = map.as_map() else { return map.clone() };
    let kept =
        entries.iter().filter(|(key, value)| !unwanted(key, value)).map(|(key, value)| (key.clone(), value.clone()));
    Value::map(kept)
}

fn mentions(value: &Value, word: &str) -> bool {
    let text = value.as_str().or(value.as_unknown().map(|unknown| &*unknown.text));
    let mut parts = value
        .as_list()
        .unwrap_or_default()
        .iter()
        .chain(value.as_map().into_iter().flat_map(|entries| entries.values()));
    text.is_some_and(|text| text.contains(word)) || parts.any(|part| mentions(part, word))
}

/// The indexes that `removal_policies` keeps a new group from using.
fn skipped_names(policies: Option<Value>) -> Option<HashSet<Text>> {
    let policies = policies.unwrap_or_default();
    let lists: Vec<Value> = policies.items().filter_map(|policy| policy.get("resource_list")).collect();
    policies.is_known().then(|| lists.iter().flat_map(Value::items).map(|name| python::text(&name).into()).collect())
}
