//! Seeded properties of the analysis over generated templates.

use heatscope::analysis::Analysis;
use heatscope::export::report::report;
use heatscope::value::Secrets;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::project::{HOT, Project};

const SECRET: &str = "zq7secret";

fn expression() -> impl Strategy<Value = String> {
    let leaves = [
        "a",
        "'a,b'",
        "''",
        "1",
        "null",
        "true",
        "[a, b]",
        "{a: b}",
        "{get_param: text}",
        "{get_param: list}",
        "{get_param: map}",
        "{get_param: [map, a]}",
    ];
    #[rustfmt::skip]
    let forms = [
        "[@, #]", "{a: @, k: #}", "{list_join: [',', [@, #]]}", "{list_join: [@, #]}", "{str_split: [',', @]}", "{str_split: [@, #, 0]}",
        "{str_replace: {template: @, params: {a: #}}}", "{str_replace_vstrict: {template: a b, params: {get_param: map}}}", "{map_merge: [@, #]}",
        "{map_replace: [@, {keys: {a: #}}]}", "{map_replace: [@, {values: #}]}", "{list_concat: [@, #]}", "{list_concat_unique: [[@], [#]]}", "{filter: [[@], #]}",
        "{repeat: {for_each: {a: @}, template: #}}", "{contains: [@, #]}", "{if: [is_a, @, #]}", "[{if: [is_a, @]}, #]", "{digest: [md5, @]}",
        "{make_url: {host: @, query: {q: #}}}", "{get_param: [map, @]}", "{yaql: {expression: $.data.x, data: {x: @, y: #}}}",
    ];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 12, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, first, second)| form.replace('@', &first).replace('#', &second))
    })
}

fn template(expression: &str, extra: &str) -> String {
    format!(
        "{HOT}parameters:\n  text: {{type: string{extra}}}\n  list: {{type: comma_delimited_list{extra}}}\n  map: {{type: json{extra}}}
conditions:\n  is_a: {{equals: [{{get_param: text}}, a]}}\noutputs:\n  o:\n    value: {expression}\n"
    )
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_known_without_a_value_holds_for_any_value(expression in expression(), text in "a|b|a,b|", withheld in 0..3usize) {
        let template = template(&expression, "");
        let mut values = vec![("text", text.as_str()), ("list", "a,c"), ("map", r#"{"a": "b"}"#)];
        let whole = Analysis::of_text(&template, &values);
        values.remove(withheld);
        let partial = Analysis::of_text(&template, &values);
        prop_assert!(whole.has_errors() || !partial.has_errors());
        let output = |analysis: &Analysis| analysis.root.as_ref().unwrap().outputs[0].value.clone();
        prop_assert!(whole.has_errors() || output(&partial).equals(&output(&whole)).possible(), "{} against {}", output(&partial), output(&whole));
    }

    #[test]
    fn secrets_never_reach_the_report(expression in expression(), withheld in 0..4usize) {
        let map = format!(r#"{{"a": "{SECRET}", "{SECRET}": []}}"#);
        let values = [("text", SECRET), ("list", SECRET), ("map", &map)];
        let values: Vec<_> = values.into_iter().enumerate().filter(|(index, _)| *index != withheld).map(|(_, value)| value).collect();
        let report = report(&Analysis::of_text(&template(&expression, ", hidden: true"), &values), Secrets::Masked).to_string();
        prop_assert!(!report.contains("q7secre"), "{report}");
    }

    #[test]
    fn every_prefix_is_analysed_with_spans_inside_the_text(expression in expression(), cut in any::<prop::sample::Index>()) {
        let whole = template(&expression, ", description: é");
        let text = &whole[..whole.floor_char_boundary(cut.index(whole.len()))];
        let analysis = Analysis::of_text(text, &[]);
        prop_assert!(analysis.root.is_some() || analysis.has_errors());
        prop_assert!(analysis.diagnostics.iter().all(|problem| text.get(problem.span.range()).is_some()));
    }
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_reused_analyzer_gives_what_a_fresh_one_gives(edits in prop::collection::vec((0..4usize, 0..4usize), 1..10)) {
        let holder = |kind: &str| format!("{HOT}resources: {{r: {{type: {kind}}}}}\noutputs: {{o: {{value: {{get_attr: [r, o]}}}}}}");
        let leaf = |value: &str| format!("{HOT}parameters: {{p: {{type: string, default: d}}}}\noutputs: {{o: {{value: {value}}}}}");
        let group = "OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: My::Leaf}}";
        let versions = [
            ("middle.yaml", [holder("leaf.yaml"), holder("My::Leaf"), holder(group), holder("main.yaml")]),
            ("leaf.yaml", [leaf("{get_param: p}"), leaf("{get_file: text.txt}"), leaf("{get_param: p}").replace(", default: d", ""), "[".into()]),
            ("env.yaml", ["", "parameter_defaults: {p: e}", "resource_registry: {My::Leaf: leaf.yaml}", "resource_registry: {My::Leaf: leaf.yaml}\nparameter_defaults: {p: f}"].map(String::from)),
            ("text.txt", ["1", "2", "3", "4"].map(String::from)),
        ];
        let main = holder("middle.yaml");
        let mut files = vec![("main.yaml", main.as_str())];
        files.extend(versions.iter().map(|(path, texts)| (*path, texts[0].as_str())));
        let mut reused = Project::new(&files);
        reused.analyze();
        for (file, version) in edits {
            files[file + 1].1 = &versions[file].1[version];
            reused.analyzer.files.set(files[file + 1].0, files[file + 1].1);
            prop_assert_eq!(reused.report(), Project::new(&files).report());
        }
    }
}
