//! An API's custom domain, its mappings and its DNS records.

use super::Sam;
use super::nodes::{Fields, Maker};
use crate::yaml::Node;

/// What differs between the kinds of domain.
struct Kind {
    stem: &'static str,
    domain_type: &'static str,
    mapping_ending: &'static str,
    mapping_type: &'static str,
    /// A mapping's keys for the domain, the API and the path.
    mapping_keys: [&'static str; 3],
}

const REST: Kind = Kind {
    stem: "ApiGatewayDomainName",
    domain_type: "AWS::ApiGateway::DomainName",
    mapping_ending: "BasePathMapping",
    mapping_type: "AWS::ApiGateway::BasePathMapping",
    mapping_keys: ["DomainName", "RestApiId", "BasePath"],
};
const PRIVATE: Kind = Kind {
    stem: "ApiGatewayDomainNameV2",
    domain_type: "AWS::ApiGateway::DomainNameV2",
    mapping_ending: "BasePathMapping",
    mapping_type: "AWS::ApiGateway::BasePathMappingV2",
    mapping_keys: ["DomainNameArn", "RestApiId", "BasePath"],
};
const V2: Kind = Kind {
    stem: "ApiGatewayDomainNameV2",
    domain_type: "AWS::ApiGatewayV2::DomainName",
    mapping_ending: "ApiMapping",
    mapping_type: "AWS::ApiGatewayV2::ApiMapping",
    mapping_keys: ["DomainName", "ApiId", "ApiMappingKey"],
};

pub(super) fn expand(sam: &mut Sam, maker: &Maker, properties: &mut Fields, stage: &str, is_rest: bool) {
    let Some(written) = properties.entry("Domain").filter(|domain| domain.value.get("DomainName").is_some()) else {
        // A function or a macro may give the domain.
        if properties.is_true("Domain") {
            sam.leave_open("");
        }
        return;
    };
    let maker = &maker.at(written);
    let mut settings = Fields::of(&written.value);
    properties.take("Domain");
    let endpoint = sam.resolve_entry(&settings, "EndpointConfiguration").unwrap_or_else(|| "REGIONAL".into());
    let kind = match &*endpoint {
        _ if !is_rest => V2,
        "PRIVATE" => PRIVATE,
        _ => REST,
    };
    let host = settings.get("DomainName").cloned();
    let domain = sam.hashed_name(kind.stem, &[host.as_ref()]);
    let paths = settings.take("BasePath").filter(|paths| !paths.is_empty());
    let paths = paths.as_ref().map_or(vec![None], |paths| paths.one_or_many().iter().map(Some).collect());
    for path in paths {
        let text = path.map_or(Some(String::new()), |path| sam.resolve(path));
        if text.is_none() {
            sam.leave_open(&maker.owner);
        }
        let word: String = text.unwrap_or_default().chars().filter(char::is_ascii_alphanumeric).collect();
        let [domain_key, api_key, path_key] = kind.mapping_keys;
        let fields = maker.fields().with(domain_key, maker.reference(&domain));
        let fields = fields.with(api_key, maker.reference(&maker.owner)).with("Stage", maker.reference(stage));
        let name = maker.name(&(word + kind.mapping_ending));
        sam.add(maker, &name, kind.mapping_type, fields.with_any(path_key, path.cloned()));
    }
    if let Some(access) = settings.take_entry("AccessAssociation").filter(|_| endpoint == "PRIVATE") {
        let maker = &maker.at(&access);
        let name = sam.hashed_name("DomainNameAccessAssociation", &[Some(&access.value), host.as_ref()]);
        let fields = maker.fields().with("DomainNameArn", maker.reference(&domain)).and(Fields::of(&access.value));
        sam.add(maker, &name, "AWS::ApiGateway::DomainNameAccessAssociation", fields);
    }
    if let Some(dns) = settings.take_entry("Route53") {
        let dns_name = match &*endpoint {
            "PRIVATE" => None,
            "EDGE" if dns.value.get("DistributionDomainName").is_some() => None,
            "EDGE" => Some(maker.attribute(&domain, "DistributionDomainName")),
            _ => Some(maker.attribute(&domain, "RegionalDomainName")),
        };
        add_record(sam, &maker.at(&dns), Fields::of(&dns.value), host, dns_name);
    }
    sam.add(maker, &domain, kind.domain_type, maker.fields().and(settings));
}

/// The domains of one zone share a group of records.
fn add_record(sam: &mut Sam, maker: &Maker, mut dns: Fields, host: Option<Node>, dns_name: Option<Node>) {
    let apart = host.as_ref().filter(|_| dns.is_true("SeparateRecordSetGroup"));
    let group = sam.hashed_name("RecordSetGroup", &[dns.get("HostedZoneId").or(dns.get("HostedZoneName")), apart]);
    let zone = maker.fields().taking(&mut dns, "HostedZoneId HostedZoneName");
    if !sam.drafts.contains_key(&group) {
        sam.add(maker, &group, "AWS::Route53::RecordSetGroup", zone);
    }
    let record = maker.fields().with_any("Name", host).with_any("DNSName", dns_name).and(dns);
    sam.append(&group, &["Properties", "RecordSets"], record.into_node());
}
