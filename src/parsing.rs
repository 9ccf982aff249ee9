//! Files to templates: read as YAML, repaired if they were pasted badly, and with their secrets sealed.

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::secrets::Secrets;
use crate::source::{File, FileId, HashMap, Named};
use crate::template::{Reading, Template};
use crate::value::Value;
use crate::{paste, yaml};

/// Gives the file at a path, if there is one.
pub type Fetch<'a> = dyn FnMut(&str) -> Option<Rc<File>> + 'a;
pub type Parsed = Result<Rc<Template>, Rc<[Diagnostic]>>;

/// Keeps each template until its text, or what is secret in it, changes.
#[derive(Default)]
pub struct Parser {
    templates: HashMap<(FileId, Reading), (Rc<File>, Parsed)>,
    secrets: Rc<Secrets>,
}

impl Parser {
    pub fn secrets(&self) -> &Rc<Secrets> {
        &self.secrets
    }

    pub fn use_secrets(&mut self, secrets: &Rc<Secrets>) {
        let before = std::mem::replace(&mut self.secrets, secrets.clone());
        self.templates.retain(|_, (file, _)| secrets.seals_alike(&before, file));
    }

    pub fn forget_changed_files(&mut self, fetch: &mut Fetch) {
        self.templates.retain(|_, (file, _)| fetch(&file.path).is_some_and(|now| Rc::ptr_eq(&now, file)));
    }

    pub fn template(&mut self, file: &Rc<File>, reading: Reading) -> Parsed {
        if let Some((source, parsed)) = self.templates.get(&(file.id, reading))
            && Rc::ptr_eq(source, file)
        {
            return parsed.clone();
        }
        let parsed: Parsed = self.with_loop_values(file, reading, &Named::default()).map(Rc::new).map_err(Into::into);
        self.templates.insert((file.id, reading), (file.clone(), parsed.clone()));
        parsed
    }

    /// A template that is not kept, with its loops expanded for these values.
    pub fn with_loop_values(
        &self,
        file: &Rc<File>,
        reading: Reading,
        values: &Named<Value>,
    ) -> Result<Template, Vec<Diagnostic>> {
        let text = if reading.trimmed { file.text.trim_end() } else { &file.text };
        paste::read_template(file, yaml::parse(file.id, text), reading, &|mut document| {
            document.root = document.root.map(|tree| self.secrets.seal_tree(file, &tree));
            let mut template = Template::of_document(file, document, reading.dialect, values)?;
            self.secrets.hide_parameters(&mut template);
            Ok(template)
        })
    }
}
