use serde_json::{Value as Json, json};

use super::event_lines;
use super::heat::{FAILURE, NODE, SHOP};
use crate::command_line::run;

fn heatscope(arguments: &str, input: &str) -> (i32, String, String) {
    let log = event_lines(FAILURE);
    let utf16 = Vec::from_iter(format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes));
    let files: &[(&str, &[u8])] = &[
        ("shop.yaml", SHOP.as_bytes()),
        ("node.yaml", NODE.as_bytes()),
        ("events.log", log.as_bytes()),
        ("utf16.log", &utf16),
        ("notes.txt", b"Dear all"),
        ("empty.txt", b""),
    ];
    run(files, arguments, input)
}

#[test]
fn json_names_resources_by_path() {
    let (status, output, _) = heatscope("deployment shop.yaml - --format json", &event_lines(FAILURE));
    let json: Json = serde_json::from_str(&output).unwrap();
    assert_eq!(status, 0);
    assert_eq!(json["causes"], json!(["web-tier/1/set-up.sh"]));
    assert_eq!(json["blocked"], json!(["web-tier/1/join", "dns"]));
    assert_eq!(json["critical_path"][0], "net");
    assert_eq!(json["resources"]["dns"]["blocked_by"], json["causes"]);
    let cause = &json["resources"]["web-tier/1/set-up.sh"];
    assert_eq!([&cause["status"], &cause["end"]], ["CREATE_FAILED", "2026-03-01T10:00:09Z"]);
    assert_eq!(heatscope("deployment shop.yaml utf16.log empty.txt --format json", "").1, output);
}

#[test]
fn no_format_shows_a_secret_or_obeys_the_log() {
    let hostile = event_lines(FAILURE).replace("No s3", "<script>``` \x07\u{202e} s3");
    for options in ["--format text", "--format json", "--format markdown", "--format svg", "--view dependencies"] {
        let (status, output, _) = heatscope(&format!("deployment shop.yaml - {options}"), &hostile);
        assert!(status == 0 && output.contains("web-tier/1/set-up.sh"), "{options}");
        assert!(!output.contains("s3cr3t") && !output.contains(['\x07', '\u{202e}']), "{options}");
        assert!(!output.starts_with("<svg") || !output.contains("<script"), "{options}");
        assert!(!options.ends_with("markdown") || output.contains("````text\nError"), "{output}");
    }
}

#[test]
fn a_long_name_leaves_the_bars_in_line() {
    let log = event_lines(FAILURE).replace("shop.net", &format!("shop.{}", "network".repeat(7)));
    for arguments in ["deployment -", "deployment - --all"] {
        let output = heatscope(arguments, &log).1;
        let columns = Vec::from_iter(output.lines().filter_map(|line| line.chars().position(|it| "█·".contains(it))));
        assert_eq!(columns, [columns[0]; 5], "{output}");
    }
}

#[test]
fn pictures_mark_the_cause() {
    let timeline = heatscope("deployment events.log --format svg", "").1;
    assert!(timeline.contains(r#"data-node="web-tier/1/set-up.sh" data-state="failed""#));
    let cards = heatscope("deployment shop.yaml events.log --view dependencies", "").1;
    assert!(cards.contains(r#"data-status="failed""#) && cards.contains(r#"data-status="blocked""#));
}

#[test]
fn a_long_timeline_keeps_the_cause_and_its_holders() {
    let others = String::from_iter((0..200).map(|number| format!("1 shop.other{number} CREATE_COMPLETE\n")));
    let log = event_lines(&format!("{FAILURE}\n{others}"));
    let short = heatscope("deployment -", &log).1;
    assert!(short.contains("\n      set-up.sh ") && short.contains("And 165 more resources"), "{short}");
    assert!(heatscope("deployment - --all", &log).1.contains("other199"));
}

#[test]
fn a_mistake_gets_a_message_that_says_what_to_do() {
    for (arguments, message) in [
        ("deployment shop.yaml notes.txt", "notes.txt has no events or resources of a stack"),
        ("deployment shop.yaml", "shop.yaml is a template"),
        ("deployment events.log shop.yaml", "name one template first"),
        ("deployment shop.yaml gone.log", "cannot read gone.log"),
        ("deployment events.log --operation 2", "the log has 1 operation"),
        ("deployment events.log --view architecture", "--view needs a template"),
        ("deployment events.log --parameter a=b", "these options are for a template"),
        ("deployment events.log -o events.log", "left as it is"),
        ("deployment - -", "standard input can be read only once"),
        ("graph events.log", "try `heatscope deployment"),
        ("check events.log", "try `heatscope deployment"),
    ] {
        let (status, _, errors) = heatscope(arguments, "");
        assert!(status == 2 && errors.contains(message), "{arguments}: {errors}");
    }
}

#[test]
fn check_tells_of_a_log_that_it_passes_over() {
    let log = event_lines(FAILURE);
    let (status, _, errors) = run(&[(".git/HEAD", b""), ("events.log", log.as_bytes())], "check events.log", "");
    assert!(status == 0 && errors.contains("try `heatscope deployment"), "{errors}");
}

#[test]
fn an_empty_list_of_failures_is_no_mistake() {
    let (status, output, _) = heatscope("deployment shop.yaml empty.txt", "");
    assert!(status == 0 && output.contains("prints nothing if no resource has failed"), "{output}");
}
