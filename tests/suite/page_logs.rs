//! What the page's worker answers about a deployment's logs.

use std::rc::Rc;

use heatscope::internals::{Extras, Snapshot, link};
use heatscope::scene::Pane;
use heatscope::service::deployment::{ExportTimeline, GetLogReport, GetLogSummary, GetTimeline};
use heatscope::service::pasted::IsStray;
use heatscope::service::picture::GetScene;
use heatscope::service::sharing::{Export, Format, MakeLink};
use heatscope::service::workspace::{Workspace, changes, logs};
use heatscope::service::{Query, Service};
use heatscope::source::FileMap;

const MAIN: &str = include_str!("../browser/fixtures/logs/main.yaml");
const NODE: &str = include_str!("../browser/fixtures/logs/node.yaml");
const EVENTS: &str = include_str!("../browser/fixtures/logs/events.txt");
const UPDATE: &str = include_str!("../browser/fixtures/logs/update.txt");
const SECRET: &str = "swordfish";

fn map(texts: &[(&str, &str)]) -> FileMap {
    texts.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect()
}

fn site() -> Workspace {
    Workspace::suggested("", map(&[("main.yaml", MAIN), ("node.yaml", NODE)]))
}

fn service(workspace: &Workspace, logs: &[(&str, &str)]) -> Service {
    let mut service = Service::default();
    service.update(true, changes(&Rc::default(), &workspace.files), Some(workspace.request.clone()));
    service.update_logs(changes(&Rc::default(), &Rc::new(map(logs))));
    service
}

#[test]
fn the_report_has_the_cause_with_its_line_and_values() {
    let report = GetLogReport(None).answer(&mut service(&site(), &[("events.txt", EVENTS)]));
    let [cause] = &report.causes[..] else { panic!("{report:?}") };
    assert_eq!((&*cause.path, &*cause.place.as_ref().unwrap().path), ("web/1/server", "node.yaml"));
    assert!(cause.inputs.iter().any(|input| input.value.contains("m1.huge")));
    let blocked = &report.groups[0].entries[0];
    assert_eq!((&*blocked.path, &*blocked.remark), ("announce", "blocked by web/1/server"));
}

#[test]
fn the_last_operation_is_shown_unless_another_is_chosen() {
    let mut service = service(&site(), &[("events.txt", EVENTS), ("update.txt", UPDATE)]);
    assert!(GetLogSummary(None).answer(&mut service).unwrap().causes.is_empty());
    assert_eq!(GetLogSummary(Some(0)).answer(&mut service).unwrap().causes[0].path(), "web/1/server");
    service.update_logs(vec![("update.txt".into(), None)]);
    assert_eq!(GetLogReport(None).answer(&mut service).operations.len(), 1);
}

#[test]
fn a_log_that_cannot_be_read_is_named_and_hides_no_other() {
    let report = GetLogReport(None).answer(&mut service(&site(), &[("bad.json", "[{"), ("events.txt", EVENTS)]));
    assert_eq!((report.causes.len(), report.refusals.len()), (1, 1));
    assert!(report.refusals[0].contains("bad.json"));
}

#[test]
fn no_answer_or_export_has_a_hidden_value() {
    let mut service = service(&site(), &[("events.txt", EVENTS)]);
    let options = heatscope::scene::ViewOptions { opens_all: true, open: vec!["web/1".into()], ..Default::default() };
    GetScene { options, listing: Default::default(), pane: Some(Pane::default()), subject: 0 }.answer(&mut service);
    let export = Export { format: Format::Svg, dark: false, selection: None, by_cursor: false };
    for answer in [
        export.answer(&mut service),
        ExportTimeline { operation: None, dark: false }.answer(&mut service).unwrap(),
        format!("{:?}", GetLogReport(None).answer(&mut service)),
        format!("{:?}", GetTimeline::default().answer(&mut service)),
    ] {
        assert!(answer.contains("takes ******") && !answer.contains(SECRET), "{answer}");
    }
}

#[test]
fn a_link_holds_a_log_only_if_it_is_ticked_and_then_masked() {
    let workspace = site();
    let mut service = service(&workspace, &[("events.txt", EVENTS), ("update.txt", UPDATE)]);
    let mut sent = |ticked: &[&str]| {
        let snapshot =
            Snapshot { files: (*workspace.files).clone(), request: workspace.request.clone(), ..Snapshot::default() };
        let extras = Extras { logs: ticked.iter().map(|name| (*name).into()).collect(), ..Extras::default() };
        let made = MakeLink { snapshot, extras }.answer(&mut service);
        assert_eq!(made.contents.logs.len(), 2);
        link::decode(&made.code.unwrap()).unwrap().logs
    };
    assert!(sent(&[]).is_empty());
    let logs = sent(&["events.txt"]);
    assert_eq!(logs.len(), 1);
    assert!(!logs["events.txt"].contains(SECRET));
    let received = GetLogReport(None).answer(&mut self::service(&workspace, &[("events.txt", &logs["events.txt"])]));
    assert!(received.causes[0].reason.ends_with("takes ******"));
}

#[test]
fn a_long_timeline_is_cut_to_what_matters_and_can_be_filtered() {
    let mut log = "2026-03-01 10:00:00Z [big]: CREATE_IN_PROGRESS  Stack CREATE started\n".to_owned();
    for (time, status) in [("01", "IN_PROGRESS"), ("09", "COMPLETE")] {
        for number in 0..1000 {
            let status = if number == 999 && time == "09" { "FAILED" } else { status };
            log += &format!("2026-03-01 10:00:{time}Z [big.disk{number}]: CREATE_{status}  no room\n");
        }
    }
    let mut service = service(&Workspace::of_text(""), &[("big.log", &log)]);
    let timeline = GetTimeline::default().answer(&mut service);
    assert_eq!((timeline.rows.len(), timeline.left_out), (200, 800));
    assert!(timeline.rows.iter().any(|row| row.path == "disk999"));
    let filtered = GetTimeline { filter: "DISK87".into(), ..GetTimeline::default() }.answer(&mut service);
    assert_eq!((filtered.rows.len(), filtered.left_out), (11, 0));
}

#[test]
fn a_folder_keeps_its_own_logs_and_a_zip_gives_back_the_workspaces() {
    let folder = map(&[("main.yaml", MAIN), ("old/events.txt", EVENTS)]);
    let given = map(&[("update.txt", UPDATE)]);
    let mut zipped = folder.clone();
    logs::put(&mut zipped, &given);
    assert_eq!(logs::take(&mut zipped, false), given);
    assert_eq!(zipped, folder);
    assert_eq!(logs::take(&mut zipped, true), map(&[("old/events.txt", EVENTS)]));
}

#[test]
fn only_text_that_is_clearly_no_template_is_stray() {
    let is_stray = |text: &str| IsStray(text.into()).answer(&mut Service::default()).is_some();
    assert!(is_stray("Dear all,\nthe stack failed again.") && is_stray("INFO nova: [req-1] a: b: c\nERROR nova: x"));
    assert!(!is_stray(MAIN) && !is_stray(&MAIN.replace("\n    ", "\n").replace("\n  ", "\n")));
    assert!(!is_stray(include_str!("../browser/fixtures/review/site.diff")));
}

#[test]
fn of_logs_without_times_the_one_pasted_last_is_shown() {
    let sam = |stack: &str| format!("UPDATE_ROLLBACK_COMPLETE   AWS::CloudFormation::Stack   {stack}   -");
    let mut service = service(&site(), &[("pasted.log", &sam("first")), ("pasted-2.log", &sam("second"))]);
    assert!(GetLogSummary(None).answer(&mut service).unwrap().title.starts_with("Update of second"));
}
