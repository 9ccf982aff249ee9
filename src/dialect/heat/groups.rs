//! The resource types that make a stack of members.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupKind {
    Counted,
    Chain,
    Scaling,
    /// One deployment of this type for each server.
    Deployments(&'static str),
}

impl GroupKind {
    pub fn of(type_name: &str) -> Option<Self> {
        Some(match type_name.strip_prefix("OS::Heat::")? {
            "ResourceGroup" => Self::Counted,
            "ResourceChain" => Self::Chain,
            "AutoScalingGroup" => Self::Scaling,
            "SoftwareDeploymentGroup" | "SoftwareDeployments" => Self::Deployments("OS::Heat::SoftwareDeployment"),
            "StructuredDeploymentGroup" | "StructuredDeployments" => {
                Self::Deployments("OS::Heat::StructuredDeployment")
            }
            _ => return None,
        })
    }

    /// The keys that lead from the group's properties to its members' properties.
    pub fn member_properties_path(self) -> &'static [&'static str] {
        match self {
            Self::Counted => &["resource_def", "properties"],
            Self::Chain => &["resource_properties"],
            Self::Scaling => &["resource", "properties"],
            Self::Deployments(_) => &[],
        }
    }
}
