//! Whole projects, as the OpenStack client sends them and a running Heat creates or refuses them.

use std::rc::Rc;

use heatscope::catalog::Catalog;
use heatscope::diagnostic::Severity;

use crate::project::{HOT, Project};

/// Each file but the environments gets a version.
fn project(files: &[(&str, &str)]) -> Project {
    let texts: Vec<String> = files
        .iter()
        .map(|(path, text)| if path.starts_with("env") { text.to_string() } else { format!("{HOT}{text}") })
        .collect();
    let files: Vec<(&str, &str)> = files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
    let mut project = Project::new(&files);
    project.analyzer.catalog = Some(Rc::new(Catalog::built_in()));
    project
}

fn group_of(count: usize, member: &str) -> String {
    format!("{{type: OS::Heat::ResourceGroup, properties: {{count: {count}, resource_def: {member}}}}}")
}

#[test]
fn an_empty_group_has_null_attributes_but_no_ids() {
    let reading = |path: &str| {
        let group = group_of(0, "{type: OS::Heat::RandomString}");
        project(&[(
            "t.yaml",
            &format!("resources: {{g: {group}}}\noutputs: {{o: {{value: {{get_attr: [g, {path}]}}}}}}"),
        )])
    };
    assert_eq!(reading("resource.0.value").output(), "null");
    reading("«resource.0»").error("nested-output");
}

#[test]
fn a_mapping_works_once_on_the_way_down() {
    let recursion = |again: &str, type_name: &str| {
        let inner = format!(
            "parameters: {{more: {{type: boolean}}}}
resources: {{next: {{type: {type_name}, condition: {{get_param: more}}, properties: {{more: {again}}}}}}}"
        );
        project(&[
            ("t.yaml", "resources: {first: {type: step.yaml, properties: {more: true}}}"),
            ("step.yaml", &inner),
            ("env.yaml", "resource_registry: {My::Step: step.yaml}"),
        ])
    };
    recursion("false", "My::Step").clean_report();
    assert!(recursion("true", "«My::Step»").error("nesting").contains("forgets the mapping"));
    recursion("false", "«step.yaml»").error("nesting");
}

#[test]
fn parameter_defaults_take_the_place_of_a_nested_default() {
    let with = |properties: &str, defaults: &str| {
        project(&[
            ("t.yaml", &format!("resources: {{a: {{type: a.yaml, properties: {{{properties}}}}}}}")),
            ("a.yaml", "parameters: {site: {type: string, default: '', constraints: [{length: {min: 2}}]}}"),
            ("env.yaml", &format!("parameter_defaults: {{{defaults}}}")),
        ])
    };
    with("", "site: north").clean_report();
    with("site: north", "site: «n»").error("parameter-value");
    with("site: north", "site: null").clean_report();
    assert!(with("", "«site»: null").error("nested-property").contains("takes away the default"));
}

#[test]
fn a_type_that_is_turned_off_only_waits() {
    let with = |value: &str| {
        project(&[
            ("t.yaml", &format!("resources: {{a: {{type: My::Hook, properties: {{p: {value}}}}}}}")),
            ("env.yaml", "resource_registry: {My::Hook: OS::Heat::None}"),
        ])
    };
    with("{«digest»: [md5, [a]]}").expect(Severity::Warning, "function-failed");
    with("{get_resource: «absent»}").error("undeclared-resource");
}

#[test]
fn what_heat_never_evaluates_is_a_warning() {
    let reading = |name: &str| {
        project(&[
            (
                "t.yaml",
                &format!(
                    "resources: {{g: {}}}\noutputs: {{o: {{value: {{get_attr: [g, {name}]}}}}}}",
                    group_of(1, "{type: a.yaml}")
                ),
            ),
            ("a.yaml", "outputs: {good: {value: 1}, bad: {value: {«str_split»: [',', a, 3]}}}"),
        ])
    };
    assert!(reading("good").expect(Severity::Warning, "function-failed").contains("nothing reads"));
    reading("bad").error("function-failed");
    reading("resource.0.bad").error("function-failed");
}

#[test]
fn nested_conditions_are_first_decided_with_empty_attributes() {
    let passing = |value: &str, test: &str| {
        let root = format!(
            "resources:
  limits: {{type: OS::Heat::Value, properties: {{value: {{on_call: true}}}}}}
  middle: {{type: middle.yaml, properties: {{limits: {value}}}}}"
        );
        let member = "{type: leaf.yaml, properties: {limits: {get_param: limits}}}";
        project(&[
            ("t.yaml", &root),
            (
                "middle.yaml",
                &format!("parameters: {{limits: {{type: json}}}}\nresources: {{g: {}}}", group_of(2, member)),
            ),
            (
                "leaf.yaml",
                &format!(
                    "parameters: {{limits: {{type: json}}}}\nresources: {{pager: {{type: OS::Heat::None, condition: {test}}}}}"
                ),
            ),
        ])
    };
    let attribute = "{get_attr: [limits, value]}";
    assert!(
        passing(attribute, "{«yaql»: {expression: $.data.on_call, data: {get_param: limits}}}")
            .error("null-attribute")
            .contains("`limits`")
    );
    passing(attribute, "{equals: [{get_param: [limits, on_call]}, true]}").clean_report();
    passing("{on_call: true}", "{yaql: {expression: $.data.on_call, data: {get_param: limits}}}").clean_report();
}

#[test]
fn a_nested_subnet_cannot_get_its_range_from_an_attribute() {
    let root = "resources:
  range: {type: OS::Heat::Value, properties: {value: 192.0.2.0/24}}
  net: {type: net.yaml, properties: {range: {get_attr: [range, value]}}}";
    let net = "parameters: {range: {type: string}}
resources: {subnet: {type: OS::Neutron::Subnet, properties: {network: n, «cidr»: {get_param: range}}}}";
    project(&[("t.yaml", root), ("net.yaml", net)]).error("null-attribute");
}

#[test]
fn a_known_attribute_must_fit_the_property_that_takes_it() {
    let root = "resources:
  size: {type: OS::Heat::Value, properties: {value: 600}}
  key: {type: OS::Heat::RandomString, properties: {length: «{get_attr: [size, value]}»}}";
    project(&[("t.yaml", root)]).error("invalid-property");
}

#[test]
fn mappings_cannot_form_a_circle() {
    let environment = "resource_registry: {«My::A: My::B», My::B: My::A}";
    project(&[("t.yaml", "resources: {r: {type: My::A}}"), ("env.yaml", environment)]).error("environment");
}

#[test]
fn a_group_reads_its_members_data_as_a_template() {
    let root = "parameters: {member: {type: json, default: {type: OS::Heat::Value, properties: {value: {digest: [md5, '%index%']}}}}}
resources: {g: {type: OS::Heat::ResourceGroup, properties: {resource_def: {get_param: member}}}}
outputs: {o: {value: {get_attr: [g, value]}}}";
    assert_eq!(project(&[("t.yaml", root)]).output(), r#"["cfcd208495d565ef66e7dff9f98764da"]"#);
}

#[test]
fn members_are_checked_like_any_resource() {
    let group = group_of(1, "{type: OS::Heat::RandomString, properties: {size: 8}}");
    let analysis = project(&[("t.yaml", &format!("resources: {{g: {group}}}"))]).analyze();
    assert!(analysis.diagnostics.iter().any(|problem| problem.is_error() && problem.code.name == "unknown-property"));
}

#[test]
fn the_client_uploads_only_paths_that_it_can_see() {
    let with = |resource: &str, environment: &str| {
        project(&[
            (
                "t.yaml",
                &format!("parameters: {{path: {{type: string, default: a.yaml}}}}\nresources: {{r: {resource}}}"),
            ),
            ("a.yaml", "resources: {inner: {type: My::Part}}"),
            ("b.yaml", ""),
            ("env.yaml", environment),
        ])
    };
    with("{type: OS::Heat::ResourceChain, properties: {resources: [«a.yaml»]}}", "").error("unsent-file");
    with(&group_of(1, "{type: «{get_param: path}»}"), "").error("unsent-file");
    with("{type: OS::Heat::Value, properties: {value: {«get_file»: {get_param: path}}}}", "").error("unsent-file");
    with("{type: a.yaml}", "resource_registry: {resources: {r: {inner: {«My::Part: b.yaml»}}}}").error("unsent-file");
    with("{type: My::Part}", "resource_registry: {resources: {r: {My::Part: b.yaml}}}").clean_report();
}

#[test]
fn an_included_template_arrives_as_json() {
    let mut including =
        project(&[("t.yaml", "outputs: {o: {value: {get_file: a.yaml}}}"), ("a.yaml", "# note\ndescription: a")]);
    assert_eq!(
        including.clean_report()["outputs"]["o"]["value"],
        r#"{"heat_template_version": "wallaby", "description": "a"}"#
    );
}

#[test]
fn a_stand_in_keeps_the_interface() {
    let standing_in = |type_name: &str, body: &str, registry: &str| {
        project(&[
            ("t.yaml", &format!("resources: {{r: {{type: {type_name}}}}}")),
            ("own.yaml", body),
            ("usual.yaml", "outputs: {address: {value: 1}}"),
            ("env.yaml", &format!("resource_registry: {{{registry}}}")),
        ])
    };
    let built_in = "OS::Heat::RandomString";
    standing_in(built_in, "outputs: {value: {value: 1}}", "OS::Heat::RandomString: own.yaml").clean_report();
    let said =
        standing_in(built_in, "parameters: {length: {type: string, default: a}}", "«OS::Heat::RandomString: own.yaml»")
            .error("facade");
    assert!(said.contains("another type for `length`") && said.contains("no output `value`"), "{said}");
    standing_in("My::Port", "", "My::Port: usual.yaml, resources: {r: {«My::Port: own.yaml»}}").error("facade");
}

#[test]
fn environments_that_the_client_or_the_engine_refuses() {
    for (first, second) in [
        ("resource_registry: {resources: {a: {hooks: [pre-create, «post_create»]}}}", ""),
        ("resource_registry: {resources: {a: {b: {restricted_actions: «delete»}}}}", ""),
        ("resource_registry: {«My::Type»: null}", ""),
        ("resource_registry: {base_url: «lib», My::Type: a.yaml}", ""),
        ("encrypted_param_names: [a]", "«encrypted_param_names»: [b]"),
        ("parameter_defaults: {other: []}", "parameter_defaults: {«other»: {a: 1}}"),
        (
            "parameter_defaults: {other: 1}",
            "{parameter_merge_strategies: {size: merge}, parameter_defaults: {«size»: 1}}",
        ),
    ] {
        let root = "parameters: {size: {type: number, default: 1}}";
        project(&[("t.yaml", root), ("env1.yaml", first), ("env2.yaml", second)]).error("environment");
    }
}

#[test]
fn only_the_first_environment_is_refused_for_an_undeclared_name() {
    let with = |first, second| {
        project(&[("t.yaml", "parameters: {a: {type: number}}"), ("env1.yaml", first), ("env2.yaml", second)])
    };
    with("parameters: {a: 1}", "parameters: {«b»: 1}").expect(Severity::Warning, "undeclared-value");
    with("parameters: {«b»: null}", "parameters: {a: 1}").error("undeclared-value");
}

#[test]
fn addresses_are_checked_without_a_cloud() {
    let parameter = |default: &str| {
        format!(
            "parameters: {{range: {{type: string, default: {default}, constraints: [{{custom_constraint: net_cidr}}]}}}}"
        )
    };
    project(&[("t.yaml", &parameter("«10.0.0.0»"))]).error("parameter-value");
    project(&[("t.yaml", &parameter("unused"))]).with("range", "10.0.0.0/8").clean_report();
    project(&[(
        "t.yaml",
        "resources: {s: {type: OS::Neutron::Subnet, properties: {network: n, cidr: «10.0.0.0/33»}}}",
    )])
    .error("invalid-property");
}

#[test]
fn a_resource_name_has_no_slash() {
    project(&[("t.yaml", "resources: {«a/b»: {type: OS::Heat::None}}")]).error("structure");
}

#[test]
fn a_mapping_that_nearly_fits_is_reported() {
    let with = |second| {
        let base = "resource_registry: {My::Cache: OS::Heat::None, My::Caches: OS::Heat::None}";
        project(&[("t.yaml", "resources: {r: {type: My::Cache}}"), ("env1.yaml", base), ("env2.yaml", second)])
    };
    let said = with("resource_registry: {«My::Cahce»: OS::Heat::None, My::Queue: OS::Heat::None}")
        .expect(Severity::Warning, "unused-mapping");
    assert!(said.contains("`My::Cache`"), "{said}");
}

#[test]
fn an_override_that_loses_keys_is_reported() {
    let with = |first, second| {
        let root =
            "parameters: {sizes: {type: json, default: {web: 1, db: 2}}}\noutputs: {o: {value: {get_param: sizes}}}";
        project(&[("t.yaml", root), ("env1.yaml", first), ("env2.yaml", second)])
    };
    assert!(
        with("parameter_defaults: {sizes: «{web: 3}»}", "")
            .expect(Severity::Warning, "replaced-map")
            .contains("loses `db`")
    );
    with("parameter_defaults: {sizes: {a: 1}}", "parameter_defaults: {sizes: «{b: 1}»}")
        .expect(Severity::Warning, "replaced-map");
    let merging = "{parameter_merge_strategies: {sizes: merge}, parameter_defaults: {sizes: {web: 3, db: 3}}}";
    assert!(with(merging, "parameter_defaults: {sizes: {db: 4}}").analyze().diagnostics.is_empty());
}

#[test]
fn an_undeclared_name_in_an_unused_condition_fails_only_a_lone_template() {
    let unused = "conditions: {spare: {get_param: gone}}";
    let holder = ("t.yaml", "resources: {a: {type: child.yaml}}");
    assert!(project(&[("t.yaml", unused)]).analyze().has_errors());
    assert!(!project(&[holder, ("child.yaml", unused)]).analyze().has_errors());
}

#[test]
fn a_values_type_is_checked_but_converts_nothing() {
    let text = "resources: {v: {type: OS::Heat::Value, properties: {type: string, value: true}}}
outputs: {o: {value: {get_attr: [v, value]}}}";
    assert_eq!(project(&[("t.yaml", text)]).output(), "true");
}

#[test]
fn a_list_under_not_fails_only_where_it_is_used() {
    let fails = |text: &str| project(&[("t.yaml", text)]).analyze().has_errors();
    assert!(!fails("conditions: {c: {not: [true]}}"));
    assert!(fails("conditions: {c: {not: [true]}}\noutputs: {o: {value: 1, condition: c}}"));
    assert!(fails("conditions: {c: {and: [true]}}"));
}
