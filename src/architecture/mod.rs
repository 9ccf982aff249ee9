//! What is plugged into what: an analysis to things, links and badges. Knows nothing of drawing.
//!
//! `tree` lists every resource, `origins` and `slot` follow ids between them, and the tables in `heat` and `aws` say
//! what each type is. `builder` shows the order of the rest.

mod apis;
mod aws;
mod builder;
mod facts;
mod finish;
mod firewalls;
mod grants;
mod heat;
mod imports;
mod model;
mod neutron;
mod origins;
mod outline;
mod owners;
mod rules;
mod scan;
mod slot;
mod targets;
mod tree;
mod vpc;

pub use self::model::*;
use crate::analysis::Analysis;

impl Architecture {
    /// Of the whole tree, with the values that it was analysed with.
    pub fn of(analysis: &Analysis) -> Self {
        let Some(root) = &analysis.root else { return Self::default() };
        let tree = tree::Tree::of(analysis, root);
        builder::build(&origins::Follower::new(&tree))
    }
}
