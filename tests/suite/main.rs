//! The integration tests, in one binary because each binary is slow to link.
#![cfg(not(target_arch = "wasm32"))]

mod architecture;
mod aws;
mod aws_files;
mod cdk;
mod command_line;
mod deployment;
mod diff;
mod differences;
mod docs_command;
mod functions;
mod graph_command;
mod heat_projects;
mod language;
mod limits;
mod listing;
mod lsp;
mod manual;
mod masking;
mod module_order;
mod nesting;
mod page;
mod page_aws_types;
mod page_compare;
mod page_logs;
mod page_views;
mod planted_secrets;
mod project;
mod random_templates;
mod sam;
mod samconfig;
mod scenarios;
mod several_stacks;
mod sharing;
mod tripleo;
