use std::rc::Rc;

use super::*;
use crate::dialect::{Dialect, Release};
use crate::source::Files;
use crate::yaml;

fn read_as(text: &str, dialect: Option<Dialect>) -> Template {
    let mut files = Files::default();
    files.set("t.yaml", text);
    let file: &Rc<File> = files.find("t.yaml").unwrap();
    Template::of_document(file, yaml::parse(file.id, text), dialect, &Named::default()).unwrap()
}

fn read(text: &str) -> Template {
    read_as(text, None)
}

#[test]
fn the_version_follows_the_text_unless_a_dialect_is_chosen() {
    let neutral = "AWSTemplateFormatVersion: '2010-09-09'\nResources: {A: {Type: AWS::EC2::Instance}}";
    assert_eq!(read("heat_template_version: pike").version, Version::Hot(Release::Pike));
    assert_eq!(read(neutral).version, Version::Aws);
    assert_eq!(read(&neutral.replace("AWS::EC2::Instance", "OS::Nova::Server")).version, Version::HeatAws);
    assert_eq!(read_as(neutral, Some(Dialect::Heat)).version, Version::HeatAws);
}

#[test]
fn a_reference_knows_its_path_and_the_branch_that_leads_to_it() {
    let template = read(
        "heat_template_version: rocky
conditions: {big: true}
resources:
  net: {type: N}
  server: {type: S, properties: {networks: [{id: {if: [big, none, {get_resource: net}]}}]}}",
    );
    let reference = template.references.iter().find(|one| one.kind == ReferenceKind::Resource).unwrap();
    assert_eq!(reference.target, Some(Item::Resource(0)));
    assert_eq!(&*reference.site.path, "networks[0].id");
    assert!(matches!(&reference.site.guards[..], [Guard { branch: false, .. }]));
}

#[test]
fn the_variables_of_sub_are_references_with_their_own_spans() {
    let template = read(
        "Parameters: {Env: {Type: String}}\nResources: {A: {Type: T}}\nOutputs: {o: {Value: !Sub '${Env} ${!No} ${A.Arn}'}}",
    );
    let found: Vec<_> = template.references.iter().map(|one| (one.kind, template.file.slice(one.name.span))).collect();
    assert_eq!(found, [(ReferenceKind::Parameter, "Env"), (ReferenceKind::Attribute, "A")]);
}

#[test]
fn a_faulty_definition_is_reported_and_the_rest_is_kept() {
    let template = read("heat_template_version: rocky\nresources: {bad: {}, good: {type: T}}");
    let messages: Vec<&str> = template.diagnostics.iter().map(|problem| &*problem.message).collect();
    assert_eq!(messages, ["`bad` has no `type`"]);
    assert_eq!(&*template.resources["good"].type_name, "T");
}
