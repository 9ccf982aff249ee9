//! A GraphQL API's schema, data sources, functions, resolvers, keys, cache and domain.

use super::Sam;
use super::connectors::{MANAGED_POLICY, role_policy};
use super::drafts::ROLE;
use super::functions::PERMISSION;
use super::nodes::{Fields, Maker, inside};
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{Named, Text};
use crate::yaml::{Entry, Node};

const DATA_SOURCE: &str = "AWS::AppSync::DataSource";

pub(super) fn api(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let maker = &sam.drafts[&maker.owner].full_maker();
    let schema = maker.name("Schema");
    let fields = of_api(maker).taking(properties, "SchemaInline>Definition SchemaUri>DefinitionS3Location");
    sam.add(maker, &schema, "AWS::AppSync::GraphQLSchema", fields);
    log_role(sam, maker, properties);
    permit_authorizers(sam, maker, properties);
    for key in properties.take_all("ApiKeys") {
        add_part(sam, maker, &key, &key.key, "AWS::AppSync::ApiKey");
    }
    if let Some(cache) = properties.take_entry("Cache") {
        add_part(sam, maker, &cache, "ApiCache", "AWS::AppSync::ApiCache");
    }
    if let Some(written) = properties.take_entry("DomainName") {
        let maker = &maker.at(&written);
        let domain = maker.name("DomainName");
        sam.add(maker, &domain, "AWS::AppSync::DomainName", Fields::of(&written.value));
        let fields = of_api(maker).with("DomainName", maker.reference(&domain));
        sam.add(maker, &maker.name("DomainNameApiAssociation"), "AWS::AppSync::DomainNameApiAssociation", fields);
    }
    let mut sources = Named::default();
    for kind in properties.take_all("DataSources") {
        for source in kind.value.entries() {
            let name = data_source(sam, &maker.at(source), source, &*kind.key == "Lambda");
            sources.insert(source.key.clone(), maker.at(source).attribute(&name, "Name"));
        }
    }
    let mut functions = Named::default();
    for written in properties.take_all("Functions") {
        functions.insert(written.key.clone(), function(sam, &maker.at(&written), &written, &sources));
    }
    for kind in properties.take_all("Resolvers") {
        for written in kind.value.entries() {
            let maker = &maker.at(written);
            let mut settings = Fields::of(&written.value);
            let steps = settings.take("Pipeline");
            let steps =
                steps.iter().flat_map(Node::one_or_many).map(|step| look_up(sam, step, &functions, "Functions"));
            let fields = of_api(maker).with("PipelineConfig", maker.map("Functions", maker.list(steps.collect())));
            let name = maker.name(&[&*kind.key, &written.key].concat());
            sam.add(maker, &name, "AWS::AppSync::Resolver", fields.and(settings)).set("DependsOn", maker.text(&schema));
        }
    }
}

fn of_api(maker: &Maker) -> Fields {
    maker.fields().with("ApiId", maker.attribute(&maker.owner, "ApiId"))
}

fn add_part(sam: &mut Sam, maker: &Maker, written: &Entry<Node>, ending: &str, type_name: &str) {
    let maker = &maker.at(written);
    sam.add(maker, &maker.name(ending), type_name, of_api(maker).and(Fields::of(&written.value)));
}

/// What a key of one of the API's own sections stands for. Anything but text is passed on.
fn look_up(sam: &mut Sam, written: &Node, declared: &Named<Node>, section: &str) -> Node {
    let Some(name) = written.as_str() else { return written.clone() };
    declared.get(name).cloned().unwrap_or_else(|| {
        let problem =
            Diagnostic::error(&codes::SAM, written.span, format!("`{name}` is not among this API's `{section}`"));
        if declared.keys().all(|key| !key.starts_with("Fn::")) {
            sam.problems.push(problem.with_hint("Declare it there.").suggesting(name, declared.keys()));
        }
        written.clone()
    })
}

fn log_role(sam: &mut Sam, maker: &Maker, properties: &mut Fields) {
    let written = properties.get("Logging");
    let mut logging = written.filter(|logging| logging.as_map().is_some()).map_or_else(|| maker.fields(), Fields::of);
    let is_off = written.is_some_and(|logging| logging.scalar().is_some() && logging.is_empty());
    if !is_off && !logging.is_true("CloudWatchLogsRoleArn") {
        let role = maker.name("CloudWatchRole");
        sam.add(maker, &role, ROLE, maker.fields());
        logging.set("CloudWatchLogsRoleArn", maker.attribute(&role, "Arn"));
        properties.set("Logging", logging.into_node());
    }
}

fn permit_authorizers(sam: &mut Sam, maker: &Maker, properties: &Fields) {
    let Some(auth) = properties.entry("Auth") else { return };
    let maker = &maker.at(auth).without_attributes();
    let all = [&auth.value].into_iter().chain(auth.value.get("Additional").map_or(&[][..], Node::one_or_many));
    for (index, function) in all.filter_map(|one| inside(one, &["LambdaAuthorizer", "AuthorizerUri"])).enumerate() {
        let name = maker.name(&format!("ToLambdaAuthConnector{}WriteLambdaPermission", index + 1));
        let fields = maker.fields().with("FunctionName", function.clone());
        sam.add(maker, &name, PERMISSION, fields.with("SourceArn", maker.reference(&maker.owner)));
    }
}

fn data_source(sam: &mut Sam, maker: &Maker, written: &Entry<Node>, is_lambda: bool) -> Text {
    let (kind, reached) = if is_lambda { ("Lambda", "Lambda") } else { ("DynamoDB", "Table") };
    let name = maker.name(&format!("{}{kind}DataSource", written.key));
    let mut settings = Fields::of(&written.value);
    let table_arn = settings.take("TableArn");
    let access = settings.take("Permissions");
    if !settings.is_true("ServiceRoleArn") {
        let role = Text::from(format!("{name}Role"));
        sam.add(maker, &role, ROLE, maker.fields());
        settings.set("ServiceRoleArn", maker.attribute(&role, "Arn"));
        let by_name = || Some(maker.arn("dynamodb", "table/${Id}", settings.get("TableName")?.clone()));
        let resource = settings.get("FunctionArn").cloned().or(table_arn).or_else(by_name);
        let policy = role_policy(maker, maker.reference(&role), access, resource);
        sam.add(
            &maker.without_attributes(),
            &format!("{name}To{reached}ConnectorPolicy").into(),
            MANAGED_POLICY,
            policy,
        );
    }
    sam.add(maker, &name, DATA_SOURCE, of_api(maker).and(settings));
    name
}

/// Gives the function's id.
fn function(sam: &mut Sam, maker: &Maker, written: &Entry<Node>, sources: &Named<Node>) -> Node {
    let mut settings = Fields::of(&written.value);
    if let Some(existing) = settings.take("Id") {
        return existing;
    }
    let source = settings.take("DataSource").map(|source| {
        if !source.as_str().is_some_and(|name| name.eq_ignore_ascii_case("none")) {
            return look_up(sam, &source, sources, "DataSources");
        }
        let none = maker.name("NoneDataSource");
        sam.add(maker, &none, DATA_SOURCE, of_api(maker));
        maker.attribute(&none, "Name")
    });
    let name = maker.name(&written.key);
    let fields = of_api(maker).with_any("DataSourceName", source).and(settings);
    sam.add(maker, &name, "AWS::AppSync::FunctionConfiguration", fields);
    maker.attribute(&name, "FunctionId")
}
