//! Carries the comments of a deployment over into the text that replaces it.

use super::ProjectFile;

/// What tells a line from its neighbours, whatever value it has: its key, or the item that it is.
fn label(code: &str) -> &str {
    code.split(':').next().unwrap_or_default().trim()
}

impl ProjectFile {
    /// Where the comment starts in the line at this offset. A `#` inside a value starts none.
    fn comment_start(&self, offset: usize, line: &str) -> Option<usize> {
        let starts = line.match_indices('#').map(|(at, _)| at);
        starts.filter(|at| *at == 0 || line[..*at].ends_with([' ', '\t'])).find(|at| {
            let without = [&self.text[..offset + at], &self.text[offset + line.len()..]].concat();
            Self::read(&self.path, &without).deployments == self.deployments
        })
    }

    /// `new` differs from this file's text in one run of lines. Each comment there goes back to the line that it was
    /// on or above. If that line is gone, it goes above the run.
    pub(super) fn with_own_comments(&self, new: &str) -> String {
        let line_break = if new.contains("\r\n") { "\r\n" } else { "\n" };
        let old_lines = Vec::from_iter(self.text.split_inclusive('\n'));
        let new_lines = Vec::from_iter(new.split_inclusive('\n'));
        let is_same = |(old, new): &(&&str, &&str)| old.trim_end() == new.trim_end();
        let first = old_lines.iter().zip(&new_lines).take_while(is_same).count();
        let kept = old_lines[first..].iter().rev().zip(new_lines[first..].iter().rev()).take_while(is_same).count();

        let mut lines = Vec::from_iter(new_lines.iter().map(|line| line.to_string()));
        let mut above = vec![String::new(); lines.len() + 1];
        let mut waiting = String::new();
        let mut offset: usize = old_lines[..first].iter().map(|line| line.len()).sum();
        let end = lines.len() - kept;
        for whole in &old_lines[first..old_lines.len() - kept] {
            let line = whole.trim_end();
            let (code, comment) = line.split_at(self.comment_start(offset, line).unwrap_or(line.len()));
            offset += whole.len();
            if code.trim().is_empty() {
                if !comment.is_empty() {
                    waiting.extend([line, line_break]);
                }
                continue;
            }
            let place = (first..end).find(|index| label(new_lines[*index]) == label(code));
            above[place.unwrap_or(first)] += &std::mem::take(&mut waiting);
            match place {
                _ if comment.is_empty() => {}
                Some(index) => lines[index] = [lines[index].trim_end(), " ", comment, line_break].concat(),
                None => above[first].extend([&code[..code.len() - code.trim_start().len()], comment, line_break]),
            }
        }
        above[end] += &waiting;
        lines.push(String::new());
        above.iter().zip(&lines).flat_map(|(above, line)| [above.as_str(), line]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_over_a_deployment_keeps_the_comments_inside_it() {
        let text = "deployments:\n  prod: # live\n    root: a.yaml\n    values:\n      gone: 1 # why\n      name: 'a # b'\n      # measured\n      size: big # for now\n  test: {root: a.yaml}\n";
        let project = ProjectFile::read("heatscope.yaml", text);
        let mut prod = project.deployments[0].clone();
        prod.values = [("name".into(), "c".into()), ("size".into(), "small".into())].into();
        assert_eq!(
            project.saving(&prod, &|_| false).unwrap(),
            "deployments:\n      # why\n  prod: # live\n    root: a.yaml\n    values:\n      name: c\n      # measured\n      size: small # for now\n  test: {root: a.yaml}\n"
        );
    }
}
