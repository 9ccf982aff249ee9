//! An analysis and view options to what is drawn, with stable ids.

mod options;
mod selection;

pub use options::{Filters, Focus, View, ViewOptions};
pub use selection::{Kind, Selection};
