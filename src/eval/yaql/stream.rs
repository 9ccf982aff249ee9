//! Lazy, one-pass sequences.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::object::{Form, Kind, Object};
use super::{Step, Stop, failed, meter};
use crate::value::Value;

type Pull = Box<dyn FnMut() -> Step<Option<Object>>>;

/// Clones share their position, as Python's iterators do.
#[derive(Clone)]
pub struct Stream(Rc<Source>);

struct Source {
    /// `None` once it has ended.
    pull: RefCell<Option<Pull>>,
    opened: Cell<bool>,
}

/// What becomes of one item in [`Stream::expand`].
pub enum Yield {
    Nothing,
    One(Object),
    All(Stream),
    End,
}

impl Stream {
    pub fn new(pull: impl FnMut() -> Step<Option<Object>> + 'static) -> Self {
        Self(Rc::new(Source { pull: RefCell::new(Some(Box::new(pull))), opened: Cell::new(false) }))
    }

    pub fn of(items: Vec<Object>) -> Self {
        let mut items = items.into_iter();
        Self::new(move || Ok(items.next()))
    }

    /// Works all its items out when the first is asked for.
    pub fn deferred(work: impl Fn() -> Step<Vec<Object>> + 'static) -> Self {
        Self::of(vec![Object::NULL]).expand(move |_| Ok(Yield::All(Self::of(work()?))))
    }

    /// Once what comes next is unknown, a gap stands for all the rest.
    pub fn next(&self) -> Step<Option<Object>> {
        let _level = meter::descend()?;
        let Ok(mut pull) = self.0.pull.try_borrow_mut() else { return failed("a sequence reads from itself") };
        match pull.as_mut().map_or(Ok(None), |pull| pull()) {
            Ok(None) => {
                *pull = None;
                Ok(None)
            }
            Err(Stop::Unknown(source)) => {
                *pull = None;
                Ok(Some(Object::gap(&source)))
            }
            other => other,
        }
    }

    /// For work that needs each item's position: stops at a gap.
    pub fn next_present(&self) -> Step<Option<Object>> {
        self.next()?.map(Object::present).transpose()
    }

    /// All items, gaps included.
    pub fn collect(&self) -> Step<Vec<Object>> {
        let mut items = Vec::new();
        while let Some(item) = self.next()? {
            items.push(item);
        }
        Ok(items)
    }

    /// The items that `each` makes of this stream's. Gaps are passed on without it.
    pub fn expand(self, mut each: impl FnMut(Object) -> Step<Yield> + 'static) -> Self {
        self.expand_with(Box::new(move |item| if item.is_gap() { Ok(Yield::One(item)) } else { each(item) }))
    }

    /// The same for work that depends on earlier items, so that all after a gap is unknown.
    pub fn scan(self, mut each: impl FnMut(Object) -> Step<Yield> + 'static) -> Self {
        self.expand_with(Box::new(move |item| each(item.present()?)))
    }

    pub fn expand_with(self, mut each: Box<dyn FnMut(Object) -> Step<Yield>>) -> Self {
        let mut inner: Option<Stream> = None;
        Self::new(move || {
            loop {
                if let Some(item) = inner.as_ref().map_or(Ok(None), Stream::next)? {
                    return Ok(Some(item));
                }
                match self.next()?.map_or(Ok(Yield::End), &mut each)? {
                    Yield::Nothing => {}
                    Yield::One(item) => return Ok(Some(item)),
                    Yield::All(stream) => inner = Some(stream),
                    Yield::End => return Ok(None),
                }
            }
        })
    }

    /// The call that returns it sets its depth.
    pub fn done(self) -> Step<Object> {
        Ok(Object::new(Kind::Stream(self), 0))
    }
}

impl Object {
    /// Opens a collection as an argument, which is where Heat counts its items.
    pub fn iterate(&self) -> Step<Stream> {
        let source = match &self.kind {
            // With unknown data, how far an earlier reader went is unknown too.
            Kind::Stream(stream) if stream.0.opened.replace(true) && !meter::all_known() => {
                return Err(Stop::Unknown(Value::NULL));
            }
            Kind::Stream(stream) => stream.clone(),
            Kind::Sorted(sorting) => sorting.clone().stream(),
            _ if self.as_unknown().is_some() => Stream::of(vec![Object::gap(&self.plain().unwrap_or_default())]),
            _ => {
                let items = self.items()?;
                meter::count_items(items.iter().filter(|item| !item.is_gap()).count());
                return Ok(Stream::of(items));
            }
        };
        let mut count = 0;
        Ok(source.expand(move |item| {
            count += 1;
            meter::count_items(count);
            Ok(Yield::One(item))
        }))
    }

    /// All of a collection's items; stops at a gap.
    pub fn all_present(&self) -> Step<Vec<Object>> {
        self.iterate()?.collect()?.into_iter().map(Object::present).collect()
    }

    /// A lazy sequence in a form that can be read more than once; anything else as it is.
    pub fn remembered(&self) -> Step<Object> {
        if !self.is_stream() {
            return Ok(self.clone());
        }
        Ok(Object { unordered: self.unordered, ..Object::sequence(Form::Remembered, self.iterate()?.collect()?) })
    }

    pub fn to_tuple(&self) -> Step<Object> {
        Ok(Object::sequence(Form::Frozen, self.iterate()?.collect()?))
    }
}
