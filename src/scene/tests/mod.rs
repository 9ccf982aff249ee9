mod architecture;
mod conditions;
mod dependencies;
mod deployment;
mod finding;
mod owners;
mod parameters;
mod stability;
mod summary;
mod waiting;

use std::rc::Rc;

use super::*;
use crate::analysis::{Analyzer, Request};
use crate::trace::{Kind, Selection};

const SHOP: &str = "
heat_template_version: 2021-04-16
parameters:
  stage: {type: string, default: test}
  backups: {type: boolean, default: true}
  size: {type: number, default: 10}
  idle: {type: string, default: x}
conditions:
  live: {equals: [{get_param: stage}, live]}
  keeps: {and: [live, {get_param: backups}]}
resources:
  net: {type: OS::Neutron::Net}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  server:
    type: OS::Nova::Server
    depends_on: net
    properties:
      name: {list_join: ['-', [web, {get_param: stage}]]}
      flavor: {if: [live, large, small]}
      networks: [{port: {get_resource: port}}]
  disk: {type: OS::Cinder::Volume, condition: keeps, properties: {size: {get_param: size}}}
  mount:
    type: OS::Cinder::VolumeAttachment
    condition: keeps
    properties: {volume_id: {get_resource: disk}, instance_uuid: {get_attr: [server, id]}}
outputs:
  address: {value: {get_attr: [server, first_address]}}
";

/// The root first, then nested templates, then `env.yaml` if there is one.
fn tree(files: &[(&str, &str)]) -> Analysis {
    let mut analyzer = Analyzer::default();
    for (path, text) in files {
        let version = if *path == "env.yaml" { "" } else { "heat_template_version: 2021-04-16\n" };
        analyzer.files.set(path, &format!("{version}{text}"));
    }
    let environments = files.iter().map(|(path, _)| path.to_string()).filter(|path| path == "env.yaml").collect();
    analyzer.analyze(&Request { root: files[0].0.into(), environments, ..Request::default() })
}

fn draw(analysis: &Analysis, options: ViewOptions) -> Rc<Scene> {
    Composer::default().scene(analysis, &options, Pane::default())
}

fn focused(view: View, name: &str) -> ViewOptions {
    ViewOptions { view, focus: Some(Focus::Named(name.into())), ..ViewOptions::default() }
}

fn ids(scene: &Scene) -> Vec<&str> {
    let mut ids: Vec<_> = scene.nodes.iter().map(|node| &*node.id).collect();
    ids.sort_unstable();
    ids
}

fn says(scene: &Scene, id: &str) -> String {
    scene.node(id).unwrap_or_else(|| panic!("no {id} in {:?}", ids(scene))).card.phrases().join(" | ")
}

/// As `data-node` names it.
fn at(kind: Kind, path: &str) -> Selection {
    let mut stack: Vec<String> = path.split('/').map(String::from).collect();
    let name = stack.pop().unwrap();
    Selection { kind, stack, name }
}
