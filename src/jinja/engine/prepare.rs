//! Additions to a source before minijinja reads it, and the way back to the source's own offsets.

use minijinja::machinery::{Token, tokenize};

/// The filter that the value of every `set` goes through.
pub const MAKE_MUTABLE: &str = "_mutable";
/// The function that a template calls last, to report the fuel that it has spent.
pub const FINISH: &str = "_finish";

pub struct Prepared {
    pub text: String,
    /// Where each addition ends in `text`, and where it stands in the source.
    additions: Vec<(usize, usize)>,
}

impl Prepared {
    pub fn new(source: &str, is_outermost: bool) -> Self {
        let mut prepared = Self { text: String::new(), additions: Vec::new() };
        let mut copied = 0;
        let mut add = |at: usize, addition: &str| {
            prepared.text.push_str(&source[copied..at]);
            prepared.text.push_str(addition);
            prepared.additions.push((prepared.text.len(), at));
            copied = at;
        };
        let closer = format!(")|{MAKE_MUTABLE}");
        for (start, end) in assigned_values(source) {
            add(start, "(");
            add(end, &closer);
        }
        if is_outermost {
            // Jinja drops one line break at the end, and must still find it there.
            let body = source.strip_suffix('\n').map_or(source, |body| body.strip_suffix('\r').unwrap_or(body));
            add(body.len(), if body.ends_with('{') { " " } else { "" });
            add(body.len(), &format!("{{{{{FINISH}()}}}}"));
        }
        prepared.text.push_str(&source[copied..]);
        prepared
    }

    pub fn original_offset(&self, offset: usize) -> u32 {
        let passed = self.additions.partition_point(|(end, _)| *end <= offset);
        let (end, at) = passed.checked_sub(1).map_or((0, 0), |last| self.additions[last]);
        let next = self.additions.get(passed).map_or(usize::MAX, |(_, at)| *at);
        (at + offset - end).min(next) as u32
    }
}

/// The bytes from `=` to the end of the value in each `{% set name = value %}`.
fn assigned_values(source: &str) -> Vec<(usize, usize)> {
    let mut values = Vec::new();
    let mut statement = Vec::new();
    for (token, span) in tokenize(source, false, Default::default()).map_while(Result::ok) {
        match token {
            Token::BlockStart => statement.clear(),
            Token::BlockEnd if matches!(statement.first(), Some((Token::Ident("set"), _))) => {
                // A filter before any `=` makes it the form that captures a block.
                let sign = statement.iter().find(|(token, _)| matches!(token, Token::Assign | Token::Pipe));
                if let (Some((Token::Assign, start)), Some((_, end))) = (sign, statement.last()) {
                    values.extend((start < end).then_some((*start, *end)));
                }
            }
            _ => statement.push((token, span.end_offset as usize)),
        }
    }
    values
}
