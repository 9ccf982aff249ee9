//! Why a deployment failed and where its time went, from what the user's own client printed.
//!
//! [`Log::read`] turns texts into records (`read`), finds the place of each in the tree of stacks (`roots`,
//! `nesting`), and divides them into operations (`order`, `runs`). [`Log::diagnose`] plays one operation into a tree
//! beside the template (`replay`), and judges it (`failures`, `unstarted`, `critical`).

mod critical;
mod describe;
mod diagnosis;
mod error_path;
mod failures;
mod masked;
mod nesting;
mod notes;
mod order;
mod read;
mod reason;
mod recognise;
mod record;
mod replay;
mod roots;
mod runs;
mod status;
mod time;
mod tree;
mod unstarted;
mod waits;

use self::describe::Describer;
pub use self::diagnosis::{
    Cause, Diagnosis, Input, Operation, Outcome, Place, Row, Saving, State, Undo, duration_text,
};
pub use self::error_path::error_path;
pub use self::masked::masked_log;
use self::nesting::{Addresses, Entry};
pub use self::recognise::{decode_leniently, is_log};
use self::record::Kind;
use self::runs::Run;
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::limits;

const KNOWN_LOGS: &str = "heatscope reads what these print: `openstack stack event list`, `resource list`, `failures \
    list` and `create --wait`; `aws cloudformation describe-stack-events` and `describe-stack-resources` as JSON or \
    YAML; `sam deploy` and `cdk deploy`.";

/// The operations in one or more texts.
#[derive(Debug)]
pub struct Log {
    /// Never empty.
    runs: Vec<Run>,
    addresses: Addresses,
    /// About all the operations.
    notes: Vec<String>,
}

impl Log {
    /// Merges texts, each given with a name for messages. The error is a sentence for the user.
    #[inline(never)]
    pub fn read(texts: &[(&str, &str)]) -> Result<Self, String> {
        if texts.iter().map(|(_, text)| text.len()).sum::<usize>() > limits::LOG_BYTES {
            return Err(format!("The logs are larger than {} MB. Give only the last events.", limits::LOG_BYTES >> 20));
        }
        let mut all = Vec::new();
        for (name, text) in texts {
            let mut records = read::records(text);
            if records.is_empty() && text.lines().any(recognise::is_aws_text_or_table) {
                return Err(format!(
                    "{name} was printed with `--output text` or `--output table`, which heatscope cannot read. Run the \
                     command again with `--output json`."
                ));
            }
            if records.is_empty() && !is_empty(text) {
                return Err(format!("{name} has no events or resources of a stack. {KNOWN_LOGS}"));
            }
            // Neither changes a resource.
            records.retain(|record| !matches!(status::action(&record.status), "SIGNAL" | "REVIEW"));
            all.push(records);
        }
        let mut notes = Vec::new();
        leave_out_other_clocks(&mut all, texts, &mut notes);
        roots::name_stacks(&mut all, &mut notes);
        let (entries, addresses) = nesting::place(all);
        let (events, listed): (Vec<Entry>, _) = entries.into_iter().partition(|it| it.record.kind == Kind::Event);
        let mut runs = runs::divide(order::merge(events, &addresses), listed, &addresses);
        if runs.is_empty() {
            runs.push(Run::default());
        }
        Ok(Self { runs, addresses, notes })
    }

    /// Oldest first, and never empty.
    pub fn operations(&self) -> Vec<Operation> {
        self.runs.iter().map(Run::summary).collect()
    }

    /// Of the operation with this index, or else of the last. Of several stacks, the template's is preferred.
    #[inline(never)]
    pub fn diagnose(&self, operation: Option<usize>, analysis: Option<&Analysis>) -> Diagnosis {
        let root = analysis.and_then(|analysis| analysis.root.as_deref());
        let shown = operation.filter(|index| *index < self.runs.len()).unwrap_or_else(|| self.last_run_of(root));
        let run = &self.runs[shown];
        let mut tree = replay::replay(run, &self.addresses, root);
        let causes = failures::judge(&mut tree, run);
        let mut pace = critical::Pace::default();
        if let Some(analysis) = analysis {
            unstarted::add(&mut tree, run, analysis);
            pace = critical::pace(&tree, run, analysis, causes.first().copied());
        }
        let describer = Describer::new(&tree, analysis, run.start());
        let mut operations = self.operations();
        for operation in &mut operations {
            operation.stack = describer.mask(&operation.stack);
        }
        Diagnosis {
            operations,
            shown,
            reason: if causes.is_empty() { describer.reason(&run.reason) } else { String::new() },
            rows: describer.rows(&pace.path),
            causes: causes.iter().map(|cause| describer.cause(*cause)).collect(),
            critical_path: pace.path.iter().map(|node| describer.paths[*node].clone()).collect(),
            savings: pace.needless.iter().map(|wait| describer.saving(wait)).collect(),
            span: run.end().zip(run.start()).map_or(0, |(end, start)| end.since(start)),
            notes: [self.notes.clone(), notes::notes(&tree, run, &describer.paths)].concat(),
        }
    }

    /// The last operation on the stack that has the most resources of the template.
    fn last_run_of(&self, template: Option<&Stack>) -> usize {
        let mut shared = vec![0; self.addresses.all.len() + 1];
        for address in &self.addresses.all {
            if template.is_some_and(|stack| stack.template.resources.contains_key(address.dotted.as_str())) {
                shared[address.root] += 1;
            }
        }
        (0..self.runs.len()).max_by_key(|run| shared[self.runs[*run].root]).unwrap_or_default()
    }
}

/// What a client prints if it has nothing to list.
pub fn is_empty(text: &str) -> bool {
    matches!(text.trim_start_matches('\u{feff}').trim(), "" | "[]")
}

/// Events with dates, with only a time of day, and with no time cannot be put in one order. The best are kept.
fn leave_out_other_clocks(all: &mut [Vec<record::Record>], texts: &[(&str, &str)], notes: &mut Vec<String>) {
    let clock = |records: &[record::Record]| {
        let events = records.iter().filter(|record| record.kind == Kind::Event);
        events.map(|event| event.time.map(time::Time::has_date)).max()
    };
    let best = all.iter().filter_map(|records| clock(records)).max();
    for (records, (name, _)) in all.iter_mut().zip(texts) {
        if clock(records).is_some() && clock(records) != best {
            records.retain(|record| record.kind != Kind::Event);
            notes.push(format!("The events of {name} are left out: their times cannot be matched with the others'."));
        }
    }
}
