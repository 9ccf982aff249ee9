//! Joining, splitting, replacing and hashing text.

use std::borrow::Cow;

use sha2::Digest;

use super::{
    Budget, Fault, Outcome, TextBuilder, check_size, fixed_list, list, map, placeholder_places, string, template_text,
    wrong,
};
use crate::dialect::{Function, Release, Version};
use crate::sorting::Sorting;
use crate::source::HashSet;
use crate::value::{Data, Value, python};

pub fn join(arguments: &Value, version: Version) -> Outcome {
    let mut arguments = arguments.items();
    let delimiter = arguments.next().unwrap_or_default();
    let between =
        delimiter.as_unknown().map_or_else(|| string(&delimiter, "the delimiter"), |unknown| Ok(&unknown.text))?;
    let takes_any = version.since(Release::Liberty);
    let mut joined = TextBuilder::default();
    let mut first = true;
    for part in arguments.filter(|part| !part.is_null() && (!takes_any || part.truthiness().possible())) {
        let items = if part.is_unknown() { std::slice::from_ref(&part) } else { list(&part, "the items to join")? };
        for item in items {
            let text: Cow<str> = match item.data() {
                Data::Null => "".into(),
                Data::Str(text) => (&**text).into(),
                Data::Unknown(unknown) => (&*unknown.text).into(),
                Data::List(_) | Data::Map(_) if takes_any => python::sorted_json(item).into(),
                Data::Bool(_) | Data::Int(_) | Data::Float(_) if version.rules().scalars_are_text => {
                    python::json(item).into()
                }
                _ => {
                    return Err(wrong(item, "each item", if takes_any { "a string, list or map" } else { "a string" }));
                }
            };
            if !std::mem::take(&mut first) {
                joined.push(between, delimiter.is_known())?;
            }
            joined.push(&text, item.is_known())?;
        }
    }
    Ok(joined.finish())
}

pub fn split(delimiter: &Value, text: &Value, budget: &Budget) -> Outcome {
    let delimiter = string(delimiter, "the delimiter")?;
    let text = string(text, "the text to split")?;
    if delimiter.is_empty() {
        return Err(Fault::Failed("cannot split at an empty delimiter".into()));
    }
    budget.spend(text.len())?;
    check_size(text.len() + 8 * text.matches(delimiter).count())?;
    Ok(Value::list(text.split(delimiter).map(Value::from)))
}

pub fn str_split(arguments: &Value, budget: &Budget) -> Outcome {
    fixed_list(arguments, "its arguments")?;
    let arguments: Vec<Value> = arguments.items().collect();
    let [delimiter, text, index @ ..] = &arguments[..] else {
        return Err(Fault::Failed("needs a delimiter and the text to split".into()));
    };
    let parts = match text.as_str() {
        _ if text.is_null() => return Ok(Value::NULL),
        Some(words) if delimiter.is_null() => Value::list(words.split_whitespace().map(Value::from)),
        _ => split(delimiter, text, budget)?,
    };
    let (Some(index), Some(parts)) = (index.first(), parts.as_list()) else { return Ok(parts) };
    let number = python::to_int(index).ok_or_else(|| wrong(index, "the index", "a whole number"))?;
    let past_the_end = || Fault::Failed(format!("has no part {} in {}", index.preview(20), text.preview(60)));
    Ok(parts[python::position(number, parts.len()).ok_or_else(past_the_end)?].clone())
}

/// Longer placeholders go first, and nothing is replaced twice.
pub fn replace(template: &Value, params: &Value, function: Function, version: Version, budget: &Budget) -> Outcome {
    let mut placeholders: Vec<_> = map(params, "`params`")?.iter().collect();
    placeholders.order_by_cached_key(|(name, _)| (std::cmp::Reverse(name.chars().count()), *name));
    let takes_any = version.since(Release::Liberty) && function != Function::Replace;
    for (name, value) in &placeholders {
        let is_container = matches!(value.data(), Data::List(_) | Data::Map(_));
        if name.is_empty() {
            return Err(Fault::Failed("cannot replace an empty placeholder".into()));
        } else if is_container && !takes_any {
            return Err(Fault::Failed(format!(
                "needs a string or a number for `{name}` in this template version, but gets {}",
                value.kind_name()
            )));
        } else if function == Function::StrReplaceVeryStrict
            && value.as_number().is_none()
            && !value.truthiness().possible()
        {
            return Err(Fault::Failed(format!("gets an empty value for `{name}`")));
        }
    }
    let text = template_text(template, "`template`")?;
    let names: Vec<&str> = placeholders.iter().map(|(name, _)| &***name).collect();
    let places = placeholder_places(text, &names, budget)?;
    if matches!(function, Function::StrReplaceStrict | Function::StrReplaceVeryStrict) {
        let used: HashSet<usize> = places.iter().map(|(_, index)| *index).collect();
        for (index, (name, value)) in placeholders.iter().enumerate() {
            if !used.contains(&index) && !value.may_be_absent() {
                return Err(Fault::Failed(format!("does not find `{name}` in its template")));
            }
        }
    }
    let mut replaced = TextBuilder::default();
    let mut done = 0;
    for (start, index) in places {
        let (name, value) = placeholders[index];
        replaced.push(&text[done..start], template.is_known())?;
        replaced.push(&replacement(value), value.is_known())?;
        done = start + name.len();
    }
    replaced.push(&text[done..], template.is_known())?;
    Ok(replaced.finish())
}

fn replacement(value: &Value) -> Cow<'_, str> {
    match value.data() {
        Data::Null => "".into(),
        Data::Str(text) => (&**text).into(),
        Data::List(_) | Data::Map(_) => python::sorted_json(value).into(),
        _ => python::text(value).into(),
    }
}

/// The rest of what Python's `hashlib` offers on common systems.
const OTHER_ALGORITHMS: &[&str] = &[
    "sha3_224",
    "sha3_256",
    "sha3_384",
    "sha3_512",
    "blake2b",
    "blake2s",
    "ripemd160",
    "sm3",
    "md5-sha1",
    "md4",
    "mdc2",
    "whirlpool",
];

pub fn digest(arguments: &Value, budget: &Budget) -> Outcome {
    fn hex<D: Digest>(bytes: &[u8]) -> String {
        D::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
    }
    fixed_list(arguments, "its arguments")?;
    let [algorithm, text] = &arguments.items().collect::<Vec<_>>()[..] else {
        return Err(Fault::Failed("needs an algorithm and the text to hash".into()));
    };
    let hash: fn(&[u8]) -> String = match string(algorithm, "the algorithm")?.to_lowercase().as_str() {
        "md5" => hex::<md5::Md5>,
        "sha1" => hex::<sha1::Sha1>,
        "sha224" => hex::<sha2::Sha224>,
        "sha256" => hex::<sha2::Sha256>,
        "sha384" => hex::<sha2::Sha384>,
        "sha512" => hex::<sha2::Sha512>,
        "sha512_224" => hex::<sha2::Sha512_224>,
        "sha512_256" => hex::<sha2::Sha512_256>,
        other if OTHER_ALGORITHMS.contains(&other) => {
            return Err(Fault::Unsupported(format!("the algorithm {algorithm} is not built in")));
        }
        _ => return Err(Fault::Failed(format!("does not know the algorithm {}", algorithm.preview(40)))),
    };
    let text = string(text, "the text to hash")?;
    budget.spend(text.len())?;
    let latin1: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
    Ok(hash(&latin1.map_err(|_| Fault::Failed("can only hash Latin-1 text".into()))?).into())
}
