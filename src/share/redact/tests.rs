use super::*;
use crate::source::FileId;

/// Too plain to be swept up as a copy, so each test passes only if its own rule finds it.
const SECRET: &str = "sesame";
const DECLARES: &str =
    "heat_template_version: rocky\nparameters:\n  pw: {type: string, hidden: true}\n  size: {type: number}\n";

struct Outcome {
    files: BTreeMap<Text, Text>,
    values: BTreeMap<String, String>,
    left_out: LeftOut,
}

fn share(files: &[(&str, &str)], values: &[(&str, &str)]) -> Outcome {
    let mut files = files.iter().map(|(path, text)| ((*path).into(), (*text).into())).collect();
    let values = values.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
    let mut request = Request { values, ..Request::default() };
    let public = request.values.keys().filter(|name| *name != "renamed").cloned().collect();
    let left_out = redact(&mut files, &mut request, &public);
    let everything = format!("{files:?} {:?}", request.values);
    assert!(!everything.contains(SECRET), "{everything}");
    Outcome { files, values: request.values, left_out }
}

/// The text of a file that is shared beside one that hides `pw`.
fn beside(path: &str, text: &str) -> String {
    let shared = share(&[("child.yaml", DECLARES), (path, text)], &[]).files[path].to_string();
    let is_valid = |text: &str| crate::yaml::parse(FileId(0), text).root.is_some();
    assert!(is_valid(&shared) || !is_valid(text), "{shared}");
    shared
}

fn in_template(parameters: &str) -> String {
    let head = "heat_template_version: rocky\nparameters:\n";
    beside("main.yaml", &format!("{head}{parameters}")).strip_prefix(head).unwrap().to_owned()
}

#[test]
fn form_values_stay_only_for_declared_public_parameters() {
    let values = [("pw", SECRET), ("renamed", SECRET), ("size", "3"), ("OS::stack_name", "shop")];
    let outcome = share(&[("main.yaml", DECLARES)], &values);
    assert_eq!(Vec::from_iter(outcome.values.keys()), ["OS::stack_name", "size"]);
    assert_eq!(outcome.left_out, LeftOut { parameters: vec!["pw".into()], ..LeftOut::default() });
    assert_eq!(&*outcome.files["main.yaml"], DECLARES);
}

#[test]
fn defaults_of_every_style_become_null() {
    for default in [
        " sesame",
        " 'sesame'",
        " |\n      sesame\n      more",
        "\n    - sesame",
        "\n      sesame: {a: 1}",
        " !!str sesame",
    ] {
        let shared =
            in_template(&format!("  key:\n    default:{default}\n\n    hidden: yes # why\n  b: {{default: 1}}\n"));
        assert_eq!(shared, "  key:\n    default: null\n\n    hidden: yes # why\n  b: {default: 1}\n");
    }
    let json = "\u{feff}{\"Description\":\"\\ud83d\\ude00\",\r\n\t\"Parameters\":{\"K\":{\"NoEcho\":\"true\",\"Default\":\"sesame\"}},\"Resources\":{}}";
    assert_eq!(beside("a.json", json), json.replace(":\"sesame\"", ": null"));
}

#[test]
fn what_is_public_or_empty_is_untouched() {
    let text = "  a: {type: string, hidden: false, default: open}\n  b: {type: string, hidden: true, default: ''}\n";
    assert_eq!(in_template(text), text);
}

#[test]
fn overridden_and_misplaced_values_go_too() {
    in_template("  k: {hidden: true, default: sesame, default: b}\n  k: {type: string, default: sesame}\n");
    in_template("  k:\n    hidden: true\n    # default: sesame\n");
    for text in [
        "parameter_defaults:\n  pw: sesame\n  pw: b\n",
        "parameter_defaults:\npw: sesame\n",
        "parameter_defaults:\n  pw:sesame\n",
        "parameter_defaults:\n  RoleParameters: {pw: sesame}\n",
        "parameters: {}\n---\nparameters: {pw: sesame}\n",
        "parameters:\n  # pw: sesame\n  #pw: |\n  #  sesame\n",
        "[{\"ParameterValue\": \"sesame\", \"ParameterKey\": \"pw\"}]",
        "[\"pw=sesame\"]",
        "{\"Parameters\": {\"pw\": \"sesame\"}}",
    ] {
        assert_ne!(beside("unused.yaml", text), WITHHELD_TEXT);
    }
    let strategies = "parameter_merge_strategies: {pw: merge}\nparameters: {size: 2, pw: sesame}";
    assert_eq!(beside("prod.txt", strategies), strategies.replace(SECRET, "null"));
}

#[test]
fn anchors_aliases_and_merges_are_followed() {
    assert_eq!(
        beside("env.yaml", "parameters:\n  a: &a sesame\n  b: &b [*a, x]\n  pw: *b\n  c: [*a, 1]\n"),
        "parameters:\n  a: null\n  b: null\n  pw: null\n  c: [null, 1]\n"
    );
    assert_eq!(
        beside("env.yaml", "parameters:\n  pw: &m {k: sesame}\n  b: {<<: [*m], c: 1}\n"),
        "parameters:\n  pw: null\n  b: {<<: [{}], c: 1}\n"
    );
    in_template("  a: &a {type: string, hidden: true}\n  b: {<<: *a, default: sesame}\n");
    in_template("  a: &a {type: string, default: sesame}\n  b: {<<: [*a], hidden: true}\n");
    let aliased = "heat_template_version: rocky\nparameters:\n  a: &a {type: string, hidden: true}\n  b: *a\n";
    share(
        &[("main.yaml", aliased), ("env.yaml", "parameters: {&n b: sesame}\nparameter_defaults: {*n : sesame}")],
        &[("b", SECRET)],
    );
}

#[test]
fn what_a_parent_passes_to_a_hidden_parameter_is_secret() {
    let parent = |kind: &str, value: &str| {
        format!(
            "parameters:\n  outer: {{type: string, default: sesame}}\nresources:\n  r:\n    type: {kind}\n    properties: {{pw: {value}, size: 2}}\n"
        )
    };
    assert_eq!(
        beside("main.yaml", &parent("child.yaml", "{if: [big, sesame, {get_param: outer}]}")),
        parent("child.yaml", "{if: [big, \"REDACTED\", {get_param: outer}]}").replace(SECRET, "null")
    );
    let unrelated = parent("OS::Heat::None", "open").replace(SECRET, "open");
    assert_eq!(beside("main.yaml", &unrelated), unrelated);
    let includes = parent("child.yaml", "{get_file: key.pem}").replace(SECRET, "open");
    let outcome = share(&[("a/child.yaml", DECLARES), ("a/main.yaml", &includes), ("a/key.pem", SECRET)], &[]);
    assert_eq!(outcome.left_out.files, [("a/key.pem".into(), Reason::Included)]);
}

#[test]
fn copies_of_a_distinctive_secret_go_wherever_they_are() {
    let files = [("main.yaml", DECLARES), ("run.sh", "pw=$pw; login admin:Tr0ub4dor@db # Tr0ub4dors")];
    let outcome = share(&files, &[("pw", "Tr0ub4dor"), ("size", "Tr0ub4dor")]);
    assert_eq!(&*outcome.files["run.sh"], "pw=$pw; login admin:REDACTED@db # Tr0ub4dors");
    assert_eq!(outcome.values["size"], "REDACTED");
}

#[test]
fn jinja_sources_are_read_without_rendering() {
    let source = |default: &str| {
        format!(
            "heat_template_version: rocky\nparameters:\n{{% for role in roles %}}\n  {{{{role.name}}}}Key:\n    hidden: true\n    default: {default}\n  {{{{role.name}}}}Count: {{default: 1}}\n{{% endfor %}}\n"
        )
    };
    let branches = source("{% if a %}sesame{% else %}{{ role.key | default('sesame') }}{% endif %}");
    let files = [
        ("main.j2.yaml", &*branches),
        ("env.yaml", "parameters: {WebKey: sesame, WebCount: 2}"),
        ("roles_data.yaml", "- {name: Web, key: sesame}"),
    ];
    let outcome = share(&files, &[("DbKey", SECRET), ("DbCount", "3")]);
    assert_eq!(*outcome.files["main.j2.yaml"], source("null{% if a %}{% else %}{% endif %}"));
    assert_eq!(&*outcome.files["env.yaml"], "parameters: {WebKey: null, WebCount: 2}");
    assert_eq!(Vec::from_iter(outcome.values.keys()), ["DbCount"]);
    assert!(outcome.left_out.parameters.contains(&"…Key".into()));

    let computed = format!("{{% set a = 'sesame' %}}{{% set b = a %}}\n{}", source("{{ b }}"));
    assert_eq!(share(&[("main.j2.yaml", &computed)], &[]).left_out.files, [("main.j2.yaml".into(), Reason::Computed)]);
    beside("env.j2.yaml", "parameters:\n  {# pw: sesame #}\n  p{{ x }}: sesame\n");
}

#[test]
fn a_broken_file_is_withheld_only_if_it_may_hold_a_secret() {
    let broken = "parameters:\n  key:\n    default: sesame\n     hidden: true\n";
    let outcome =
        share(&[("main.yaml", broken), ("env.yaml", "parameters: {key: sesame, other: 1}")], &[("key", SECRET)]);
    assert_eq!(outcome.left_out.files, [("main.yaml".into(), Reason::Unreadable { line: 4 })]);
    assert_eq!(&*outcome.files["env.yaml"], "parameters: {key: null, other: 1}");
    assert_eq!(beside("env.yaml", "parameters:\n  pw: 'sesame\n"), WITHHELD_TEXT);
    assert_eq!(
        beside("a.yaml", "description: >\n  a\n  parameters:\n    k:\n      hidden: true\n      default: sesame"),
        WITHHELD_TEXT
    );
    assert_eq!(beside("env.yaml", "parameters:\n  size: '3\n"), "parameters:\n  size: '3\n");
}

#[test]
fn text_that_pasting_has_mangled_reveals_nothing() {
    let template = "parameters:\n  key:\n    type: string\n    default: sesame\n    hidden: true\nresources:\n";
    let environment = "parameter_defaults:\n  size: 2\n  key: sesame\n";
    type Mangler = fn((usize, &str)) -> String;
    let manglers: [Mangler; 6] = [
        |(_, line)| line.trim().into(),
        |(_, line)| line.replace("    hidden", "  hidden"),
        |(_, line)| line.replace("  ", "\u{a0}\u{a0}"),
        |(_, line)| format!("+{line}"),
        |(_, line)| format!("> {line}"),
        |(index, line)| format!("{} {line}", index + 8),
    ];
    for mangler in manglers {
        let mangled = |text: &str| Vec::from_iter(text.lines().enumerate().map(mangler)).join("\n");
        share(&[("main.yaml", &mangled(template)), ("env.yaml", environment)], &[("key", SECRET)]);
        share(&[("main.yaml", template), ("env.yaml", &mangled(environment))], &[]);
    }
}

#[test]
fn a_property_named_hidden_hides_nothing() {
    let text =
        "resources:\n  image:\n    type: OS::Glance::Image\n    properties: {hidden: true, type: raw, size: 2}\n";
    assert_eq!(beside("main.yaml", text), text);
}

#[test]
fn no_slip_of_the_keyboard_between_words_reveals_anything() {
    let template = "heat_template_version: rocky\nparameters:\n  size:\n    type: number\n  key:\n    type: string\n    \
                    default: sesame\n    hidden: true\nresources: {}\n";
    let environment = "parameter_defaults:\n  size: 2\n  key: sesame\n  other: [a, b]\n";
    let mut leaks = Vec::new();
    for (path, text) in [("main.yaml", template), ("env.yaml", environment)] {
        for (at, _) in text.match_indices([' ', '\n', ':']) {
            let typed = " \n\t'\"[]{}:&*|>-,?!".chars().map(|key| format!("{}{key}{}", &text[..at], &text[at..]));
            for slipped in typed.chain([format!("{}{}", &text[..at], &text[at + 1..])]) {
                let files = [("main.yaml", template), ("env.yaml", environment), (path, &slipped)];
                let mut files = files.iter().map(|(path, text)| ((*path).into(), (*text).into())).collect();
                let values = [("key".into(), SECRET.into())].into();
                let mut request = Request { values, ..Request::default() };
                redact(&mut files, &mut request, &["key".into()].into());
                leaks.extend(format!("{files:?} {request:?}").contains(SECRET).then_some(slipped));
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn an_output_that_reaches_a_hidden_parameter_is_secret() {
    let maker = "parameters: {seed: {type: string}}
outputs:
  made: {value: {key: {list_join: ['', [sesame, {get_param: seed}]]}, user: open}}
  other: {value: open}";
    let namesake = "outputs: {made: {value: open}}";
    let group =
        "type: OS::Heat::ResourceGroup, properties: {resource_def: {type: maker.yaml, properties: {seed: sesame}}}";
    let stack = "type: AWS::CloudFormation::Stack, properties: {TemplateURL: 'https://example.org/maker.yaml', Parameters: {seed: sesame}}";
    for (resource, read) in [
        ("type: maker.yaml, properties: {seed: sesame}", "[m, made, key]"),
        ("type: My::Maker, properties: {seed: sesame}", "[m, made, key]"),
        ("type: My::Maker, properties: {map_merge: [{seed: sesame}]}", "[v, value]"),
        (group, "[m, resource.0.made, key]"),
        (stack, "[m, Outputs.made, key]"),
    ] {
        let main = format!(
            "resources:
  m: {{{resource}}}
  v: {{type: OS::Heat::Value, properties: {{value: {{get_attr: [m, made, key]}}}}}}
  user: {{type: child.yaml, properties: {{pw: {{get_attr: {read}}}}}}}"
        );
        let registry = "resource_registry: {My::Maker: Our::Maker, Our::Maker: maker.yaml}";
        let files = [
            ("main.yaml", &*main),
            ("child.yaml", DECLARES),
            ("maker.yaml", maker),
            ("namesake.yaml", namesake),
            ("env.yaml", registry),
        ];
        let outcome = share(&files, &[]);
        assert_eq!(*outcome.files["maker.yaml"], maker.replace(SECRET, "\"REDACTED\""));
        assert_eq!(&*outcome.files["namesake.yaml"], namesake);
        assert_eq!(outcome.left_out.parameters, ["pw", "seed"]);
    }
}

#[test]
fn a_mapping_or_a_variable_that_reaches_a_hidden_parameter_is_secret() {
    let template = |secret: &str, default: &str, text: &str| {
        format!(
            "Parameters: {{Salt: {{Type: String, Default: {default}}}}}
Mappings:
  Stages: {{test: {{Key: {secret}, Size: small}}, live: {{Key: {secret}, Size: large}}}}
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: !Sub ${{Bucket}}/child.yaml
      Parameters:
        pw: !If [Big, !FindInMap [Stages, !Ref Stage, Key], !Sub \"{text}${{Salt}}\"]
"
        )
    };
    assert_eq!(beside("main.yaml", &template(SECRET, SECRET, SECRET)), template("\"REDACTED\"", "null", "REDACTED"));
}

#[test]
fn what_a_missing_template_would_get_is_left_out_unless_it_is_harmless() {
    let main = |kind: &str, default: &str, literal: &str| {
        format!(
            "parameters:
  key: {{type: string, default: {default}}}
  stage: {{type: string, default: live}}
  image: {{type: string, default: debian}}
conditions: {{live: {{equals: [{{get_param: stage}}, live]}}}}
resources:
  web: {{type: OS::Nova::Server, properties: {{image: {{get_param: image}}}}}}
  db:
    type: {kind}
    properties: {{a: {{get_param: key}}, b: {literal}, c: {{get_param: stage}}, port: 5432, tls: true, d: {{get_resource: web}}}}
"
        )
    };
    let environment = |value| format!("parameter_defaults: {{image: ubuntu, Other: {value}, Count: 3, key: {value}}}");
    for kind in ["db.yaml", "My::Database"] {
        let files = [("main.yaml", &*main(kind, SECRET, SECRET)), ("env.yaml", &*environment(SECRET))];
        let outcome = share(&files, &[("key", SECRET), ("stage", "live")]);
        assert_eq!(*outcome.files["main.yaml"], main(kind, "null", "\"REDACTED\""));
        assert_eq!(*outcome.files["env.yaml"], environment("null"));
        assert_eq!(Vec::from_iter(outcome.values.keys()), ["stage"]);
        let doubted = ["Other", "b", "key"].map(String::from).into();
        assert_eq!(outcome.left_out, LeftOut { doubted, missing: kind.into(), ..LeftOut::default() });
    }
    let whole = [
        ("main.yaml", &*main("db.yaml", "open", "open")),
        ("db.yaml", "resources: {}"),
        ("env.yaml", &*environment("open")),
    ];
    assert_eq!(share(&whole, &[]).left_out, LeftOut::default());
}

#[test]
fn doubt_follows_a_value_up_through_its_holders_and_no_further() {
    let main = |secret: &str| {
        format!(
            "resources:
  a: {{type: middle.yaml, properties: {{name: {secret}, size: open}}}}
  b: {{type: other.yaml, properties: {{name: open}}}}"
        )
    };
    let middle = "parameters: {name: {type: string}, size: {type: string}}
resources: {r: {type: gone.yaml, properties: {key: {get_param: name}}}}";
    let other = "parameters: {name: {type: string, default: open}}\nresources: {}";
    let outcome = share(&[("main.yaml", &main(SECRET)), ("middle.yaml", middle), ("other.yaml", other)], &[]);
    assert_eq!(*outcome.files["main.yaml"], main("\"REDACTED\""));
    assert_eq!(&*outcome.files["other.yaml"], other);
}

/// The errors that whoever opens the link sees.
fn errors(files: &BTreeMap<Text, Text>) -> Vec<String> {
    let mut analyzer = crate::analysis::Analyzer::default();
    files.iter().for_each(|(path, text)| _ = analyzer.files.set(path, text));
    let analysis = analyzer.analyze(&Request { root: "main.yaml".into(), ..Request::default() });
    analysis.diagnostics.into_iter().filter(|problem| problem.is_error()).map(|problem| problem.message).collect()
}

#[test]
fn a_call_that_gives_all_the_properties_gives_the_hidden_one() {
    for resource in [
        "type: child.yaml, properties: {get_param: all}",
        "type: child.yaml, properties: {if: [big, {map_merge: [{size: 2}, {get_param: all}]}, {}]}",
        "type: OS::Heat::ResourceChain, properties: {resources: [child.yaml], resource_properties: {get_param: all}}",
        "type: OS::Heat::ResourceGroup, properties: {resource_def: {type: child.yaml, properties: {get_param: all}}}",
        "type: OS::Heat::ResourceGroup, properties: {resource_def: {get_param: all}}",
        "type: OS::Heat::ResourceGroup, properties: {get_param: all}",
        "type: OS::Heat::Stack, properties: {template: {get_file: child.yaml}, parameters: {get_param: all}}",
    ] {
        let main = |default| {
            format!("parameters: {{all: {{type: json, default: {default}}}}}\nresources: {{r: {{{resource}}}}}")
        };
        assert_eq!(beside("main.yaml", &main("{pw: sesame}")), main("null"));
    }
    let open = "parameters: {all: {type: json, default: {a: b}}}\nresources: {r: {type: open.yaml, properties: {get_param: all}}}";
    let files = [("main.yaml", open), ("child.yaml", DECLARES), ("open.yaml", "resources: {}")];
    assert_eq!(&*share(&files, &[]).files["main.yaml"], open);
}

#[test]
fn every_kind_of_holder_may_miss_its_template() {
    let stack = "{Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: gone.yaml, Parameters: {A: sesame}}}";
    for main in [
        &*format!("Resources:\n  Fn::ForEach::A: [i, [a], {{'Fn::ForEach::B': [j, [b], {{'S${{i}}': {stack}}}]}}]"),
        "Resources: {A: {Type: AWS::Serverless::Application, Properties: {Location: gone.yaml, Parameters: {A: sesame}}}}",
        "resources: {a: {type: OS::Heat::Stack, properties: {template: {get_file: gone.yaml}, parameters: {a: sesame}}}}",
        "resources: {a: {type: OS::Heat::ResourceGroup, properties: {map_merge: [{resource_def: {type: gone.yaml, properties: {a: sesame}}}]}}}",
    ] {
        assert_eq!(*share(&[("main.yaml", main)], &[]).files["main.yaml"], main.replace(SECRET, "\"REDACTED\""));
        let whole = [("main.yaml", &*main.replace(SECRET, "open")), ("gone.yaml", "resources: {}")];
        assert_eq!(share(&whole, &[]).left_out, LeftOut::default());
    }
}

#[test]
fn only_the_declared_variables_of_a_substitution_stay() {
    let hot = |value| {
        format!("parameters: {{sesame: {{}}}}\nresources: {{r: {{type: child.yaml, properties: {{pw: {value}}}}}}}")
            .replacen(SECRET, "a", 1)
    };
    assert_eq!(beside("main.yaml", &hot("'x${sesame}${a}'")), hot("\"REDACTED\""));
    let aws = |value| {
        format!(
            "Parameters: {{A: {{Type: String}}}}\nResources: {{R: {{Type: child.yaml, Properties: {{pw: {value}}}}}}}"
        )
    };
    for (written, shared) in [
        ("!Sub '${A}${sesame}${sesame.x}${R.Id}${AWS::Region}'", "!Sub \"REDACTED${A}${R.Id}${AWS::Region}\""),
        ("{'Fn::Sub': ['${b}${sesame}', {b: '${A}'}]}", "{'Fn::Sub': [\"REDACTED${b}\", {b: \"REDACTED\"}]}"),
        ("!Base64 sesame", "!Base64 \"REDACTED\""),
    ] {
        assert_eq!(beside("main.yaml", &aws(written)), aws(shared));
    }
}

#[test]
fn leaving_values_out_causes_no_errors() {
    let hot = |kind: &str, value: &str| {
        format!("heat_template_version: rocky\nresources: {{r: {{type: {kind}, properties: {{pw: {value}}}}}}}")
    };
    let child = "heat_template_version: rocky\nparameters: {pw: {type: string, hidden: true}}";
    for (value, kept) in [
        ("{digest: [sha256, sesame]}", "sha256"),
        ("{str_split: [',', 'a,sesame', 1]}", "[',', "),
        ("{list_join: ['-', [sesame, b]]}", "['-', "),
        ("{yaql: {expression: 'str(int($.data[0]))', data: ['12345678', sesame]}}", "str(int($.data[0]))"),
        ("{yaql: {expression: \"$.data + 'sesame'\", data: a}}", "yaql"),
        ("{str_replace_strict: {template: sesame-X, params: {X: b}}}", "X:"),
        ("{make_url: {host: a, port: 8080, password: sesame}}", "port"),
    ] {
        for kind in ["gone.yaml", "child.yaml"] {
            let files = share(&[("main.yaml", &hot(kind, value)), ("child.yaml", child)], &[]).files;
            assert!(files["main.yaml"].contains(kept), "{files:?}");
            assert_eq!(errors(&files), [""; 0], "{files:?}");
        }
    }
    let strict = child.replace("hidden", "constraints: [{allowed_pattern: '[a-z]+'}], hidden");
    assert_eq!(
        errors(&share(&[("main.yaml", &hot("child.yaml", SECRET)), ("child.yaml", &strict)], &[]).files),
        [""; 0]
    );
    let kept = "A: !Select [0, !Cidr [10.0.0.0/16, 2, 8]], B: !ImportValue shared-vpc";
    let aws = format!(
        "Mappings: {{M: {{a: {{b: a/sesame}}}}}}
Resources:
  S:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: gone.yaml
      Parameters: {{{kept}, C: !Select [1, !Split ['/', a/sesame]], D: !Select [1, !Split ['/', !Sub a/sesame]],
        E: !Select [1, !Split ['/', !FindInMap [M, a, b]]]}}"
    );
    let files = share(&[("main.yaml", &aws)], &[]).files;
    assert!(files["main.yaml"].contains(kept), "{files:?}");
    assert_eq!(errors(&files), [""; 0], "{files:?}");
}
