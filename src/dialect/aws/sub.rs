//! The variables inside `Fn::Sub`'s text.

#[derive(Debug, PartialEq)]
pub enum SubPiece<'a> {
    Text(&'a str),
    Variable(&'a str),
}

/// Splits the text at each `${name}`. `${!name}` is the text `${name}`.
pub fn sub_pieces(mut text: &str) -> Vec<SubPiece<'_>> {
    let mut pieces = Vec::new();
    while let Some((at, _)) = text.match_indices('$').find(|(at, _)| text[at + 1..].starts_with('{')) {
        let (before, after) = (&text[..at], &text[at + 2..]);
        let Some((name, rest)) = after.split_once('}') else { break };
        if let Some(literal) = after.strip_prefix('!') {
            pieces.push(SubPiece::Text(&text[..before.len() + 2]));
            text = literal;
        } else {
            pieces.extend([SubPiece::Text(before), SubPiece::Variable(name.trim())]);
            text = rest;
        }
    }
    pieces.push(SubPiece::Text(text));
    pieces
}
