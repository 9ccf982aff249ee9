//! The page's link and the worker's engine together, without a browser.

use std::cell::RefCell;
use std::rc::Rc;

use heatscope::internals::link;
use heatscope::service::form::{Control, ExportForm, GetForm, GetNames, Scope};
use heatscope::service::overview::{GetOverview, Status};
use heatscope::service::project::GetEffect;
use heatscope::service::sharing::{Export, Format};
use heatscope::service::workspace::Workspace;
use heatscope::web::link::Link;
use heatscope::web::protocol::{Listed, Message, Question, Responder, decode, encode};
use heatscope::web::state::{Action, Edit, Session, State, Theme};
use proptest::prelude::*;

struct Page {
    state: State,
    link: Link,
    worker: Responder,
    in_flight: Option<Message>,
}

type Answers<T> = Rc<RefCell<Vec<T>>>;

impl Page {
    fn new(text: &str) -> Self {
        let state = State::new(Session::new(Workspace::of_text(text)), Theme::System);
        Self { state, link: Link::default(), worker: Responder::default(), in_flight: None }
    }

    fn watch<Q: Listed>(&mut self, query: Q) -> Answers<Q::Answer> {
        let (answers, id) = (Answers::default(), self.link.new_id());
        let seen = answers.clone();
        self.link.watch(id, Question::of(&query), Rc::new(move |bytes| seen.borrow_mut().extend(bytes.map(decode))));
        answers
    }

    fn ask<Q: Listed>(&mut self, query: Q) -> Q::Answer {
        let answers = self.watch(query);
        self.settle();
        answers.take().pop().unwrap()
    }

    fn write(&mut self, text: &str) {
        self.state.apply(Action::Type(Edit {
            path: "template.yaml".into(),
            text: text.into(),
            kept: text.len(),
            is_undo: false,
        }));
    }

    fn send(&mut self) {
        self.in_flight = self.in_flight.take().or_else(|| self.link.next_message(&self.state.session));
    }

    fn work(&mut self) {
        let Some(message) = self.in_flight.take() else { return };
        self.worker.accept(decode(&encode(&message)));
        self.worker.answer(&mut |reply| {
            let deliveries = self.link.receive(reply, &self.state.session);
            deliveries.into_iter().for_each(|(receiver, answer)| receiver(answer.as_deref()));
        });
    }

    fn settle(&mut self) {
        self.work();
        self.send();
        self.work();
    }
}

fn template(resources: usize) -> String {
    let resources: String = (0..resources).map(|index| format!("  r{index}: {{type: OS::Heat::None}}\n")).collect();
    format!("heat_template_version: rocky\nresources:\n{resources}")
}

#[test]
fn an_answer_that_has_not_changed_is_not_sent_again() {
    let mut page = Page::new(&template(1));
    let answers = page.watch(GetOverview(Vec::new()));
    page.settle();
    page.write(&(template(1) + "# a comment"));
    page.settle();
    assert_eq!(answers.borrow().len(), 1);
}

#[test]
fn files_sent_in_advance_are_answered_for_once_and_not_sent_again() {
    let mut page = Page::new(&template(1));
    let answers = page.watch(GetOverview(Vec::new()));
    page.settle();
    page.write(&template(3));
    let advance = page.link.advance_message(&page.state.session).unwrap();
    page.worker.accept(advance);
    page.send();
    assert!(page.in_flight.as_ref().unwrap().files.is_empty());
    page.write(&template(4));
    assert!(page.link.advance_message(&page.state.session).is_none());
    page.settle();
    assert_eq!(Vec::from_iter(answers.borrow().iter().map(|overview| overview.resources)), [1, 4]);
}

#[test]
fn broken_yaml_keeps_the_last_good_analysis_until_the_text_is_emptied() {
    let mut page = Page::new(&template(2));
    page.settle();
    for (text, status, resources) in [("a: [", Status::Stale, 2), ("a: [[", Status::Stale, 2), ("", Status::Empty, 0)] {
        page.write(text);
        let overview = page.ask(GetOverview(Vec::new()));
        assert_eq!((overview.status, overview.resources), (status, resources));
    }
}

const SECRET: &str = "heat_template_version: rocky
parameters:
  key: {type: string, hidden: true, default: hunter2, constraints: [allowed_values: [hunter2, hunter3]]}
";

#[test]
fn the_form_and_its_export_never_hold_a_hidden_value() {
    for typed in [None, Some("hunter3"), Some("hunter4")] {
        let mut page = Page::new(SECRET);
        page.state.apply(Action::SetValues(vec![("key".into(), typed.map(String::from))]));
        let form = page.ask(whole_form());
        let shown = format!("{form:?} {}", page.ask(ExportForm));
        assert!(shown.contains("key") && !shown.contains("hunter"), "{shown}");
    }
}

#[derive(Clone, Debug)]
enum Step {
    Write(usize),
    Send,
    Work,
    Crash,
}

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 100, failure_persistence: None, rng_seed, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_the_timing_no_stale_answer_arrives_and_the_last_one_does(steps in prop::collection::vec(
        prop_oneof![(1..4usize).prop_map(Step::Write), Just(Step::Send), Just(Step::Work), Just(Step::Crash)], 0..30,
    )) {
        let (mut page, mut written) = (Page::new(&template(1)), 1);
        let answers = page.watch(GetOverview(Vec::new()));
        for step in steps {
            let before = answers.borrow().len();
            match step {
                Step::Write(resources) => {
                    written = resources;
                    page.write(&template(resources));
                }
                Step::Send => page.send(),
                Step::Work => page.work(),
                Step::Crash => {
                    (page.worker, page.in_flight) = Default::default();
                    page.link.restart();
                }
            }
            prop_assert!(answers.borrow()[before..].iter().all(|overview| overview.resources == written));
        }
        page.settle();
        prop_assert_eq!(answers.borrow().last().unwrap().resources, written);
    }

    #[test]
    fn an_exported_value_reads_back_as_it_was_typed(typed in "(yes|0644|1:30|~|null|\\PC{0,8}|[\\x00-\\xa0\u{2028}\u{feff}]{0,8})") {
        let mut page = Page::new("heat_template_version: rocky\nparameters:\n  'on': {type: string}\n");
        page.state.apply(Action::SetValues(vec![("on".into(), Some(typed.clone()))]));
        let exported = heatscope::internals::parse_yaml(Default::default(), &page.ask(ExportForm)).root.unwrap();
        prop_assert_eq!(exported.get("parameters").unwrap().get("on").unwrap().as_str(), Some(typed.as_str()));
    }
}

#[test]
fn a_typed_secret_stays_masked_when_the_text_stops_hiding_it() {
    let mut page = Page::new("heat_template_version: rocky\nparameters:\n  key: {type: string, hidden: true}\n");
    let names = page.ask(GetNames).parameters;
    page.state.apply(Action::LearnParameters(names));
    page.state.apply(Action::SetValues(vec![("key".into(), Some("hunter2".into()))]));
    page.write(
        "heat_template_version: rocky\nparameters:\n  key: {type: string}\noutputs: {o: {value: {get_param: key}}}",
    );
    for _ in 0..2 {
        let form = page.ask(whole_form());
        assert_eq!(form.groups[0].1[0].control, Control::Secret);
        let report = page.ask(Export { format: Format::Report, dark: false, selection: None, by_cursor: false });
        let link = link::decode(&page.ask(page.state.link()).code.unwrap());
        let shown = format!("{form:?} {report} {link:?} {}", page.ask(ExportForm));
        assert!(!shown.contains("hunter"), "{shown}");
        let names = page.ask(GetNames).parameters;
        page.state.apply(Action::LearnParameters(names));
    }
}

fn whole_form() -> GetForm {
    GetForm { stack: Vec::new(), search: String::new(), scope: Scope::All, limit: 99 }
}

#[test]
fn deprecated_parameters_come_last() {
    let mut page = Page::new(
        "heat_template_version: rocky
parameter_groups: [{label: deprecated, parameters: [old]}]
parameters: {old: {type: string}, new: {type: string}}",
    );
    let groups = page.ask(whole_form()).groups;
    let firsts = Vec::from_iter(groups.iter().take(2).map(|(label, fields)| (&**label, &*fields[0].name)));
    assert_eq!(firsts, [("", "new"), ("deprecated", "old")]);
}

#[test]
fn an_environment_is_told_by_what_it_changes() {
    let mut page = Page::new(
        "heat_template_version: rocky
parameters: {big: {type: boolean, default: false}}
resources: {disk: {type: OS::Heat::None, condition: {get_param: big}}}",
    );
    for (path, text, effect) in [
        ("a.yaml", "parameters: {big: true}", "`a.yaml` changes 1 parameter and 1 resource: `big` and `disk`."),
        ("b.yaml", "parameters: {big: true}", "`b.yaml` changes nothing in this stack."),
    ] {
        page.state.apply(Action::Add {
            files: [(path.into(), text.into())].into(),
            apply: true,
            notice: String::new(),
        });
        assert_eq!(page.ask(GetEffect(path.into())).unwrap(), effect);
    }
}
