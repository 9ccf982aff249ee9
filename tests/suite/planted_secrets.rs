//! A marker is planted in a hidden parameter of a random project, the project is damaged, and nothing may show it.

use heatscope::analysis::Analysis;
use heatscope::export::report::report;
use heatscope::export::sarif::sarif;
use heatscope::internals::{Comparer, comparison_json};
use heatscope::scene::{Composer, Focus, Pane, View, ViewOptions};
use heatscope::service::workspace::choices;
use heatscope::value::Secrets;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::project::Project;
use crate::sharing::{outline, received, share};

const MARKER: &str = "Zq7marker";

/// `@NAME` stands for one of the ways to give the value. Those that are not chosen give a harmless one.
const HEAT: [(&str, &str); 3] = [
    (
        "main.yaml",
        "heat_template_version: wallaby
parameters:
  db_password:
    type: string
    hidden: true
    default: @default
  plain:
    type: string
    default: @parent
  settings:
    type: json
    default:
      size: small
      token: @entry
conditions:
  has_password: {not: {equals: [{get_param: db_password}, '']}}
resources:
  config:
    type: OS::Heat::SoftwareConfig
    condition: has_password
    properties:
      config:
        str_replace:
          template: mysql -pPW shop
          params:
            PW: {get_param: db_password}
  first:
    type: child.yaml
    condition: ENABLED
    properties:
      token: @passed
  second:
    type: OS::Heat::ResourceGroup
    properties:
      count: COUNT
      resource_def:
        type: child.yaml
        properties:
          token: {get_param: plain}
outputs:
  all:
    value: [{get_param: settings}, {digest: [md5, {get_param: db_password}]}, {get_param: plain}]
  script:
    value: echo COPY
",
    ),
    (
        "child.yaml",
        "heat_template_version: wallaby
parameters:
  token:
    type: string
    hidden: true
    constraints:
    - length: {min: 3}
conditions:
  is_long: {contains: [{get_param: token}, [none, other]]}
resources:
  note:
    type: OS::Heat::Value
    condition: {not: is_long}
    properties:
      value: {list_join: ['=', [key, {get_param: token}]]}
",
    ),
    ("env.yaml", "parameters:\n  settings:\n    token: @nested\nparameter_defaults:\n  db_password: @environment\n"),
];

const AWS: [(&str, &str); 3] = [
    (
        "main.yaml",
        "AWSTemplateFormatVersion: '2010-09-09'
Parameters:
  DbPassword:
    Type: String
    NoEcho: true
    Default: @default
  Plain:
    Type: String
    Default: @parent
Mappings:
  Stages:
    live:
      Secret: @entry
Conditions:
  HasPassword: !Not [!Equals [!Ref DbPassword, '']]
  Enabled: !Equals [ENABLED, true]
Resources:
  Server:
    Type: AWS::EC2::Instance
    Condition: HasPassword
    Properties:
      UserData:
        Fn::Base64: !Sub |
          mysql -p${DbPassword} shop
          echo COPY
  First:
    Type: AWS::CloudFormation::Stack
    Condition: Enabled
    Properties:
      TemplateURL: child.yaml
      Parameters:
        Token: @passed
  Second:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: https://bucket.example.org/child.yaml
      Parameters:
        Token: !If [Enabled, !Ref Plain, !FindInMap [Stages, live, Secret]]
",
    ),
    (
        "child.yaml",
        "Parameters:
  Token:
    Type: String
    NoEcho: true
    Default: @nested
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: !Ref Token
",
    ),
    ("env.yaml", "- ParameterKey: DbPassword\n  ParameterValue: @environment\n"),
];

const PLACES: &[&str] = &["@default", "@parent", "@entry", "@passed", "@nested", "@environment", "typed"];
/// `%` is the marker.
const SOUND_STYLES: &[&str] = &["%", "'%'", "\"% x\"", "% # was %0", "\"%\\\"\""];
const FAULTY_STYLES: &[&str] = &["!%", "&%", "*%", "#%", "@%", "{%}", "[%", "'%", "ab #%", "%: x", "`%"];

#[derive(Clone, Debug)]
struct Plan {
    is_aws: bool,
    place: &'static str,
    style: &'static str,
    is_enabled: bool,
    has_copy: bool,
}

fn plan(styles: Vec<&'static str>) -> impl Strategy<Value = Plan> {
    (any::<bool>(), select(PLACES), select(styles), any::<bool>(), any::<bool>())
        .prop_map(|(is_aws, place, style, is_enabled, has_copy)| Plan { is_aws, place, style, is_enabled, has_copy })
}

impl Plan {
    fn files(&self, marker: &str) -> Vec<(&'static str, String)> {
        let fill = |text: &str| {
            let mut text = text.replace(self.place, &self.style.replace('%', marker));
            for place in PLACES.iter().filter(|place| place.starts_with('@')) {
                text = text.replace(place, "other");
            }
            text.replace("ENABLED", if self.is_enabled { "true" } else { "false" })
                .replace("COUNT", if self.is_enabled { "2" } else { "0" })
                .replace("COPY", if self.has_copy && matches!(self.style, "%" | "'%'") { marker } else { "done" })
        };
        let files = if self.is_aws { AWS } else { HEAT };
        files.into_iter().map(|(path, text)| (path, fill(text))).collect()
    }

    fn project(&self, files: &[(&str, String)], marker: &str) -> Project {
        let project = Project::new(&Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_str()))));
        let name = if self.is_aws { "DbPassword" } else { "db_password" };
        if self.place == "typed" { project.with(name, marker) } else { project }
    }
}

/// What happens to a line by accident.
const SLIPS: &[fn(&str) -> String] = &[
    |line| format!(" {line}"),
    |line| format!("  {line}"),
    |line| line.replacen(' ', "", 1),
    |line| line.replacen("  ", "", 1),
    |line| line.replacen("  ", "\t", 1),
    |line| line.replacen(": ", ":", 1),
    |line| line.replacen(": ", "=", 1),
    |line| line.replacen(": ", ": '", 1),
    |line| line.replacen("password:", "pasword:", 1).replacen("hidden:", "hiden:", 1),
    |line| line.replacen("efault:", "efualt:", 1).replacen("meters:", "mters:", 1),
    |line| line.replacen('}', "", 1),
    |line| format!("{line}\n{line}"),
    |line| format!("{line}\n x: ["),
    |line| format!("{line}\r"),
];

fn damage(text: &str, line: Index, slip: usize) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let line = line.index(lines.len());
    lines[line] = SLIPS[slip](&lines[line]);
    lines.join("\n") + "\n"
}

/// Everything that can be shown or sent.
fn outputs(project: &mut Project, other: &Analysis) -> Vec<String> {
    let analysis = project.analyze();
    let mut outputs = vec![report(&analysis, Secrets::Masked).to_string()];
    outputs.extend(analysis.files.iter().map(|file| analysis.secrets.blank(file).text().to_owned()));
    let names = analysis.root.iter().flat_map(|root| root.template.parameters.keys());
    let traces = names.map(|name| (View::Parameters, Some(Focus::Named(name.to_string()))));
    for (view, focus) in [(View::Dependencies, None), (View::Conditions, None)].into_iter().chain(traces) {
        let options = ViewOptions { view, focus, ..ViewOptions::default() };
        outputs.push(format!("{:?}", Composer::default().scene(&analysis, &options, Pane::default())));
    }
    for [old, new] in [[&analysis, other], [other, &analysis]] {
        outputs.push(comparison_json(&Comparer::default().compare(old, new)).to_string());
    }
    let shared = share(project, &Default::default());
    outputs.push(format!("{:?}", received(&shared).request));
    outputs.push(format!("{:?}", choices::for_zip(&shared.snapshot().files, &shared.snapshot().request)));
    outputs.push(sarif(&[analysis], &[]).to_string());
    outputs
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_shows_the_marker(
        plan in plan([SOUND_STYLES, FAULTY_STYLES].concat()),
        slip in prop::option::weighted(0.8, (0..3usize, any::<Index>(), 0..SLIPS.len())),
    ) {
        let mut files = plan.files(MARKER);
        if let Some((file, line, slip)) = slip {
            files[file].1 = damage(&files[file].1, line, slip);
        }
        let other = plan.project(&plan.files("Earlier8value"), "Earlier8value").analyze();
        for output in outputs(&mut plan.project(&files, MARKER), &other) {
            prop_assert!(!output.contains(&MARKER[1..]), "{output}\n{}", files.iter().map(|(_, text)| &**text).collect::<String>());
        }
    }

    #[test]
    fn the_recipient_gets_the_same_resources_conditions_and_errors(plan in plan(SOUND_STYLES.to_vec()), marker in select(vec![MARKER, "none", "ab"])) {
        let mut sender = plan.project(&plan.files(marker), marker);
        let mut recipient = received(&share(&mut sender, &Default::default()));
        prop_assert_eq!(outline(&mut recipient), outline(&mut sender));
    }
}
