//! Random stacks, deployed by a small model of an engine, and printed in each format.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

#[derive(Clone, Debug)]
struct Resource {
    /// Earlier resources, and whether it takes a value from each.
    waits: Vec<(usize, bool)>,
    /// Seconds from when it could start until it does.
    delay: u64,
    seconds: u64,
}

fn stack() -> impl Strategy<Value = Vec<Resource>> {
    let waits = prop::collection::vec((0..100usize, prop::bool::weighted(0.3)), 0..3);
    prop::collection::vec((waits, 0..2u64, 0..4u64), 2..12).prop_map(|all| {
        let mut resources = Vec::new();
        for (index, (waits, delay, seconds)) in all.into_iter().enumerate() {
            let waits = waits.into_iter().filter_map(|(other, is_data)| Some((other.checked_rem(index)?, is_data)));
            resources.push(Resource { waits: waits.collect(), delay, seconds });
        }
        resources
    })
}

fn template(resources: &[Resource]) -> Analysis {
    let mut template = json!({"heat_template_version": "2021-04-16"});
    for (index, resource) in resources.iter().enumerate() {
        let names = |wanted| resource.waits.iter().filter(move |wait| wait.1 == wanted).map(|it| format!("r{}", it.0));
        let values = Vec::from_iter(names(true).map(|name| json!({"get_resource": name})));
        template["resources"][format!("r{index}")] =
            json!({"type": "OS::Heat::None", "depends_on": Vec::from_iter(names(false)), "properties": {"v": values}});
    }
    Analysis::of_text(&template.to_string(), &[])
}

/// When each resource ends, if it starts. `without` is a link to leave out.
fn deploy(resources: &[Resource], failing: Option<usize>, without: Option<(usize, usize)>) -> Vec<Option<u64>> {
    let mut ends: Vec<Option<u64>> = Vec::new();
    for (index, resource) in resources.iter().enumerate() {
        let mut waits = resource.waits.iter().map(|wait| wait.0).filter(|other| without != Some((*other, index)));
        let ready =
            waits.try_fold(0, |ready, other| if failing == Some(other) { None } else { Some(ends[other]?.max(ready)) });
        ends.push(ready.map(|ready| ready + resource.delay + resource.seconds));
    }
    ends
}

/// Each event's second, name, status and reason.
type Event = (u64, String, &'static str, &'static str);

fn events(resources: &[Resource], failing: Option<usize>) -> Vec<Event> {
    let mut events = vec![(0, "s".to_owned(), "CREATE_IN_PROGRESS", "Stack CREATE started")];
    for (index, end) in deploy(resources, failing, None).into_iter().enumerate() {
        let Some(end) = end else { continue };
        events.push((end - resources[index].seconds, format!("r{index}"), "CREATE_IN_PROGRESS", "state changed"));
        events.push(match failing == Some(index) {
            true => (end, format!("r{index}"), "CREATE_FAILED", "Error: it's \"é\" | {no}"),
            false => (end, format!("r{index}"), "CREATE_COMPLETE", "state changed"),
        });
    }
    events.sort_by_key(|event| event.0);
    let last = events[events.len() - 1].0;
    events.push(match failing {
        Some(_) => (last, "s".into(), "CREATE_FAILED", "Resource CREATE failed: Error"),
        None => (last, "s".into(), "CREATE_COMPLETE", "Stack CREATE completed successfully"),
    });
    events
}

fn in_each_format(events: &[Event]) -> [String; 4] {
    let mut lines = String::new();
    let mut table = String::from("| resource_name | resource_status | resource_status_reason | event_time |\n");
    let mut objects = Vec::new();
    for (second, name, status, reason) in events {
        let time = format!("2026-03-01T10:00:{second:02}Z");
        let path = if name == "s" { "s".into() } else { format!("s.{name}") };
        lines += &format!("{} [{path}]: {status}  {reason}\n", time.replace('T', " "));
        table += &format!("| {name} | {status} | {reason} | {time} |\n");
        objects.push(json!({
            "resource_name": name, "resource_status": status, "resource_status_reason": reason, "event_time": time,
        }));
    }
    [lines, table, format!("{:#}", json!(objects)), serde_yaml::to_string(&objects).unwrap()]
}

fn number(path: &str) -> usize {
    path[1..].parse().unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_format_and_order_gives_the_cause_and_what_it_blocks(resources in stack(), pick in 0..100usize) {
        let failing = pick % resources.len();
        let analysis = template(&resources);
        let mut events = events(&resources, Some(failing));
        let texts = in_each_format(&events);
        let diagnosis = diagnose(&[&texts[0]], Some(&analysis));
        let ends = deploy(&resources, Some(failing), None);
        prop_assert_eq!(causes(&diagnosis), [format!("r{failing}")]);
        let blocked = Vec::from_iter(paths(&diagnosis, State::Blocked).into_iter().map(number));
        prop_assert_eq!(blocked, Vec::from_iter((0..ends.len()).filter(|index| ends[*index].is_none())));
        prop_assert_eq!(&diagnose(&[&texts[1], &texts[2]], Some(&analysis)), &diagnosis);
        events.reverse();
        for text in texts.iter().chain(&in_each_format(&events)) {
            prop_assert_eq!(&diagnose(&[text], Some(&analysis)), &diagnosis, "{}", text);
        }
    }

    #[test]
    fn the_order_within_a_second_does_not_matter(resources in stack(), keys in prop::collection::vec(0..100u8, 30)) {
        let mut keyed = Vec::from_iter(events(&resources, None).into_iter().zip(keys));
        keyed.sort_by_key(|(event, key)| (event.0, *key));
        let jumbled = Vec::from_iter(keyed.into_iter().map(|(event, _)| event));
        let diagnosis = diagnose(&[&in_each_format(&jumbled)[0]], None);
        prop_assert_eq!(diagnosis.operations.len(), 1);
        prop_assert_eq!(diagnosis.rows.len(), resources.len());
        for row in &diagnosis.rows {
            prop_assert_eq!((row.state, row.duration()), (State::Complete, Some(resources[number(&row.path)].seconds * 1000)));
        }
    }

    #[test]
    fn savings_are_what_deploying_again_gives(resources in stack()) {
        let diagnosis = diagnose(&[&in_each_format(&events(&resources, None))[0]], Some(&template(&resources)));
        let finish = |without| deploy(&resources, None, without).into_iter().flatten().max().unwrap();
        let on_path = diagnosis.critical_path.iter().map(|path| &resources[number(path)]);
        prop_assert_eq!(on_path.map(|resource| resource.delay + resource.seconds).sum::<u64>(), finish(None));
        let mut expected = std::collections::BTreeSet::new();
        for (index, resource) in resources.iter().enumerate() {
            for (other, _) in &resource.waits {
                let saved = finish(None) - finish(Some((*other, index)));
                if saved > 0 && !resource.waits.contains(&(*other, true)) {
                    expected.insert((*other, index, saved * 1000));
                }
            }
        }
        let found = diagnosis.savings.iter().map(|it| (number(&it.prerequisite), number(&it.dependent), it.milliseconds));
        prop_assert_eq!(std::collections::BTreeSet::from_iter(found), expected);
    }

    #[test]
    fn a_text_that_is_cut_anywhere_invents_no_cause(resources in stack(), from in 0..400usize, length in 0..3000usize) {
        let analysis = template(&resources);
        for text in in_each_format(&events(&resources, Some(0))) {
            let piece = &text[text.floor_char_boundary(from)..text.floor_char_boundary(from + length)];
            if let Ok(log) = Log::read(&[("log", piece)]) {
                let diagnosis = log.diagnose(None, Some(&analysis));
                prop_assert!(causes(&diagnosis).iter().all(|cause| cause.ends_with("r0")), "{}", piece);
            }
        }
    }
}
