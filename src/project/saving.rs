//! Puts one deployment into a project file, and leaves the rest of the text as it is.

use std::ops::Range;

use super::file::{Deployment, ProjectFile, WrittenDeployment};
use crate::source::{IndexMap, Span, is_url};

impl ProjectFile {
    /// The new text, with this deployment added or in the place of its namesake. Hidden values are left out.
    pub fn saving(&self, deployment: &Deployment, is_hidden: &dyn Fn(&str) -> bool) -> Result<String, String> {
        if !self.problems.is_empty() {
            return Err(format!("`{}` has mistakes. Mend them first.", self.path));
        }
        let mut saved = deployment.clone();
        saved.values.retain(|name, _| !is_hidden(name));
        let entry = IndexMap::from_iter([(&saved.name, self.written(&saved))]);
        let text = self.with_entry(&saved.name, &serde_yaml::to_string(&entry).map_err(|error| error.to_string())?);
        let text = self.with_own_comments(&text);

        let mut expected = self.deployments.clone();
        match expected.iter_mut().find(|old| old.name == saved.name) {
            Some(old) => *old = saved,
            None => expected.push(saved),
        }
        let new = Self::read(&self.path, &text);
        if new.deployments != expected || new.ignores != self.ignores {
            return Err(format!(
                "`{}` cannot be changed safely. Start each deployment on a line of its own, without anchors.",
                self.path
            ));
        }
        Ok(text)
    }

    fn written(&self, deployment: &Deployment) -> WrittenDeployment {
        let relative = |path: &String| path_from(&self.path, path);
        let environments = Vec::from_iter(deployment.environments.iter().map(relative));
        WrittenDeployment {
            root: relative(&deployment.root),
            environments: if environments.is_empty() { None } else { Some(environments) },
            values: deployment.values.clone(),
            roles: deployment.roles.as_ref().map(relative),
            networks: deployment.networks.as_ref().map(relative),
            dialect: deployment.dialect,
            config_env: deployment.config_env.clone(),
        }
    }

    fn with_entry(&self, name: &str, entry: &str) -> String {
        let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = self.text.clone();
        if !text.is_empty() && !text.ends_with('\n') {
            text += line_break;
        }
        let indented = |depth: usize| -> String {
            entry.split_terminator('\n').map(|line| [&" ".repeat(depth), line, line_break].concat()).collect()
        };
        let Some(section) = self.tree.as_ref().and_then(|tree| tree.entry("deployments")) else {
            return [&text, "deployments:", line_break, &indented(2)].concat();
        };
        let Some(last) = section.value.entries().last() else {
            text.replace_range(lines_of(&text, section.key_span), &["deployments:", line_break, &indented(2)].concat());
            return text;
        };
        let last_lines = lines_of(&text, last.key_span);
        let depth = indentation(&text[last_lines.clone()]);
        let place = match section.value.entry(name) {
            Some(old) => lines_of(&text, old.key_span),
            None => last_lines.end..last_lines.end,
        };
        text.replace_range(place, &indented(depth));
        text
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// A key's line, and those that are indented under it.
fn lines_of(text: &str, key: Span) -> Range<usize> {
    let start = text[..key.start as usize].rfind('\n').map_or(0, |at| at + 1);
    let depth = indentation(&text[start..]);
    let mut end = start;
    let mut read = start;
    for line in text[start..].split_inclusive('\n') {
        let is_first = read == start;
        read += line.len();
        if is_first || (indentation(line) > depth && !line.trim().is_empty()) {
            end = read;
        } else if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            break;
        }
    }
    start..end
}

/// How the file at `holder` names `path`.
fn path_from(holder: &str, path: &str) -> String {
    if is_url(path) || path.starts_with('/') != holder.starts_with('/') {
        return path.into();
    }
    let folders = Vec::from_iter(holder.split('/').take(holder.matches('/').count()));
    let shared = folders.iter().zip(path.split('/')).take_while(|(folder, part)| *folder == part).count();
    "../".repeat(folders.len() - shared) + &Vec::from_iter(path.split('/').skip(shared)).join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(text: &str, name: &str) -> Result<String, String> {
        let values = [("key".into(), "swordfish".into()), ("size".into(), "3".into())].into();
        let deployment = Deployment { name: name.into(), root: "main.yaml".into(), values, ..Deployment::default() };
        ProjectFile::read("site/heatscope.yaml", text).saving(&deployment, &|name| name == "key")
    }

    #[test]
    fn keeps_the_other_text_and_leaves_out_hidden_values() {
        let saved = |name: &str| format!("  {name}:\n    root: ../main.yaml\n    values:\n      size: '3'\n");
        assert_eq!(save("", "a").unwrap(), format!("deployments:\n{}", saved("a")));
        let old = "  a:\n    root: a.yaml\n";
        let text = format!("# Ours\ndeployments:\n{old}\n  # Kept\n  b: {{root: b.yaml}}\nignore: []\n");
        assert_eq!(save(&text, "a").unwrap(), text.replace(old, &saved("a")));
        assert_eq!(save(&text, "c").unwrap(), text.replace("ignore", &(saved("c") + "ignore")));
    }

    #[test]
    fn refuses_rather_than_lose_anything() {
        assert!(save("deployments: {a: {root: a}, b: {root: b}}", "a").is_err());
        assert!(save("deployments: [", "a").is_err());
    }
}
