//! Where a template reads pseudo parameters, which it does not declare.

use super::{Expr, Item, Template};
use crate::dialect::Function;
use crate::dialect::aws::NO_VALUE;
use crate::source::{Named, Span};

pub struct PseudoUses {
    pub first: Span,
    pub users: Vec<Item>,
}

impl Template {
    /// The name, if it is a pseudo parameter's. `AWS::NoValue` is only a way to write nothing.
    pub fn pseudo_parameter(&self, name: &str) -> Option<&'static str> {
        let pseudo = self.version.pseudo_parameters().iter().copied().find(|pseudo| *pseudo == name)?;
        (pseudo != NO_VALUE && !self.parameters.contains_key(pseudo)).then_some(pseudo)
    }

    pub fn pseudo_parameter_read_by(&self, expr: &Expr) -> Option<&'static str> {
        let call =
            expr.as_call().filter(|call| matches!(call.function, Function::GetParam | Function::ParameterRef))?;
        self.pseudo_parameter(call.operands().first()?.as_str()?)
    }

    /// Each pseudo parameter that a call or a loop reads.
    pub fn pseudo_uses(&self) -> Named<PseudoUses> {
        let calls =
            self.references.iter().filter(|reference| reference.target.is_none()).map(|reference| &reference.site);
        let calls =
            calls.filter_map(|site| Some((self.pseudo_parameter_read_by(&site.expr)?, site.owner, site.expr.span)));
        let loops =
            self.loop_dependents().filter_map(|(name, item, span)| Some((self.pseudo_parameter(name)?, item, span)));
        let mut uses = Named::<PseudoUses>::default();
        for (name, user, first) in calls.chain(loops) {
            uses.entry(name.into()).or_insert(PseudoUses { first, users: Vec::new() }).users.push(user);
        }
        uses
    }
}
