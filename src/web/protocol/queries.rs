//! Every query, in the order in which watched ones are answered: what is quick and most looked at comes first.

use super::editor::{AsJson, GetEditorMarks};
use super::{Listed, Question, decode, encode};
use crate::service::{
    Service, advice, assist, changes, deployment, deployments, explain, form, navigation, overview, pasted, picture,
    problems, project, renaming, sharing,
};

macro_rules! queries {
    ($($query:ty,)*) => {
        queries!(@list 0, $($query,)*);
        static ANSWERERS: &[fn(&[u8], &mut Service) -> Vec<u8>] = &[$(answer_as::<$query>),*];
    };
    (@list $kind:expr,) => {};
    (@list $kind:expr, $query:ty, $($rest:ty,)*) => {
        impl Listed for $query {
            const KIND: u8 = $kind;
        }
        queries!(@list <$query>::KIND + 1, $($rest,)*);
    };
}

queries! {
    picture::GetScene,
    picture::Inspect,
    picture::Search,
    picture::Why,
    overview::GetOverview,
    GetEditorMarks,
    pasted::GetReading,
    pasted::GetCleanText,
    pasted::ApplyDiff,
    pasted::IsStray,
    deployment::GetLogSummary,
    deployment::GetLogReport,
    deployment::GetTimeline,
    deployment::ExportTimeline,
    changes::GetTotals,
    changes::GetChanges,
    changes::GetOldText,
    changes::GetMarkdown,
    problems::GetProblems,
    problems::ApplyFix,
    explain::GetDetails,
    explain::GetScenarios,
    advice::GetAdvice,
    advice::GetChoices,
    form::GetForm,
    form::GetNames,
    form::ExportForm,
    form::LocateSetting,
    form::SetNested,
    navigation::Locate,
    navigation::LocateSelection,
    navigation::SelectionAt,
    deployments::GetDeployments,
    deployments::ChooseDeployment,
    deployments::SaveDeployment,
    project::GetFileInfo,
    project::GetProject,
    project::GetEffect,
    project::GetMissingFiles,
    project::GetFileProblems,
    sharing::Export,
    sharing::MakeLink,
    sharing::MakeZip,
    sharing::MakeOwnZip,
    sharing::ReadShared,
    AsJson<assist::GetHover>,
    AsJson<assist::GetCompletions>,
    assist::GetPlaces,
    assist::GetName,
    renaming::RenameItem,
    renaming::RenameFile,
    assist::GetFixes,
}

fn answer_as<Q: Listed>(bytes: &[u8], service: &mut Service) -> Vec<u8> {
    encode(&decode::<Q>(bytes).answer(service))
}

pub(super) fn answer(question: &Question, service: &mut Service) -> Vec<u8> {
    ANSWERERS[usize::from(question.kind)](&question.bytes, service)
}
