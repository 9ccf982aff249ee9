//! The values of Heat's functions: known, partly known and secret.

use crate::project::Project;

const DECLARATIONS: &str = "
parameters:
  text: {type: string, default: 'a,b'}
  tree: {type: json, default: {k: [10, {deep: true}]}}
  unset: {type: string}
  secret: {type: string, default: hunter2, hidden: true}
  vault: {type: json, default: {user: {pin: '1234'}}, hidden: true}
conditions:
  always: true
  open: {equals: [{get_param: unset}, x]}
resources:
  server: {type: OS::Nova::Server, properties: {flavor: small}}
";

fn project(expression: &str) -> Project {
    Project::hot(&format!("{DECLARATIONS}outputs:\n  o:\n    value: {expression}"))
}

#[track_caller]
fn expect_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(project(expression).output(), *expected, "{expression}");
    }
}

#[test]
fn known_values() {
    expect_values(&[
        ("{get_param: [tree, k, '1', deep]}", "true"),
        ("{get_param: [tree, k, -2]}", "10"),
        ("{get_param: [tree, absent]}", r#""""#),
        ("{list_join: ['-', [a, null], '', [{b: 1, a: 2}]]}", r#""a--{\"a\": 2, \"b\": 1}""#),
        ("{str_split: [',', {get_param: text}, '-1']}", r#""b""#),
        ("{str_replace: {template: 'AB A', params: {A: AB, AB: true}}}", r#""True AB""#),
        ("{map_merge: [{a: 1, b: 1}, null, {a: 2}]}", "{a: 2, b: 1}"),
        ("{map_replace: [{a: x, b: y}, {keys: {a: c}, values: {y: 1}}]}", r#"{c: "x", b: 1}"#),
        ("{list_concat_unique: [[1, a], [true, a, 2]]}", r#"[1, "a", 2]"#),
        ("{list_concat_unique: [[0, {a: 1, b: 2}], [-0.0, {b: 2.0, a: true}]]}", "[0, {a: 1, b: 2}]"),
        ("{filter: [[a], [a, b]]}", r#"["b"]"#),
        ("{contains: [b, abc]}", "true"),
        ("{repeat: {for_each: {X: [a, b], Y: [c, d]}, template: XY}}", r#"["ac", "ad", "bc", "bd"]"#),
        (
            "{repeat: {for_each: {X: [a, b], Y: [c, d]}, template: {X: Y}, permutations: false}}",
            r#"[{a: "c"}, {b: "d"}]"#,
        ),
        ("{digest: [MD5, abc]}", r#""900150983cd24fb0d6963f7d28e17f72""#),
        (
            "{make_url: {scheme: http, host: '::1', port: 80, path: a b, query: {q: x/y z}}}",
            r#""http://[::1]:80/a%20b?q=x/y+z""#,
        ),
        ("[1, {if: [{not: always}, 2]}, {a: {if: [false, 3]}}]", "[1, {}]"),
    ]);
}

#[test]
fn everything_around_an_unknown_is_still_evaluated() {
    expect_values(&[
        (
            "{make_url: {scheme: http, host: {get_attr: [server, first_address]}, port: 8000}}",
            "http://‹server.first_address›:8000",
        ),
        ("{list_join: ['/', [{get_param: unset}, {get_param: text}]]}", "‹unset›/a,b"),
        ("{map_merge: [{id: {get_resource: server}}, {n: 1}]}", "{id: ‹server›, n: 1}"),
        ("{repeat: {for_each: {X: [a, {get_param: unset}]}, template: X!}}", r#"["a!", ‹unset›!]"#),
        ("{if: [open, 1, 2]}", "‹1 or 2›"),
        ("{if: [open, 1, 1]}", "1"),
        ("{if: [{or: [open, always]}, 1, 2]}", "1"),
        ("{if: [{equals: [{get_param: unset}, true]}, 1, 2]}", "2"),
        ("{contains: [a, [{get_param: unset}, a]]}", "true"),
    ]);
}

#[test]
fn an_item_that_may_be_absent_makes_positions_unknown() {
    let value = project("{repeat: {for_each: {X: [a, {if: [open, b]}]}, template: X}}").output();
    assert!(value.starts_with("‹repeat"), "{value}");
}

#[test]
fn values_built_from_a_secret_are_masked_and_their_neighbours_are_not() {
    expect_values(&[
        ("{str_replace: {template: 'pw=X', params: {X: {get_param: secret}}}}", "pw=******"),
        ("{str_split: [t, {get_param: secret}]}", "******"),
        ("{get_param: [vault, user, pin]}", "******"),
        ("{map_merge: [{a: 1}, {get_param: vault}]}", "******"),
        ("{map_merge: [{a: 1}, {b: {get_param: secret}}]}", "{a: 1, b: ******}"),
        ("{map_replace: [{a: 1}, {keys: {a: {get_param: secret}}}]}", "******"),
        ("{repeat: {for_each: {X: [{get_param: secret}]}, template: [X, y, {X: 1}]}}", "******"),
        ("{if: [open, {get_param: secret}, 1]}", "‹****** or 1›"),
    ]);
}

#[test]
fn failures_name_the_function_and_never_a_secret() {
    for expression in [
        "{«list_join»: [',', [1]]}",
        "{«map_merge»: [{get_param: secret}]}",
        "{«str_split»: [',', {get_param: secret}, 5]}",
        "{«str_replace_strict»: {template: x, params: {get_param: vault}}}",
        "{«digest»: [{get_param: secret}, x]}",
        "{«make_url»: {host: {get_resource: server}, port: 70000}}",
    ] {
        let message = project(expression).error("function-failed");
        assert!(!message.contains("hunter2") && !message.contains("user`"), "{message}");
    }
}

#[test]
fn each_version_has_its_own_functions() {
    let in_version = |version: &str, expression: &str| {
        Project::of(&format!("heat_template_version: {version}\noutputs:\n  o:\n    value: {expression}"))
    };
    assert_eq!(in_version("2013-05-23", "{Fn::Select: [1, [a, b]]}").output(), r#""b""#);
    assert_eq!(
        in_version("2013-05-23", "{Fn::MemberListToMap: [K, V, [.member.0.K=a, .member.0.V=b]]}").output(),
        r#"{a: "b"}"#
    );
    assert_eq!(in_version("2015-10-15", "{map_merge: [{a: 1}]}").output(), "{map_merge: [{a: 1}]}");
    assert!(in_version("2015-10-15", "{«Fn::Select»: [1, [a, b]]}").error("function-unavailable").contains("removed"));
    in_version("rocky", "{«if»: [true, 1]}").error("function-arguments");
    in_version("2015-04-30", "{«str_replace»: {template: X, params: {X: []}}}").error("function-failed");
}
