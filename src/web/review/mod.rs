//! Comparing two versions, and text as it is pasted.

mod banners;
mod list;
mod versions;

pub use banners::{ReviewBanners, lone_diff};
pub use list::ChangesPanel;
pub use versions::COMPARE;
pub use versions::{CompareMenu, Side};
