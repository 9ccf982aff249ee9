//! Template text as GitHub's Markdown, in which it stays text.

use crate::export::{code_span, harmless};

/// A longer list in a cell is folded.
const MOST_OPEN: usize = 5;

/// On one line.
pub fn prose(text: &str) -> String {
    Vec::from_iter(text.split_whitespace().map(word)).join(" ")
}

/// Keeps the paragraphs, and the lines that look like the items of a list.
pub fn paragraphs(text: &str) -> String {
    let mut out = String::new();
    let mut gap = "";
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        let item = line.strip_prefix("- ").or(line.strip_prefix("* "));
        if !out.is_empty() {
            out += gap;
        }
        let line = prose(item.unwrap_or(line));
        // At the start of a line these would make a heading, a rule or a list.
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let (number, rest) = line.split_at(digits);
        let starts_block =
            if digits == 0 { rest.starts_with(['-', '+', '=', ':']) } else { rest.starts_with(['.', ')']) };
        out.extend([if item.is_some() { "- " } else { "" }, number, if starts_block { "\\" } else { "" }, rest]);
        gap = "\n";
    }
    out
}

fn word(word: &str) -> String {
    // No escape keeps GitHub from making a link, a mention, an emoji or a formula of these.
    let is_active = word.contains(['@', '$', '#']) || word.contains("://") || word.matches(':').count() > 1;
    if is_active || word.to_ascii_lowercase().contains("www.") {
        return code_span(word);
    }
    let mut out = String::new();
    for (at, character) in word.char_indices() {
        let is_inside_word =
            || word[..at].ends_with(char::is_alphanumeric) && word[at + 1..].starts_with(char::is_alphanumeric);
        if "\\`*[]<>&~".contains(character) || (character == '_' && !is_inside_word()) {
            out.push('\\');
        }
        out.push(harmless(character));
    }
    out
}

/// Items for one cell. `summary` stands for many, until the reader opens it.
pub fn folded(items: &[String], separator: &str, summary: &str) -> String {
    let all = items.join(separator);
    if items.len() <= MOST_OPEN { all } else { format!("<details><summary>{summary}</summary>{all}</details>") }
}

/// A column with nothing in it is left out.
pub fn table<const N: usize>(titles: [&str; N], rows: &[[String; N]]) -> String {
    let columns = Vec::from_iter((0..N).filter(|column| rows.iter().any(|row| !row[*column].is_empty())));
    let line = |cells: [&str; N]| {
        // A bar ends a cell even inside a code span.
        let cells = Vec::from_iter(columns.iter().map(|column| cells[*column].replace('|', "\\|")));
        format!("| {} |", cells.join(" | "))
    };
    let mut lines = vec![line(titles), line(["---"; N])];
    lines.extend(rows.iter().map(|row| line(row.each_ref().map(String::as_str))));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_makes_no_markup() {
        assert_eq!(prose("a_b  _c_\n*d* <img> [e](f) `g`"), r"a_b \_c\_ \*d\* \<img\> \[e\](f) \`g\`");
        assert_eq!(prose("@me https://a.example :smile: $x$ #1"), "`@me` `https://a.example` `:smile:` `$x$` `#1`");
        assert_eq!(paragraphs("\na\n===\n\n\n1. b\n- c\n- - d\n"), "a\n\\===\n\n1\\. b\n- c\n- \\- d");
    }

    #[test]
    fn a_table_keeps_its_cells() {
        let row = [code_span("a|b"), String::new(), prose("c|d")];
        assert_eq!(table(["A", "B", "C"], &[row]), "| A | C |\n| --- | --- |\n| `a\\|b` | c\\|d |");
    }
}
