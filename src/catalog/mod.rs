//! Facts about Heat's built-in resource types.

#[derive(Debug, Default)]
pub struct Catalog {}
