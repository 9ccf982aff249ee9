use std::cell::RefCell;

use super::*;
use crate::analysis::{Analysis, Analyzer, Request};

const ROLES: &str = "- {name: Web, tags: [primary]}\n- {name: Store, deprecated_nic_config_name: old.yaml}";
const NETWORKS: &str =
    "- {name: InternalApi, name_lower: internal_api}\n- {name: External}\n- {name: Idle, enabled: false}";
const HEAD: &str = "heat_template_version: rocky\n";

/// An analyzer for a tree under `tree/`, and the sources that it has rendered.
fn tree(files: &[(&str, &str)]) -> (Analyzer, Rc<RefCell<Vec<String>>>) {
    let (mut analyzer, log) = (Analyzer::default(), Rc::<RefCell<Vec<String>>>::default());
    let written = log.clone();
    analyzer.jinja.renderer = Some(Box::new(move |job| {
        written.borrow_mut().push(job.sources[0].0.to_string());
        engine::render(job)
    }));
    for (path, text) in [("roles_data.yaml", ROLES), ("network_data.yaml", NETWORKS)].iter().chain(files) {
        analyzer.files.set(&format!("tree/{path}"), text);
    }
    (analyzer, log)
}

fn analyze(analyzer: &mut Analyzer, root: &str) -> Analysis {
    analyzer.analyze(&Request { root: format!("tree/{root}"), ..Request::default() })
}

fn rendered(source: &str) -> String {
    let (mut analyzer, _) = tree(&[("a.j2.yaml", source)]);
    let rendering = analyzer.rendering("tree/a.yaml").unwrap();
    rendering.text.as_deref().map_or_else(|| rendering.problems()[0].message.clone(), String::from)
}

/// Each error's code, file and text.
fn errors(analysis: &Analysis) -> Vec<(&str, &str, &str)> {
    let errors = analysis.diagnostics.iter().filter(|problem| problem.is_error());
    errors
        .map(|problem| (problem, analysis.files.get(problem.span.file).unwrap()))
        .map(|(problem, file)| (problem.code.name, &*file.path, file.slice(problem.span)))
        .collect()
}

#[test]
fn names_files_as_tripleo_does() {
    let sources = [
        ("all.j2.yaml", "all.yaml"),
        ("puppet/role.role.j2.yaml", "web-role.yaml"),
        ("network/config/role.role.j2.yaml", "web.yaml old.yaml"),
        ("network/network_v6.network.j2.yaml", "internal_api_v6.yaml external_v6.yaml"),
        ("network/ports/external_port.network.j2.yaml", "external_internal_api.yaml external_external.yaml"),
    ];
    let files = sources.map(|(path, _)| (path, "x"));
    let (mut analyzer, _) = tree(&[&files[..], &[("j2_excludes.yaml", "name: [puppet/store-role.yaml]")]].concat());
    for (source, names) in sources {
        let paths = analyzer.rendered_paths(&format!("tree/{source}"));
        assert_eq!(paths.iter().filter_map(|path| path.rsplit('/').next()).collect::<Vec<_>>().join(" "), names);
        assert!(paths.iter().all(|path| analyzer.rendering(path).unwrap().source.path.ends_with(source)));
    }
    assert!(analyzer.rendering("tree/puppet/store-role.yaml").is_none());
}

#[test]
fn gives_each_kind_of_source_its_data() {
    let (mut analyzer, _) = tree(&[
        ("old.role.j2.yaml", "{{role}} {{networks|length}}"),
        ("new.role.j2.yaml", "{{role.name}} {{role.tags}}"),
        ("network.network.j2.yaml", "{{network}}"),
    ]);
    let texts = ["web-old", "web-new", "external"]
        .map(|name| analyzer.rendering(&format!("tree/{name}.yaml")).unwrap().text.clone().unwrap());
    assert_eq!(
        texts,
        ["Web 3", "Web ['primary']", "{'name': 'External', 'idx': 1, 'name_lower': 'external'}"].map(Text::from)
    );
}

#[test]
fn changes_lists_and_maps_in_place_as_python_does() {
    let source = "{% set l = [1] %}{% set same = l %}{% set m = {} %}{% for role in roles %}\
        {% set _ = l.append(role.name.lower()) %}{% set _ = m.update({role.name: none}, on=true) %}{% endfor %}\
        {{ l.pop(0) }} {{ same }} {{ m }} {{ m.get('x', l[-1]) }} {{ l == ['web', 'store'] }}\n";
    assert_eq!(rendered(source), "1 ['web', 'store'] {'Web': None, 'on': True, 'Store': None} store True");
    assert_eq!(rendered("{% raw %}{% set a = [] %}{% endraw %}{% set a, b = 1, 2 %}{{ b }}"), "{% set a = [] %}2");
}

#[test]
fn refuses_runaway_work() {
    for source in [
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
        "{{ 'x' * 90000000 }}",
        "{% include 'a.j2.yaml' %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% set l = [] %}{{ l.append([l]) }}{{ l }}",
        "{% set n = namespace(l=[]) %}{% for a in range(9999) %}{% set n.l = [n.l] %}{% endfor %}",
        "{% include '../tree/roles_data.yaml' %}",
    ] {
        assert!(rendered(source).starts_with("The Jinja cannot be rendered"), "{source}");
    }
}

#[test]
fn puts_problems_where_they_are_written() {
    let body = "resources:\n{% set a = [] %}{% for role in roles %}\n  {{role.name}}: {type: OS::Heat::None, depends_on: Typo}\n{% endfor %}";
    let (mut analyzer, _) = tree(&[("in/a.j2.yaml", &format!("{HEAD}{{% include 'body.j2' %}}")), ("body.j2", body)]);
    assert_eq!(errors(&analyze(&mut analyzer, "in/a.yaml")), [("undeclared-resource", "tree/body.j2", "Typo")]);
    analyzer.files.set("tree/body.j2", "{% set a = [] %}{{ nothing.name }}");
    assert_eq!(errors(&analyze(&mut analyzer, "in/a.j2.yaml")), [("jinja", "tree/body.j2", "nothing.name")]);
    analyzer.files.set("tree/roles_data.yaml", "- name: A\n- count: 1");
    assert_eq!(errors(&analyze(&mut analyzer, "in/a.yaml")), [("jinja", "tree/roles_data.yaml", "count: 1")]);
}

#[test]
fn renders_again_only_what_an_edit_reaches() {
    let top = format!(
        "{HEAD}resources:\n{{% for role in roles %}}\n  {{{{role.name}}}}: {{type: {{{{role.name|lower}}}}-role.yaml}}\n{{% endfor %}}"
    );
    let role = format!("{HEAD}description: {{{{role.name}}}}");
    let (mut analyzer, log) = tree(&[("top.j2.yaml", &top), ("role.role.j2.yaml", &role), ("unused.j2.yaml", "{%")]);
    let mut rendered_after = |path: &str, text: &str| {
        analyzer.files.set(path, text);
        assert_eq!(analyze(&mut analyzer, "top.yaml").stacks.len(), 3);
        log.take().join(" ").replace("tree/", "")
    };
    assert_eq!(rendered_after("other", ""), "top.j2.yaml role.role.j2.yaml role.role.j2.yaml");
    assert_eq!(rendered_after("other", "changed"), "");
    assert_eq!(rendered_after("tree/top.j2.yaml", &format!("{top}\n#")), "top.j2.yaml");
    assert_eq!(rendered_after("tree/roles_data.yaml", &ROLES.replace("primary", "x")), "top.j2.yaml role.role.j2.yaml");
}

#[test]
fn a_lone_template_says_what_it_needs() {
    let text =
        format!("{HEAD}resources:\n{{% for network in networks %}}\n  {{{{network.name}}}}: {{}}\n{{% endfor %}}");
    let pasted = Analysis::of_text(&text, &[]);
    assert_eq!(errors(&pasted), [("jinja", "template.yaml", "{% for network in networks %}")]);
    assert!(pasted.diagnostics[0].message.contains("`roles_data.yaml` and `network_data.yaml`"));
    for name in ["a.j2.yaml", "a.role.j2.yaml"] {
        let mut analyzer = Analyzer::default();
        analyzer.files.set(&format!("tree/{name}"), &text);
        assert!(analyze(&mut analyzer, name).diagnostics[0].message.contains("needs `roles_data.yaml`"));
    }
    let script = Analysis::of_text(&format!("{HEAD}description: |\n  {{% if a %}}\nresources: [}}"), &[]);
    assert_eq!(script.diagnostics[0].code.name, "syntax");
}
