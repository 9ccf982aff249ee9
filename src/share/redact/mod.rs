//! Takes the values of hidden parameters out of a workspace.
//!
//! It works from the text of every file, not from an analysis, which sees only the files and values in use. A name
//! that any template hides is hidden in all of them. A file that cannot be read with certainty is withheld.

mod document;
mod doubt;
mod ingredients;
mod jinja;
mod names;
mod nesting;
mod outline;
mod passing;
mod rewrite;
mod stand_in;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::document::{Form, Setting};
use self::doubt::Doubt;
use self::jinja::Tag;
use self::names::Names;
use self::nesting::Nesting;
use self::outline::Outline;
use crate::analysis::Request;
use crate::source::{HashSet, Text, resolve_path};
use crate::template::secrecy::{HIDING_KEYS, may_hide_parameters};

const WITHHELD_TEXT: &str = "# Left out when shared: this file may hold the value of a hidden parameter.\n";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// The parameters whose values were removed, sorted.
    pub parameters: Vec<String>,
    /// Those whose values were removed only because a missing template may hide them, sorted.
    pub doubted: Vec<String>,
    /// One such template's path or type.
    pub missing: String,
    /// The files whose whole text was replaced by a comment.
    pub files: Vec<(Text, Reason)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// It may hold a hidden value, and cannot be read from this line on.
    Unreadable { line: usize },
    /// Its Jinja statements spell out a hidden value.
    Computed,
    /// `get_file` makes it a hidden parameter's value.
    Included,
    /// `get_file` passes it to a missing template.
    Doubted,
}

struct Source<'a> {
    path: &'a str,
    text: &'a str,
    tags: Vec<Tag<'a>>,
    /// `None` for a file that is not YAML, or is withheld.
    outline: Option<Outline>,
    withheld: Option<Reason>,
    feeders: Vec<Feeder>,
}

/// A [`Setting`] that is known by where its value goes, not by its name.
struct Feeder {
    name: Text,
    part: usize,
    form: Form,
    is_sure: bool,
}

impl Feeder {
    fn doubted(name: &str, part: usize, form: Form) -> Self {
        Self { name: name.into(), part, form, is_sure: false }
    }
}

pub fn redact(files: &mut BTreeMap<Text, Text>, request: &mut Request, public: &BTreeSet<String>) -> LeftOut {
    let originals = files.clone();
    let mut hidden = Names::default();
    let (sources, missing) = read_all(&originals, request, &mut hidden);
    let sources_settings: Vec<Vec<Setting>> = sources.iter().map(|source| source.settings(&hidden)).collect();
    let keys: HashSet<&str> = sources.iter().flat_map(Source::keys).collect();
    let (mut left_out, mut secrets) = (LeftOut { missing, ..LeftOut::default() }, Vec::<String>::new());

    let typed_as_secrets = std::mem::take(&mut request.secret_values);
    request.values.retain(|name, value| {
        let is_secret = typed_as_secrets.contains(name);
        let is_sure = is_secret || !hidden.is_only_doubted(outline::bare(name));
        if is_secret || hidden.may_be_hidden(outline::bare(name)) && (is_sure || !hidden.is_harmless(value)) {
            left_out.names(is_sure).push(name.clone());
            secrets.extend((is_secret || hidden.is_certainly_hidden(name)).then(|| value.clone()));
            return false;
        }
        public.contains(name)
    });

    for (source, settings) in sources.iter().zip(&sources_settings) {
        let rewritten = if let Some(reason) = source.withheld {
            left_out.files.push((source.path.into(), reason));
            WITHHELD_TEXT.into()
        } else if let Some(outline) = &source.outline {
            settings
                .iter()
                .for_each(|setting| left_out.names(setting.is_sure).extend(source.shown_name(setting, &hidden)));
            let certain = settings.iter().filter(|setting| hidden.is_certainly_hidden(setting.name));
            secrets.extend(certain.map(|setting| setting.scalar(outline).to_owned()));
            let text =
                rewrite::apply(source.text, rewrite::edits(outline, source.text, settings, &hidden), &source.tags);
            rewrite::without_commented_values(&text, &hidden)
        } else {
            continue;
        };
        files.insert(source.path.into(), rewritten.into());
    }

    secrets.retain(|secret| rewrite::is_distinctive(secret) && !keys.contains(&**secret));
    secrets.sort_unstable();
    secrets.dedup();
    // In reverse, a secret comes before any that it starts with.
    for secret in secrets.iter().rev() {
        for text in files.values_mut().filter(|text| text.contains(secret)) {
            *text = rewrite::without_copies(text, secret).into();
        }
        request.values.values_mut().for_each(|value| *value = rewrite::without_copies(value, secret));
    }
    left_out.doubted.retain(|name| !left_out.parameters.contains(name));
    for names in [&mut left_out.parameters, &mut left_out.doubted] {
        names.sort_unstable();
        names.dedup();
    }
    left_out
}

impl LeftOut {
    fn names(&mut self, is_sure: bool) -> &mut Vec<String> {
        if is_sure { &mut self.parameters } else { &mut self.doubted }
    }
}

/// Reads each file, learns every hidden name, and decides which files to withhold. Also names a missing template.
fn read_all<'a>(files: &'a BTreeMap<Text, Text>, request: &Request, hidden: &mut Names) -> (Vec<Source<'a>>, String) {
    let (mut sources, mut unreadable) = (Vec::new(), Vec::new());
    for (path, text) in files {
        let mut source = Source { path, text, tags: Vec::new(), outline: None, withheld: None, feeders: Vec::new() };
        if is_meant_as_yaml(path, text, request) {
            match source.read() {
                Ok(outline) => {
                    outline.hidden_declarations().iter().for_each(|(name, _)| _ = hidden.add(name));
                    source.outline = Some(outline);
                }
                Err(offset) => unreadable.push((sources.len(), offset)),
            }
        }
        sources.push(source);
    }
    for source in unreadable.iter().map(|(index, _)| &sources[*index]).filter(|source| may_hide_parameters(source.text))
    {
        hidden.suspect_all_in(&jinja::mask(source.text, &source.tags));
    }
    let nesting = Nesting::of(&sources, request);
    let doubt = Doubt::start(&mut sources, &nesting, hidden);
    let wholes = passed_wholes(&sources, &nesting);
    while follow_values(&mut sources, &nesting, &doubt, &wholes, hidden) {}
    for (index, offset) in unreadable {
        let source = &mut sources[index];
        if hidden.may_occur_in(source.text) || hidden.may_occur_in(&jinja::mask(source.text, &source.tags)) {
            let line = source.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
            source.withheld = Some(Reason::Unreadable { line });
        }
    }
    (sources, doubt.missing.unwrap_or_default())
}

/// A call that gives a nested template all its values.
struct Whole {
    source: usize,
    call: usize,
    /// The sources that may get them.
    files: Vec<usize>,
}

fn passed_wholes(sources: &[Source], nesting: &Nesting) -> Vec<Whole> {
    let mut wholes = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let Some((_, outline)) = source.readable() else { continue };
        for holder in outline.holders() {
            wholes.extend(outline.passed_by(holder).calls.into_iter().map(|call| Whole {
                source: index,
                call,
                files: nesting.files_under(source.path, outline, holder, true),
            }));
        }
    }
    wholes
}

/// What a hidden value is made from is secret too. Returns whether that added anything.
fn follow_values(
    sources: &mut [Source],
    nesting: &Nesting,
    doubt: &Doubt,
    wholes: &[Whole],
    hidden: &mut Names,
) -> bool {
    let (mut grew, mut withheld, mut feeders) = (false, Vec::new(), Vec::new());
    for Whole { source, call, files } in wholes {
        let name = files.iter().find_map(|file| sources[*file].hidden_parameter(hidden));
        let feeder = |name: &str| Feeder { name: name.into(), part: *call, form: Form::Expression, is_sure: true };
        feeders.extend(name.map(|name| (*source, feeder(name))));
    }
    for (index, source) in sources.iter().enumerate() {
        let Some((_, outline)) = source.readable() else { continue };
        for setting in source.settings(hidden) {
            let (mut names, mut removed) = (Vec::new(), vec![outline.target(setting.part)]);
            if setting.form == Form::Expression {
                let ingredients = outline.ingredients(&setting, hidden);
                (names, removed) =
                    (ingredients.parameters, ingredients.literals.iter().map(|(part, _)| *part).collect());
                let reason = if setting.is_sure { Reason::Included } else { Reason::Doubted };
                withheld.extend(ingredients.files.iter().map(|file| (resolve_path(source.path, file), reason)));
                for (resource, path) in ingredients.attributes {
                    let Setting { name, is_sure, .. } = setting;
                    for file in nesting.files_under(source.path, outline, resource, is_sure) {
                        let Some((_, child)) = sources[file].readable() else { continue };
                        // A map of several entries is a table of settings, which doubt alone does not empty.
                        let parts = child
                            .outputs_for(&path)
                            .into_iter()
                            .filter(|part| is_sure || child.0[*part].children.len() <= 2);
                        feeders.extend(
                            parts.map(|part| {
                                (file, Feeder { name: name.into(), part, form: Form::Expression, is_sure })
                            }),
                        );
                    }
                }
            }
            for part in removed.into_iter().filter(|_| setting.is_sure) {
                match source.jinja_sources(&outline.0[part].range) {
                    Some(fields) => fields.into_iter().for_each(|field| grew |= hidden.fields.insert(field.into())),
                    None => withheld.push((source.path.into(), Reason::Computed)),
                }
            }
            for name in names.into_iter().filter(|name| !name.contains("::") && !jinja::is_anything(name)) {
                if setting.is_sure {
                    grew |= hidden.add(name);
                } else {
                    grew |= hidden.doubt(name);
                    feeders.extend(doubt.feeders_of(sources, index, name));
                }
            }
        }
    }
    for (index, feeder) in feeders {
        let known = &mut sources[index].feeders;
        if !known.iter().any(|other| other.part == feeder.part && other.is_sure >= feeder.is_sure) {
            known.push(feeder);
            grew = true;
        }
    }
    for (path, reason) in withheld {
        sources.iter_mut().filter(|source| source.path == path).for_each(|source| source.withheld = Some(reason));
    }
    grew
}

fn is_meant_as_yaml(path: &str, text: &str, request: &Request) -> bool {
    let name = path.trim_end_matches(".j2").to_ascii_lowercase();
    [".yaml", ".yml", ".json", ".template", ".env", ".hot"].iter().any(|ending| name.ends_with(ending))
        || request.environments.iter().chain([&request.root]).any(|chosen| chosen == path)
        || ["parameters:", "Parameters:", "arameters\":", "parameter_defaults", "ParameterKey"]
            .iter()
            .any(|section| text.contains(section))
}

impl<'a> Source<'a> {
    /// Fails with the offset from which the file cannot be trusted.
    fn read(&mut self) -> Result<Outline, usize> {
        let outline = match Outline::read(self.text) {
            Ok(outline) if !self.path.contains(".j2") => outline,
            _ => {
                self.tags = jinja::tags(self.text);
                Outline::read(&jinja::mask(self.text, &self.tags))?
            }
        };
        // A declaration that YAML sees as text: swallowed by a description, commented out in Jinja, or inline.
        let texts = outline.0.iter().map(|part| (&*part.text, part.range.start));
        let mut texts = texts.chain(self.tags.iter().map(|tag| (tag.body, tag.range.start)));
        let swallowed = texts.find(|(text, _)| declares_hidden(text)).map(|(_, offset)| offset);
        swallowed.or(outline.stray_flag()).map_or(Ok(outline), Err)
    }

    fn settings(&self, hidden: &Names) -> Vec<Setting<'_>> {
        let Some(outline) = &self.outline else { return Vec::new() };
        let is_kept = |Feeder { part, is_sure, .. }: &Feeder| {
            outline.is_blank(*part) || !is_sure && hidden.is_harmless(outline.text(*part))
        };
        let fed = self.feeders.iter().filter(|feeder| !is_kept(feeder));
        let fed = fed.map(|&Feeder { ref name, part, form, is_sure }| Setting { name, part, form, is_sure });
        outline.settings(hidden).into_iter().chain(fed).collect()
    }

    fn readable(&self) -> Option<(&Self, &Outline)> {
        Some((self, self.outline.as_ref().filter(|outline| !outline.0.is_empty())?))
    }

    /// The name of a hidden parameter that it declares. It is empty if the file cannot be read and may have one.
    fn hidden_parameter(&self, hidden: &Names) -> Option<&str> {
        let Some((_, outline)) = self.readable() else { return may_hide_parameters(self.text).then_some("") };
        let mut names = outline.members(&["parameters", "Parameters"]).into_iter().map(|part| outline.key(part));
        names.find(|name| outline.is_template() && hidden.is_certainly_hidden(name))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.outline.iter().flat_map(|outline| (0..outline.0.len()).map(|part| outline.key(part)))
    }

    /// `None` if nothing is taken out.
    fn shown_name(&self, setting: &Setting, hidden: &Names) -> Option<String> {
        let outline = self.outline.as_ref()?;
        let is_removed = setting.form != Form::Expression || !outline.ingredients(setting, hidden).literals.is_empty();
        let pieces: Vec<_> = setting.name.split(jinja::WILDCARD).collect();
        let mut name = pieces.join("…");
        while name.contains("……") {
            name = name.replace("……", "…");
        }
        Some(name).filter(|name| is_removed && !name.is_empty())
    }

    /// The names of the data that Jinja may print in this range; `None` if a statement spells the value out.
    fn jinja_sources(&self, range: &std::ops::Range<usize>) -> Option<Vec<&'a str>> {
        let inside = self.tags.iter().filter(|tag| tag.kind == b'{' && range.contains(&tag.range.start));
        let mut names: Vec<&str> = inside.flat_map(Tag::sources).collect();
        let mut unused: Vec<&Tag> = if names.is_empty() { Vec::new() } else { self.tags.iter().collect() };
        while let Some(index) = unused.iter().position(|tag| tag.bound().iter().any(|name| names.contains(name))) {
            let binding = unused.swap_remove(index);
            if binding.holds_literal() {
                return None;
            }
            names.extend(binding.sources());
        }
        Some(names)
    }
}

impl Setting<'_> {
    /// The value if it is one scalar.
    fn scalar<'a>(&self, outline: &'a Outline) -> &'a str {
        let text = if outline.0[self.part].tag.is_some() { "" } else { outline.text(self.part) };
        text.split_once(['=', ':']).filter(|_| self.form == Form::Pair).map_or(text, |(_, value)| value)
    }
}

fn declares_hidden(text: &str) -> bool {
    HIDING_KEYS.iter().flat_map(|flag| text.split(flag).skip(1)).any(|after| {
        let value = after.trim_start_matches(['"', '\'']).strip_prefix(':').unwrap_or_default();
        value.trim_start_matches([' ', '"', '\'']).get(..4).is_some_and(|word| word.eq_ignore_ascii_case("true"))
    })
}
