//! The functions that only AWS has, or reads its own way.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base64::Engine;

use super::{Budget, Fault, Outcome, TextBuilder, decided, list, string, template_text, wrong};
use crate::dialect::aws::{SubPiece, as_text, sub_pieces};
use crate::value::{Shape, Truth, Value, python};

pub fn equals(left: &Value, right: &Value) -> Truth {
    as_text(left).equals(&as_text(right))
}

pub fn each_member_in(members: &Value, allowed: &Value, budget: &Budget) -> Outcome {
    let members = as_text(members);
    let allowed = as_text(allowed);
    let members = list(&members, "the members")?;
    let allowed = list(&allowed, "the allowed values")?;
    budget.spend(members.len().saturating_mul(allowed.len()))?;
    decided(Truth::all(members.iter().map(|member| member.is_among(allowed))))
}

pub fn sub(text: &Value, variables: &Value) -> Outcome {
    let mut filled = TextBuilder::default();
    for piece in sub_pieces(template_text(text, "its text")?) {
        match piece {
            SubPiece::Text(piece) => filled.push(piece, text.is_known())?,
            SubPiece::Variable(name) => {
                let value = as_text(&variables.get(name).unwrap_or_default());
                match value.as_unknown() {
                    Some(unknown) => filled.push(&unknown.text, false)?,
                    None if value.is_null() => {}
                    None => filled.push(string(&value, &format!("`{name}`"))?, true)?,
                }
            }
        }
    }
    Ok(filled.finish())
}

/// Heat leaves the text as it is.
pub fn base64(text: &Value, encodes: bool) -> Outcome {
    match text.as_unknown() {
        Some(unknown) if encodes => Ok(Value::unknown_shaped(&format!("‹Base64 of› {}", unknown.text), Shape::Text)),
        Some(unknown) => Ok(Value::unknown_shaped(&unknown.text, Shape::Text)),
        None if encodes => {
            Ok(base64::engine::general_purpose::STANDARD.encode(string(&as_text(text), "its argument")?).into())
        }
        None => string(text, "its argument").map(Value::from),
    }
}

pub fn cidr(block: &Value, count: &Value, host_bits: &Value) -> Outcome {
    const MOST_BLOCKS: i64 = 256;
    let parsed = string(block, "the block")?
        .split_once('/')
        .and_then(|(address, prefix)| Some((address.parse().ok()?, prefix.parse::<u32>().ok()?)));
    let (address, width, prefix) = match parsed {
        Some((IpAddr::V4(address), prefix @ ..=32)) => (u128::from(address.to_bits()), 32, prefix),
        Some((IpAddr::V6(address), prefix @ ..=128)) => (address.to_bits(), 128, prefix),
        _ => return Err(wrong(block, "the block", "an address range such as 10.0.0.0/16")),
    };
    let count = python::to_int(count)
        .filter(|count| (1..=MOST_BLOCKS).contains(count))
        .ok_or_else(|| wrong(count, "the count", "a number from 1 to 256"))?;
    if host_bits.is_null() {
        return Err(Fault::Unknown);
    }
    let bits = python::to_int(host_bits)
        .and_then(|bits| u32::try_from(bits).ok())
        .ok_or_else(|| wrong(host_bits, "the host bits", "a whole number"))?;
    let spare_bits = (width - prefix).checked_sub(bits).filter(|spare| count <= 1 << (*spare).min(8));
    if spare_bits.is_none() {
        return Err(Fault::Failed(format!("cannot fit that many blocks of that size in {}", block.preview(60))));
    }
    let network = address & u128::MAX.unbounded_shl(width - prefix);
    Ok(Value::list((0..count as u128).map(|index| {
        let start = network + index.unbounded_shl(bits);
        let start = if width == 32 {
            IpAddr::V4(Ipv4Addr::from_bits(start as u32))
        } else {
            IpAddr::V6(Ipv6Addr::from_bits(start))
        };
        format!("{start}/{}", width - bits).into()
    })))
}
