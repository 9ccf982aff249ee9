//! The path by which Heat names a resource in an error.

const STEP: &str = "resources";
/// What ends a name, which may itself hold dots.
const AFTER_NAME: &[&str] = &[".resources.", ".resources[", ".properties", ".metadata", ".Properties"];

/// The names in the first path such as `resources.workers.resources[1].resources.install`. Empty if there is none.
pub fn error_path(text: &str) -> Vec<&str> {
    for (at, _) in text.match_indices(STEP) {
        let is_inside_word = text[..at].ends_with(|letter: char| letter.is_alphanumeric() || "._/-".contains(letter));
        if !is_inside_word {
            let names = names(&text[at..]);
            if !names.is_empty() {
                return names;
            }
        }
    }
    Vec::new()
}

fn names(mut rest: &str) -> Vec<&str> {
    let mut names = Vec::new();
    while let Some(step) = rest.strip_prefix(STEP)
        && let Some(inside) = step.strip_prefix(['.', '['])
    {
        let ends_name = |(at, letter): &(usize, char)| {
            letter.is_whitespace()
                || ":<[]\"'`,)".contains(*letter)
                || (*letter == '.' && AFTER_NAME.iter().any(|after| inside[*at..].starts_with(after)))
        };
        let length = inside.char_indices().find(ends_name).map_or(inside.len(), |(at, _)| at);
        let name = inside[..length].trim_end_matches('.');
        if name.is_empty() {
            break;
        }
        names.push(name);
        rest = inside[length..].trim_start_matches(']');
        // Validation names each nested template: `resources.web<file:///web.yaml>.resources.port`.
        if rest.starts_with('<') {
            rest = rest.split_once('>').map_or("", |(_, after)| after);
        }
        rest = rest.strip_prefix('.').unwrap_or_default();
    }
    names
}

#[cfg(test)]
mod tests {
    use super::error_path;

    #[test]
    fn a_path_is_found_in_each_of_its_spellings() {
        assert_eq!(error_path("Error: resources.web.resources[1].resources.run.sh: no"), ["web", "1", "run.sh"]);
        assert_eq!(error_path("resources[0].resources.port"), ["0", "port"]);
        assert_eq!(error_path("Property error: resources.vm.properties.flavor: no"), ["vm"]);
        assert_eq!(error_path("resources.web<file:///a.yaml>.resources.0<b.yaml>.resources.c: no"), ["web", "0", "c"]);
    }

    #[test]
    fn prose_and_module_names_are_no_paths() {
        assert!(error_path("Not enough resources. Try later").is_empty());
        assert!(error_path("in heat.engine.resources.server").is_empty());
    }
}
