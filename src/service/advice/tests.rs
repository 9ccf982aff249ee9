use super::*;
use crate::analysis::Request;
use crate::explain::Apply;
use crate::trace::{Kind, Selection};

const SWITCHED: &str = "
heat_template_version: rocky
parameters:
  is_cluster: {type: boolean, default: false}
  role: {type: string, default: none, constraints: [allowed_values: [none, lead, worker]]}
conditions:
  cluster: {get_param: is_cluster}
  lead: {equals: [{get_param: role}, lead]}
  worker: {equals: [{get_param: role}, worker]}
resources:
  net: {type: OS::Heat::None, condition: cluster}
  router: {type: OS::Heat::None, condition: cluster}
  leads: {type: OS::Heat::None, condition: lead}
  workers: {type: OS::Heat::None, condition: worker}
";

const CUSTOM: &[(&str, &str)] = &[
    (
        "main.yaml",
        "heat_template_version: rocky
resources: {lb: {type: My::Balancer}, pool: {type: My::Pool}, disk: {type: Disk::Data}, odd: {type: My::Odd}}",
    ),
    ("lb.yaml", "resource_registry: {My::Balancer: OS::Heat::Value, My::Pool: OS::Heat::None}"),
    (
        "no_lb.yaml",
        "resource_registry: {My::Balancer: OS::Heat::None, My::Pool: OS::Heat::None, My::X: OS::Heat::None}",
    ),
    ("disks.yaml", "resource_registry: {'Disk::*': OS::Heat::None}"),
    ("other.yaml", "resource_registry: {Not::Used: OS::Heat::None}"),
];

fn service(files: &[(&str, &str)], request: Request) -> Service {
    let mut service = Service::default();
    let changes = files.iter().map(|(path, text)| ((*path).into(), Some((*text).into()))).collect();
    service.update(true, changes, Some(Request { root: "main.yaml".into(), ..request }));
    service
}

fn using(environments: &[&str]) -> Service {
    service(
        CUSTOM,
        Request { environments: environments.iter().map(|path| path.to_string()).collect(), ..Request::default() },
    )
}

fn paths(choice: &Choice) -> Vec<&str> {
    choice.alternatives.iter().map(|alternative| &*alternative.path).collect()
}

#[test]
fn values_are_offered_until_something_is_created_and_each_creates_what_it_says() {
    let files = [("main.yaml", SWITCHED)];
    let Some(Advice::Values(offers)) = GetAdvice(Vec::new()).answer(&mut service(&files, Request::default())) else {
        panic!("no values are offered")
    };
    assert_eq!(offers.iter().map(|offer| offer.resources).collect::<Vec<_>>(), [3, 2, 1]);
    assert_eq!(offers[1].change.summary, "`is_cluster` = `true`");
    for offer in offers {
        let Apply::Values(values) = offer.change.apply else { panic!("the form cannot give them") };
        let values = values.into_iter().map(|(name, text)| (name, text.unwrap())).collect();
        let mut service = service(&files, Request { values, ..Request::default() });
        let root = service.shown().root.clone().unwrap();
        assert_eq!(root.resources.iter().filter(|state| state.enabled.possible()).count(), offer.resources);
        assert_eq!(GetAdvice(Vec::new()).answer(&mut service), None);
    }
}

#[test]
fn environments_that_map_the_same_types_are_one_choice() {
    let Some(Advice::Environments { choice, later: 1 }) = GetAdvice(Vec::new()).answer(&mut using(&[])) else {
        panic!("not two choices")
    };
    assert_eq!(paths(&choice), ["lb.yaml", "no_lb.yaml"]);
    assert_eq!(choice.types, ["My::Balancer".into(), "My::Pool".into()]);

    let Some(Advice::Environments { choice, later: 0 }) = GetAdvice(Vec::new()).answer(&mut using(&["lb.yaml"])) else {
        panic!("not one choice")
    };
    assert_eq!(paths(&choice), ["disks.yaml"]);
    assert_eq!(GetAdvice(Vec::new()).answer(&mut using(&["lb.yaml", "disks.yaml"])), None);
}

#[test]
fn an_alternative_takes_the_place_of_the_one_in_use() {
    let mut service = using(&["lb.yaml", "disks.yaml"]);
    let mut about = |name| GetChoices(Some(Selection::new(Kind::Resource, name))).answer(&mut service);
    assert_eq!([about("odd"), about("disk")], [[], []]);
    let choice = about("pool").remove(0);
    assert_eq!(choice.with("no_lb.yaml", &service.request().environments), ["no_lb.yaml", "disks.yaml"]);
}

#[test]
fn half_the_names_in_common_pair_only_environments_that_have_no_closer_match() {
    let pool = "resource_registry: {My::Pool: OS::Heat::None}";
    let both = "resource_registry: {My::Pool: OS::Heat::None, My::Balancer: OS::Heat::None}";
    let files = [CUSTOM[0], ("a.yaml", pool), ("b.yaml", both), ("c.yaml", pool), ("d.yaml", both)];
    let choices = |files: &[(&str, &str)]| GetChoices(None).answer(&mut service(files, Request::default()));
    assert_eq!(choices(&files).iter().map(paths).collect::<Vec<_>>(), [["b.yaml", "d.yaml"], ["a.yaml", "c.yaml"]]);
    assert_eq!(choices(&files[..3]).iter().map(paths).collect::<Vec<_>>(), [["a.yaml", "b.yaml"]]);
}
