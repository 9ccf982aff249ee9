//! What the page and the worker say to each other, in postcard's encoding. Both come from the same build.

pub mod editor;
mod queries;
mod responder;

use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::responder::Responder;
use crate::analysis::Request;
use crate::service::Query;
use crate::service::baseline::Baseline;
use crate::service::workspace::FileChange;

/// A query that the page can send to the worker. List each in `queries.rs`.
///
/// Postcard does not describe itself: no `untagged`, `tag`, `flatten` or `skip_serializing_if` in it or its answer.
pub trait Listed:
    Query<Answer: Serialize + DeserializeOwned + 'static> + Serialize + DeserializeOwned + 'static
{
    /// Its place in the list.
    const KIND: u8;
}

/// Any query, encoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub(super) kind: u8,
    pub(super) bytes: Vec<u8>,
}

impl Question {
    pub fn of<Q: Listed>(query: &Q) -> Self {
        Self { kind: Q::KIND, bytes: encode(query) }
    }
}

/// What has changed since the last message. The page sends the next only after [`Reply::Done`].
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Message {
    /// Another workspace: forget every file first.
    pub reset: bool,
    pub files: Vec<FileChange>,
    pub logs: Vec<FileChange>,
    pub request: Option<Request>,
    /// The inner `None` ends a comparison.
    pub baseline: Option<Option<Rc<Baseline>>>,
    /// Questions to answer again whenever the answer changes; `None` ends that.
    pub watches: Vec<(u32, Option<Question>)>,
    /// Questions to answer once.
    pub asks: Vec<(u32, Question)>,
    /// Only files and values, to begin on. It gets no answers and no `Done`, and the next message follows at once.
    pub is_advance: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The worker is alive, and has begun on the message.
    Received,
    Answer(u32, #[serde(serialize_with = "in_one_piece")] &'a [u8]),
    /// `loading` if an addon that the analysis needs is on its way.
    Done {
        loading: bool,
    },
    /// Such an addon has come: send a message, even an empty one, for better answers.
    Loaded,
    /// For the user.
    Warning(&'a str),
}

/// Serde would write a slice byte by byte.
fn in_one_piece<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).expect("queries and answers suit postcard")
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("both sides come from the same build")
}
