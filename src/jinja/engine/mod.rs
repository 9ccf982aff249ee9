//! Renders one job with minijinja, made to behave as Python's Jinja2 does on TripleO's templates.

mod mutable;
mod prepare;

use std::error::Error as _;
use std::sync::{Arc, Mutex};

use minijinja::{AutoEscape, Environment, Error, ErrorKind, OutputSpanKind, State};

use self::prepare::{FINISH, MAKE_MUTABLE, Prepared};
use super::job::{Job, Outcome, Output, Place, Segment};
use crate::limits;
use crate::source::Text;

const BYTES_PER_FUEL: usize = 64;
/// Includes, macro calls and loops inside one another, as minijinja weighs them.
const RECURSION: usize = 100;

/// What the template's callbacks have to tell.
#[derive(Default)]
struct Notes {
    needed: Option<String>,
    fuel_spent: Option<u64>,
}

/// Each of the job's sources by name; `None` if there is no such file.
type Sources = Vec<(String, Option<Prepared>)>;

pub fn render(job: &Job) -> Output {
    let prepare = |(index, (name, text)): (usize, &(Text, Option<Text>))| {
        (name.to_string(), text.as_deref().map(|text| Prepared::new(text, index == 0)))
    };
    let sources: Arc<Sources> = Arc::new(job.sources.iter().enumerate().map(prepare).collect());
    let notes = Arc::new(Mutex::new(Notes::default()));
    let environment = environment(sources.clone(), notes.clone());
    let context = mutable::from_json(&serde_json::from_str(&job.context).unwrap_or_default());
    let name = sources.first().map_or("", |(name, _)| name);
    let result = environment.get_template(name).and_then(|template| template.render_with_spans(context));
    let Notes { needed, fuel_spent } = std::mem::take(&mut *mutable::lock(&notes));
    let outcome = match (needed, result) {
        (Some(name), _) => Outcome::Needs(name.into()),
        (None, Err(error)) => failure(&error, &sources),
        (None, Ok((text, _))) if text.len() > limits::FILE_BYTES => {
            let message = format!("it gives more than {} MB", limits::FILE_BYTES >> 20);
            Outcome::Failed { message, place: Place::default(), past_limit: true }
        }
        (None, Ok((text, spans))) => {
            let segments = spans.iter().map(|span| Segment {
                output_start: span.output_range().start as u32,
                place: place(&sources, span.name(), span.source_range()),
                verbatim: span.kind() == OutputSpanKind::Raw,
            });
            Outcome::Rendered(text.into(), segments.collect())
        }
    };
    let read: usize = job.sources.iter().flat_map(|(_, text)| text).map(|text| text.len()).sum();
    let fuel_spent = fuel_spent.unwrap_or(limits::JINJA_FUEL) + ((read + job.context.len()) / BYTES_PER_FUEL) as u64;
    Output { outcome, fuel_spent }
}

fn environment(sources: Arc<Sources>, notes: Arc<Mutex<Notes>>) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_debug(true);
    environment.set_fuel(Some(limits::JINJA_FUEL));
    environment.set_recursion_limit(RECURSION);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_filter(MAKE_MUTABLE, mutable::adopt);
    let finished = notes.clone();
    environment.add_function(FINISH, move |state: &State| {
        mutable::lock(&finished).fuel_spent = state.fuel_levels().map(|(spent, _)| spent);
        ""
    });
    environment.set_loader(move |name| match sources.iter().find(|(own, _)| own == name) {
        Some((_, source)) => Ok(source.as_ref().map(|source| source.text.clone())),
        None => {
            // The attempt that follows is charged for the same work.
            *mutable::lock(&notes) = Notes { needed: Some(name.into()), fuel_spent: Some(0) };
            Err(Error::from(ErrorKind::BadInclude))
        }
    });
    environment
}

fn place(sources: &Sources, name: &str, range: std::ops::Range<usize>) -> Place {
    let source = sources.iter().position(|(own, _)| own == name).unwrap_or_default();
    let original = |offset| sources[source].1.as_ref().map_or(0, |source| source.original_offset(offset));
    Place { source: source as u32, start: original(range.start), end: original(range.end) }
}

/// An error inside an include is wrapped in one for each file on the way. The innermost has the cause and its place.
fn failure(error: &Error, sources: &Sources) -> Outcome {
    let chain = || std::iter::successors(Some(error), |&error| error.source()?.downcast_ref());
    let cause = chain().last().unwrap_or(error);
    let place =
        chain().filter_map(|error| Some(place(sources, error.name()?, error.range()?))).last().unwrap_or_default();
    let past_limit = cause.kind() == ErrorKind::OutOfFuel;
    let message = match cause.detail() {
        _ if past_limit => format!("it takes more than {} steps", limits::JINJA_FUEL),
        Some(detail) => detail.into(),
        None => cause.kind().to_string(),
    };
    Outcome::Failed { message, place, past_limit }
}
