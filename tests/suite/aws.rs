//! CloudFormation by AWS's rules, and where those differ from Heat's.

use heatscope::Dialect;
use heatscope::diagnostic::Severity;
use heatscope::internals::{Lifted, lift};
use serde_json::json;

use crate::project::Project;

const DECLARATIONS: &str = "# heatscope: ignore-file invalid-output
Transform: AWS::LanguageExtensions
Parameters:
  Flag: {Type: String, Default: true}
  Size: {Type: Number, Default: 3}
  Zones: {Type: CommaDelimitedList, Default: 'a, b'}
  Image: {Type: 'AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>', Default: /ami}
  Token: {Type: String, NoEcho: true, Default: hunter2}
Mappings:
  Regions: {eu-west-1: {Ami: ami-1}}
Conditions:
  Enabled: !Equals [!Ref Flag, true]
  Small: !Not [!Equals [!Ref Size, 3]]
  Both: !And [!Condition Enabled, {Condition: Small}]
Resources:
  Bucket: {Type: AWS::S3::Bucket}
";

fn project(expression: &str) -> Project {
    Project::of(&format!("{DECLARATIONS}Outputs:\n  o:\n    Value: {expression}"))
}

#[test]
fn values() {
    for (expression, expected) in [
        ("!Ref Size", r#""3""#),
        ("!Ref Zones", r#"["a", "b"]"#),
        ("!Sub '${Flag} ${!Flag} ${Bucket.Arn}'", "true ${Flag} ‹Bucket.Arn›"),
        ("!Sub ['${Flag}-${N}', {N: !Ref Size, Flag: own}]", r#""own-3""#),
        ("!Sub 'key=${Token}'", "key=******"),
        ("!Join ['-', !Split [',', 'a,b']]", r#""a-b""#),
        ("!Select ['1', !Cidr [10.0.3.0/16, 2, 8]]", r#""10.0.1.0/24""#),
        ("!Cidr ['2001:db8::/56', 2, 64]", r#"["2001:db8::/64", "2001:db8:0:1::/64"]"#),
        ("!Base64 hi", r#""aGk=""#),
        ("[!If [Both, 1, !Ref 'AWS::NoValue'], !If [Enabled, 2, 3]]", "[2]"),
        ("!FindInMap [Regions, other, Ami, {DefaultValue: none}]", r#""none""#),
        ("{Fn::Length: !Ref Zones}", "2"),
        ("{Fn::ToJsonString: {a: [1]}}", r#""{\"a\":[1]}""#),
        ("!GetAtt Bucket.A.B", "‹Bucket.A.B›"),
    ] {
        assert_eq!(project(expression).output(), expected, "{expression}");
    }
}

#[test]
fn what_the_cloud_fills_in_is_unknown() {
    for expression in [
        "!Ref Image",
        "!ImportValue shared",
        "!GetAZs ''",
        "!Sub '{{resolve:ssm:${Flag}}}'",
        "!FindInMap [Regions, !Ref 'AWS::Region', Ami]",
    ] {
        assert!(project(expression).clean_report()["outputs"]["o"]["value"].get("$unknown").is_some(), "{expression}");
    }
}

#[test]
fn the_region_can_be_set_and_implies_the_partition() {
    assert_eq!(
        project("!FindInMap [Regions, !Ref 'AWS::Region', Ami]").with("AWS::Region", "eu-west-1").output(),
        r#""ami-1""#
    );
    assert_eq!(project("!Sub ${AWS::Partition}").with("AWS::Region", "cn-north-1").output(), r#""aws-cn""#);
}

#[test]
fn aws_compares_text_and_heat_compares_types() {
    let text = "AWSTemplateFormatVersion: 2010-09-09
Parameters: {Flag: {Type: String, Default: 'true'}}
Conditions: {Wanted: {Fn::Equals: [{Ref: Flag}, true]}}
Resources:
  A: {Type: AWS::S3::Bucket, Condition: Wanted}";
    let decide = |text: &str, dialect| {
        let mut project = Project::of(text);
        project.request.dialect = dialect;
        let report = project.report();
        (report["dialect"].clone(), report["conditions"]["Wanted"].clone())
    };
    assert_eq!(decide(text, None), (json!("aws"), json!(true)));
    assert_eq!(decide(text, Some(Dialect::Heat)), (json!("heat"), json!(false)));
    assert_eq!(decide(&text.replace("AWS::S3", "OS::Swift"), None), (json!("heat"), json!(false)));
}

#[test]
fn aws_refuses_what_heat_lets_pass() {
    project("!If [Enabled, 1, !Sub 'a ${«Absent»}']").error("undeclared-parameter");
    project("«!Select» [5, [a]]").error("function-failed");
    let text = "Conditions: {Never: !Equals [1, 2]}\nResources:\n  A: {Type: T, Condition: Never}\n  B: {Type: T, DependsOn: «A»}";
    Project::of(text).error("disabled-resource");
}

#[test]
fn rules_are_checked() {
    let text = "Parameters: {Tier: {Type: String}, Size: {Type: String, Default: small}}
Rules:
  Large:
    RuleCondition: !Equals [!Ref Tier, prod]
    Assertions: [{Assert: «{Fn::Contains: [[large], !Ref Size]}», AssertDescription: Production needs room}]
Resources: {A: {Type: T}}";
    Project::of(text).with("Tier", "test").clean_report();
    assert!(Project::of(text).with("Tier", "prod").error("rule-failed").contains("Production needs room"));
}

#[test]
fn loops_follow_their_parameter() {
    let text = "Transform: AWS::LanguageExtensions
Parameters: {Names: {Type: CommaDelimitedList, Default: a-1}}
Resources:
  Fn::ForEach::Queues:
    - Name
    - !Ref Names
    - Queue&{Name}: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}
      Alarm&{Name}: {Type: T, Properties: {Queue: !GetAtt [!Sub 'Queue&{Name}', Arn]}}";
    assert_eq!(Project::of(text).clean_report()["resources"]["Queuea1"]["properties"], json!({"QueueName": "a-1"}));
    let report = Project::of(text).with("Names", "x,y").clean_report();
    assert_eq!(report["resources"].as_object().unwrap().len(), 4);
    assert_eq!(report["resources"]["Alarmy"]["depends_on"], json!(["Queuey"]));
}

#[test]
fn loops_look_lists_up_in_mappings() {
    let text = |list: &str, name: &str| {
        format!(
            "Transform: AWS::LanguageExtensions
Mappings: {{Zones: {{eu-west-1: {{Names: [a, b]}}}}}}
Resources:
  Fn::ForEach::Queues: [Zone, {list}, {{'Queue${{Zone}}': {{Type: T}}}}]
Outputs: {{o: {{Value: !Ref {name}}}}}"
        )
    };
    let names =
        |mut project: Project| Vec::from_iter(project.clean_report()["resources"].as_object().unwrap().keys().cloned());
    let by_region = "!FindInMap [Zones, !Ref 'AWS::Region', Names, {DefaultValue: [c]}]";
    assert_eq!(names(Project::of(&text(by_region, "Queuea")).with("AWS::Region", "eu-west-1")), ["Queuea", "Queueb"]);
    assert_eq!(names(Project::of(&text(by_region, "Queuec")).with("AWS::Region", "us-east-1")), ["Queuec"]);
    assert_eq!(names(Project::of(&text(by_region, "Queuez"))), [""; 0]);
    Project::of(&text(by_region, "«Other»")).error("undeclared-parameter");
}

#[test]
fn serverless_resources_inherit_globals() {
    let text = "Transform: AWS::Serverless-2016-10-31
Globals:
  Function: {Timeout: 3, Layers: [a], Role: {Fn::Sub: shared}, Environment: {Variables: {TABLE: !Ref Table, MODE: shared}}}
Resources:
  Table: {Type: AWS::Serverless::SimpleTable}
  Bare: {Type: AWS::Serverless::Function}
  Apart: {Type: AWS::Serverless::Function, IgnoreGlobals: [Environment, Role]}
  Own:
    Type: AWS::Serverless::Function
    Properties: {Layers: [b], Role: {Fn::Join: ['', [own]]}, Environment: {Variables: {TABLE: none}}}";
    let resources = Project::of(text).clean_report()["resources"].clone();
    assert_eq!(resources["Bare"]["depends_on"], json!(["Table"]));
    assert_eq!(resources["Apart"]["depends_on"], json!(["ApartRole"]));
    let variables = json!({"Variables": {"TABLE": "none", "MODE": "shared"}});
    assert_eq!(
        resources["Own"]["properties"],
        json!({"Layers": ["a", "b"], "Role": "own", "Environment": variables, "Timeout": 3})
    );
    Project::of(&text.replace("!Ref Table", "!Ref «Absent»")).error("undeclared-parameter");
}

#[test]
fn a_list_of_numbers_holds_numbers() {
    let text = |default: &str| {
        format!("Parameters: {{Ports: {{Type: List<Number>, Default: {default}}}}}\nResources: {{A: {{Type: T}}}}")
    };
    Project::of(&text("'80, 443'")).clean_report();
    assert!(Project::of(&text("«'80,web'»")).error("parameter-value").contains("a list of numbers"));
}

#[test]
fn a_macro_may_declare_names() {
    let text = "Transform: «Mine»\nResources: {A: {Type: T}}\nOutputs: {o: {Value: !GetAtt Other.Arn}}";
    assert_eq!(Project::of(text).output(), "‹Other›");
    Project::of(text).expect(Severity::Note, "transform");
}

#[test]
fn modules_generate_names() {
    let text = "Resources: {Code: {Type: My::Org::Thing::MODULE}}\nOutputs: {o: {Value: !Ref CodeRole}}";
    assert_eq!(Project::of(text).output(), "‹CodeRole›");
}

#[test]
fn a_remote_template_with_its_parents_name_is_not_the_parent() {
    let text = "Resources: {A: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: 'https://example.org/main.yaml'}}}";
    let analysis = Project::of(text).analyze();
    assert!(!analysis.has_errors());
    assert_eq!(analysis.missing_files, ["https://example.org/main.yaml".into()]);
}

#[test]
fn nested_stacks_and_parameter_files() {
    let parent = "Parameters: {Word: {Type: String}, Bucket: {Type: String}}
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: !Sub 'https://${Bucket}.example.org/v1/parts/child.yaml', Parameters: {In: !Ref Word}}
Outputs: {o: {Value: !GetAtt Child.Outputs.Out}}";
    let child = "Parameters: {In: {Type: String}}\nResources: {A: {Type: T}}\nOutputs: {Out: {Value: !Sub '${In}!'}}";
    for values in
        [r#"[{"ParameterKey": "Word", "ParameterValue": "hi"}]"#, r#"["Word=hi"]"#, r#"{"Parameters": {"Word": "hi"}}"#]
    {
        assert_eq!(
            Project::new(&[("main.yaml", parent), ("parts/child.yaml", child), ("env.json", values)]).output(),
            r#""hi!""#
        );
    }
}

#[test]
fn choices_are_typed_as_aws_reads_them() {
    let text = "Metadata: {AWS::CloudFormation::Interface: {ParameterLabels: {Audit: {default: Keep logs}}}}
Parameters: {Audit: {Type: String, Default: true, AllowedValues: [true, false]}}
Resources: {A: {Type: T}}";
    let template = Project::of(text).analyze().root.unwrap().template.clone();
    let audit = &template.parameters[0];
    let typed = audit.allowed_values().unwrap().iter().map(|value| audit.input_text(template.version, value));
    assert_eq!(
        (Vec::from_iter(typed), audit.label.as_deref()),
        (vec!["true".into(), "false".into()], Some("Keep logs"))
    );
}

#[test]
fn a_nested_stack_is_changed_only_through_what_its_parent_passes() {
    let parent = "Parameters: {Word: {Type: String, Default: a}}
Resources: {Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Passed: !Ref Word}}}}";
    let child = "Parameters: {Passed: {Type: String}, Own: {Type: String, Default: a}}\nResources: {A: {Type: T}}";
    let root = Project::new(&[("main.yaml", parent), ("child.yaml", child)]).analyze().root.unwrap();
    let lifted = |name: &str| lift(&root, &["Child"], &[(name.into(), "b".into())]);
    assert_eq!((lifted("Passed"), lifted("Own")), (Lifted::Root(vec![("Word".into(), "b".into())]), Lifted::Fixed));
}

#[test]
fn loops_take_lists_that_functions_make() {
    for list in [
        "!Split [',', !Ref Names]",
        "!Split ['-', !Join ['-', !Split [',', !Ref Names]]]",
        "!Split [',', !Sub '${Names}']",
        "[a, !Select [1, !Split [',', !Ref Names]]]",
    ] {
        let text = format!(
            "Transform: AWS::LanguageExtensions
Parameters: {{Names: {{Type: String, Default: 'a,b'}}}}
Resources: {{Fn::ForEach::Queues: [Name, {list}, {{'Q${{Name}}': {{Type: T}}}}]}}"
        );
        let report = Project::of(&text).with("Names", "a,c").report();
        assert_eq!(Vec::from_iter(report["resources"].as_object().unwrap().keys()), ["Qa", "Qc"], "{list}");
        assert_eq!(report["diagnostics"], json!([]));
    }
}

#[test]
fn awss_own_transforms_switch_no_check_off() {
    for transform in heatscope::internals::AWS_TRANSFORMS.iter().filter(|name| **name != "AWS::Include") {
        let project = |rest: &str| Project::of(&format!("Transform: {transform}\n{rest}"));
        project("Resources: {A: {Type: T, «Propertes»: {}}}").error("unknown-key");
        project("Resources: {«A»: {Properties: {}}}").error("structure");
        project("Resources: {A: {Type: T, Properties: {B: !Ref «Absent»}}}").error("undeclared-parameter");
        project("Parameters: {«Idle»: {Type: String}}\nResources: {A: {Type: T}}")
            .expect(Severity::Note, "unused-parameter");
    }
}

#[test]
fn sam_reads_parts_of_its_own() {
    let text = "Transform: AWS::Serverless-2016-10-31
Parameters: {Memory: {Type: Number}, Table: {Type: String}}
Globals: {Api: {Name: !Ref Memory}}
Resources:
  A: {Type: AWS::Serverless::Function, Connectors: {C: {Properties: {Destination: {Arn: !Ref Table}}}}}";
    assert!(Project::of(text).analyze().diagnostics.is_empty());
}

#[test]
fn a_macro_may_rewrite_what_is_passed_to_a_nested_stack() {
    let parent = "Transform: FillIn
Resources: {Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Size: '~~', More: 1}}}}";
    let child = "Parameters: {Size: {Type: String, AllowedValues: [small]}}\nResources: {A: {Type: T}}";
    Project::new(&[("main.yaml", parent), ("child.yaml", child)]).clean_report();
    assert!(Project::new(&[("main.yaml", &parent[18..]), ("child.yaml", child)]).analyze().has_errors());
}

const INCLUDE: &str = "Fn::Transform: {Name: AWS::Include, Parameters: {Location: part.yaml}}";

#[test]
fn a_shell_variable_in_sub_can_be_escaped() {
    assert!(project("!Sub 'echo ${«HOME»}'").error("undeclared-parameter").contains("`${!HOME}`"));
    assert!(project("!Sub 'echo ${«Sizes»}'").error("undeclared-parameter").contains("Did you mean `Size`?"));
}

#[test]
fn a_rule_that_only_the_defaults_break_is_a_warning() {
    let text = "Parameters: {Terms: {Type: String, Default: Reject, AllowedValues: [Accept, Reject]}}
Rules:
  MustAccept:
    RuleCondition: !Equals [!Ref Terms, Reject]
    Assertions: [Assert: «!Equals [!Ref Terms, Accept]»]
Resources: {A: {Type: T}}";
    Project::of(text).expect(Severity::Warning, "rule-failed");
    Project::of(text).with("Terms", "Reject").error("rule-failed");
    assert!(Project::of(text).with("Terms", "Accept").analyze().diagnostics.is_empty());
    // Nobody can change a nested stack's default.
    let parent = "Resources: {Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml}}}";
    Project::new(&[("main.yaml", parent), ("child.yaml", text)]).error("rule-failed");
}

#[test]
fn an_include_declares_names_only_in_its_own_section() {
    let text = |section: &str, resource: &str, condition: &str| {
        let include = |name: &str| if name == section { INCLUDE } else { "" };
        format!(
            "Mappings: {{{}}}\nConditions: {{{}}}\nResources: {{A: {{Type: T, DependsOn: {resource}, Condition: {condition}}}, {}}}",
            include("Mappings"),
            include("Conditions"),
            include("Resources")
        )
    };
    Project::of(&text("Resources", "Other", "«Wanted»")).error("undeclared-condition");
    Project::of(&text("Conditions", "«Other»", "Wanted")).error("undeclared-resource");
    Project::of(&text("Mappings", "«Other»", "Wanted")).error("undeclared-resource");
}
