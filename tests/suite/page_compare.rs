//! What the page says about a comparison, above all about the parts that it could not compare.

use std::rc::Rc;

use heatscope::service::baseline::Baseline;
use heatscope::service::changes::{GetChanges, GetMarkdown, GetTotals};
use heatscope::service::workspace::{Workspace, changes};
use heatscope::service::{Query, Service};

const ROOT: &str = "heat_template_version: rocky
parameters: {size: {type: number, default: 1}}
resources:
  db: {type: Site::Database}
";
const DATABASE: &str = "heat_template_version: rocky\nresources:\n  primary: {type: OS::Heat::None}\n";
const ENVIRONMENT: &str = "resource_registry:\n  Site::Database: db.yaml\nparameters:\n  size: 2\n";

/// A small project, with these files put in or, if their text is empty, taken out.
fn site(edits: &[(&str, &str)]) -> Workspace {
    let files = [("site.yaml", ROOT), ("db.yaml", DATABASE), ("spare.yaml", DATABASE), ("base.yaml", ENVIRONMENT)];
    let mut site = Workspace::default();
    let held = Rc::make_mut(&mut site.files);
    held.extend(files.iter().chain(edits).map(|(path, text)| ((*path).into(), (*text).into())));
    held.retain(|_, text| !text.is_empty());
    site.request.root = "site.yaml".into();
    site.request.environments = vec!["base.yaml".into()];
    site
}

fn comparing(old: Workspace, new: &Workspace) -> Service {
    let mut service = Service::default();
    service.update(true, changes(&Rc::default(), &new.files), Some(new.request.clone()));
    let baseline = Baseline { label: String::new(), files: old.files, request: old.request, same_values: true };
    service.set_baseline(Some(Rc::new(baseline)));
    service
}

fn verdict(service: &mut Service) -> String {
    GetTotals.answer(service).unwrap().rest()
}

#[test]
fn there_is_no_change_only_if_both_versions_were_read_whole() {
    for (path, text, said, gap) in [
        ("site.yaml", "a: [", "Not compared", "old version cannot be read at `site.yaml`, line 1"),
        ("site.yaml", "apiVersion: v1\nkind: Pod", "Not compared", "old version cannot be read at `site.yaml`"),
        ("db.yaml", "a: [", "", "old version cannot be read at `db.yaml`"),
        ("base.yaml", "", "", "has no `base.yaml`"),
        ("spare.yaml", ROOT, "Not all compared", "not compared: `spare.yaml`"),
    ] {
        let mut service = comparing(site(&[(path, text)]), &site(&[]));
        let verdict = verdict(&mut service);
        assert!(verdict != "No change" && verdict.contains(said), "{path}: {verdict}");
        let gaps = GetChanges(9).answer(&mut service).unwrap().gaps;
        assert!(gaps[0].contains(gap), "{gaps:?}");
        let markdown = GetMarkdown.answer(&mut service);
        assert!(!markdown.is_ok_and(|text| text.contains("No change in meaning")), "{path}");
    }
    assert_eq!(verdict(&mut comparing(site(&[]), &site(&[]))), "No change");
}

#[test]
fn the_changes_from_before_a_broken_edit_are_stale_and_are_not_copied() {
    let mut service = comparing(site(&[]), &site(&[]));
    for path in ["site.yaml", "db.yaml", "base.yaml"] {
        service.update(false, vec![(path.into(), Some("a: [".into()))], None);
        assert_eq!(verdict(&mut service), "Stale");
        assert_eq!(GetMarkdown.answer(&mut service).unwrap_err(), "the new version cannot be read");
        service.update(false, vec![(path.into(), site(&[]).files.get(path).cloned())], None);
        assert!(GetMarkdown.answer(&mut service).is_ok());
    }
}

#[test]
fn renaming_an_environment_changes_nothing() {
    let old = site(&[("base.yaml", ""), ("common.yaml", ENVIRONMENT)]);
    assert_eq!(verdict(&mut comparing(old, &site(&[]))), "No change");
}

#[test]
fn the_heading_names_both_files() {
    let new = site(&[]).with_file_replaced(&"site.yaml".into(), "site-2.yaml", ROOT.into());
    let mut service = comparing(site(&[]), &new);
    assert_eq!(verdict(&mut service), "No change");
    assert!(GetMarkdown.answer(&mut service).unwrap().contains("Changes from `site.yaml` to `site-2.yaml`"));
}

#[test]
fn the_old_version_has_its_own_values_again_once_it_stops_sharing() {
    let mut old = site(&[]);
    old.request.values.insert("size".into(), "7".into());
    let new = site(&[]);
    let mut baseline = Baseline { label: String::new(), files: old.files, request: old.request, same_values: true };
    assert!(baseline.request_beside(&new.request, &|| new.files.clone()).values.is_empty());
    baseline.same_values = false;
    assert_eq!(baseline.request_beside(&new.request, &|| new.files.clone()).values["size"], "7");
}

#[test]
fn notes_are_folded_so_that_the_changes_stay_in_sight() {
    let root = format!("{ROOT}  a: {{type: Site::A}}\n  b: {{type: Site::B}}\n");
    let list = GetChanges(100).answer(&mut comparing(site(&[]), &site(&[("site.yaml", &root)]))).unwrap();
    assert_eq!([&*list.rows[0].label, &list.rows[1].label], ["New problems", "2 notes"]);
    assert_eq!(list.rows[1].inner.len(), 2);
}
