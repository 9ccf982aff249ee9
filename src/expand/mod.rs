//! What AWS's transforms write into a template before it is read: loops, and SAM's `Globals` and resources.
//!
//! A tree goes in and a tree comes out. Each generated node keeps the span of the text that made it.

mod globals;
mod loops;
mod macros;
mod sam;

use std::rc::Rc;

pub use self::macros::{
    AWS_TRANSFORMS, LANGUAGE_EXTENSIONS, MACRO_CALL, SAM, SECRETS_MANAGER, SERVERLESS, calls_unknown_macro,
};
pub use self::sam::Origin;
pub(crate) use self::sam::{Deployment, Event, EventKeys, deployed_type, global_keys, global_sections};
use crate::diagnostic::Diagnostic;
use crate::source::{Named, Span, Text};
use crate::value::Value;
use crate::yaml::Node;

/// What was expanded, and what could not be.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// The names of the macros that the template or one of its sections calls.
    pub transforms: Vec<Text>,
    includes_anywhere: bool,
    including_sections: Vec<Text>,
    has_inner_macro: bool,
    pub first_loop: Option<Span>,
    /// The parameters and pseudo parameters that decide what is generated, as a loop's list does, with the values used.
    pub loop_parameters: Named<Value>,
    /// Each parameter that a loop's list comes from, with the whole loop.
    pub loops: Vec<(Text, Span)>,
    /// How the names begin that may be generated, but are not known: those of a loop over an unknown list, for one.
    unexpanded_prefixes: Vec<Text>,
    pub(crate) sam: Option<Rc<Deployment>>,
}

/// `overrides` has the values of parameters and pseudo parameters, where they are not the defaults.
pub fn expand(tree: &mut Node, text: &str, overrides: &Named<Value>, problems: &mut Vec<Diagnostic>) -> Expansion {
    let mut expansion = Expansion::default();
    expansion.note_macros(tree, text);
    expansion.expand_loops(tree, overrides, problems);
    if expansion.uses_sam() {
        if let Some(inheriting) = globals::inherit(tree, problems) {
            *tree = inheriting;
        }
        expansion.expand_sam(tree, overrides, problems);
    }
    expansion
}
