//! Deployment logs, with a form feed between several.

use heatscope::analysis::{Analysis, Request};
use heatscope::deployment::{Log, error_path, is_log, masked_log};

const ROOT: &str = "heat_template_version: rocky
parameters: {key: {type: string, hidden: true, default: swordfish}}
resources:
  network: {type: OS::Neutron::Net}
  workers:
    type: OS::Heat::ResourceGroup
    depends_on: network
    properties: {count: 2, resource_def: {type: node.yaml}}
  balancer: {type: OS::Heat::Value, depends_on: workers, properties: {value: {get_param: key}}}";
const NODE: &str = "heat_template_version: rocky
resources: {install: {type: OS::Heat::None}, register: {type: OS::Heat::None, depends_on: install}}";
const MOST_OPERATIONS: usize = 4;

thread_local! {
    static ANALYSIS: Analysis = {
        let request = Request { root: "main.yaml".into(), ..Request::default() };
        crate::analyze([("main.yaml", ROOT), ("node.yaml", NODE)].into_iter(), &request)
    };
}

pub fn fuzz(text: &str) {
    is_log(text);
    error_path(text);
    ANALYSIS.with(|analysis| {
        masked_log(text, analysis);
        let texts: Vec<_> = text.split('\x0c').map(|text| ("log", text)).collect();
        let Ok(log) = Log::read(&texts) else { return };
        for operation in 0..log.operations().len().min(MOST_OPERATIONS) {
            log.diagnose(Some(operation), None);
            log.diagnose(Some(operation), Some(analysis));
        }
    });
}
