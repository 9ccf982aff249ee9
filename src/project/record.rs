//! A deployment as a request remembers it. The page only carries the record along, so it needs no code to read one.

use super::Deployment;

impl Deployment {
    /// One line of JSON. It is in saved workspaces, links and zips, so later releases must read it.
    pub fn record(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// An empty record gives one without a name.
    pub fn recorded(record: &str) -> Self {
        if record.is_empty() { Self::default() } else { serde_json::from_str(record).unwrap_or_default() }
    }

    /// The record with only what a request does not say itself: no name, and no values.
    pub fn bare_record(record: &str) -> String {
        let Self { roles, networks, config_env, .. } = Self::recorded(record);
        let bare = Self { roles, networks, config_env, ..Self::default() };
        if bare == Self::default() { String::new() } else { bare.record() }
    }
}
