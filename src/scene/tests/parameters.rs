use super::*;
use crate::value::Truth;

fn trace(analysis: &Analysis, name: &str) -> Rc<Scene> {
    draw(analysis, focused(View::Parameters, name))
}

fn overview(analysis: &Analysis) -> Rc<Scene> {
    draw(analysis, ViewOptions { view: View::Parameters, ..ViewOptions::default() })
}

#[test]
fn a_small_flow_is_drawn_whole_with_parameters_on_the_left() {
    let scene = overview(&Analysis::of_text(SHOP, &[]));
    let edge = |from, to| scene.edge(from, to).map(|edge| (edge.stroke, edge.active));
    assert_eq!(edge("stage", "server"), Some((Stroke::Value, Truth::True)));
    assert_eq!(edge("backups", "mount"), Some((Stroke::Decides, Truth::True)));
    assert_eq!(edge("size", "disk"), Some((Stroke::Value, Truth::False)));
    assert_eq!((scene.edges.len(), scene.is_table), (6, false));
    for edge in &scene.edges {
        let from = scene.nodes[edge.from].rect;
        assert!(from.x + from.width < scene.nodes[edge.to].rect.x);
    }
    assert_eq!(says(&scene, "idle"), "idle | \"x\" | unused");
}

/// `p0` is unused, `p1` is read by one resource, `p2` by two, and so on.
fn many_parameters() -> Analysis {
    let mut text = "parameters:\n".to_owned();
    for index in 0..40 {
        text += &format!("  p{index}: {{type: string, default: v{}}}\n", index % 2);
    }
    text += "resources:\n";
    for resource in 1..40 {
        let reads: Vec<String> = (resource..40).map(|index| format!("{{get_param: p{index}}}")).collect();
        text += &format!("  r{resource}: {{type: T, properties: {{all: [{}]}}}}\n", reads.join(", "));
    }
    tree(&[("a.yaml", &text)])
}

#[test]
fn a_large_flow_is_a_table_that_sorts_and_filters() {
    let table = overview(&many_parameters());
    assert!(table.is_table && table.edges.is_empty());
    assert_eq!(says(&table, "p39"), "p39 | \"v1\" | 39 resources");
    let listed = |listing: Listing| {
        let mut scene = (*table).clone();
        listing.apply(&mut scene);
        scene.nodes.iter().skip(1).take(3).map(|node| node.id.clone()).collect::<Vec<_>>()
    };
    let all = Listing::default;
    assert_eq!(listed(all()), ["p39", "p38", "p37"]);
    assert_eq!(listed(Listing { is_reversed: true, ..all() }), ["p0", "p1", "p2"]);
    assert_eq!(listed(Listing { sorted_by: Column::Name, ..all() }), ["p0", "p1", "p10"]);
    assert_eq!(listed(Listing { filter: "P1 v0".into(), ..all() }), ["p18", "p16", "p14"]);
    assert_eq!(listed(Listing { subset: Subset::Unused, ..all() }), ["p0"]);
    assert!(listed(Listing { subset: Subset::Changed, ..all() }).is_empty());
}

#[test]
fn a_parameter_is_followed_through_functions_and_conditions_with_its_values() {
    let scene = trace(&Analysis::of_text(SHOP, &[]), "stage");
    assert_eq!(says(&scene, "server:name:1"), "list_join | \"web-test\"");
    assert_eq!(says(&scene, "server.flavor"), "server | .flavor | \"small\"");
    assert_eq!(scene.edge("keeps", "disk").unwrap().stroke, Stroke::Decides);
    assert_eq!(scene.edge("server.name", "address").unwrap().stroke, Stroke::Indirect);
    assert!(scene.node("size").is_none());
}

#[test]
fn a_property_is_traced_backwards() {
    assert_eq!(
        ids(&trace(&Analysis::of_text(SHOP, &[]), "server.flavor")),
        ["live", "server.flavor", "server:flavor:1", "stage"]
    );
}

#[test]
fn an_untaken_branch_is_followed_but_inactive() {
    let text = "parameters: {a: {type: string, default: x}}\noutputs: {o: {value: {if: [true, y, {get_param: a}]}}}";
    let scene = trace(&tree(&[("a.yaml", text)]), "a");
    assert_eq!(scene.edges.iter().map(|edge| edge.active).collect::<Vec<_>>(), [Truth::False, Truth::True]);
}

fn project() -> Analysis {
    let root = "
parameters: {zone: {type: string, default: east}, image: {type: string, default: debian}}
resources:
  pool:
    type: OS::Heat::ResourceGroup
    properties:
      count: 3
      resource_def: {type: node.yaml, properties: {settings: {zone: {get_param: zone}, image: {get_param: image}}}}
  kept: {type: OS::Heat::Value, properties: {value: {zones: {get_attr: [pool, facts, zone]}, other: {get_param: image}}}}
outputs:
  zones: {value: {get_attr: [kept, value, zones]}}
  clocks: {value: {get_attr: [pool, facts, clock]}}";
    let node = "
parameters: {settings: {type: json}, clock: {type: string, default: local}}
resources:
  server:
    type: OS::Nova::Server
    properties: {availability_zone: {get_param: [settings, zone]}, image: {get_param: [settings, image]}}
outputs:
  facts: {value: {zone: {get_param: [settings, zone]}, clock: {get_param: clock}}}";
    tree(&[("main.yaml", root), ("node.yaml", node), ("env.yaml", "parameter_defaults: {clock: atomic}")])
}

#[test]
fn a_trace_goes_down_through_properties_and_back_up_through_outputs() {
    let scene = trace(&project(), "zone");
    assert_eq!(says(&scene, "pool/0/server.availability_zone"), "server | .availability_zone | \"east\" | in pool/0");
    assert_eq!(says(&scene, "zones"), "zones | [\"east\", \"east\", \"east\"]");
    assert!(scene.node("pool/0/server.image").is_none() && scene.node("clocks").is_none());
}

#[test]
fn a_backward_trace_keeps_to_the_key_that_is_read() {
    let scene = trace(&project(), "zones");
    assert!(scene.node("zone").is_some() && scene.node("image").is_none() && scene.node("pool/0/clock").is_none());
    assert!(trace(&project(), "pool/2/server.image").node("image").is_some());
}

#[test]
fn a_name_that_only_nested_templates_declare_is_traced_from_its_environment() {
    let scene = trace(&project(), "clock");
    assert_eq!(says(&scene, "parameter_defaults.clock"), "parameter_defaults | env.yaml | \"atomic\"");
    assert!(scene.edge("parameter_defaults.clock", "pool/0/clock").is_some() && scene.node("clocks").is_some());
    assert!(trace(&project(), "clocks").node("parameter_defaults.clock").is_some());
}

#[test]
fn what_is_handed_to_a_hidden_parameter_is_masked_on_the_way() {
    let root =
        "resources: {db: {type: db.yaml, properties: {key: {if: [true, {list_join: ['', [ses, ame]]}, sesame]}}}}";
    let analysis = tree(&[("main.yaml", root), ("db.yaml", "parameters: {key: {type: string, hidden: true}}")]);
    for scene in [trace(&analysis, "db/key"), draw(&analysis, focused(View::Conditions, "db"))] {
        assert!(scene.node("db.key").is_some() && !format!("{scene:?}").contains("sesame"), "{scene:?}");
    }
}

#[test]
fn a_long_trace_is_cut_short_and_says_so() {
    let resources: String =
        (0..400).map(|index| format!("  r{index}: {{type: T, properties: {{x: {{get_param: a}}}}}}\n")).collect();
    let scene =
        trace(&tree(&[("a.yaml", &format!("parameters: {{a: {{type: string}}}}\nresources:\n{resources}"))]), "a");
    assert_eq!((scene.nodes.len(), &*scene.hidden[0]), (300, "steps past the nearest 300"));
}

#[test]
fn yaql_that_picks_other_keys_is_not_reached() {
    let text = "
parameters: {a: {type: string, default: x}}
resources: {all: {type: OS::Heat::Value, properties: {value: [{mine: {get_param: a}, theirs: 1}]}}}
outputs:
  picked: {value: {yaql: {expression: $.data.select($.mine), data: {get_attr: [all, value]}}}}
  whole: {value: {yaql: {expression: $.data.where($.theirs = 1), data: {get_attr: [all, value]}}}}
  indexed: {value: {get_attr: [all, value, 0, mine]}}
  other: {value: {yaql: {expression: $.data.select($.theirs), data: {get_attr: [all, value]}}}}";
    let scene = trace(&tree(&[("a.yaml", text)]), "a");
    assert_eq!(["picked", "whole", "indexed", "other"].map(|id| scene.node(id).is_some()), [true, true, true, false]);
}

const QUEUES: &str = "Transform: AWS::LanguageExtensions
Parameters: {Names: {Type: CommaDelimitedList, Default: 'a,b'}}
Conditions: {Home: !Equals [!Ref 'AWS::Region', eu-west-1]}
Resources:
  Fn::ForEach::Queues: [Name, !Ref Names, {'Queue${Name}': {Type: AWS::SQS::Queue}}]
  Logs: {Type: AWS::S3::Bucket, Condition: Home, Properties: {BucketName: !Sub 'logs-${AWS::Region}', Tags: !Ref 'AWS::NoValue'}}";

#[test]
fn a_pseudo_parameter_is_listed_found_and_traced() {
    let analysis = Analysis::of_text(QUEUES, &[("AWS::Region", "eu-west-1")]);
    let overview = overview(&analysis);
    assert_eq!(says(&overview, "AWS::Region"), "AWS::Region | \"eu-west-1\"");
    assert_eq!(overview.edge("AWS::Region", "Logs").unwrap().stroke, Stroke::Value);
    assert!(overview.node("AWS::NoValue").is_none());
    assert_eq!(
        search(&analysis, View::Parameters, &[], "region", 5).0[0].selection,
        Selection::new(Kind::Parameter, "AWS::Region")
    );
    assert_eq!(trace(&analysis, "AWS::Region").summary, "AWS::Region reaches 1 condition · 1 resource");
    assert_eq!(says(&trace(&analysis, "Logs.BucketName"), "AWS::Region"), "AWS::Region | \"eu-west-1\"");
}

#[test]
fn a_list_reaches_what_its_loop_generates() {
    let analysis = Analysis::of_text(QUEUES, &[]);
    assert_eq!(ids(&trace(&analysis, "Names")), ["Names", "Queuea", "Queueb"]);
    assert!(overview(&analysis).edge("Names", "Queueb").is_some());
}

#[test]
fn a_loop_alone_may_read_the_region_or_await_a_value() {
    let text = "Transform: AWS::LanguageExtensions
Parameters: {Later: {Type: CommaDelimitedList}}
Mappings: {Zones: {eu-west-1: {Names: [a]}}}
Resources:
  Fn::ForEach::Now: [Zone, !FindInMap [Zones, !Ref 'AWS::Region', Names], {'Net${Zone}': {Type: T}}]
  Fn::ForEach::Later: [Name, !Ref Later, {'Queue${Name}': {Type: T}}]";
    let analysis = Analysis::of_text(text, &[("AWS::Region", "eu-west-1")]);
    assert_eq!(ids(&trace(&analysis, "AWS::Region")), ["AWS::Region", "Neta"]);
    assert!(
        says(&draw(&analysis, ViewOptions { view: View::Parameters, ..ViewOptions::default() }), "Later")
            .ends_with("decides a loop")
    );
}

#[test]
fn a_parameter_on_an_untaken_branch_still_decides_the_condition_that_it_is_in() {
    let text = "parameters: {name: {type: string, default: ''}, open: {type: string}}
conditions: {named: {not: {equals: [{get_param: name}, '']}}}
outputs: {label: {value: {if: [named, {get_param: name}, {get_param: open}]}}}";
    let scene = overview(&tree(&[("a.yaml", text)]));
    let edge = scene.edge("name", "label").unwrap();
    assert_eq!((edge.stroke, edge.active), (Stroke::Decides, Truth::True));
    assert_eq!(says(&scene, "open"), "open | unknown");
}
