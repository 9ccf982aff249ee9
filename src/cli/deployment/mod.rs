//! `heatscope deployment`.

mod json;
mod markdown;
mod text;
mod wording;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::input::{self, Inputs};
use super::png::png;
use super::{Verdict, output, terminal};
use crate::analysis::Analysis;
use crate::deployment::{Diagnosis, Log, decode_leniently, is_empty, is_log};
use crate::dialect::VERSION_KEYS;
use crate::export::svg::{Theme, svg};
use crate::export::timeline;
use crate::limits;
use crate::scene::text::count;
use crate::scene::{Composer, Pane, View, ViewOptions, causes_to_show};

/// Rows of a timeline, without `--all`.
const MOST_TEXT_ROWS: usize = 40;
const MOST_DRAWN_ROWS: usize = 100;

type NamedText = (String, String);

#[derive(Args)]
#[command(
    override_usage = "heatscope deployment [OPTIONS] [TEMPLATE] <LOG>...",
    after_help = "Exit status: 0 the log was read, whatever it tells, 1 the template cannot be read, 2 bad usage or \
        no log."
)]
pub struct Explain {
    /// The template, if you have it, then what your client printed: events, resources or failures. - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    /// Which of the log's operations, from 1 for the oldest [default: the last]
    #[arg(long, value_name = "NUMBER")]
    operation: Option<usize>,
    /// [default: by the output file's extension, otherwise text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw this view, with each resource's status on its card, instead of the timeline
    #[arg(long, value_enum)]
    view: Option<Drawing>,
    /// Cut no list or timeline short; with --view, open every nested stack
    #[arg(long)]
    all: bool,
    /// The colours of an SVG or a PNG
    #[arg(long, value_enum, default_value_t)]
    theme: Theme,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Svg,
    Png,
}

#[derive(Clone, Copy, ValueEnum)]
enum Drawing {
    Dependencies,
    Architecture,
}

impl Explain {
    pub fn run(self) -> Verdict {
        input::check_standard_input(self.files.iter().map(PathBuf::as_path).chain(self.inputs.paths()))?;
        let (template, texts) = self.read_files()?;
        let log = Log::read(&Vec::from_iter(texts.iter().map(|(name, text)| (name.as_str(), text.as_str()))))?;
        let operations = log.operations().len();
        if self.operation.is_some_and(|number| number == 0 || number > operations) {
            return Err(format!("the log has {}; --operation counts from 1", count(operations, "operation")));
        }
        let analysis = self.analyze(template)?;
        let diagnosis = log.diagnose(self.operation.map(|number| number - 1), analysis.as_ref());
        self.write(&diagnosis, analysis.as_ref())?;
        if let Some(analysis) = analysis.filter(|analysis| analysis.root.is_none()) {
            output::tell(&terminal::problems(&analysis));
            return Ok(false);
        }
        Ok(true)
    }

    /// The template, if the first file is no log, and each log's name and text.
    fn read_files(&self) -> Result<(Option<&Path>, Vec<NamedText>), String> {
        let mut template = None;
        let mut texts = Vec::new();
        for (index, path) in self.files.iter().enumerate() {
            let may_be_template = index == 0 && self.files.len() > 1;
            if may_be_template && !path.is_file() && !input::is_stream(path) {
                template = Some(path.as_path());
                continue;
            }
            // A stream gives its text only once, and `input` keeps it for the analysis.
            let text = if may_be_template && input::is_stream(path) { input::read(path)? } else { read_log(path)? };
            if may_be_template && !is_log(&text) && !is_empty(&text) {
                template = Some(path.as_path());
            } else if !is_log(&text) && VERSION_KEYS.iter().any(|key| text.lines().take(20).any(|it| it.contains(key)))
            {
                return Err(format!("{} is a template; name one template first, and then the logs", path.display()));
            } else {
                texts.push((input::workspace_name(path), text));
            }
        }
        Ok((template, texts))
    }

    fn analyze(&self, template: Option<&Path>) -> Result<Option<Analysis>, String> {
        if template.is_none() && self.inputs.deployment.is_none() {
            if self.inputs.describes_root() {
                return Err("these options are for a template; name it before the logs".into());
            }
            return Ok(None);
        }
        self.inputs.analyze(&self.inputs.template(template)?).map(Some)
    }

    fn write(&self, diagnosis: &Diagnosis, analysis: Option<&Analysis>) -> Result<(), String> {
        let path = self.output.as_deref();
        if let Some(path) = path.filter(|path| self.files.iter().any(|file| is_same_file(file, path))) {
            return Err(format!("{} is an input, so it is left as it is; give -o another name", path.display()));
        }
        let text = match self.format() {
            Format::Svg => self.picture(diagnosis, analysis)?,
            Format::Png => return output::write_image(path, &png(&self.picture(diagnosis, analysis)?)?),
            _ if self.view.is_some() => return Err("--view is for a picture; use --format svg or png".into()),
            Format::Text => text::text(diagnosis, self.most(MOST_TEXT_ROWS)),
            Format::Markdown => markdown::markdown(diagnosis, self.most(MOST_TEXT_ROWS)),
            Format::Json => terminal::escape_json_controls(format!("{:#}\n", json::json(diagnosis))),
        };
        output::write(path, &text)
    }

    fn picture(&self, diagnosis: &Diagnosis, analysis: Option<&Analysis>) -> Result<String, String> {
        let view = match self.view {
            None => return Ok(timeline::svg(diagnosis, self.theme, self.most(MOST_DRAWN_ROWS))),
            Some(Drawing::Dependencies) => View::Dependencies,
            Some(Drawing::Architecture) => View::Architecture,
        };
        let Some(analysis) = analysis.filter(|analysis| analysis.root.is_some()) else {
            return Err("--view needs a template that can be read; name it before the logs".into());
        };
        let mut options = ViewOptions { view, opens_all: self.all, ..ViewOptions::default() };
        options.open_ways_to(&causes_to_show(diagnosis));
        let mut composer = Composer::default();
        let mut draft = composer.draft(analysis, &options);
        draft.show_statuses(diagnosis);
        Ok(svg(&composer.arrange(draft, Pane::default()), self.theme, None))
    }

    fn most(&self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(match output::extension(self.output.as_deref()).as_str() {
            "json" => Format::Json,
            "md" => Format::Markdown,
            "svg" => Format::Svg,
            "png" => Format::Png,
            _ if self.view.is_some() => Format::Svg,
            _ => Format::Text,
        })
    }
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

fn read_log(path: &Path) -> Result<String, String> {
    let failed = |error: io::Error| format!("cannot read {}: {error}", path.display());
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(failed)?) };
    let mut bytes = Vec::new();
    source.take(limits::LOG_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limits::LOG_BYTES {
        return Err(format!("cannot read {}: it is larger than {} MB", path.display(), limits::LOG_BYTES >> 20));
    }
    Ok(decode_leniently(&bytes))
}
