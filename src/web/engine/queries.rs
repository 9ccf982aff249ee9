//! Every query, in the order in which watched ones are answered: what is quick and most looked at comes first.

use super::protocol::{Listed, Query, Question, decode, encode};
use super::{
    Engine, assist, changes, explain, form, navigation, overview, pasted, picture, problems, project, renaming,
};
use crate::web::share::queries as share;

macro_rules! queries {
    ($($query:ty,)*) => {
        queries!(@list 0, $($query,)*);
        static ANSWERERS: &[fn(&[u8], &mut Engine) -> Vec<u8>] = &[$(answer_as::<$query>),*];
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
    problems::GetMarks,
    pasted::GetReading,
    pasted::GetCleanText,
    pasted::ApplyDiff,
    changes::GetTotals,
    changes::GetChanges,
    changes::GetOldText,
    changes::GetMarkdown,
    problems::GetProblems,
    problems::ApplyFix,
    explain::GetDetails,
    explain::GetScenarios,
    form::GetForm,
    form::GetParameterNames,
    form::ExportForm,
    form::LocateSetting,
    form::SetNested,
    navigation::Locate,
    navigation::LocateSelection,
    navigation::SelectionAt,
    project::GetFileInfo,
    project::GetProject,
    project::GetEffect,
    project::GetMissingFiles,
    project::GetFileProblems,
    share::Export,
    share::MakeLink,
    share::MakeZip,
    share::ReadShared,
    assist::GetPopup,
    assist::GetPlaces,
    assist::GetName,
    renaming::RenameItem,
    renaming::RenameFile,
    renaming::GetConditionNames,
    assist::GetFixes,
}

fn answer_as<Q: Query>(bytes: &[u8], engine: &mut Engine) -> Vec<u8> {
    encode(&decode::<Q>(bytes).answer(engine))
}

pub(super) fn answer(question: &Question, engine: &mut Engine) -> Vec<u8> {
    ANSWERERS[usize::from(question.kind)](&question.bytes, engine)
}
