//! Tells a cycle that runs through what SAM generates in terms of what was written.

use crate::diagnostic::Diagnostic;
use crate::expand::Event;
use crate::graph::{Edge, Reason};
use crate::template::{Item, Template};

const OTHER_REMEDY: &str = "Remove one of the references. Give the resource a name of your own, and build its name or ARN \
    with `Fn::Sub` instead of referring to it.";

/// `problem` describes the loop resource by resource, with one related place for each link.
pub(super) fn explain(template: &Template, links: &[(&Edge, Reason)], mut problem: Diagnostic) -> Diagnostic {
    let Some(deployment) = &template.expansion.sam else { return problem };
    let name = |resource: usize| &template.resources[resource].declaration.name;
    let mut first_event = None;
    let mut written = None;
    let mut is_through_sam = false;
    for ((edge, reason), (_, step)) in links.iter().zip(&mut problem.related) {
        let waits = format!("`{}` waits for `{}`", name(edge.dependent), name(edge.prerequisite));
        let reference = reason.reference.map(|index| &template.references[index]);
        let is_written = reference.is_some_and(|reference| !reference.name.span.range().is_empty());
        let event = deployment.events.iter().find(|event| event.span.contains(reason.span));
        if let Some(event) = event {
            *step = format!("{waits} because of {}", describe(event));
            first_event.get_or_insert(event);
        } else if !is_written {
            *step = format!("{waits}, as SAM arranges it");
        } else {
            written.get_or_insert((edge, reason));
            if let Some(origin) = &template.resources[edge.dependent].origin {
                *step += &format!(", which SAM takes from `{}`", origin.generated_by);
            }
        }
        is_through_sam |= !is_written || template.is_generated(Item::Resource(edge.dependent));
    }
    if !is_through_sam {
        return problem;
    }
    let Some((edge, reason)) = written else { return problem.with_hint(OTHER_REMEDY) };
    problem.span = reason.span;
    let holder = template.resources[edge.dependent].origin.as_ref().map_or(name(edge.dependent), |by| &by.generated_by);
    let needed = name(edge.prerequisite);
    let Some(event) = first_event else {
        problem.message += &format!(", as `{holder}` refers to `{needed}`");
        return problem.with_hint(OTHER_REMEDY);
    };
    problem.message += &format!(", as `{holder}` refers to `{needed}` and {} closes the loop", describe(event));
    problem.with_hint(match &*event.kind {
        "S3" => {
            "The event makes the bucket wait for the function. Give the bucket a `BucketName`, and use that name \
             instead of referring to the bucket. The function also finds it in each event."
        }
        "Api" | "HttpApi" => {
            "The event makes the API wait for the function. Let the function read the API's id and address from each \
             request's `requestContext`, or from an SSM parameter with a fixed name."
        }
        "Cognito" => {
            "The event makes the user pool wait for the function. Read the pool's id from each event, and grant \
             access to the pool in a separate `AWS::IAM::Policy`."
        }
        _ => OTHER_REMEDY,
    })
}

fn describe(event: &Event) -> String {
    format!("the {} event `{}` of `{}`", event.kind, event.name, event.owner)
}
