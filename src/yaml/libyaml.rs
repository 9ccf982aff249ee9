//! A safe view of libyaml's event parser, the one that Heat uses. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ops::Range;

pub enum Event<'a> {
    DocumentStart,
    Alias(&'a str),
    Scalar {
        text: &'a str,
        plain: bool,
    },
    ListStart,
    MapStart,
    /// Closes a list or a map. Only in flow style does it have text of its own.
    End,
}

pub struct Marked<'a> {
    pub event: Event<'a>,
    pub range: Range<usize>,
    pub anchor: Option<&'a str>,
    pub tag: Option<&'a str>,
}

pub struct SyntaxError {
    pub problem: String,
    pub offset: usize,
    /// What was being read, and where it began.
    pub context: Option<(String, usize)>,
}

/// Hands each event to `receive`, until the text ends or `receive` returns false.
pub fn parse(text: &str, receive: &mut dyn FnMut(Marked<'_>) -> bool) -> Result<(), SyntaxError> {
    let mut storage = Box::new(MaybeUninit::<unsafe_libyaml::yaml_parser_t>::uninit());
    let parser = storage.as_mut_ptr();
    // SAFETY: the parser is initialised before use, stays in its box, and is deleted once, while `text` is
    // still borrowed. An event is read only after a successful parse, and deleted after `receive` is done with it.
    unsafe {
        let _ = unsafe_libyaml::yaml_parser_initialize(parser);
        unsafe_libyaml::yaml_parser_set_encoding(parser, unsafe_libyaml::YAML_UTF8_ENCODING);
        unsafe_libyaml::yaml_parser_set_input_string(parser, text.as_ptr(), text.len() as u64);
        let outcome = loop {
            let mut event = MaybeUninit::<unsafe_libyaml::yaml_event_t>::uninit();
            if unsafe_libyaml::yaml_parser_parse(parser, event.as_mut_ptr()).fail {
                break Err(syntax_error(&*parser));
            }
            let raw = event.assume_init_ref();
            let more = raw.type_ != unsafe_libyaml::YAML_STREAM_END_EVENT && view(raw).is_none_or(&mut *receive);
            unsafe_libyaml::yaml_event_delete(event.as_mut_ptr());
            if !more {
                break Ok(());
            }
        };
        unsafe_libyaml::yaml_parser_delete(parser);
        outcome
    }
}

/// The event must come from a successful parse, so that its type says which part of its union is set.
unsafe fn view(raw: &unsafe_libyaml::yaml_event_t) -> Option<Marked<'_>> {
    let range = raw.start_mark.index as usize..raw.end_mark.index as usize;
    let bare = |event| (event, std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: each arm reads the part of the union that the type names; its pointers live as long as the event.
    unsafe {
        let (event, anchor, tag) = match raw.type_ {
            unsafe_libyaml::YAML_DOCUMENT_START_EVENT => bare(Event::DocumentStart),
            unsafe_libyaml::YAML_ALIAS_EVENT => bare(Event::Alias(c_text(raw.data.alias.anchor)?)),
            unsafe_libyaml::YAML_SEQUENCE_END_EVENT | unsafe_libyaml::YAML_MAPPING_END_EVENT => bare(Event::End),
            unsafe_libyaml::YAML_SEQUENCE_START_EVENT => {
                (Event::ListStart, raw.data.sequence_start.anchor, raw.data.sequence_start.tag)
            }
            unsafe_libyaml::YAML_MAPPING_START_EVENT => {
                (Event::MapStart, raw.data.mapping_start.anchor, raw.data.mapping_start.tag)
            }
            unsafe_libyaml::YAML_SCALAR_EVENT => {
                let scalar = raw.data.scalar;
                let text = str::from_utf8(std::slice::from_raw_parts(scalar.value, scalar.length as usize));
                let plain = scalar.style == unsafe_libyaml::YAML_PLAIN_SCALAR_STYLE;
                (Event::Scalar { text: text.unwrap_or_default(), plain }, scalar.anchor, scalar.tag)
            }
            _ => return None,
        };
        Some(Marked { event, range, anchor: c_text(anchor), tag: c_text(tag) })
    }
}

/// The parser must have just failed, so that its messages are null or static strings.
unsafe fn syntax_error(parser: &unsafe_libyaml::yaml_parser_t) -> SyntaxError {
    // SAFETY: see above.
    let (problem, context) = unsafe { (c_text(parser.problem.cast()), c_text(parser.context.cast())) };
    let offset = if parser.error == unsafe_libyaml::YAML_READER_ERROR {
        parser.problem_offset
    } else {
        parser.problem_mark.index
    };
    SyntaxError {
        problem: problem.unwrap_or_default().into(),
        offset: offset as usize,
        context: context.map(|context| (context.into(), parser.context_mark.index as usize)),
    }
}

/// The pointer must be null, or a terminated string that lives for `'a`.
unsafe fn c_text<'a>(pointer: *const u8) -> Option<&'a str> {
    // SAFETY: see above.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer.cast()) }.to_str().ok())?
}
