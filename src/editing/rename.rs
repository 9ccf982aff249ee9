//! Renaming: every mention changes and nothing else does, or the rename is refused with the reason.

use std::rc::Rc;

use super::Caret;
use super::mention::Mention;
use crate::analysis::{Analyzer, Request};
use crate::checks::edits;
use crate::dialect::Release;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::source::{HashMap, Span};
use crate::template::{Item, Template};
use crate::yaml::{Node, NodeKind};

impl Caret<'_> {
    /// The name under the caret, if it can be renamed.
    pub fn name(&self) -> Option<(Span, String)> {
        self.mentions_here().first().map(|(span, mention)| (*span, mention.name().to_owned()))
    }

    /// What that name means, with an instance of the template that declares it.
    pub fn item(&self) -> Option<(Rc<Stack>, Item)> {
        self.mentions_here().into_iter().next().map(|(_, mention)| (mention.stack, mention.item))
    }

    /// The edits, sorted by file and position.
    pub fn rename(&self, new: &str) -> Result<Vec<(Span, String)>, String> {
        let (_, target) = self.mentions_here().into_iter().next().ok_or("There is no name to rename here.")?;
        if new == target.name() {
            return Ok(Vec::new());
        }
        if target.stack.template.is_generated(target.item) {
            return Err(format!(
                "SAM gives `{}` its name, after the text at {}.",
                target.name(),
                self.place(target.declaration())
            ));
        }
        check_name(&target.stack.template, target.item, new)?;
        self.check_not_computed(&target)?;
        let (mentions, others): (Vec<_>, Vec<_>) =
            self.all_mentions().into_iter().partition(|mention| mention.means_the_same(&target));
        let mut changes = Vec::new();
        for mention in &mentions {
            let spelling = self.spelling(mention);
            if spelling.is_empty() {
                return Err(format!("The name is generated or escaped at {}.", self.place(mention.scalar)));
            }
            for span in spelling {
                changes.push((span, self.written_as(mention.scalar, span, new)?));
            }
        }
        for other in others.iter().filter(|other| is_named_after(other, &target)) {
            let start = |span: Span| Span { end: span.start + target.name().len() as u32, ..span };
            changes.extend(self.spelling(other).into_iter().map(|span| (start(span), new.to_owned())));
        }
        changes.order();
        changes.dedup();
        let is_changed = |span: &Span| changes.binary_search_by_key(span, |(changed, _)| *changed).is_ok();
        let shares_text =
            |other: &&Mention| other.name() == target.name() && self.spelling(other).iter().any(is_changed);
        if let Some(other) = others.iter().find(shares_text) {
            let shared = self.place(other.scalar);
            let declared = self.place(other.declaration());
            return Err(format!("The name at {shared} also stands for the one declared at {declared}."));
        }
        self.check_aliases(&target, &mentions)?;
        check_meaning(&target.stack.template, &changes, new)?;
        Ok(changes)
    }

    fn place(&self, span: Span) -> String {
        let file = self.analysis.files.get(span.file).unwrap_or(&self.file);
        format!("{}:{}", file.path, file.position(span.start).line)
    }

    /// `new` as it must be written in place of `name`, which is all or part of `scalar`.
    fn written_as(&self, scalar: Span, name: Span, new: &str) -> Result<String, String> {
        let text = &self.analysis.files.get(name.file).unwrap_or(&self.file).text;
        let (before, after) = (&text[..name.start as usize], &text[name.end as usize..]);
        let is_word = new.chars().all(|character| character.is_alphanumeric() || "_-".contains(character));
        let is_bare = scalar == name && !before.trim_end().ends_with("${") && !after.starts_with('.');
        match (before.chars().next_back(), after.chars().next()) {
            (Some('\''), Some('\'')) => Ok(new.replace('\'', "''")),
            (Some('"'), Some('"')) => Ok(new.replace('\\', "\\\\").replace('"', "\\\"")),
            _ if is_bare => Ok(edits::scalar(new)),
            _ if is_word => Ok(new.to_owned()),
            _ => Err(format!("The name is part of a longer text at {}, so it must be one word.", self.place(name))),
        }
    }

    fn check_not_computed(&self, target: &Mention) -> Result<(), String> {
        let template = &target.stack.template;
        let mut references = template.references.iter().zip(&target.stack.references);
        match references.find(|(written, state)| written.target.is_none() && state.target == Some(target.item)) {
            Some((computed, _)) => Err(format!("The name is computed at {}.", self.place(computed.name.span))),
            None => Ok(()),
        }
    }

    /// An anchored name may also be used as plain data, which a rename would change too.
    fn check_aliases(&self, target: &Mention, mentions: &[Mention]) -> Result<(), String> {
        let mut unexplained: HashMap<Span, isize> = HashMap::default();
        mentions.iter().for_each(|mention| *unexplained.entry(mention.scalar).or_default() -= 1);
        count_uses(&target.stack.template.tree, &mut unexplained);
        match unexplained.into_iter().filter(|(_, surplus)| *surplus > 0).min() {
            Some((scalar, _)) => {
                Err(format!("The name at {} is also used as plain data, through an alias.", self.place(scalar)))
            }
            None => Ok(()),
        }
    }
}

/// Whether SAM makes the one's name from the other's, as `HandlerRole` from `Handler`.
fn is_named_after(generated: &Mention, owner: &Mention) -> bool {
    let template = &generated.stack.template;
    let Item::Resource(index) = generated.item else { return false };
    template.file.id == owner.stack.template.file.id
        && template.generator_of(generated.item) == Some(owner.item)
        && template.resources[index].origin.as_ref().is_some_and(|origin| !origin.is_shared)
        && generated.name().starts_with(owner.name())
}

fn count_uses(node: &Node, counts: &mut HashMap<Span, isize>) {
    match &node.kind {
        NodeKind::Scalar(_) => counts.get_mut(&node.span).into_iter().for_each(|count| *count += 1),
        NodeKind::List(items) => items.iter().for_each(|item| count_uses(item, counts)),
        NodeKind::Map(entries) => entries.iter().for_each(|entry| {
            counts.get_mut(&entry.key_span).into_iter().for_each(|count| *count += 1);
            count_uses(&entry.value, counts);
        }),
    }
}

fn check_name(template: &Template, item: Item, new: &str) -> Result<(), String> {
    let version = template.version;
    if new.is_empty() || new.trim() != new || new.contains(char::is_control) {
        return Err("A name cannot be empty, span lines, or start or end with a space.".into());
    }
    if version.rules().has_plain_names && !new.chars().all(|character| character.is_ascii_alphanumeric()) {
        return Err("A CloudFormation name has only letters and digits.".into());
    }
    if matches!(item, Item::Resource(_)) && new.contains('/') {
        return Err("A resource's name cannot contain `/`.".into());
    }
    // `Ref` looks among both parameters and resources.
    let one_namespace = !version.since(Release::Juno);
    let clashes = |other: &Item| {
        let referable = |item| matches!(item, Item::Parameter(_) | Item::Resource(_));
        let same_section = std::mem::discriminant(other) == std::mem::discriminant(&item);
        (same_section || one_namespace && referable(item) && referable(*other))
            && &*template.declaration(*other).name == new
    };
    match template.items().find(clashes) {
        Some(other) => {
            let line = template.file.position(template.declaration(other).name_span.start).line;
            Err(format!("`{new}` is already declared on line {line}."))
        }
        None if version.pseudo_parameters().contains(&new) => Err(format!("`{new}` is a pseudo parameter.")),
        None => Ok(()),
    }
}

/// Reads the edited template, to be sure that no reference was lost, as when a variable of `Fn::Sub` takes the name.
fn check_meaning(template: &Template, changes: &[(Span, String)], new: &str) -> Result<(), String> {
    let mut analyzer = Analyzer::default();
    analyzer.files.set(&template.file.path, &edits::apply(&template.file, changes));
    let root = template.file.path.to_string();
    let dialect = Some(template.version.dialect());
    let edited = analyzer.analyze(&Request { root, dialect, ..Request::default() }).root;
    let intact = edited.is_some_and(|edited| {
        let (before, after) = (&template.references, &edited.template.references);
        before.len() == after.len()
            && before.iter().zip(after).all(|(old, new)| old.target.is_none() || old.target == new.target)
    });
    match &template.expansion.sam {
        _ if intact => Ok(()),
        Some(_) => {
            Err(format!("With `{new}`, a name that is written or that SAM generates would mean something else."))
        }
        None => Err(format!("`{new}` already means something else where the name is used.")),
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{at, edited};

    fn renamed(files: &[(&str, &str)], new: &str) -> Result<Vec<String>, String> {
        at(files, |caret| caret.rename(new).map(|edits| edited(caret, &edits)))
    }

    /// `@` stands where the name must change, and only there.
    fn assert_renames(files: &[(&str, &str)], old: &str, new: &str) {
        let before: Vec<String> = files.iter().map(|(_, text)| text.replace('@', old)).collect();
        let before: Vec<(&str, &str)> = files.iter().zip(&before).map(|((path, _), text)| (*path, &**text)).collect();
        let after = files.iter().map(|(_, text)| text.replace('§', "").replace('@', new)).collect();
        assert_eq!(renamed(&before, new), Ok(after));
    }

    #[test]
    fn leaves_comments_data_and_namesakes_alone() {
        let text = "heat_template_version: rocky\r
parameter_groups: [{label: net, parameters: [@]}]
parameters:
  §@: {type: json, default: {net: net}}  # net
resources:
  net:
    type: OS::Heat::None
    properties: {net: {get_param: ['@', net]}, b: {get_param: \"@\"}, c: &shared {get_param: @}, d: *shared}
";
        assert_renames(&[("t.yaml", text)], "net", "network");
    }

    #[test]
    fn follows_sam_globals_and_aliases() {
        let text = "Transform: AWS::Serverless-2016-10-31
Globals:
  Function: {Layers: [!Ref @], Role: !GetAtt @.Arn}
  Api: {Name: !Sub '${@}'}
Resources:
  §@:
    Type: AWS::Serverless::Function
    IgnoreGlobals: '*'
    Properties: {AutoPublishAlias: live, Events: {Shared: {Type: Api, Properties: {Path: /, Method: get}}}}
  Handler:
    Type: AWS::Serverless::Function
    DependsOn: [@Role]
    Properties: {Role: own, Policies: [!Ref @]}
    Connectors: {Calls: {Properties: {Destination: {Id: @}, Permissions: [Write]}}}
Outputs:
  o: {Value: !Ref @.Alias}
  p: {Value: !Sub '${@.Version.Version} ${@.Alias} ${@Role.Arn} ${ServerlessRestApi}'}
";
        assert_renames(&[("t.yaml", text)], "Shared", "Common");
    }

    #[test]
    fn what_sam_generates_follows_its_owner_and_cannot_be_renamed_itself() {
        let text = "Transform: AWS::Serverless-2016-10-31
Parameters: {Queue: {Type: String}}
Resources:
  Api: {Type: AWS::Serverless::Api, Properties: {StageName: live}}
  Job:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Poll: {Type: SQS, Properties: {Queue: !Ref Queue}}
        Get: {Type: Api, Properties: {RestApiId: Api, Path: /, Method: get}}
Outputs: {o: {Value: !Sub '${JobPoll} ${ApiliveStage}'}}";
        let rename_at =
            |marked: &str| renamed(&[("t.yaml", &text.replacen(&marked.replace('§', ""), marked, 1))], "New");
        assert_eq!(
            rename_at("!Ref §Queue").unwrap()[0],
            text.replace("{Queue: {", "{New: {").replace("f Queue", "f New")
        );
        let api = text.replace("  Api:", "  New:").replace("Id: Api", "Id: New").replace("{Apilive", "{Newlive");
        assert_eq!(rename_at("RestApiId: §Api").unwrap()[0], api);
        assert!(rename_at("${Job§Poll}").unwrap_err().starts_with("SAM gives `JobPoll` its name"));
        assert!(rename_at("§Poll:").unwrap_err().contains("no name"));
    }

    #[test]
    fn follows_short_tags_and_sub() {
        let text = "AWSTemplateFormatVersion: '2010-09-09'
Resources:
  @: {Type: 'AWS::S3::Bucket'}
  Other:
    Type: AWS::SNS::Topic
    DependsOn: @
    Properties:
      A: !GetAtt §@.Arn
      B: !Sub '${@}/${@.Arn}/${!Logs}/Logs'
      C: !Sub ['${Logs}', {Logs: !Ref @}]
      D: !Sub |
        echo Logs ${@}
";
        assert_renames(&[("t.yaml", text)], "Logs", "Archive");
    }

    #[test]
    fn reaches_parents_groups_and_environments() {
        let root = "heat_template_version: rocky
resources:
  one: {type: child.yaml, properties: {@: 1}}
  off_: {type: child.yaml, condition: false, properties: {@: 1}}
  none:
    type: OS::Heat::ResourceGroup
    properties: {count: 0, resource_def: {type: child.yaml, properties: {@: 2}}}
  many:
    type: OS::Heat::ResourceGroup
    properties: {resource_def: {type: child.yaml, properties: {@: 2}}}
outputs: {size: {value: {get_attr: [one, size]}}}
";
        let child =
            "heat_template_version: rocky\nparameters: {§@: {type: number}}\noutputs: {size: {value: {get_param: @}}}";
        assert_renames(
            &[("root.yaml", root), ("child.yaml", child), ("env.yaml", "parameter_defaults: {@: 3}")],
            "size",
            "gb",
        );
    }

    #[test]
    fn quotes_a_name_that_yaml_would_misread() {
        let text = "heat_template_version: rocky\nconditions: {§a: true, b: {not: 'a'}}";
        assert_eq!(
            renamed(&[("t.yaml", text)], "no").unwrap()[0],
            "heat_template_version: rocky\nconditions: {'no': true, b: {not: 'no'}}"
        );
    }

    #[test]
    fn refuses_to_change_the_meaning() {
        let aws = "AWSTemplateFormatVersion: '2010-09-09'
Parameters: {§A: {Type: String}}
Resources: {B: {Type: 'AWS::S3::Bucket', Properties: {N: !Sub ['${A}${C}', {C: x}]}}}";
        let anchored = "heat_template_version: rocky
parameters: {§a: {type: string}}
outputs: {x: {value: {get_param: &name a}}, y: {value: *name}}";
        for (text, new, reason) in [
            (aws, "B", "already declared on line 3"),
            (aws, "C", "already means something else"),
            (aws, "a-b", "only letters and digits"),
            (aws, "", "cannot be empty"),
            (anchored, "b", "also used as plain data"),
        ] {
            let refusal = renamed(&[("t.yaml", text)], new).unwrap_err();
            assert!(refusal.contains(reason), "{refusal}");
        }
    }

    #[test]
    fn refuses_to_take_a_shared_setting_from_another_template() {
        let root = "heat_template_version: rocky\nparameters: {§a: {type: string}}\nresources: {r: {type: child.yaml}}";
        let child = "heat_template_version: rocky\nparameters: {a: {type: string}}";
        let files = [("root.yaml", root), ("child.yaml", child), ("env.yaml", "parameter_defaults: {a: x}")];
        assert_eq!(
            renamed(&files, "b").unwrap_err(),
            "The name at env.yaml:1 also stands for the one declared at child.yaml:2."
        );
    }
}
