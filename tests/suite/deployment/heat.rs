use heatscope::deployment::Outcome;

use super::*;

pub const SHOP: &str = "heat_template_version: 2021-04-16
parameters:
  password: {type: string, hidden: true, default: s3cr3t-Tr0ub4dor-and-a-horse}
resources:
  net: {type: OS::Heat::None}
  web-tier:
    type: OS::Heat::ResourceGroup
    depends_on: net
    properties:
      count: 2
      resource_def: {type: node.yaml, properties: {index: '%index%', password: {get_param: password}}}
  dns: {type: OS::Heat::None, depends_on: web-tier}
  disk: {type: OS::Heat::None}
";
pub const NODE: &str = "heat_template_version: 2021-04-16
parameters:
  index: {type: string}
  password: {type: string}
conditions:
  is_first: {equals: [{get_param: index}, '0']}
resources:
  port: {type: OS::Heat::None}
  set-up.sh:
    type: OS::Heat::None
    depends_on: port
    properties:
      role: {if: [is_first, leader, follower]}
      password: {get_param: password}
  join: {type: OS::Heat::None, depends_on: set-up.sh}
";
pub const FAILURE: &str = "
    0 shop CREATE_IN_PROGRESS Stack CREATE started
    0 shop.net CREATE_IN_PROGRESS
    2 shop.net CREATE_COMPLETE
    2 shop.web-tier CREATE_IN_PROGRESS
    2 shop.web-tier CREATE_IN_PROGRESS Stack CREATE started
    3 shop.web-tier.1 CREATE_IN_PROGRESS
    3 shop.web-tier.1.port CREATE_IN_PROGRESS
    4 shop.web-tier.1.port CREATE_COMPLETE
    4 shop.web-tier.1.set-up.sh CREATE_IN_PROGRESS
    9 shop.web-tier.1.set-up.sh CREATE_FAILED Error: resources.set-up.sh: No s3cr3t-Tr0ub4dor-and-a-horse
    9 shop.web-tier.1 CREATE_FAILED Resource CREATE failed: Error: resources.set-up.sh: No
    9 shop.web-tier.1 CREATE_FAILED Error: resources[1].resources.set-up.sh: No
    9 shop.web-tier CREATE_FAILED Error: resources.web-tier.resources[1].resources.set-up.sh: No
    9 shop CREATE_FAILED Resource CREATE failed: Error: resources.web-tier.resources[1].resources.set-up.sh: No";
const CAUSE: [&str; 1] = ["web-tier/1/set-up.sh"];
const BLOCKED: [&str; 2] = ["web-tier/1/join", "dns"];

fn shop() -> Analysis {
    analysis(&[("shop.yaml", SHOP), ("node.yaml", NODE)])
}

fn of_shop(short: &str) -> Diagnosis {
    diagnose(&[&event_lines(short)], Some(&shop()))
}

#[test]
fn the_cause_has_its_line_and_values_and_no_secret() {
    let diagnosis = of_shop(FAILURE);
    assert_eq!(diagnosis.operation().title(), "Creation of shop failed after 9 s");
    assert_eq!(causes(&diagnosis), CAUSE);
    assert_eq!(paths(&diagnosis, State::PassedOn), ["web-tier", "web-tier/1"]);
    assert_eq!(paths(&diagnosis, State::Blocked), BLOCKED);
    assert_eq!(paths(&diagnosis, State::NotStarted), ["web-tier/0", "disk"]);
    assert_eq!(diagnosis.critical_path, ["net", "web-tier", "web-tier/1", "web-tier/1/port", CAUSE[0]]);
    let cause = &diagnosis.causes[0];
    assert_eq!(cause.reason, "Error: resources.set-up.sh: No ******");
    assert_eq!(cause.place.as_ref().map(|place| (&*place.file, place.line)), Some(("node.yaml", 9)));
    let inputs = Vec::from_iter(cause.inputs.iter().map(|input| &*input.name));
    assert_eq!(inputs, ["role", "password", "index", "password"]);
    assert_eq!(cause.inputs[0].value, "\"follower\"");
    assert!(!format!("{diagnosis:?}").contains("s3cr3t"));
}

#[test]
fn without_a_template_there_are_the_cause_and_the_timeline() {
    let diagnosis = diagnose(&[&event_lines(FAILURE)], None);
    assert_eq!(causes(&diagnosis), CAUSE);
    assert_eq!((diagnosis.rows[4].start, diagnosis.rows[4].end, diagnosis.span), (Some(4000), Some(9000), 9000));
    assert!(has_note(&diagnosis, "Without the template"));
}

#[test]
fn the_error_path_gives_the_cause_if_nested_events_are_missing() {
    let lines = Vec::from_iter(FAILURE.lines());
    let top = Vec::from_iter(lines.iter().copied().filter(|line| !line.contains("shop.web-tier.")));
    for text in [top.join("\n").replace("Stack CREATE started\n    9", "state changed\n    9"), lines[14].into()] {
        let diagnosis = of_shop(&text);
        assert_eq!(causes(&diagnosis), CAUSE);
        assert_eq!(paths(&diagnosis, State::Blocked), BLOCKED);
    }
}

#[test]
fn a_log_may_be_cut_at_either_end() {
    let lines = Vec::from_iter(FAILURE.lines());
    let start = of_shop(&lines[..10].join("\n"));
    assert_eq!(start.operation().outcome, Outcome::Unfinished);
    assert_eq!(paths(&start, State::InProgress), ["web-tier", "web-tier/1", CAUSE[0]]);
    assert!(has_note(&start, "ends before") && start.causes.is_empty());
    let middle = of_shop(&lines[8..12].join("\n"));
    assert_eq!(causes(&middle), CAUSE);
    assert_eq!(paths(&middle, State::NotStarted), [""; 0]);
    assert!(has_note(&middle, "lacks the start"));
}

#[test]
fn a_pasted_terminal_reads_as_a_clean_log() {
    let clean = event_lines(FAILURE);
    let mut pasted = String::from("\u{feff}$ openstack stack create --wait --parameter key=\"hunter2 shop\r\n");
    for line in clean.lines() {
        let coloured = line.replace("]: ", "]: \x1b[1;31m");
        pasted += &format!("2026-03-01 11:59:59 |   {coloured}\x1b[0m\r\n");
    }
    pasted += "\r\n Stack shop CREATE_FAILED \r\n\r\n$ ";
    assert_eq!(diagnose(&[&pasted], Some(&shop())), of_shop(FAILURE));
    assert_eq!(diagnose(&[&clean.replace(' ', "\u{a0}")], Some(&shop())), of_shop(FAILURE));
    assert!(!masked_log(&pasted, &shop()).contains("hunter2"));
}

#[test]
fn tripleo_names_nested_stacks_by_their_physical_names() {
    let diagnosis = of_shop(
        "0 shop UPDATE_IN_PROGRESS Stack UPDATE started
         1 web-tier UPDATE_IN_PROGRESS
         1 shop-web-tier-abcdefghijk2 UPDATE_IN_PROGRESS Stack UPDATE started
         2 shop-web-tier-abcdefghijk2.1 UPDATE_IN_PROGRESS
         3 shop-web-tier-abcdefghijk2-1-mnopqrstuvw3.set-up.sh UPDATE_IN_PROGRESS
         4 shop-web-tier-abcdefghijk2-1-mnopqrstuvw3.set-up.sh SIGNAL_IN_PROGRESS Signal: deployment failed (2)
         5 shop-web-tier-abcdefghijk2-1-mnopqrstuvw3.set-up.sh UPDATE_FAILED Error: resources.set-up.sh: Code 2
         6 web-tier UPDATE_FAILED Error: resources.web-tier.resources[1].resources.set-up.sh: Code 2
         7 shop UPDATE_FAILED Error: resources.web-tier.resources[1].resources.set-up.sh: Code 2",
    );
    assert_eq!((causes(&diagnosis), diagnosis.operations.len()), (CAUSE.to_vec(), 1));
    assert_eq!(paths(&diagnosis, State::Blocked), BLOCKED);
    assert_eq!(paths(&diagnosis, State::Unchanged), ["web-tier/1/port", "net"]);
}

#[test]
fn the_oldest_clients_print_no_paths() {
    let text = "10:00:00  2016-03-01  [shop]: CREATE_IN_PROGRESS  Stack CREATE started
10:00:01  2016-03-01  [web]: CREATE_IN_PROGRESS  state changed
10:00:05  2016-03-01  [port]: CREATE_FAILED  Conflict: resources.port: In use
10:00:05  2016-03-01  [shop-web-abcdefghijk2]: CREATE_FAILED  Resource CREATE failed: Conflict: resources.port: In use
10:00:06  2016-03-01  [web]: CREATE_FAILED  Conflict: resources.web.resources.port: In use";
    let diagnosis = Log::read(&[("log", text)]).unwrap().diagnose(None, None);
    assert_eq!(causes(&diagnosis), ["web/port"]);
    assert_eq!(diagnosis.operation().started.as_deref(), Some("2016-03-01T10:00:00Z"));
    assert!(has_note(&diagnosis, "does not say which stack"));
}

#[test]
fn the_last_operation_is_shown_with_its_rollback() {
    let text = event_lines(
        "0 shop CREATE_IN_PROGRESS Stack CREATE started
         0 shop.dns CREATE_IN_PROGRESS
         1 shop.dns CREATE_COMPLETE
         1 shop CREATE_COMPLETE Stack CREATE completed successfully
         1 shop UPDATE_IN_PROGRESS Stack UPDATE started
         1 shop.disk UPDATE_IN_PROGRESS
         1 shop.net UPDATE_IN_PROGRESS
         2 shop.net UPDATE_FAILED Error: resources.net: No
         2 shop UPDATE_FAILED Resource UPDATE failed: Error: resources.net: No
         2 shop ROLLBACK_IN_PROGRESS Stack ROLLBACK started
         3 shop.disk UPDATE_COMPLETE
         3 shop.disk UPDATE_IN_PROGRESS
         3 shop.net UPDATE_IN_PROGRESS
         4 shop.net UPDATE_COMPLETE
         5 shop.disk UPDATE_COMPLETE
         5 shop ROLLBACK_COMPLETE Stack ROLLBACK completed successfully",
    );
    let last = diagnose(&[&text], Some(&shop()));
    assert_eq!(last.operation().title(), "Update of shop failed after 1 s, and was rolled back");
    assert_eq!((causes(&last), paths(&last, State::RolledBack)), (vec!["net"], vec!["disk"]));
    assert_eq!(paths(&last, State::Blocked), ["web-tier", "dns"]);
    assert_eq!((last.rows[0].end, last.rows[0].undo.as_ref().unwrap().end), (Some(2000), Some(4000)));
    let first = Log::read(&[("log", &text)]).unwrap().diagnose(Some(0), None);
    assert_eq!(first.operation().title(), "Creation of shop succeeded in 1 s");
}

#[test]
fn a_replacement_is_complete_although_the_old_one_is_deleted() {
    let diagnosis = of_shop(
        "0 shop UPDATE_IN_PROGRESS Stack UPDATE started
         0 shop.net UPDATE_IN_PROGRESS
         0 shop.net UPDATE_COMPLETE The Resource net requires replacement.
         1 shop.net CREATE_IN_PROGRESS
         3 shop.net CREATE_COMPLETE
         3 shop.dns UPDATE_IN_PROGRESS
         4 shop.dns UPDATE_COMPLETE
         4 shop.net DELETE_IN_PROGRESS
         4 shop.old DELETE_IN_PROGRESS
         5 shop.net DELETE_COMPLETE
         5 shop.old DELETE_COMPLETE
         5 shop UPDATE_COMPLETE Stack UPDATE completed successfully",
    );
    assert_eq!(paths(&diagnosis, State::Complete), ["net", "dns"]);
    assert_eq!(paths(&diagnosis, State::Deleted), ["old"]);
    assert_eq!(paths(&diagnosis, State::Unchanged), ["web-tier", "disk"]);
    assert_eq!(diagnosis.critical_path, ["net", "dns"]);
}

#[test]
fn a_failed_deletion_blocks_what_it_depends_on() {
    let diagnosis = of_shop(
        "0 shop DELETE_IN_PROGRESS Stack DELETE started
         0 shop.dns DELETE_IN_PROGRESS
         2 shop.dns DELETE_FAILED Conflict: resources.dns: In use
         2 shop DELETE_FAILED Resource DELETE failed: Conflict: resources.dns: In use",
    );
    assert_eq!(paths(&diagnosis, State::Blocked), ["net", "web-tier"]);
}

#[test]
fn cancellations_are_no_causes_but_an_aborted_build_is() {
    let start = "0 shop CREATE_IN_PROGRESS Stack CREATE started\n9 shop.disk CREATE_FAILED CREATE aborted (Timed out)";
    let timed_out = of_shop(&format!("{start}\n9 shop CREATE_FAILED Create timed out"));
    assert_eq!((causes(&timed_out), paths(&timed_out, State::Cancelled)), (vec![], vec!["disk"]));
    assert_eq!(timed_out.reason, "Create timed out");
    let aborted = of_shop(&format!("{start}\n9 shop.net CREATE_FAILED Build of instance 7 aborted: no volume"));
    assert_eq!(causes(&aborted), ["net"]);
}

#[test]
fn a_nested_stack_that_the_engine_stopped_is_no_cause() {
    let diagnosis = of_shop(
        "0 shop CREATE_IN_PROGRESS Stack CREATE started
         1 shop.web-tier CREATE_IN_PROGRESS
         2 shop.web-tier.0.port CREATE_IN_PROGRESS
         3 shop.disk CREATE_FAILED Error: resources.disk: No room
         3 shop.web-tier CREATE_FAILED CREATE aborted
         4 shop.web-tier.0.port CREATE_FAILED CREATE aborted
         4 shop.web-tier.0 CREATE_FAILED Resource CREATE failed: Operation cancelled",
    );
    assert_eq!(causes(&diagnosis), ["disk"]);
    assert_eq!(paths(&diagnosis, State::Cancelled), ["web-tier", "web-tier/0", "web-tier/0/port"]);
}

#[test]
fn a_scripts_output_cancels_nothing() {
    let text = include_str!("logs/failures.txt").replace("mysql:", "mysql: UPDATE aborted:");
    assert_eq!(causes(&diagnose(&[&text], Some(&shop()))), CAUSE);
}

#[test]
fn failures_alone_give_no_critical_path() {
    let failures = Vec::from_iter(FAILURE.lines().filter(|line| line.contains("FAILED")));
    let diagnosis = of_shop(&failures.join("\n"));
    assert_eq!((causes(&diagnosis), diagnosis.critical_path.len()), (CAUSE.to_vec(), 0));
}

#[test]
fn a_depends_on_inside_a_stack_saves_no_more_than_the_stack_can() {
    let diagnosis = of_shop(
        "0 shop CREATE_IN_PROGRESS Stack CREATE started
         0 shop.disk CREATE_IN_PROGRESS
         0 shop.web-tier CREATE_IN_PROGRESS
         0 shop.web-tier.0 CREATE_IN_PROGRESS
         0 shop.web-tier.0.port CREATE_IN_PROGRESS
         10 shop.web-tier.0.port CREATE_COMPLETE
         10 shop.web-tier.0.set-up.sh CREATE_IN_PROGRESS
         17 shop.disk CREATE_COMPLETE
         20 shop.web-tier.0.set-up.sh CREATE_COMPLETE
         20 shop.web-tier.0 CREATE_COMPLETE
         20 shop.web-tier CREATE_COMPLETE
         20 shop CREATE_COMPLETE Stack CREATE completed successfully",
    );
    let savings = Vec::from_iter(diagnosis.savings.iter().map(|it| (&*it.dependent, it.milliseconds)));
    assert_eq!(savings, [("web-tier/0/set-up.sh", 3000)]);
}

#[test]
fn a_depends_on_that_heat_would_add_itself_saves_nothing() {
    let template = "heat_template_version: 2021-04-16
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  port: {type: OS::Neutron::Port, depends_on: subnet, properties: {network: {get_resource: net}}}";
    let text = event_lines(
        "0 s CREATE_IN_PROGRESS Stack CREATE started
         0 s.subnet CREATE_IN_PROGRESS
         5 s.subnet CREATE_COMPLETE
         5 s.port CREATE_IN_PROGRESS
         9 s.port CREATE_COMPLETE
         9 s CREATE_COMPLETE Stack CREATE completed successfully",
    );
    let diagnosis = diagnose(&[&text], Some(&analysis(&[("s.yaml", template)])));
    assert_eq!((diagnosis.critical_path, diagnosis.savings), (vec!["subnet".into(), "port".into()], vec![]));
}

#[test]
fn lists_give_the_cause_and_what_it_blocks() {
    for text in [include_str!("logs/resources.txt"), include_str!("logs/failures.txt")] {
        assert_eq!(causes(&diagnose(&[text], None)), CAUSE);
        let diagnosis = diagnose(&[text], Some(&shop()));
        assert_eq!(causes(&diagnosis), CAUSE);
        assert_eq!(paths(&diagnosis, State::Blocked), BLOCKED);
        assert!(diagnosis.span == 0 && has_note(&diagnosis, "A list of"));
    }
}

#[test]
fn rows_that_grep_picked_need_no_headings() {
    let text = "| web-tier | 5f0c | OS::Heat::ResourceGroup | CREATE_FAILED | 2026-03-01T10:00:00Z | shop |
| 1 | 77ab | file:///node.yaml | CREATE_FAILED | 2026-03-01T10:00:00Z | shop-web-tier-abcdefghijk2 |
| set-up.sh | | OS::Heat::None | CREATE_FAILED | 2026-03-01T10:00:00Z | shop-web-tier-abcdefghijk2-1-mnopqrstuvw3 |";
    assert_eq!(causes(&diagnose(&[text], None)), CAUSE);
    for cells in ["CREATE_FAILED | No room", "No room | CREATE_FAILED"] {
        let diagnosis = diagnose(&[&format!("| net | 7 | {cells} | 2026-03-01T10:00:00Z |")], None);
        assert_eq!((causes(&diagnosis), &*diagnosis.causes[0].reason), (vec!["net"], "No room"));
    }
}

#[test]
fn a_list_of_failures_adds_the_scripts_output_to_the_events() {
    let diagnosis = diagnose(&[&(event_lines(FAILURE) + include_str!("logs/failures.txt"))], Some(&shop()));
    assert!(diagnosis.causes[0].reason.ends_with("deploy_stderr:\nmysql: ****** was refused"));
    assert_eq!(diagnosis.span, 9000);
}

#[test]
fn a_secret_that_a_table_wraps_is_masked() {
    let text = include_str!("logs/narrow-events.txt");
    let diagnosis = diagnose(&[text], Some(&shop()));
    assert_eq!(diagnosis.causes[0].reason, "Error: a | b refused ****** twice");
    assert_eq!(diagnosis.operation().title(), "Creation of shop failed after 2 s");
    assert!(!masked_log(text, &shop()).contains("Tr0ub4"));
}

#[test]
fn another_template_is_said_to_be_one() {
    let other = analysis(&[("other.yaml", NODE)]);
    let diagnosis = diagnose(&[&event_lines(FAILURE)], Some(&other));
    assert!(has_note(&diagnosis, "none of the log's resources"));
    assert!(diagnosis.rows.iter().all(|row| !row.in_template));
}

#[test]
fn templates_and_other_text_are_no_logs() {
    let quoting = format!("description: |\n  {}\n{SHOP}", event_lines("0 shop CREATE_FAILED").trim());
    for text in [SHOP, &quoting, "status: CREATE_FAILED", "It says CREATE_FAILED | why?", "{\"a\": 1}", ""] {
        assert!(!is_log(text), "{text}");
    }
    assert!(Log::read(&[("notes.txt", "Dear all")]).unwrap_err().starts_with("notes.txt has no events"));
}
