//! `heatscope lsp`, as an editor uses it.

mod editor;

use std::fs;

use serde_json::{Value as Json, json};

use self::editor::{Editor, framed};

const MAIN: &str = "heat_template_version: wallaby
parameters:
  size: {type: number, default: 1}
  password: {type: string, hidden: true, description: '[x](command:a) <b> *c*'}
conditions:
  is_large: {equals: [{get_param: size}, 3]}
resources:
  web:
    type: My::Web
    properties: {flavor: {if: [is_large, big, small]}}
  spare:
    type: OS::Heat::Value
    condition: {not: is_large}
    properties: {value: {get_param: password}}
outputs:
  url: {value: {get_attr: [web, address]}}
";
const WEB: &str = "heat_template_version: wallaby
parameters:
  flavor: {type: string}
outputs:
  address: {value: {get_param: flavor}}
";
const ENV: &str = "resource_registry:\n  My::Web: parts/web.yaml\nparameters:\n  password: hunter2hunter2\n";
const PROJECT: &str = "deployments:\n  prod: {root: main.yaml, environments: [env.yaml], values: {size: 3}}\n";
const NONE: [&str; 0] = [];

fn nested(more: &[(&str, &str)]) -> Editor {
    let files = [("main.yaml", MAIN), ("parts/web.yaml", WEB), ("env.yaml", ENV), ("heatscope.yaml", PROJECT)];
    Editor::with(&[&files, more].concat())
}

fn hover(editor: &mut Editor, path: &str, marked: &str) -> String {
    editor.ask_at("hover", path, marked, json!({}))["contents"]["value"].as_str().unwrap().into()
}

#[test]
fn an_edit_to_a_child_shows_in_its_closed_parent_and_goes_again() {
    let mut editor = nested(&[]);
    editor.open("parts/web.yaml");
    assert_eq!(editor.errors(), NONE);
    editor.edit("parts/web.yaml", "parameters:\n", "parameters:\n  zone: {type: string}\n");
    assert_eq!(editor.errors(), ["main.yaml:9 nested-property"]);
    editor.edit("parts/web.yaml", "zone: {type: string}", "zone: {type: string, default: a}");
    assert_eq!(editor.errors(), NONE);
    editor.edit("parts/web.yaml", ", default: a", "");
    assert_eq!(editor.errors().len(), 1);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("parts/web.yaml")}}));
    assert_eq!(editor.errors(), NONE);
}

#[test]
fn hovers_have_the_deployments_values_and_neither_secrets_nor_markup() {
    let mut editor = nested(&[]);
    editor.open("parts/web.yaml");
    assert!(hover(&mut editor, "parts/web.yaml", "get_param: fl§avor").contains("big"));
    editor.open("main.yaml");
    assert!(hover(&mut editor, "main.yaml", "si§ze").contains("From: `heatscope.yaml`"));
    editor.open("env.yaml");
    for (path, marked) in [("main.yaml", "get_param: pass§word"), ("env.yaml", "pass§word")] {
        let text = hover(&mut editor, path, marked);
        assert!(text.contains("******") && !text.contains("hunter2"), "{text}");
        assert!(text.contains("`[x](command:a)` `<b>` `*c*`"), "{text}");
    }
}

#[test]
fn navigates_completes_and_hints() {
    let mut editor = nested(&[]);
    editor.open("main.yaml");
    let found = editor.ask_at("definition", "main.yaml", "add§ress", json!({}));
    assert_eq!(editor.places(&found), ["parts/web.yaml:5"]);
    let found = editor.ask_at("references", "main.yaml", "fla§vor", json!({"context": {"includeDeclaration": false}}));
    assert_eq!(editor.places(&found), ["main.yaml:10", "parts/web.yaml:5"]);

    let symbols = editor.ask_at("documentSymbol", "main.yaml", "§", json!({}));
    let names = Vec::from_iter(symbols.as_array().unwrap().iter().map(|symbol| &symbol["name"]));
    assert_eq!(names, ["size", "password", "is_large", "web", "spare", "url"]);

    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = editor.ask_at("inlayHint", "main.yaml", "§", json!({"range": range}));
    let hints = Vec::from_iter(hints.as_array().unwrap().iter().map(|hint| json!([hint["position"], hint["label"]])));
    let hint = |marked, label| json!([editor.at("main.yaml", marked)["position"], label]);
    assert_eq!(hints, [hint("3]}§", "true"), hint("[is_large§", "true"), hint("{not: is_large}§", "false")]);

    editor.edit("main.yaml", "{get_param: password}}", "{get_param: si");
    let items = editor.ask_at("completion", "main.yaml", "value: {get_param: si§", json!({}));
    assert!(items.as_array().unwrap().iter().any(|item| item["textEdit"]["newText"] == "size"), "{items}");
}

#[test]
fn renames_in_every_deployment_with_utf16_and_crlf() {
    let other =
        "heat_template_version: wallaby\r\nresources:\r\n  \"😀\": {type: parts/web.yaml, properties: {flavor: é}}\r\n";
    let mut editor = nested(&[("other.yaml", other)]);
    editor.open("main.yaml");
    let edit = editor.ask_at("rename", "main.yaml", "fla§vor", json!({"newName": "shape"}));
    let files = editor.applied(&edit);
    assert_eq!(files.len(), 3);
    for (path, text) in [("main.yaml", MAIN), ("parts/web.yaml", WEB), ("other.yaml", other)] {
        assert_eq!(files[path], text.replace("flavor", "shape"));
    }

    let mut params = editor.at("main.yaml", "si§ze");
    params["newName"] = "password".into();
    assert_eq!(editor.request("textDocument/rename", params)["error"]["code"], -32803);
    let edit = editor.ask_at("rename", "main.yaml", "si§ze", json!({"newName": "count"}));
    assert_eq!(editor.applied(&edit)["heatscope.yaml"], PROJECT.replace("size", "count"));
}

#[test]
fn a_quick_fix_mends_a_misspelling() {
    let mut editor = nested(&[]);
    editor.open("parts/web.yaml");
    editor.edit("parts/web.yaml", "get_param: flavor", "get_param: flavr");
    let at = editor.at("parts/web.yaml", "fl§avr")["position"].clone();
    let more = json!({"range": {"start": at, "end": at}, "context": {"diagnostics": []}});
    let fixes = editor.ask_at("codeAction", "parts/web.yaml", "§", more);
    assert_eq!(editor.applied(&fixes[0]["edit"])["parts/web.yaml"], WEB);
}

#[test]
fn the_project_file_ignores_problems_and_has_its_own() {
    let mut editor = nested(&[]);
    editor.open("heatscope.yaml");
    editor.open("parts/web.yaml");
    editor.edit("parts/web.yaml", "get_param: flavor", "get_param: flavr");
    assert_eq!(editor.errors(), ["parts/web.yaml:5 undeclared-parameter"]);
    editor.edit("heatscope.yaml", "deployments", "ignore: [{codes: [undeclared-parameter]}]\ndeployments");
    assert_eq!(editor.errors(), NONE);
    editor.edit("heatscope.yaml", "root:", "rot:");
    assert!(editor.errors()[0].starts_with("heatscope.yaml:3"));
}

#[test]
fn an_environment_that_nothing_uses_is_checked_for_its_form() {
    let mut editor =
        Editor::with(&[("extra.yaml", "resource_registry: {A::B: elsewhere.yaml}\nparameter_defaults: {a: 1}\n")]);
    editor.open("extra.yaml");
    assert_eq!(editor.errors(), NONE);
    editor.edit("extra.yaml", "{a: 1}", "{a: 1}}");
    assert_eq!(editor.errors(), ["extra.yaml:2 syntax"]);
}

#[test]
fn works_in_jinja_sources() {
    let source = "heat_template_version: rocky
parameters:
  size: {type: number, default: 7}
resources:
{% for role in roles %}
  {{role.name}}:
    type: OS::Heat::Value
    properties: {value: {get_param: size}}
{% endfor %}
{% if false %}
outputs: {o: {value: {get_param: size}}}
{% endif %}
";
    let mut editor = Editor::with(&[("roles_data.yaml", "- name: A\n- name: B\n"), ("overcloud.j2.yaml", source)]);
    editor.open("overcloud.j2.yaml");
    assert!(hover(&mut editor, "overcloud.j2.yaml", "get_param: si§ze").contains('7'));
    let found = editor.ask_at("definition", "overcloud.j2.yaml", "get_param: si§ze", json!({}));
    assert_eq!(editor.places(&found), ["overcloud.j2.yaml:3"]);
    let edit = editor.ask_at("rename", "overcloud.j2.yaml", "get_param: si§ze", json!({"newName": "count"}));
    assert_eq!(editor.applied(&edit)["overcloud.j2.yaml"], source.replacen("size", "count", 2));
    assert!(editor.received.last().unwrap()["params"]["message"].as_str().unwrap().contains("was left as it is"));
    editor.edit("overcloud.j2.yaml", "get_param: size", "get_param: sizes");
    assert_eq!(editor.errors(), ["overcloud.j2.yaml:8 undeclared-parameter"]);
}

#[test]
fn leaves_other_yaml_alone_and_takes_odd_names() {
    let odd = "a b/[é] 100%.yaml";
    let others = [("kustomization.yaml", "resources:\n  - a.yaml\n"), ("ci.yml", "jobs: [\n")];
    let mut editor = Editor::with(&[others[0], others[1], (odd, &WEB.replace("get_param: flavor", "get_param: x"))]);
    for (path, _) in others {
        editor.open(path);
        assert_eq!(editor.ask_at("completion", path, "§", json!({})), Json::Null);
    }
    assert_eq!(editor.received, [] as [Json; 0]);
    editor.open(odd);
    assert_eq!(editor.errors(), ["a%20b/%5B%C3%A9%5D%20100%25.yaml:5 undeclared-parameter"]);
}

#[test]
fn follows_files_that_go_break_and_return_on_disk() {
    let mut editor = nested(&[]);
    editor.open("main.yaml");
    assert_eq!(editor.errors(), NONE);
    let child = editor.folder.path().join("parts/web.yaml");
    fs::remove_file(&child).unwrap();
    // The server looks by itself.
    editor.next();
    assert_eq!(editor.errors(), ["env.yaml:2 missing-file"]);
    for (bytes, errors) in [(&b"\xff\xfe"[..], &["env.yaml:2 unreadable-file"][..]), (WEB.as_bytes(), &[])] {
        fs::write(&child, bytes).unwrap();
        editor.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
        assert_eq!(editor.errors(), errors);
    }
    fs::remove_dir_all(editor.folder.path()).unwrap();
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert!(hover(&mut editor, "main.yaml", "si§ze").contains("size"));
}

#[test]
fn a_burst_of_edits_is_analysed_together() {
    let mut editor = nested(&[]);
    editor.open("parts/web.yaml");
    editor.errors();
    editor.received.clear();
    let burst: String = (0..50).map(|_| editor.change("parts/web.yaml", "{get_param: ", "{get_param: x")).collect();
    editor.write(burst.as_bytes());
    assert_eq!(editor.errors(), ["parts/web.yaml:5 undeclared-parameter"]);
    // A busy machine may pause the reader in the middle.
    assert!(editor.received.len() < 10, "{}", editor.received.len());
}

#[test]
fn malformed_messages_are_answered_and_passed_over() {
    let mut editor = nested(&[]);
    editor.open("main.yaml");
    let bad_params = framed(&json!({"method": "textDocument/didChange", "params": {"textDocument": 1}}));
    let messages: [&[u8]; 9] = [
        b"hello\n\xff\xff\r\n\r\n",
        b"Content-Length: 5\r\n\r\n{nope",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 3\r\n\r\n{\"longer\": \"than it says\"}",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 99999999999999\r\n\r\n",
        b"Content-Length: 21\r\n\r\n{\"id\":\"a\",\"method\":1}",
        bad_params.as_bytes(),
    ];
    for message in messages {
        editor.write(message);
        assert!(hover(&mut editor, "main.yaml", "si§ze").contains("size"));
    }
    let codes = Vec::from_iter(editor.received.iter().filter_map(|message| message["error"]["code"].as_i64()));
    assert_eq!(codes, [-32700, -32700, -32600, -32700, -32700, -32600]);
    assert_eq!(editor.request("textDocument/hover", json!(7))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    editor.ask("shutdown", Json::Null);
    assert_eq!(editor.exit_status(), Some(0));
}

#[test]
fn the_picture_follows_the_cursor_and_a_click_leads_to_the_text() {
    let mut editor = nested(&[]);
    editor.open("main.yaml");
    editor.open("parts/web.yaml");
    let draw = |editor: &mut Editor, path: &str, action: Json| {
        let pane = json!({"width": 800, "height": 600});
        editor
            .ask("heatscope/picture", json!({"uri": editor.uri(path), "action": action, "pane": pane, "theme": "Dark"}))
    };
    let cursor =
        |editor: &Editor, path, marked| json!({"kind": "cursor", "position": editor.at(path, marked)["position"]});
    let action = cursor(&editor, "main.yaml", "My::§Web");
    let picture = draw(&mut editor, "main.yaml", action);
    let svg = picture["svg"].as_str().unwrap();
    let selected = svg.lines().find(|line| line.starts_with("<g") && line.contains("p-selected")).unwrap();
    assert!(selected.contains("data-node=\"web\"") && !svg.contains("hunter2"), "{selected}");

    let corner = selected.split(['(', ')']).nth(1).unwrap().split(' ');
    let inside = Vec::from_iter(corner.map(|number| number.parse::<f64>().unwrap() + 10.0));
    let picture = draw(&mut editor, "main.yaml", json!({"kind": "click", "x": inside[0], "y": inside[1]}));
    assert_eq!(editor.places(&json!([picture["reveal"]])), ["main.yaml:8"]);

    let action = cursor(&editor, "parts/web.yaml", "fla§vor");
    assert_eq!(draw(&mut editor, "parts/web.yaml", action)["trail"], json!(["prod", "web"]));
}
