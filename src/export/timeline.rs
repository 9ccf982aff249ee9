//! A deployment's timeline as an SVG file that stands alone.

use std::fmt::Write;

use super::svg::Theme;
use super::svg::draw::{Escaped, Px};
use crate::deployment::{Diagnosis, Row, State, duration_text};
use crate::scene::text::{Font, count};

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 24.0;
const LINE: f64 = 18.0;
const ROW: f64 = 22.0;
const BAR: f64 = 12.0;
const INDENT: f64 = 14.0;
const WIDEST_NAMES: f64 = 340.0;
/// Room after the last bar for its label.
const LABEL_ROOM: f64 = 180.0;
const FONT: Font = Font { size: 12.0, monospace: false };
const MOST_CAUSES: usize = 3;
const MOST_TICKS: u64 = 8;

/// Each bar's class, its colour in the palette, and its meaning.
const BARS: [(&str, &str, &str); 7] = [
    ("critical", "accent", "critical path"),
    ("done", "edge", "done"),
    ("failed", "error", "failed"),
    ("passed-on", "error", "failed inside"),
    ("cancelled", "warning", "cancelled"),
    ("running", "teal", "in progress"),
    ("undo", "violet", "rollback or clean-up"),
];

/// At most `most` rows, in their order: failures and the critical path, then the outermost and slowest.
pub fn outline(diagnosis: &Diagnosis, most: usize) -> Vec<&Row> {
    let rows = &diagnosis.rows;
    let mut ranked = Vec::new();
    // By depth: how much the most important row so far inside the holder matters. Lower is more.
    let mut inside: Vec<u8> = Vec::new();
    for (index, row) in rows.iter().enumerate().rev() {
        inside.resize(row.depth + 2, u8::MAX);
        let own = match row.state {
            State::Failed => 0,
            _ if row.is_critical => 1,
            _ => 2,
        };
        let rank = own.min(std::mem::replace(&mut inside[row.depth + 1], u8::MAX));
        inside[row.depth] = inside[row.depth].min(rank);
        ranked.push((rank, row.depth, u64::MAX - row.duration().unwrap_or(0), index));
    }
    ranked.sort_unstable();
    let mut is_kept = vec![false; rows.len()];
    for (.., index) in ranked.iter().take(most) {
        is_kept[*index] = true;
    }
    rows.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(row, _)| row).collect()
}

/// What stands beside a bar: how long it took and, unless all went well, what became of it.
pub fn label(row: &Row) -> String {
    let mut state = row.state.label().to_owned();
    if let Some(cause) = row.blocked_by.first() {
        let more = if row.blocked_by.len() > 1 { " and others" } else { "" };
        state = format!("blocked by {cause}{more}");
    }
    match row.duration() {
        Some(duration) if row.state == State::Complete => duration_text(duration),
        Some(duration) => format!("{}, {state}", duration_text(duration)),
        None => state,
    }
}

/// With the rows of [`outline`].
pub fn svg(diagnosis: &Diagnosis, theme: Theme, most_rows: usize) -> String {
    let rows = outline(diagnosis, most_rows);
    let name_ends = rows.iter().map(|row| row.depth as f64 * INDENT + FONT.width(&row.title));
    let left = MARGIN + name_ends.fold(0.0, f64::max).min(WIDEST_NAMES) + 20.0;
    let mut sheet = Sheet { out: String::new(), y: MARGIN + 12.0, left, span: diagnosis.span, bars: Vec::new() };
    let title = diagnosis.operation().title();
    sheet.paragraph("heading", &title, 1);
    sheet.y += 4.0;
    for cause in diagnosis.causes.iter().take(MOST_CAUSES) {
        let colon = if cause.reason.is_empty() { "" } else { ": " };
        sheet.paragraph("cause", &format!("{} failed{colon}{}", cause.path, cause.reason), 2);
    }
    if diagnosis.causes.len() > MOST_CAUSES {
        sheet.paragraph("cause", &format!("And {}.", count(diagnosis.causes.len() - MOST_CAUSES, "later failure")), 1);
    }
    sheet.paragraph("cause", &diagnosis.reason, 2);
    if let Some(saving) = diagnosis.savings.first() {
        sheet.paragraph("muted", &saving.sentence(), 2);
    }
    sheet.y += 8.0;
    sheet.axis(rows.len());
    for row in &rows {
        sheet.row(row);
    }
    sheet.y += 26.0;
    sheet.legend();
    if rows.len() < diagnosis.rows.len() {
        let hidden = count(diagnosis.rows.len() - rows.len(), "more resource");
        sheet.paragraph("muted", &format!("Not drawn: {hidden}."), 1);
    }
    for note in &diagnosis.notes {
        sheet.paragraph("muted", &note.replace('`', ""), 3);
    }
    let height = Px(sheet.y);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"timeline\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n<title>{}</title>\n<style>{}</style>\n\
         <rect class=\"backdrop\" width=\"{WIDTH}\" height=\"{height}\"/>\n{}</svg>\n",
        Escaped(&title),
        style_sheet(theme),
        sheet.out
    )
}

fn style_sheet(theme: Theme) -> String {
    if theme == Theme::Auto {
        let dark = style_sheet(Theme::Dark);
        return format!("{}@media (prefers-color-scheme: dark) {{\n{dark}}}\n", style_sheet(Theme::Light));
    }
    let mut sheet = String::from(
        "\n.timeline { font-family: Inter, -apple-system, BlinkMacSystemFont, \"Segoe UI\", Roboto, Arial, \
         \"Liberation Sans\", \"Noto Sans\", \"DejaVu Sans Condensed\", sans-serif; font-size: 12px; }\n\
         .timeline .heading { font-size: 16px; font-weight: 600; }\n.timeline .strong { font-weight: 600; }\n\
         .timeline .passed-on { fill-opacity: 0.4; }\n.timeline .done { fill-opacity: 0.55; }\n",
    );
    let parts = [
        ("text", "text"),
        (".backdrop", "card"),
        (".stripe", "canvas"),
        (".grid", "chip"),
        (".guide", "border"),
        (".muted", "muted"),
        (".cause", "error"),
    ];
    for (selector, colour) in parts {
        let _ = writeln!(sheet, ".timeline {selector} {{ fill: {}; }}", theme.colour(colour));
    }
    for (class, colour, _) in BARS {
        let _ = writeln!(sheet, ".timeline .{class} {{ fill: {}; }}", theme.colour(colour));
    }
    sheet
}

fn thickness(class: &str) -> f64 {
    if class == "undo" { BAR / 3.0 } else { BAR }
}

struct Sheet {
    out: String,
    y: f64,
    /// Where the time axis begins.
    left: f64,
    span: u64,
    /// The classes drawn so far, for the legend.
    bars: Vec<&'static str>,
}

impl Sheet {
    fn x(&self, time: u64) -> f64 {
        self.left + (WIDTH - MARGIN - LABEL_ROOM - self.left) * time as f64 / self.span.max(1) as f64
    }

    fn text(&mut self, class: &str, x: f64, y: f64, text: &str) {
        let _ = writeln!(self.out, r#"<text class="{class}" x="{}" y="{}">{}</text>"#, Px(x), Px(y), Escaped(text));
    }

    fn rect(&mut self, class: &str, [x, y, width, height]: [f64; 4], radius: f64) {
        let [x, y, width, height, radius] = [x, y, width, height, radius].map(Px);
        let _ = writeln!(
            self.out,
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
        );
    }

    /// Broken at spaces, and cut after `most_lines`.
    fn paragraph(&mut self, class: &str, text: &str, most_lines: usize) {
        let font = if class == "heading" { Font { size: 16.0, ..FONT } } else { FONT };
        let room = WIDTH - 2.0 * MARGIN;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most_lines;
            match lines.last_mut() {
                Some(line) if is_last || font.width(line) + font.width(word) + 4.0 <= room => line.extend([" ", word]),
                _ => lines.push(word.into()),
            }
        }
        for line in lines {
            self.text(class, MARGIN, self.y, &font.keep_start(&line, room));
            self.y += LINE;
        }
    }

    /// Also the stripes, which lie under the grid.
    fn axis(&mut self, rows: usize) {
        let top = self.y + if self.span > 0 { 8.0 } else { -8.0 };
        for index in (0..rows).step_by(2) {
            self.rect("stripe", [MARGIN - 6.0, top + index as f64 * ROW, WIDTH - 2.0 * MARGIN + 12.0, ROW], 3.0);
        }
        if self.span > 0 {
            let seconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].into_iter();
            let mut steps = seconds.chain((0..40).map(|doubling| 3600 << doubling)).map(|step: u64| step * 1000);
            let step = steps.find(|step| self.span / step < MOST_TICKS).unwrap_or(u64::MAX);
            for tick in 0..=self.span / step {
                let x = self.x(tick * step);
                let text = duration_text(tick * step);
                self.rect("grid", [x - 0.5, top - 3.0, 1.0, rows as f64 * ROW + 3.0], 0.0);
                self.text("muted", x - FONT.width(&text) / 2.0, self.y, &text);
            }
        }
        self.y = top;
    }

    fn row(&mut self, row: &Row) {
        let _ = writeln!(self.out, r#"<g data-node="{}" data-state="{}">"#, Escaped(&row.path), row.state.key());
        let about = [row.path.as_str(), &row.resource_type, &row.status, &row.reason];
        let about = Vec::from_iter(about.into_iter().flat_map(str::split_whitespace).take(100)).join(" ");
        let _ = writeln!(self.out, "<title>{}</title>", Escaped(&about));
        for level in 0..row.depth {
            self.rect("guide", [MARGIN + level as f64 * INDENT + 3.0, self.y, 1.0, ROW], 0.0);
        }
        let baseline = self.y + 15.0;
        let x = MARGIN + row.depth as f64 * INDENT;
        let name_class = match row.state {
            State::Failed => "strong cause",
            _ if row.is_critical => "strong",
            State::Blocked | State::NotStarted | State::Unchanged | State::Unknown => "muted",
            _ => "name",
        };
        self.text(name_class, x, baseline, &FONT.keep_end(&row.title, self.left - x - 12.0));
        let class = match row.state {
            State::Failed => "failed",
            State::PassedOn => "passed-on",
            State::Cancelled => "cancelled",
            State::InProgress if row.end.is_none() => "running",
            _ if row.is_critical => "critical",
            _ => "done",
        };
        let mut label_x = self.left + 6.0;
        let undo_start = row.undo.as_ref().and_then(|undo| undo.start);
        if let Some(end) = self.bar(class, row.start, row.end.or(row.start.and(undo_start))) {
            label_x = end + 6.0;
        }
        // Next to the second bar, the label would seem to be about that one.
        if row.undo.as_ref().and_then(|undo| self.bar("undo", undo.start, undo.end)).is_some() {
            label_x = self.x(self.span) + 12.0;
        }
        let label_class = if row.state == State::Failed { "strong cause" } else { "muted" };
        self.text(label_class, label_x, baseline, &FONT.keep_start(&label(row), WIDTH - MARGIN - label_x));
        self.out += "</g>\n";
        self.y += ROW;
    }

    /// Without a start it is a mark at its end; without an end it runs to the end of the log. Returns its right edge.
    fn bar(&mut self, class: &'static str, start: Option<u64>, end: Option<u64>) -> Option<f64> {
        let x = self.x(start.or(end)?);
        let width = (self.x(end.unwrap_or(self.span)) - x).max(3.0);
        self.rect(class, [x, self.y + (ROW - thickness(class)) / 2.0, width, thickness(class)], 2.0);
        if !self.bars.contains(&class) {
            self.bars.push(class);
        }
        Some(x + width)
    }

    fn legend(&mut self) {
        let mut x = MARGIN;
        for (class, _, meaning) in BARS {
            if self.bars.contains(&class) {
                self.rect(class, [x, self.y - 4.0 - thickness(class) / 2.0, 18.0, thickness(class)], 2.0);
                self.text("muted", x + 24.0, self.y, meaning);
                x += 24.0 + FONT.width(meaning) + 16.0;
            }
        }
        if x > MARGIN {
            self.y += LINE + 4.0;
        }
    }
}
