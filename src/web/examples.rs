//! The templates in the Examples menu. The first opens on a first visit.

use std::rc::Rc;

use crate::analysis::Request;
use crate::service::workspace::Workspace;
use crate::source::inserted;

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    /// The root comes first.
    files: &'static [(&'static str, &'static str)],
    environments: &'static [&'static str],
}

macro_rules! files {
    ($folder:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../www/examples/", $folder, $path)))),*]
    };
}

pub static EXAMPLES: &[Example] = &[
    Example {
        title: "Web application",
        summary: "A network, servers and two conditions",
        files: files!("": "template.yaml"),
        environments: &[],
    },
    Example {
        title: "TripleO-style role",
        summary: "Deployments that a block list turns off",
        files: files!("": "storage-role.yaml"),
        environments: &[],
    },
    Example {
        title: "Nested project",
        summary: "Environments, a registry and a group",
        files: files!("shop/": "shop.yaml", "tiers/web.yaml", "tiers/database.yaml", "tiers/cache.yaml",
            "scripts/install.sh", "environments/base.yaml", "environments/production.yaml"),
        environments: &["environments/base.yaml"],
    },
    Example {
        title: "CloudFormation style in Heat",
        summary: "Mappings and a wait condition",
        files: files!("": "wiki.cfn.yaml"),
        environments: &[],
    },
    Example {
        title: "AWS CloudFormation",
        summary: "Short tags, a queue and a function",
        files: files!("": "thumbnails.aws.yaml"),
        environments: &[],
    },
];

impl Example {
    pub fn workspace(&self) -> Workspace {
        let files = inserted(self.files.iter().map(|(path, text)| ((*path).into(), (*text).into())));
        let environments = self.environments.iter().map(|path| path.to_string()).collect();
        let request = Request { root: self.files[0].0.into(), environments, ..Request::default() };
        Workspace { name: self.title.into(), files: Rc::new(files), request, logs: Rc::default() }
    }
}
