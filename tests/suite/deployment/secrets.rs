use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

const TEMPLATE: &str = r#"heat_template_version: 2021-04-16
parameters:
  password: {type: string, hidden: true, default: 'p@ss''w"ö&rd/9\z Q7'}
  token: {type: string, hidden: true, default: Kq83hdPw0ZmxT61vBn47}
  rate: {type: string, hidden: true, default: 'up50%41down'}
  word: {type: string, hidden: true, default: databases}
resources:
  net: {type: OS::Heat::None}
"#;

/// As it is shown. `diagnose` checks that a link gives the same.
fn shown(reason: &str) -> String {
    let event = serde_json::json!({
        "resource_name": "net", "resource_status": "CREATE_FAILED", "resource_status_reason": reason,
        "event_time": "2026-03-01T10:00:00Z",
    });
    let analysis = analysis(&[("shop.yaml", TEMPLATE)]);
    let reason = diagnose(&[&event.to_string()], Some(&analysis)).causes.remove(0).reason;
    assert!(masked_log(&event.to_string(), &analysis).contains(&serde_json::json!(reason).to_string()));
    reason
}

#[test]
fn a_secret_is_masked_however_it_is_escaped_or_wrapped() {
    for spelling in [
        r#"p@ss\'w"ö&rd/9\\z Q7"#,
        r#"p@ss\'w"\xc3\xb6&rd/9\\z Q7"#,
        r#"p@ss'w\\\"\\u00f6\\u0026rd\\/9\\\\z Q7"#,
        "p%40ss%27w%22%C3%B6%26rd%2F9%5Cz%20Q7",
        "p%40ss%27w%22%c3%b6%26rd%2f9%5cz+Q7",
        r"p@ss&#x27;w&quot;&#246;&amp;rd/9\z Q7",
        "Kq83hdPw0\n    ZmxT61vBn47",
        "up50%2541down",
    ] {
        assert_eq!(shown(&format!("Refused '{spelling}' twice")), "Refused '******' twice", "{spelling}");
    }
}

#[test]
fn a_secret_is_masked_anywhere_in_base64() {
    for user in ["", "a:", "ab:", "abc:"] {
        let encoded = STANDARD.encode(format!("{user}Kq83hdPw0ZmxT61vBn47\n"));
        assert_eq!(shown(&format!("Basic {} failed", encoded.trim_end_matches('='))), "Basic ****** failed");
    }
}

#[test]
fn a_secret_is_masked_where_the_engine_cut_the_reason() {
    assert_eq!(shown("Bad token=Kq83hdPw0Z"), "Bad token=******");
    assert_eq!(shown("Bad token=Kq83hdPw0Z..."), "Bad token=******...");
}

#[test]
fn ordinary_words_stay() {
    for reason in ["100% of the data bases & disks are full", "Cannot reach the database"] {
        assert_eq!(shown(reason), reason);
    }
}

#[test]
fn a_command_between_two_failures_is_no_part_of_a_reason() {
    let failure = |name: &str| event_lines(&format!("1 shop.{name} CREATE_FAILED Error: resources.{name}: No"));
    let text = [&failure("net"), "  room\n[me@host ~]$ ./retry --password hunter2\n", &failure("disk")].concat();
    assert_eq!(diagnose(&[&text], None).causes[0].reason, "Error: resources.net: No\n  room");
}
