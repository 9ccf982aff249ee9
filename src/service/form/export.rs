//! The form as an environment file.

use serde::{Deserialize, Serialize};

use crate::checks;
use crate::eval::Origin;
use crate::service::{Query, Service};
use crate::value::Secrets;

/// Values from the form are entries; the other parameters are comments, ready to fill in.
#[derive(Serialize, Deserialize)]
pub struct ExportForm;

/// JSON is YAML that every reader takes the same way, once the characters that only YAML minds are escaped.
fn flow(value: &serde_json::Value) -> String {
    let minded = |character: char| {
        character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    let escape =
        |character: char| if minded(character) { format!("\\u{:04x}", character as u32) } else { character.into() };
    value.to_string().chars().map(escape).collect()
}

fn key(name: &str) -> String {
    if checks::edits::scalar(name) == name { name.into() } else { flow(&name.into()) }
}

impl Query for ExportForm {
    type Answer = String;

    fn answer(self, service: &mut Service) -> String {
        let Some(root) = &service.shown().root else { return String::new() };
        let mut set = String::new();
        let mut rest = String::new();
        for ((name, parameter), state) in root.template.parameters.iter().zip(&root.parameters) {
            let key = key(name);
            let winner = state.settings.first();
            // A value that its type refuses is written as it was given, so that it is not lost.
            let value = winner.map(|setting| if state.value.is_known() { &state.value } else { &setting.value });
            match value.map(|value| flow(&value.to_json(Secrets::Masked))) {
                _ if parameter.has_secret_part() || state.value.holds_secret() => {
                    rest += &format!("  # {key}: (hidden, so left out)\n")
                }
                Some(value) if winner.is_some_and(|setting| setting.origin == Origin::User) => {
                    set += &format!("  {key}: {value}\n")
                }
                Some(value) => rest += &format!("  # {key}: {value}\n"),
                None => rest += &format!("  # {key}: (needs a value)\n"),
            }
        }
        format!("parameters:{}\n{set}{rest}", if set.is_empty() { " {}" } else { "" })
    }
}
