//! Measures, wraps and shortens labels without a browser.

/// Advances of printable ASCII in hundredths of the font size: the wider of semibold Inter and Arial, which bound
/// the other fonts that the drawing names.
const ADVANCES: [u8; 95] = [
    28, 34, 48, 65, 65, 89, 73, 24, 40, 40, 55, 68, 30, 47, 30, 38, 67, 56, 63, 66, 67, 64, 65, 59, 65, 65, 34, 34, 68,
    68, 68, 62, 100, 73, 73, 75, 73, 67, 62, 78, 75, 28, 57, 73, 62, 91, 75, 78, 67, 78, 73, 67, 66, 74, 73, 101, 70,
    71, 66, 40, 38, 40, 59, 56, 50, 58, 64, 58, 64, 60, 38, 63, 62, 28, 28, 57, 28, 90, 62, 62, 63, 63, 40, 56, 38, 62,
    58, 84, 57, 58, 57, 40, 36, 40, 68,
];
const MONOSPACE_ADVANCE: u8 = 61;

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub monospace: bool,
}

impl Font {
    fn advance(self, character: char) -> f64 {
        let hundredths = match character {
            ' '..='~' | '‹' | '›' | '…' | '·' | '×' if self.monospace => MONOSPACE_ADVANCE,
            ' '..='~' => ADVANCES[character as usize - 32],
            '‹' | '›' | '·' => 42,
            '\u{80}'..='\u{3ff}' => 80,
            '\u{400}'..='\u{25ff}' | '\u{2e80}'..='\u{ffff}' => 102,
            _ => 130,
        };
        f64::from(hundredths) * self.size / 100.0
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// The length in bytes of as many of these characters as fit.
    fn fitting(self, characters: impl Iterator<Item = char>, mut room: f64) -> usize {
        let fits = |character: &char| {
            room -= self.advance(*character);
            room >= -1e-6
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }

    pub(crate) fn keep_start(self, text: &str, room: f64) -> String {
        if self.fitting(text.chars(), room) == text.len() {
            return text.to_owned();
        }
        [&text[..self.fitting(text.chars(), room - self.advance('…'))], "…"].concat()
    }

    pub(crate) fn keep_end(self, text: &str, room: f64) -> String {
        if self.fitting(text.chars(), room) == text.len() {
            return text.to_owned();
        }
        ["…", &text[text.len() - self.fitting(text.chars().rev(), room - self.advance('…'))..]].concat()
    }

    /// Lines of about equal width, broken between the words of an identifier. The last keeps the text's end.
    pub fn wrap(self, text: &str, room: f64, most_lines: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = text;
        while lines.len() + 1 < most_lines && self.fitting(rest.chars(), room) < rest.len() {
            let fitting = self.fitting(rest.chars(), room);
            let total = self.width(rest);
            let even = total / (total / room).ceil();
            let miss = |at: &usize| {
                let width = self.width(&rest[..*at]);
                let overflows = total - width > room * ((total / room).ceil() - 1.0);
                let ends_step = rest[..*at].ends_with('/');
                (overflows, !ends_step, (width - even).abs() as u32)
            };
            let at = word_starts(rest).take_while(|at| *at <= fitting).filter(|at| *at * 3 >= fitting).min_by_key(miss);
            let (line, after) = rest.split_at(at.unwrap_or(fitting));
            lines.push(line.to_owned());
            rest = after;
        }
        lines.push(self.keep_end(rest, room));
        lines
    }

    /// As [`Self::wrap`], but in up to three lines that are as near to `wanted` as whole words allow.
    pub fn wrap_narrowly(self, text: &str, wanted: f64, room: f64) -> Vec<String> {
        // A list breaks only between its entries.
        let is_break = |at: &usize| !text.contains(", ") || text[..*at].ends_with(", ");
        let starts = Vec::from_iter(word_starts(text).filter(is_break).take(16).chain([text.len()]));
        let mut best = [text.len(); 2];
        let mut least_cost = self.width(text).max(wanted);
        for (index, &first) in starts.iter().enumerate() {
            for &second in starts[index + 1..].iter().rev() {
                let widths = [&text[..first], &text[first..second], &text[second..]].map(|line| self.width(line));
                // A further line must make the text much narrower.
                let penalty = if second < text.len() { 30.0 } else { 10.0 };
                let widest = widths.into_iter().fold(0.0, f64::max);
                let cost = widest.max(0.8 * wanted) + penalty + widest / 1000.0;
                if cost < least_cost && self.width(text) > wanted {
                    least_cost = cost;
                    best = [first, second];
                }
            }
        }
        let lines = [&text[..best[0]], &text[best[0]..best[1]], &text[best[1]..]];
        if text.is_empty() || lines.iter().any(|line| self.width(line) > room) {
            return self.wrap(text, room, 3);
        }
        lines.into_iter().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }
}

pub(super) fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let starts_word = |before: char, here: char| {
        (!before.is_alphanumeric() && before != '[' && here.is_alphanumeric())
            || (before.is_lowercase() && here.is_uppercase())
            || here == '['
    };
    let pairs = text.chars().zip(text.char_indices().skip(1));
    pairs.filter(move |(before, (_, here))| starts_word(*before, *here)).map(|(_, (at, _))| at)
}

/// The first dozen names, with commas.
pub fn listed(mut names: impl Iterator<Item = String>) -> String {
    let list = Vec::from_iter(names.by_ref().take(12)).join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {} more", grouped(more)),
    }
}

/// "1 edge", "1,692 edges".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: usize) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// On one line, and cut with an ellipsis after this many characters.
pub fn shortened(text: &str, characters: usize) -> String {
    let mut words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = words.char_indices().nth(characters) {
        words.replace_range(end.., "…");
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font { size: 13.0, monospace: false };

    #[test]
    fn wraps_between_words_and_loses_nothing() {
        assert_eq!(
            FONT.wrap("ControllerServicesBaseDeployment_Step2", 190.0, 3),
            ["ControllerServicesBase", "Deployment_Step2"]
        );
        assert_eq!(FONT.wrap("Worker/ServiceRole/DefaultPolicy", 190.0, 3), ["Worker/ServiceRole/", "DefaultPolicy"]);
        assert_eq!(FONT.wrap("PreTokenGenerationFunction", 184.0, 3), ["PreTokenGeneration", "Function"]);
        assert_eq!(FONT.wrap("server", 190.0, 3), ["server"]);
    }

    #[test]
    fn every_line_fits() {
        for text in ["W".repeat(200), "網".repeat(40), "a_".repeat(90), "😀".repeat(30)] {
            let lines = FONT.wrap(&text, 150.0, 3);
            assert!(lines.len() <= 3 && lines.iter().all(|line| FONT.width(line) <= 150.001), "{lines:?}");
        }
    }

    #[test]
    fn groups_thousands() {
        assert_eq!([0, 999, 1000, 1234567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }
}
