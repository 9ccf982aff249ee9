//! Adding and removing a deployment's logs. They are kept beside the files, so nothing that edits, compares or writes
//! files ever meets one.

use std::rc::Rc;

use super::{Action, PanelTab, Session, State};
use crate::limits::LOG_BYTES;
use crate::paste::named;
use crate::scene::View;
use crate::service::workspace::Workspace;
use crate::source::{FileMap, Text};

/// The name of a log that came from no file.
pub const PASTED_LOG: &str = "pasted.log";

impl State {
    pub(super) fn add_logs(&mut self, given: FileMap) {
        // An example is not what was deployed, though some of its names may match.
        let is_on_example = self.session.is_untouched_example();
        let mut logs = FileMap::clone(&self.session.workspace.logs);
        let mut names = Vec::new();
        for (name, text) in given {
            if !logs.values().any(|held| *held == text) {
                let name = free_name(&logs, &name);
                logs.insert(name.clone(), text);
                names.push(name);
            }
        }
        if logs.values().map(|text| text.len()).sum::<usize>() > LOG_BYTES {
            let most = LOG_BYTES >> 20;
            return self.apply(Action::warn(format!("Nothing was added: the logs would come to more than {most} MB.")));
        }
        let what = match &names[..] {
            [name] if name.starts_with("pasted") => "the pasted log".to_owned(),
            [_] => format!("the log {}", named(&names)),
            _ => format!("{} logs", names.len()),
        };
        if names.is_empty() {
            self.apply(Action::inform("That log is here already."));
        } else if is_on_example {
            let workspace = Workspace { name: names[0].clone(), logs: Rc::new(logs), ..Workspace::of_text("") };
            self.open(Session { edited: true, ..Session::new(workspace) }, format!("Opened {what}."));
        } else {
            self.step(format!("Added {what}."), |session| session.workspace.logs = Rc::new(logs));
        }
        self.show_operation(None);
        self.apply(Action::ShowPanel(PanelTab::Log));
    }

    pub(super) fn remove_logs(&mut self, names: Vec<Text>) {
        let what = if names.len() == 1 { format!("the log {}", named(&names)) } else { "the logs".to_owned() };
        self.step(format!("Removed {what}."), |session| {
            Rc::make_mut(&mut session.workspace.logs).retain(|name, _| !names.contains(name));
        });
        self.session.view.operation = None;
    }

    /// Turns to a picture that has the statuses of the whole stack.
    pub(super) fn show_operation(&mut self, operation: Option<usize>) {
        let options = &mut self.session.view;
        if options.view != View::Architecture {
            *options = options.switched_to(View::Dependencies);
        }
        options.enter(Vec::new());
        options.operation = operation;
        if options.opens_all {
            options.switch_all_stacks();
        }
        // A selection would dim the other cards.
        self.selection = None;
        self.text_in_front = false;
    }

    /// Logs that were given before their template go with it.
    pub fn pass_on_logs(&self, session: &mut Session) {
        let is_waiting = !self.session.workspace.has_files();
        if is_waiting && session.workspace.has_files() && session.workspace.logs.is_empty() {
            session.workspace.logs = self.session.workspace.logs.clone();
            session.edited |= !session.workspace.logs.is_empty();
        }
    }
}

/// `events.txt`, or else `events-2.txt` and so on.
fn free_name(logs: &FileMap, name: &Text) -> Text {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut free = name.clone();
    let mut number = 1;
    while logs.contains_key(&free) {
        number += 1;
        free = format!("{stem}-{number}{ending}").into();
    }
    free
}
