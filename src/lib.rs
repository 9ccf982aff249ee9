//! Analysis and drawing of OpenStack Heat and CloudFormation templates.
pub mod layout;
