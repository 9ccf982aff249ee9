use super::*;
use crate::dialect::ParameterType;
use crate::source::Files;

fn read(texts: &[&str]) -> Environment {
    let mut files = Files::default();
    for (index, text) in texts.iter().enumerate() {
        files.set(&format!("envs/{index}.yaml"), text);
    }
    let in_order = (0..texts.len()).map(|index| files.find(&format!("envs/{index}.yaml")).unwrap().clone());
    Environment::read(&in_order.collect::<Vec<_>>(), Dialect::Heat, None, &|_, node| node.clone())
}

fn default(texts: &[&str]) -> String {
    read(texts).defaults["a"].combined(ParameterType::Json).unwrap().to_string()
}

#[test]
fn a_later_file_wins_unless_it_gives_null_or_a_strategy_merges() {
    let first = "parameter_defaults: {a: {x: 1}}";
    let second = "parameter_defaults: {a: {z: 2}}";
    let merging = |text: &str| format!("{text}\nparameter_merge_strategies: {{a: merge}}");
    assert_eq!(default(&[first, second]), "{z: 2}");
    assert_eq!(default(&[first, "parameter_defaults: {a: null}"]), "{x: 1}");
    assert_eq!(default(&[&merging(first), &merging(second)]), "{x: 1, z: 2}");
}

#[test]
fn the_registry_follows_names_to_a_path_beside_its_own_file() {
    let registry = read(&["resource_registry: {My::A: My::B}", "resource_registry: {My::B: ../b.yaml}"]).registry;
    let found = registry.resolve(&registry.root_scope(), "main.yaml", "thing", &"My::A".into());
    assert_eq!(&*found.name, "b.yaml");
    assert!(found.target == Target::Template);
}

#[test]
fn a_template_is_refused_as_an_environment() {
    for text in ["heat_template_version: rocky\nparameters: {a: 1}", "Resources: {}\nParameters: {a: 1}"] {
        let environment = read(&[text]);
        assert_eq!(environment.diagnostics[0].message, "This is a template, not an environment");
        assert!(environment.parameters.is_empty());
    }
}

#[test]
fn a_stray_section_leaves_the_others_in_use() {
    let environment = read(&["parameters: {a: 1}\nresources: {}"]);
    assert_eq!(environment.diagnostics[0].message, "`resources` is not a section of an environment");
    assert!(environment.parameters.contains_key("a"));
}
