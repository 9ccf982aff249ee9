//! How the files of a template that is opened from an address are named.

use crate::source::is_url;

/// The site that a template comes from. Its files go by their paths there, so relative references between them hold.
pub struct Site(String);

impl Site {
    pub fn of(url: &str) -> Self {
        let host = url.find("://").map_or(0, |at| at + 3);
        Self(format!("{}/", &url[..url[host..].find('/').map_or(url.len(), |end| host + end)]))
    }

    /// Without the query, which may hold a token.
    pub fn path(&self, url: &str) -> String {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        url.strip_prefix(&self.0).unwrap_or(url).into()
    }

    /// `None` for a file on another site, which is fetched only when the user asks.
    pub fn url(&self, path: &str) -> Option<String> {
        let is_elsewhere = is_url(path) || path.starts_with('/') || path.starts_with("../");
        (!is_elsewhere).then(|| format!("{}{path}", self.0))
    }
}

/// People copy the address of GitHub's page about a file, which other sites may not read.
pub fn raw(url: &str) -> String {
    let parts = url.strip_prefix("https://github.com/").map(|path| Vec::from_iter(path.splitn(4, '/')));
    match parts.as_deref() {
        Some([owner, project, "blob" | "raw", file]) => {
            format!("https://raw.githubusercontent.com/{owner}/{project}/{file}")
        }
        _ => url.into(),
    }
}

/// The address of the Jinja source that would render to this one.
pub fn jinja_source(url: &str) -> Option<String> {
    let (file, query) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let stem = file.strip_suffix(".yaml")?;
    if stem.ends_with(".j2") { None } else { Some(format!("{stem}.j2.yaml{query}")) }
}

pub fn is_web_page(text: &str) -> bool {
    let start = text.trim_start_matches('\u{feff}').trim_start().get(..5).unwrap_or_default();
    start.eq_ignore_ascii_case("<!doc") || start.eq_ignore_ascii_case("<html")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_references_on_the_same_site_only() {
        let site = Site::of("https://example.org:8/a/b.yaml?token=x/y");
        assert_eq!(site.path("https://example.org:8/a/b.yaml?token=x/y"), "a/b.yaml");
        assert_eq!(site.path("https://example.org:80/e.yaml"), "https://example.org:80/e.yaml");
        assert_eq!(site.url("a/c.yaml").unwrap(), "https://example.org:8/a/c.yaml");
        for elsewhere in ["https://example.com/c.yaml", "/etc/c.yaml", "//example.com/c", "../c.yaml"] {
            assert_eq!(site.url(elsewhere), None);
        }
    }

    #[test]
    fn reads_the_file_behind_a_github_page() {
        assert_eq!(
            raw("https://github.com/o/p/blob/main/a/b.yaml"),
            "https://raw.githubusercontent.com/o/p/main/a/b.yaml"
        );
        assert_eq!(raw("https://example.org/o/p/blob/b.yaml"), "https://example.org/o/p/blob/b.yaml");
    }
}
