//! Heat's custom constraints that need no cloud.

use std::net::{IpAddr, Ipv6Addr};
use std::ops::RangeInclusive;

use crate::pattern;
use crate::value::Value;
use crate::yaml;

struct Format {
    name: &'static str,
    /// Follows "must be".
    description: &'static str,
    admits: fn(&str) -> bool,
}

static FORMATS: &[Format] = &[
    Format { name: "ip_addr", description: "an IP address", admits: is_address },
    Format { name: "net_cidr", description: "a range of addresses such as 192.0.2.0/24", admits: is_range },
    Format {
        name: "ip_or_cidr",
        description: "an IP address, or a range such as 192.0.2.0/24",
        admits: |text| is_address(text) || is_range(text),
    },
    Format { name: "mac_addr", description: "a MAC address", admits: is_mac },
    Format { name: "dns_name", description: "a DNS name in lower case", admits: is_dns_name },
    Format {
        name: "rel_dns_name",
        description: "a DNS name in lower case, without a dot at the end",
        admits: |text| !text.ends_with('.') && text.len() <= 252 && is_dns_name(text),
    },
    Format {
        name: "dns_domain",
        description: "a DNS name in lower case, with a dot at the end",
        admits: |text| text.is_empty() || text.ends_with('.') && is_dns_name(text),
    },
    Format { name: "iso_8601", description: "a time such as 2030-01-31T12:00:00Z", admits: is_time },
    Format {
        name: "expiration",
        description: "a time such as 2030-01-31T12:00:00Z",
        admits: |text| text.is_empty() || is_time(text.trim()),
    },
    Format { name: "cron_expression", description: "a cron expression such as `0 4 * * *`", admits: is_cron },
    Format { name: "timezone", description: "a time zone such as Europe/Paris", admits: may_be_time_zone },
    Format {
        name: "json_string",
        description: "valid JSON",
        admits: |text| text.is_empty() || yaml::parse_json(text).is_some(),
    },
];

/// What the value must be, if the constraint needs no cloud and refuses it.
pub fn unmet_format(constraint: &str, value: &Value) -> Option<&'static str> {
    let format = FORMATS.iter().find(|format| format.name == constraint)?;
    let fits = match value.as_str() {
        Some(text) => (format.admits)(text),
        // An empty list passes wherever empty text does.
        None => !value.is_known() || !value.truthiness().possible() && (format.admits)(""),
    };
    if fits { None } else { Some(format.description) }
}

/// The names of the constraints that need no cloud. All others have a dot in their name.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.name)
}

/// A bare word such as `CHANGEME`, given where an address belongs, stands for a value that is still to be chosen.
pub fn is_placeholder(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(char::is_alphabetic))
}

pub fn is_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

fn is_range(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    match address.parse() {
        Ok(IpAddr::V4(_)) => prefix.parse::<u8>().is_ok_and(|length| length <= 32 && length.to_string() == prefix),
        Ok(IpAddr::V6(_)) => {
            prefix.parse::<u8>().is_ok_and(|length| length <= 128) || prefix.parse::<Ipv6Addr>().is_ok()
        }
        Err(_) => false,
    }
}

fn is_mac(text: &str) -> bool {
    let has_groups = |separators: &str, count: usize, digits: RangeInclusive<usize>| {
        let is_group =
            |group: &str| digits.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_hexdigit());
        separators
            .chars()
            .any(|separator| text.split(separator).count() == count && text.split(separator).all(is_group))
    };
    has_groups(":-", 6, 1..=2)
        || has_groups(":-.", 3, 1..=4)
        || has_groups(":-", 2, 5..=6)
        || has_groups(":", 1, 11..=12)
}

fn is_dns_name(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let ends_in_number = name.rsplit_once('.').is_some_and(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()));
    text.is_empty() || name.len() <= 255 && name.split('.').all(is_label) && !(text.ends_with('.') && ends_in_number)
}

fn is_time(text: &str) -> bool {
    const DATE: &str = r"\d{4}(-?(0?[1-9]|1[0-2])(-?(0?[1-9]|[12]\d|3[01])";
    const TIME: &str = r"([ T]([01]\d|2[0-3])(:?[0-5]\d(:?[0-5]?\d([.,]\d+)?)?)?(Z|[-+]\d\d(:?\d\d)?)?)?)?)?";
    pattern::matches_whole(&[DATE, TIME].concat(), text, true) != Some(false)
}

/// Checks the number of fields and the numbers in them, and lets names and other marks pass.
fn is_cron(text: &str) -> bool {
    const RANGES: [RangeInclusive<u32>; 5] = [0..=59, 0..=23, 1..=31, 1..=12, 0..=7];
    let fields: Vec<&str> = text.split_whitespace().collect();
    let fits = |field: &str, range: RangeInclusive<u32>| {
        let mut ends = field.split(',').flat_map(|part| part.split('/').take(1)).flat_map(|span| span.split('-'));
        ends.all(|end| end.parse().ok().is_none_or(|number| range.contains(&number)))
    };
    text.is_empty()
        || fields.len() == 1 && text.starts_with('@')
        || (5..=7).contains(&fields.len()) && fields.iter().zip(RANGES).all(|(field, range)| fits(field, range))
}

/// The list of zones is the cloud's, so only the form of the name is checked.
fn may_be_time_zone(text: &str) -> bool {
    const AREAS: &str = "Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Etc Europe Indian \
        Mexico Pacific US posix right";
    !text.contains(' ') && text.split_once('/').is_none_or(|(area, _)| AREAS.split(' ').any(|known| known == area))
}

#[cfg(test)]
mod tests {
    use super::unmet_format;

    #[test]
    fn admits_what_heat_does() {
        for (constraint, good, bad) in [
            ("ip_addr", "192.0.2.1|2001:db8::1", "|192.0.2.01|192.0.2|192.0.2.1/32| 192.0.2.1"),
            ("net_cidr", "192.0.2.7/24|::/0", "|192.0.2.0|192.0.2/24|192.0.2.0/33|192.0.2.0/255.255.255.0"),
            ("ip_or_cidr", "192.0.2.1|192.0.2.0/24", "any"),
            ("mac_addr", "fa:16:3e:0:0:1|FA16.3E00.0001|fa163e000001", "|fa:16:3e:00:01|fa:16-3e:00:00:01"),
            ("dns_name", "|a-1.example|a.example.", "A.example|a..b|-a|a_b|a.1."),
            ("rel_dns_name", "|a.b", "a.b."),
            ("dns_domain", "|a.b.", "a.b"),
            ("iso_8601", "2030-01-31|2030-01-31 12:00:00.5+01:00|20300131T1200Z", "|31/01/2030|2030-13-01"),
            ("cron_expression", "|*/90 0-23 1,15 jan mon|@daily", "* * * *|60 * * * *"),
            ("timezone", "|UTC|Asia/Taipei", "Mars/Olympus|Central Time"),
            ("json_string", "|{\"a\": 1}", "{a: 1}"),
        ] {
            for text in good.split('|') {
                assert_eq!(unmet_format(constraint, &text.into()), None, "{constraint} {text}");
            }
            for text in bad.split('|') {
                assert!(unmet_format(constraint, &text.into()).is_some(), "{constraint} {text}");
            }
        }
        assert_eq!(unmet_format("nova.flavor", &"any".into()), None);
    }
}
