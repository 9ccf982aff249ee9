use super::*;
use crate::analysis::Request;
use crate::source::file_map;

fn service(files: &FileMap, request: Request) -> Service {
    let mut service = Service::default();
    service.update(true, files.iter().map(|(path, text)| (path.clone(), Some(text.clone()))).collect(), Some(request));
    service
}

/// The example with nested stacks, and some more files.
fn shop(more: &[(&str, &str)]) -> Service {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples/shop");
    let mut files = file_map(more);
    let templates = ["shop.yaml", "tiers/web.yaml", "tiers/database.yaml", "tiers/cache.yaml"];
    for path in
        templates.into_iter().chain(["scripts/install.sh", "environments/base.yaml", "environments/production.yaml"])
    {
        files.insert(path.into(), std::fs::read_to_string(format!("{folder}/{path}")).unwrap().into());
    }
    let environments = vec!["environments/base.yaml".into()];
    service(&files, Request { root: "shop.yaml".into(), environments, ..Request::default() })
}

fn rename(service: &mut Service, path: &str, name: &str) -> Renaming {
    let file = service.current().files.find(path).unwrap().clone();
    let position = file.text_position(file.text.find(&format!(" {name}:")).unwrap() as u32 + 1);
    RenameItem(Cursor { path: path.into(), position, near: Vec::new() }, "renamed".into()).answer(service).unwrap()
}

fn paths(renaming: &Renaming) -> Vec<&str> {
    renaming.files.keys().map(|path| &**path).collect()
}

#[test]
fn a_parameter_is_renamed_in_environments_that_are_not_in_use() {
    let aws = r#"[{"ParameterKey": "web_count", "ParameterValue": "web_count"}]"#;
    let renaming = rename(&mut shop(&[("values.json", aws)]), "shop.yaml", "web_count");
    assert_eq!(
        paths(&renaming),
        ["environments/base.yaml", "environments/production.yaml", "shop.yaml", "values.json"]
    );
    assert!(renaming.files["environments/production.yaml"].contains("  renamed: 6\n"));
    assert_eq!(*renaming.files["values.json"], aws.replacen("web_count", "renamed", 1));
    assert_eq!(renaming.remark, None);
}

#[test]
fn a_setting_that_may_be_for_another_template_is_left_and_named() {
    let rival = "heat_template_version: rocky\nparameters: {web_count: {type: number}}";
    let renaming = rename(&mut shop(&[("rival.yaml", rival)]), "shop.yaml", "web_count");
    assert_eq!(paths(&renaming), ["environments/base.yaml", "shop.yaml"]);
    assert!(renaming.remark.unwrap().contains("`environments/production.yaml`"));
}

#[test]
fn the_parent_follows_a_template_that_only_an_unused_environment_leads_to() {
    let renaming = rename(&mut shop(&[]), "tiers/cache.yaml", "subnet");
    assert_eq!(paths(&renaming), ["shop.yaml", "tiers/cache.yaml"]);
    assert!(renaming.files["shop.yaml"].contains("Shop::Cache\n    properties:\n      renamed:"));
}

#[test]
fn paths_to_and_from_a_moved_file_still_lead_where_they_did() {
    let jinja = "{% for a in b %}\nresources: {a: {type: tiers/web.yaml}}";
    let mut service =
        shop(&[("a.j2.yaml", jinja), ("b.yaml", "resources: {a: {type: './tiers/web.yaml'}, b: {type: web.yaml}}")]);
    let renaming = RenameFile("tiers/web.yaml".into(), "app/v2/web.yaml".into()).answer(&mut service);
    assert_eq!(paths(&renaming), ["b.yaml", "shop.yaml", "tiers/web.yaml"]);
    assert_eq!(&*renaming.files["b.yaml"], "resources: {a: {type: 'app/v2/web.yaml'}, b: {type: web.yaml}}");
    assert!(renaming.files["tiers/web.yaml"].contains("get_file: ../../scripts/install.sh"));
    assert!(renaming.remark.unwrap().contains("`a.j2.yaml`"));

    let renaming = RenameFile("tiers/cache.yaml".into(), "environments/c.yaml".into()).answer(&mut service);
    assert!(renaming.files["environments/production.yaml"].contains("Shop::Cache: c.yaml\n"));
}
