//! What AWS's transforms write into a template before it is read: loops, and SAM's `Globals`.
//!
//! A tree goes in and a tree comes out. Each generated node keeps the span of the text that made it.

mod globals;
mod loops;
mod macros;

pub use self::macros::{
    AWS_TRANSFORMS, LANGUAGE_EXTENSIONS, MACRO_CALL, SAM, SECRETS_MANAGER, SERVERLESS, calls_unknown_macro,
};
use crate::diagnostic::Diagnostic;
use crate::source::{Named, Span, Text};
use crate::value::Value;
use crate::yaml::Node;

/// Why a resource that nobody wrote is there.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The name of the resource that it is generated for. That one may be generated too, as an implicit API is.
    pub generated_by: Text,
    /// It serves several resources, as an implicit API does, and `generated_by` is only the first of them.
    pub is_shared: bool,
}

/// What was expanded, and what could not be.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// The names of the macros that the template or one of its sections calls.
    pub transforms: Vec<Text>,
    includes_anywhere: bool,
    including_sections: Vec<Text>,
    has_inner_macro: bool,
    pub first_loop: Option<Span>,
    /// The parameters and pseudo parameters that the lists of `Fn::ForEach` come from, with the values used.
    pub loop_parameters: Named<Value>,
    /// Each parameter that a loop's list comes from, with the whole loop.
    pub loops: Vec<(Text, Span)>,
    /// How the names begin that loops over unknown lists would generate.
    unexpanded_prefixes: Vec<Text>,
}

/// `overrides` has the values of parameters and pseudo parameters, where they are not the defaults.
pub fn expand(tree: &mut Node, text: &str, overrides: &Named<Value>, problems: &mut Vec<Diagnostic>) -> Expansion {
    let mut expansion = Expansion::default();
    expansion.note_macros(tree, text);
    expansion.expand_loops(tree, overrides, problems);
    if expansion.uses_sam()
        && let Some(inheriting) = globals::inherit(tree, problems)
    {
        *tree = inheriting;
    }
    expansion
}
