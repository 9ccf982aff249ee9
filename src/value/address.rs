//! Ranges of IP addresses.

use std::net::IpAddr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    pub is_v6: bool,
    pub first: u128,
    pub last: u128,
}

impl Range {
    /// From `10.0.0.0/24`, or from one address.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let (bits, width) = match address.parse().ok()? {
            IpAddr::V4(address) => (u128::from(address.to_bits()), 32),
            IpAddr::V6(address) => (address.to_bits(), 128u32),
        };
        let host_bits = width.checked_sub(prefix.map_or(Some(width), |prefix| prefix.parse().ok())?)?;
        let hosts = !u128::MAX.unbounded_shl(host_bits);
        Some(Self { is_v6: width == 128, first: bits & !hosts, last: bits | hosts })
    }

    pub fn contains(self, other: Self) -> bool {
        self.is_v6 == other.is_v6 && self.first <= other.first && other.last <= self.last
    }
}
