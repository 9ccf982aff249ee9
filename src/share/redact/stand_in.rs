//! What takes the place of a secret literal in an expression, so that the template still evaluates.

use serde_json::{Value as Json, json};

use super::names::Names;
use super::outline::Outline;
use super::rewrite::PLACEHOLDER;
use crate::template::Function;

/// What the expression around a literal needs of it.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    /// Not any text will do, so only an unknown value is sure to pass.
    pub is_picky: bool,
    /// It stands in `Mappings`, where there can be no call.
    pub is_data: bool,
    /// What it is split at.
    pub delimiter: &'a str,
    /// For the text of `Fn::Sub`: the call's arguments.
    pub sub: Option<usize>,
}

/// Whether a function may fail on some texts.
pub fn is_picky(function: Function) -> bool {
    use Function as F;
    !matches!(
        function,
        F::If | F::Join | F::Sub | F::Replace | F::StrReplace | F::Base64 | F::MapMerge | F::ListConcat | F::Repeat
    )
}

/// Whether an operand, at this index or under this key, says how a function works rather than what it works on.
pub fn is_setting(function: Function, index: usize, key: &str, text: &str, hidden: &Names) -> bool {
    use Function as F;
    let is_slight = |text: &str| text.matches(char::is_alphanumeric).count() <= 3 || hidden.is_harmless(text);
    match (function, index, key) {
        (F::Join | F::Split | F::StrSplit | F::Select, 0, "") | (F::StrSplit, 2, "") | (F::Cidr, 1 | 2, "") => {
            is_slight(text)
        }
        (F::Repeat, _, "permutations") | (F::MemberListToMap, 0 | 1, "") => true,
        (F::Digest, 0, "") => ["md", "sha"].iter().any(|family| text.to_ascii_lowercase().starts_with(family)),
        // A query may spell a secret out.
        (F::Yaql, _, "expression") => {
            text.contains('$') && text.split(['\'', '"', '`']).skip(1).step_by(2).all(is_slight)
        }
        _ => false,
    }
}

impl Outline {
    /// As YAML. The `variables` of `Fn::Sub` stay, and with them the edges that they make.
    pub fn stand_in(&self, literal: usize, needs: Needs, variables: &[&str]) -> String {
        let unknown_text = format!("{PLACEHOLDER}-");
        let value: Json = if needs.sub.is_some() {
            let variables = variables.iter().chain(needs.is_picky.then_some(&"AWS::StackId"));
            variables.fold(PLACEHOLDER.to_owned(), |text, name| format!("{text}${{{name}}}")).into()
        } else if needs.is_data && !needs.delimiter.is_empty() {
            Vec::from_iter(self.text(literal).split(needs.delimiter).map(|_| PLACEHOLDER)).join(needs.delimiter).into()
        } else if needs.is_data || !needs.is_picky {
            PLACEHOLDER.into()
        } else if self.values(0, &["resources", "outputs"]).is_empty() {
            json!({"Fn::Join": ["", [unknown_text, {"Ref": "AWS::StackId"}]]})
        } else {
            json!({"list_join": ["", [unknown_text, {"get_param": "OS::stack_id"}]]})
        };
        self.0[literal].tag.iter().fold(value.to_string(), |value, tag| format!("{tag} {value}"))
    }
}
