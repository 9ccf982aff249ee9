//! `openstack stack failures list`: a path, then indented fields. It looks like YAML, but quotes nothing.

use super::indentation;
use crate::deployment::record::{Kind, Record};

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut lines = text.lines().peekable();
    let mut previous = "";
    while let Some(line) = lines.next() {
        let heading = std::mem::replace(&mut previous, line).trim();
        let Some(resource_type) = line.trim_start().strip_prefix("resource_type: ") else { continue };
        let Some(path) = heading.strip_suffix(':') else { continue };
        let margin = indentation(line);
        let mut record = Record { kind: Kind::Failure, ..Record::default() };
        record.set("resource_path", path);
        record.set("resource_type", resource_type);
        while let Some(field) = lines.next_if(|next| indentation(next) == margin && !next.trim().is_empty()) {
            let (key, value) = field.trim().split_once(':').unwrap_or_default();
            let mut block = String::new();
            while let Some(more) = lines.next_if(|next| indentation(next) > margin || next.trim().is_empty()) {
                block.extend([more[indentation(more).min(margin + 2)..].trim_end(), "\n"]);
            }
            let block = block.trim();
            match key {
                "status" => record.set("resource_status", value),
                "status_reason" => record.set("resource_status_reason", block),
                // A failed script's own words are the real reason.
                "deploy_stderr" if !block.is_empty() && block != "None" => {
                    record.reason.extend(["\ndeploy_stderr:\n", block]);
                }
                _ => {}
            }
        }
        records.push(record);
    }
    records
}
