//! What a link holds, and what its recipient sees.

use heatscope::internals::{Extras, Reason, Redacted, Snapshot, link};
use serde_json::Value as Json;

use crate::project::{HOT, Project};

pub fn share(project: &mut Project, extras: &Extras) -> Redacted {
    let files = project.analyzer.files.iter().map(|file| (file.path.clone(), file.text.clone())).collect();
    let snapshot = Snapshot { files, request: project.request.clone(), ..Snapshot::default() };
    Redacted::new(snapshot, &project.analyze(), extras)
}

pub fn received(shared: &Redacted) -> Project {
    let snapshot = link::decode(&link::encode(shared).unwrap()).unwrap();
    let mut project = Project::new(&Vec::from_iter(snapshot.files.iter().map(|(path, text)| (&**path, &**text))));
    project.request = snapshot.request;
    project
}

/// The conditions, resources and edges at every depth, and the errors.
pub fn outline(project: &mut Project) -> Vec<String> {
    fn add(stack: &Json, path: &str, lines: &mut Vec<String>) {
        lines.push(format!("{path} {}", stack["conditions"]));
        for (name, resource) in stack["resources"].as_object().into_iter().flatten() {
            lines.push(format!("{path}/{name} {} {}", resource["enabled"], resource["depends_on"]));
            add(&resource["stack"], &format!("{path}/{name}"), lines);
        }
    }
    let mut lines = Vec::new();
    add(&project.report(), "", &mut lines);
    let errors = project.analyze().diagnostics.into_iter().filter(|problem| problem.is_error());
    lines.extend(std::collections::BTreeSet::from_iter(errors.map(|problem| problem.message)));
    lines
}

const HIDES: &str = "heat_template_version: wallaby\nparameters:\n  pw: {type: string, hidden: true}\n  size: {type: number, default: 1}\n";

/// An environment as it is shared beside a template that hides `pw`.
fn shared_environment(text: &str) -> String {
    let mut project = Project::new(&[("main.yaml", HIDES), ("env.yaml", text)]);
    share(&mut project, &Extras::default()).snapshot().files["env.yaml"].to_string()
}

/// `%` marks where the secret stands. Too short to be found as a copy, it shows that its own place is known.
#[track_caller]
fn expect_withheld(text: &str, shared: impl Fn(&str) -> String) {
    assert_eq!(shared(&text.replace('%', "pin")), text.replace('%', "<withheld>"));
}

#[test]
fn a_value_is_withheld_however_an_environment_writes_it() {
    for text in [
        "parameters:\n  pw: % # %\n  # %\n  size: 2 # kept\n",
        "parameters:\n  pw: '%'\n  pw: \"%\"\n",
        "parameters:\n  pw: #%\n",
        "parameters:\n  pw:%\n",
        "parameters:\npw: %\n",
        "paramters:\n  pw: %\n  other: %\n",
        "parameters:\n  # pw: %\n  size: 2\n",
        "parameters:\n  size: &a %\n  pw: *a\n",
        "parameters: {size: 2}\n---\nparameters: {pw: %}\n",
        "parameter_merge_strategies: {pw: merge}\nparameters: {size: {deep: {pw: %}}}",
        "[{\"ParameterValue\": \"%\", \"ParameterKey\": \"pw\"}, {\"ParameterKey\": \"size\", \"ParameterValue\": \"big\"}]",
        "[\"pw=%\", \"size=big\"]",
        "pw=%\n",
        "1 parameters:\n2   pw: %\n3   size: big\n",
    ] {
        expect_withheld(text, shared_environment);
    }
    for value in ["!pin", "&pin", "*pin", "@pin", "{pin}", "'pin", "|\n    pin\n    more", "\n  - pin", "\n    a: pin"]
    {
        let shared = shared_environment(&format!("parameters:\n  pw: {value}\n  size: 2\n"));
        assert_eq!(shared, "parameters:\n  pw: <withheld>\n  size: 2\n");
    }
}

#[test]
fn a_default_is_withheld_however_a_template_declares_it() {
    for parameters in [
        "  k:\n    type: string\n    default: %\n    hidden: yes\n  b: {type: string, default: open}\n",
        "  k:\n    type: string\n    Hidden: true\n  default: %\n",
        "  k:\n    type: string\n     default: %\n    hiden: true\n",
        "  k:\n    description: >\n      Words.\n      hidden: true\n      default: %\n",
        "  k: {hidden: true, default: %, defualt: %, constraints: [allowed_values: [%]]}\n",
        "  k:\n    hidden: true\n    # default: %\n",
        "k:\ntype: string\ndefault: %\nhidden: true\nb:\ntype: string\ndefault: open\n",
        "  a: &a {type: string, hidden: true}\n  b: {<<: *a, default: %}\n",
        "  a: &a {type: string, default: %}\n  b: {<<: [*a], hidden: true}\n",
        "  {{role.name}}Key:\n    hidden: true\n    default: %\n",
    ] {
        expect_withheld(&format!("{HOT}parameters:\n{parameters}"), |text| {
            share(&mut Project::of(text), &Extras::default()).snapshot().files["main.yaml"].to_string()
        });
    }
}

#[test]
fn what_is_passed_to_a_hidden_parameter_is_withheld_and_references_stay() {
    let holder = |value: &str| format!("  r: {{type: child.yaml, properties: {{pw: {value}, size: 2}}}}\n");
    for text in [
        format!("resources:\n{}", holder("{if: [big, %, {list_join: ['-', [%, {get_resource: x}]]}]}")),
        format!(
            "parameters: {{p: {{type: json, default: {{a: %, b: open}}}}}}\nresources:\n{}",
            holder("{get_param: [p, a]}")
        ),
        format!(
            "resources:\n  v: {{type: OS::Heat::Value, properties: {{value: %}}}}\n{}",
            holder("{get_attr: [v, value]}")
        ),
        format!("resources:\n  m: {{type: maker.yaml}}\n{}outputs:\n  o: {{value: %}}", holder("{get_attr: [m, o]}")),
        format!("Mappings: {{M: {{a: {{K: %, L: open}}}}}}\nresources:\n{}", holder("!FindInMap [M, !Ref S, K]")),
        format!("resources:\n{}", holder("!Sub '%${Other.Id}'")),
        "resources:\n  r: {type: gone.yaml, properties: {a: %, b: true, c: {get_resource: x}}}\n".into(),
        "resources:\n  r: {type: OS::Glance::Image, properties: {hidden: true, pw: open}}\n".into(),
    ] {
        expect_withheld(&text, |text| {
            let mut project = Project::new(&[("main.yaml", text), ("child.yaml", HIDES)]);
            share(&mut project, &Extras::default()).snapshot().files["main.yaml"].to_string()
        });
    }
}

#[test]
fn copies_go_wherever_they_are_and_names_stay() {
    let main = format!(
        "{HOT}parameters:
  pw: {{type: string, hidden: true, default: wordpress}}
  keys: {{type: json, hidden: true}}
resources:
  wordpress_server: {{type: OS::Heat::None, properties: {{a: {{get_file: run.sh}}}}}}"
    );
    let mut project =
        Project::new(&[("main.yaml", &main), ("run.sh", "mysql -pTr0ub4dor3x -pwordpress wordpress.sql")])
            .with("keys", r#"{"db": "Tr0ub4dor3"}"#);
    let shared = share(&mut project, &Extras::default());
    assert_eq!(&*shared.snapshot().files["run.sh"], "mysql -p<withheld>x -p<withheld> wordpress.sql");
    assert!(shared.snapshot().files["main.yaml"].contains("wordpress_server"));
}

#[test]
fn what_is_left_out_is_named_and_can_be_ticked_in() {
    let main = format!("{HIDES}resources: {{off: {{type: off.yaml, condition: false}}}}");
    let files = [
        ("main.yaml", &*main),
        ("off.yaml", HOT),
        ("notes.txt", "private"),
        ("env.yaml", "parameter_defaults: {stray: words}"),
    ];
    let mut project =
        Project::new(&files).with("pw", "pin").with("gone", "x").with("size", "3").with("OS::stack_name", "a");
    let shared = share(&mut project, &Extras::default());
    let contents = &shared.contents;
    assert_eq!(contents.files, ["env.yaml", "main.yaml", "off.yaml"].map(Into::into));
    assert_eq!(contents.unreached_files, ["notes.txt".into()]);
    assert_eq!(Vec::from_iter(shared.snapshot().request.values.keys()), ["OS::stack_name", "size"]);
    let doubtful = [("gone", Reason::Undeclared), ("pw", Reason::Hidden), ("stray", Reason::Undeclared)];
    assert_eq!(contents.doubtful_values, doubtful.map(|(name, reason)| (name.into(), reason)).into());

    let extras = Extras {
        files: ["notes.txt".into()].into(),
        values: ["gone".into(), "stray".into()].into(),
        ..Extras::default()
    };
    let shared = share(&mut project, &extras);
    let Snapshot { files: sent, request, .. } = shared.snapshot();
    assert!(files.iter().all(|(path, text)| *sent[*path] == **text));
    assert!(request.values.contains_key("gone") && !request.values.contains_key("pw"));
}

#[test]
fn the_recipient_sees_what_a_typed_secret_decides_until_they_type_their_own() {
    let mut sender = Project::hot(
        "parameters:
  pw: {type: string, hidden: true, default: '', constraints: [allowed_pattern: '[a-z]*']}
  copies: {type: number, hidden: true, default: 1}
conditions: {open: {equals: [{get_param: pw}, '']}}
resources:
  guard: {type: OS::Heat::None, condition: {not: open}}
  group: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: copies}, resource_def: {type: OS::Heat::None}}}",
    )
    .with("pw", "PIN")
    .with("copies", "3");
    let mut recipient = received(&share(&mut sender, &Extras::default()));
    let seen = outline(&mut recipient);
    assert_eq!(seen, outline(&mut sender));
    assert!(
        seen.contains(&"/group/2 true []".into()) && seen.last().unwrap().contains("must be a string that matches")
    );
    assert!(recipient.analyze().root.unwrap().parameters[0].value.is_withheld());
    assert_eq!(outline(&mut received(&share(&mut recipient, &Extras::default()))), seen, "passed on");
    assert_eq!(recipient.with("pw", "").clean_report()["conditions"]["open"], true);
}

#[test]
fn a_broken_template_is_shared_with_its_problem() {
    let mut sender = Project::hot("parameters:\n  pw:\n    type: string\n    hidden: true\n    default: @pin\n");
    let problems = received(&share(&mut sender, &Extras::default())).report()["diagnostics"].clone();
    assert_eq!((&problems[0]["code"], &problems[0]["line"]), (&"syntax".into(), &6.into()));
}
