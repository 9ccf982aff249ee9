//! Line icons on a 24-unit grid.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

pub const LOGO: Icon = Icon(
    "M3 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M16 6a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M16 18a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M8 12c5 0 3-6 8-6M8 12c5 0 3 6 8 6",
);
pub const BOOK: Icon = Icon("M12 6c-2-1.5-5-2-8-1.5v14c3-.5 6 0 8 1.5c2-1.5 5-2 8-1.5v-14c-3-.5-6 0-8 1.5v14");
pub const CHEVRON_DOWN: Icon = Icon("M7 10l5 5l5-5");
pub const CHEVRON_RIGHT: Icon = Icon("M10 7l5 5l-5 5");
pub const CHEVRON_UP: Icon = Icon("M7 14l5-5l5 5");
pub const CLOSE: Icon = Icon("M7 7l10 10M17 7L7 17");
pub const COPY: Icon = Icon("M9 9h11v11H9zM5.5 15H4V4h11v1.5");
pub const DOWNLOAD: Icon = Icon("M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14");
pub const ERROR: Icon = Icon("M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9 9l6 6M15 9l-6 6");
pub const EXTERNAL: Icon = Icon("M14 4h6v6M20 4l-9 9M18 14v6H4V6h6");
pub const EXPAND: Icon = Icon("M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6");
pub const SHRINK: Icon = Icon("M20 10h-6V4M14 10l6-6M4 14h6v6M10 14l-6 6");
pub const FILE: Icon = Icon("M6 3.5h8l4 4v13H6zM14 3.5v4h4");
pub const FOLDER: Icon = Icon("M3.5 5.5h6l2 2.5h9v11h-17z");
pub const HELP: Icon =
    Icon("M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-1 .5-1 1-1 1.7M12 16.5v.1");
pub const LAYERS: Icon = Icon("M12 4l9 5l-9 5l-9-5zM3 14.5l9 5l9-5");
pub const LOCK: Icon = Icon("M5 11h14v9.5H5zM8 11V7.5a4 4 0 0 1 8 0V11");
pub const MORE: Icon = Icon("M5 12a.8.8 0 1 0 0-.1M11.2 12a.8.8 0 1 0 0-.1M17.4 12a.8.8 0 1 0 0-.1");
pub const NOTE: Icon = Icon("M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 11v5M12 8v.1");
pub const PASSED: Icon = Icon("M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M8 12.5l3 3l5-6");
pub const PENCIL: Icon = Icon("M4 20l1-4.5L16 4.5l3.5 3.5L8.5 19zM13.5 7l3.5 3.5");
pub const PLUS: Icon = Icon("M12 5v14M5 12h14");
pub const RESET: Icon = Icon("M5 5v5h5M5.5 10a7 7 0 1 1 .5 5.5");
pub const SEARCH: Icon = Icon("M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20");
pub const SIDEBAR: Icon = Icon("M3.5 5h17v14h-17zM9.5 5v14");
pub const THEME: Icon = Icon("M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 3v18M12 9l5-4.5M12 14l8-6.5M12 19l9-7");
pub const WARNING: Icon = Icon("M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1");

impl Icon {
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
