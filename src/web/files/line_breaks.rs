//! The editor knows only `\n`, and a file keeps the line breaks that it came with, even if they are mixed.

/// A run of line breaks that an edit left alone.
pub struct KeptBreaks {
    /// The index of the first, among the old text's line breaks and among the new text's.
    pub old_index: usize,
    pub new_index: usize,
    pub count: usize,
}

/// The editor's text with the old one's line breaks. A new break is like the one before it.
pub fn restore(old: &str, edited: String, kept: &[KeptBreaks]) -> String {
    if !old.contains('\r') {
        return edited;
    }
    let mut breaks = Vec::new();
    let mut bytes = old.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\r' => breaks.push(if bytes.next_if_eq(&b'\n').is_some() { "\r\n" } else { "\r" }),
            b'\n' => breaks.push("\n"),
            _ => {}
        }
    }
    let mut text = String::new();
    let mut ending = breaks[0];
    let mut kept = kept.iter().peekable();
    for (index, line) in edited.split_inclusive('\n').enumerate() {
        let Some(line) = line.strip_suffix('\n') else { return text + line };
        while kept.next_if(|run| run.new_index + run.count <= index).is_some() {}
        let old_break = kept.peek().and_then(|run| breaks.get(run.old_index + index.checked_sub(run.new_index)?));
        ending = old_break.copied().unwrap_or(ending);
        text += line;
        // Otherwise the two breaks would read as one.
        text += if ending == "\n" && text.ends_with('\r') { "\r\n" } else { ending };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untouched_lines_keep_their_endings() {
        let old = "a\r\nb\nc\rd\n";
        for (edited, kept, expected) in [
            ("ax\nb\nc\ndx\ne", &[[0, 0, 3], [3, 3, 1]][..], "ax\r\nb\nc\rdx\ne"),
            ("a\nnew\nb\nc\nd\n", &[[0, 0, 1], [1, 2, 3]], "a\r\nnew\r\nb\nc\rd\n"),
            ("b\nc\nd\n", &[[0, 0, 0], [1, 0, 3]], "b\nc\rd\n"),
            ("a\nb\nc\n\n", &[[0, 0, 3], [3, 3, 1]], "a\r\nb\nc\r\r\n"),
            ("x\ny\n", &[], "x\r\ny\r\n"),
        ] {
            let kept = kept.iter().map(|&[old_index, new_index, count]| KeptBreaks { old_index, new_index, count });
            assert_eq!(restore(old, edited.into(), &Vec::from_iter(kept)), expected);
        }
    }
}
