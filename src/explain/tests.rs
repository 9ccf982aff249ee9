//! Derivations, impact and changes, across nested stacks.

use std::rc::Rc;

use crate::analysis::{Analysis, Analyzer, Request};
use crate::catalog::Catalog;
use crate::editing::Caret;
use crate::explain::{Apply, Change, Details, Row, Subject, details};
use crate::trace::{Kind, Selection};

const ROOT: &str = "heat_template_version: rocky
parameters:
  nets: {type: json, default: {api: internal, db: storage}}
  big: {type: boolean, default: false}
  key: {type: string, hidden: true, default: swordfish}
conditions:
  is_big: {get_param: big}
resources:
  merged:
    type: OS::Heat::Value
    properties: {value: {map_merge: [{api: old}, {get_param: nets}]}}
  child:
    type: child.yaml
    properties: {net: {get_attr: [merged, value, api]}, token: hunter2}
  disk: {type: OS::Cinder::Volume, condition: is_big, properties: {size: 1}}
  server:
    type: OS::Nova::Server
    depends_on: disk
    properties:
      flavor: small
      key_name: {if: [is_big, a, b]}
      user_data: {list_join: [' ', [login, {get_param: key}]]}
outputs:
  net: {value: {get_attr: [child, net]}}
  token: {value: {get_attr: [child, token]}}
  url: {value: {str_replace: {template: 'http://IP:8000', params: {IP: {get_attr: [server, first_address]}}}}}
";
const CHILD: &str = "heat_template_version: rocky
parameters:
  net: {type: string}
  token: {type: string, hidden: true}
  tls: {type: boolean, default: false}
conditions: {secure: {get_param: tls}}
outputs:
  net: {value: {get_param: net}}
  token: {value: {get_param: token}}
";
const SITE: &str = "parameter_defaults: {nets: {api: public}}";

fn analyze(extra: Option<(&str, &str)>) -> Analysis {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = Some(Rc::new(Catalog::built_in()));
    for (path, text) in [("root.yaml", ROOT), ("child.yaml", CHILD), ("site.yaml", SITE)].into_iter().chain(extra) {
        analyzer.files.set(path, text);
    }
    let environments = ["site.yaml"].into_iter().chain(extra.map(|(path, _)| path)).map(String::from).collect();
    analyzer.analyze(&Request { root: "root.yaml".into(), environments, ..Request::default() })
}

/// With every row opened.
fn unfolded(analysis: &Analysis, subject: &Subject) -> Details {
    fn closed(rows: &[Row]) -> Vec<u32> {
        rows.iter()
            .flat_map(|row| closed(&row.children).into_iter().chain((row.open == Some(false)).then_some(row.id)))
            .collect()
    }
    let mut toggled = Vec::new();
    loop {
        let found = details(analysis, subject, &toggled).unwrap();
        match closed(&found.sections) {
            more if more.is_empty() => return found,
            more => toggled.extend(more),
        }
    }
}

fn outline(kind: Kind, name: &str) -> String {
    fn lines(rows: &[Row], indent: &str) -> String {
        let line = |row: &Row| {
            let parts: Vec<&str> = [&row.label, &row.value, &row.source, &row.note]
                .map(String::as_str)
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect();
            format!("{indent}{}\n{}", parts.join(" | "), lines(&row.children, &format!("{indent} ")))
        };
        rows.iter().map(line).collect()
    }
    lines(&unfolded(&analyze(None), &Subject::Item(Selection::new(kind, name))).sections, "")
}

#[test]
fn follows_a_value_through_outputs_properties_values_and_merges() {
    let expected = r#"Value
 value | "public" | child.net
  output net of child | "public" | net
   the parent's property | "public" | merged.value.api
    merged.value | "public" | map_merge.api
     map 2 | "public" | nets.api
      parameter_defaults in site.yaml | "public" | wins
      the template's default | "internal" | overridden
     map 1 | "old" | overridden
"#;
    assert_eq!(outline(Kind::Output, "net"), expected);
}

#[test]
fn shows_unknown_parts_and_the_branch_taken() {
    assert!(outline(Kind::Output, "url").contains("value | http://‹server.first_address›:8000 | str_replace"));
    let server = outline(Kind::Resource, "server");
    assert!(server.contains("then | \"a\" | not taken\n  else | \"b\" | taken"), "{server}");
    assert!(server.contains("Waits for\n disk | depends_on, inactive\n  depends_on | disk is off"), "{server}");
}

#[test]
fn lists_what_a_parameter_affects() {
    let expected = "Affects conditions | 1\n is_big | false\nTurns on or off | 1\n disk | resource, off now\nAffects properties | 1\n server.key_name | \"b\" | replaces the resource\n";
    let found = outline(Kind::Parameter, "big");
    assert!(found.contains(expected), "{found}");
    assert!(outline(Kind::Parameter, "nets").contains("child/net | \"public\""));
}

#[test]
fn masks_secrets_at_every_depth() {
    for (kind, name) in [(Kind::Parameter, "key"), (Kind::Resource, "server"), (Kind::Output, "token")] {
        let found = outline(kind, name);
        assert!(found.contains("******") && !found.contains("swordfish") && !found.contains("hunter2"), "{found}");
    }
}

#[test]
fn a_flip_in_a_nested_stack_goes_through_parameter_defaults() {
    let secure = Subject::Item(Selection { kind: Kind::Condition, stack: vec!["child".into()], name: "secure".into() });
    let flip = |analysis: &Analysis| match details(analysis, &secure, &[]).unwrap().switch.unwrap().flips.remove(0) {
        (wanted, Ok(Change { apply: Apply::Environment { path, text }, .. })) => (wanted, path, text),
        other => panic!("{other:?}"),
    };
    let (wanted, path, text) = flip(&analyze(None));
    assert!(wanted);
    let (back, same_path, _) = flip(&analyze(Some((&path, &text))));
    assert_eq!((back, &same_path), (false, &path));
    let (_, other_path, _) = flip(&analyze(Some((&path, &format!("{text}# mine\n")))));
    assert_ne!(other_path, path, "an edited file is never overwritten");
}

/// Cut anywhere, as while typing, the text gives answers whose places are in it.
#[test]
fn the_editor_answers_at_every_place_in_half_typed_text() {
    for end in (0..=ROOT.len()).step_by(3) {
        let analysis = Analysis::of_text(&ROOT[..end], &[]);
        let file = analysis.files.iter().next().unwrap();
        for offset in [end, end * 2 / 3] {
            let caret = Caret::new(&analysis, file.id, offset as u32, None).unwrap();
            let (hover, completions) = (caret.hover(), caret.completions());
            assert!(!format!("{hover:?}{completions:?}").contains("swordfish"));
            let mut spans = [caret.definitions(), caret.references()].concat();
            spans.extend(hover.map(|hover| hover.span).into_iter().chain(completions.map(|found| found.replace)));
            let edits =
                caret.fixes().into_iter().flat_map(|fix| fix.edits).chain(caret.rename("other").unwrap_or_default());
            assert!(
                spans.into_iter().chain(edits.map(|(span, _)| span)).all(|span| file.text.get(span.range()).is_some())
            );
        }
    }
}
