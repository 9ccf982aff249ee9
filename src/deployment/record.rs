//! One event, or one row of a list of resources, whichever client printed it in whichever format.

use super::reason::stack_in_arn;
use super::status::is_status;
use super::time::Time;

pub const AWS_STACK: &str = "AWS::CloudFormation::Stack";
/// Both engines keep a name within 255 characters; a path has several.
pub const LONGEST_NAME: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// AWS's events and resources have the same fields, but for the event's id.
    #[default]
    Unsure,
    Event,
    /// A resource's state now.
    Listed,
    /// The same, from a list that has only the failures.
    Failure,
}

/// What the log does not give is empty.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub kind: Kind,
    pub id: String,
    pub time: Option<Time>,
    /// The engine's name for the stack that holds it.
    pub stack: String,
    pub name: String,
    /// Whether `name` is a path, with dots between its steps.
    pub is_dotted: bool,
    pub status: String,
    pub reason: String,
    pub resource_type: String,
    pub physical_id: String,
}

impl Record {
    /// Takes a field by Heat's or AWS's name for it, or by the name that a masked log has. Others are ignored.
    pub fn set(&mut self, key: &str, value: &str) {
        let value = value.trim();
        match key {
            "resource_name" | "LogicalResourceId" => self.name = value.into(),
            "logical_resource_id" if self.name.is_empty() => self.name = value.into(),
            "resource_path" => {
                self.name = value.into();
                self.is_dotted = true;
            }
            "stack_name" | "StackName" => self.stack = value.into(),
            "StackId" if self.stack.is_empty() => self.stack = stack_in_arn(value).unwrap_or_default().into(),
            "resource_status" | "ResourceStatus" => self.status = value.into(),
            "resource_status_reason" | "ResourceStatusReason" if value != "None" => self.reason = value.into(),
            "resource_type" | "ResourceType" => self.resource_type = value.into(),
            "physical_resource_id" | "PhysicalResourceId" => {
                self.physical_id = stack_in_arn(value).unwrap_or(value).into();
            }
            "id" => self.id = value.into(),
            "EventId" => {
                self.id = value.into();
                self.kind = Kind::Event;
            }
            "Timestamp" => self.time = Time::parse(value),
            "event_time" => {
                self.time = Time::parse(value);
                self.kind = Kind::Event;
            }
            "updated_time" | "LastUpdatedTimestamp" => self.kind = Kind::Listed,
            "failure_time" => self.kind = Kind::Failure,
            _ => {}
        }
    }

    pub fn is_whole(&self) -> bool {
        let fits = self.name.len() <= LONGEST_NAME && self.stack.len() <= LONGEST_NAME;
        !self.name.is_empty() && fits && is_status(&self.status)
    }

    pub fn is_aws(&self) -> bool {
        ["AWS::", "Custom::"].iter().any(|start| self.resource_type.starts_with(start))
    }
}
