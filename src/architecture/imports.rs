//! The stacks that the root imports from, and what an import leads to.

use super::tree::Tree;
use crate::source::HashSet;
use crate::template::Expr;

pub(super) enum Import {
    /// An output of a stack in the tree.
    Joined {
        scope: usize,
        output: usize,
    },
    Outside(Outside),
}

#[derive(Clone)]
pub(super) struct Outside {
    pub name: String,
    /// What the exporting stack is called, and the importer's parameter that names it.
    pub stack: String,
    pub parameter: Option<usize>,
}

impl Tree<'_> {
    /// Adds each stack that is surely imported from, and those that it imports from in turn.
    pub fn add_exporters(&mut self) {
        let joins = &self.analysis.joins;
        let mut added = HashSet::from_iter([crate::stacks::ROOT]);
        let mut next = 0;
        while next < self.scopes.len() && joins.members.len() > 1 {
            for source in joins.sources(self.scopes[next].stack).iter() {
                if let Some(member) = source.exporter()
                    && source.active().possible()
                    && added.insert(member)
                {
                    self.add_scope(joins.members[member].stack(), None, Some(member));
                }
            }
            next += 1;
        }
    }

    pub fn exporter_title(&self, member: usize) -> &str {
        &self.analysis.joins.titles[member]
    }

    /// `None` if the call is no import.
    pub fn import(&self, scope: usize, call: &Expr) -> Option<Import> {
        self.analysis.joins.with_link(self.scopes[scope].stack, call.span, |source, link| {
            if let ([offer], Some(_)) = (&link.offers[..], source.exporter())
                && let Some(&scope) = self.scope_of.get(&offer.export.stack.id)
            {
                return Import::Joined { scope, output: offer.export.output };
            }
            let name = link.import.short_name();
            Import::Outside(Outside { name, stack: source.name.clone(), parameter: source.parameter })
        })
    }
}
