//! A list as the text of a form's field: its items between commas or, where that would change them, as JSON.

use super::Value;

pub fn write(items: &[String]) -> String {
    let joined = items.join(",");
    if read(&joined) == items { joined } else { serde_json::Value::from(items).to_string() }
}

pub fn read(text: &str) -> Vec<String> {
    if let Some(items) = read_json(text) {
        return items;
    }
    if text.is_empty() { Vec::new() } else { text.split(',').map(String::from).collect() }
}

/// What a list parameter is given. Text that is no JSON list is left for the dialect to split.
pub fn given(typed: &Value) -> Value {
    let list = typed.compute(|typed| match typed.as_str().and_then(read_json) {
        Some(items) => Ok(Value::list(items.into_iter().map(Value::from))),
        None => Err(()),
    });
    list.unwrap_or_else(|()| typed.clone())
}

fn read_json(text: &str) -> Option<Vec<String>> {
    let items: Vec<serde_json::Value> = serde_json::from_str(text).ok()?;
    let text_of = |item: &serde_json::Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    Some(items.iter().map(text_of).collect())
}

/// Whether the text starts like a JSON list of strings, and is none.
pub fn is_broken_json(text: &str) -> bool {
    text.trim_start().starts_with("[\"") && read_json(text).is_none()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::analysis::{Analyzer, Request};

    #[test]
    fn uses_json_only_where_commas_will_not_do() {
        assert_eq!(write(&["a b".into(), "[::1]".into()]), "a b,[::1]");
        assert_eq!(write(&["echo a,b".into(), "c".into()]), r#"["echo a,b","c"]"#);
    }

    #[test]
    fn a_json_list_is_split_only_on_request() {
        let mut analyzer = Analyzer::default();
        analyzer.files.set("t.yaml", "heat_template_version: rocky\nparameters: {a: {type: comma_delimited_list}}");
        for (split_json_lists, length) in [(false, 2), (true, 3)] {
            let values = [("a".into(), r#"["echo a,b", "c"]"#.into())].into();
            let request = Request { root: "t.yaml".into(), values, split_json_lists, ..Request::default() };
            let root = analyzer.analyze(&request).root.unwrap();
            assert_eq!(root.parameters[0].value.as_list().unwrap().len(), length);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn reads_what_it_wrote(items in prop::collection::vec("[a1,\"\\[\\] \n]{0,4}", 0..4)) {
            prop_assert_eq!(read(&write(&items)), items);
        }
    }
}
