//! A log that is fit to send.

use serde_json::{Map, Value};

use super::nesting::is_own;
use super::read;
use super::record::Kind;
use super::time::Time;
use crate::analysis::Analysis;
use crate::source::HashSet;

/// The log written anew, one JSON object a line, with its secrets masked. It gives the same diagnosis.
///
/// Blanking the text itself would miss a secret that a table wraps or JSON escapes, and would keep what nothing
/// vouches for: the commands in a pasted terminal, and the properties in AWS's events.
#[inline(never)]
pub fn masked_log(text: &str, analysis: &Analysis) -> String {
    let records = read::records(text);
    let own = records.iter().filter(|record| is_own(record));
    let stack_ids: HashSet<&str> = own.map(|record| record.physical_id.as_str()).collect();
    let mut masked = String::new();
    for record in &records {
        let leads_to_stack =
            record.resource_type == super::record::AWS_STACK || stack_ids.contains(record.physical_id.as_str());
        let fields = [
            ("stack_name", record.stack.as_str()),
            (if record.is_dotted { "resource_path" } else { "resource_name" }, &record.name),
            ("resource_type", &record.resource_type),
            ("physical_resource_id", if leads_to_stack { &record.physical_id } else { "" }),
        ];
        let mut object = Map::new();
        let (time_key, time) = match record.kind {
            Kind::Event => ("event_time", record.time),
            Kind::Failure => ("failure_time", None),
            Kind::Listed | Kind::Unsure => ("updated_time", None),
        };
        object.insert(time_key.into(), time.map(Time::text).unwrap_or_default().into());
        object.insert("resource_status".into(), record.status.as_str().into());
        for (key, text) in fields.into_iter().filter(|(_, text)| !text.is_empty()) {
            object.insert(key.into(), analysis.secrets.mask(text).into());
        }
        if !record.reason.is_empty() {
            object.insert("resource_status_reason".into(), analysis.secrets.mask_reason(&record.reason).into());
        }
        masked.extend([&Value::Object(object).to_string(), "\n"]);
    }
    masked
}
