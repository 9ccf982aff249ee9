//! Walks the tree. The forms here take their arguments unevaluated; all other functions are in the library.

use std::rc::Rc;

use super::compare::insert;
use super::object::{Entries, Form, Kind, Object};
use super::parser::{Argument, Node};
use super::stream::Yield;
use super::{Step, Stop, failed, library, meter, unsupported};
use crate::source::Text;
use crate::value::{Shape, Value};

#[derive(Default)]
pub struct Scope {
    parent: Option<Rc<Scope>>,
    /// `$1`, `$2` and so on.
    numbered: Vec<Object>,
    named: Vec<(Text, Object)>,
    /// What `def` declared.
    function: Option<(Text, Rc<Node>)>,
    pub depth: u16,
}

/// An argument that its function evaluates, as often as it likes.
#[derive(Clone)]
pub struct Lambda {
    pub body: Rc<Node>,
    pub scope: Rc<Scope>,
}

pub fn evaluate(tree: &Node, root: Object) -> Step<Object> {
    Rc::new(Scope::default()).with(vec![root], Vec::new()).evaluate(tree)
}

impl Object {
    /// Calls a lambda argument.
    pub fn call(&self, arguments: &[&Object]) -> Step<Object> {
        let Kind::Lambda(Lambda { body, scope }) = &self.kind else { return Ok(Object::NULL) };
        scope.with(arguments.iter().copied().cloned().collect(), Vec::new()).evaluate(body)
    }

    /// The item itself if the lambda was left out.
    pub fn select(&self, item: &Object) -> Step<Object> {
        self.given().map_or_else(|| Ok(item.clone()), |selector| selector.call(&[item]))
    }

    /// The scope in which a lambda argument was written, with more variables.
    pub fn bind(&self, numbered: Vec<Object>, named: Vec<(Text, Object)>) -> Object {
        let Kind::Lambda(lambda) = &self.kind else { return Object::NULL };
        lambda.scope.with(numbered, named).into_object()
    }
}

impl Scope {
    fn with(self: &Rc<Self>, numbered: Vec<Object>, named: Vec<(Text, Object)>) -> Rc<Self> {
        let held = numbered.iter().chain(named.iter().map(|(_, object)| object)).map(|object| object.depth);
        let depth = held.fold(self.depth, u16::max).saturating_add(1);
        Rc::new(Self { parent: Some(self.clone()), numbered, named, function: None, depth })
    }

    fn into_object(self: Rc<Self>) -> Object {
        let depth = self.depth;
        Object::new(Kind::Scope(self), depth)
    }

    fn chain(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref())
    }

    fn variable(self: &Rc<Self>, name: &str) -> Step<Object> {
        let position = if name.starts_with('0') { None } else { name.parse::<usize>().ok() };
        for scope in self.chain() {
            meter::spend_bytes(scope.named.len())?;
            let named = scope.named.iter().rfind(|(own, _)| **own == *name).map(|(_, object)| object);
            if let Some(object) = named.or_else(|| scope.numbered.get(position? - 1)) {
                return Ok(object.clone());
            }
        }
        Ok(Object::NULL)
    }

    /// Never stops for an unknown: that becomes the result.
    pub fn evaluate(self: &Rc<Self>, node: &Node) -> Step<Object> {
        let _level = meter::descend()?;
        let object = match node {
            Node::Constant(value) if value.is_unknown() => return unsupported("integers past 64 bits"),
            Node::Constant(value) => value.clone().into(),
            Node::Keyword(word) => word.clone().into(),
            Node::Variable(name) => self.variable(name)?,
            Node::Parenthesised(inner) => self.evaluate(inner)?,
            Node::Call(name, arguments) => or_unknown(self.call(name, arguments))?,
        };
        meter::check_depth(object.depth.into()).map(|()| object)
    }

    fn call(self: &Rc<Self>, name: &str, arguments: &[Argument]) -> Step<Object> {
        use Argument::{Pair, Plain};
        let pairs_only = arguments.iter().all(|argument| matches!(argument, Pair(..)));
        match (name, arguments) {
            ("." | "?.", [Plain(left), Plain(right)]) => match (self.evaluate(left)?, &**right) {
                (receiver, _) if name == "?." && receiver.is_null() => Ok(receiver),
                (receiver, Node::Keyword(key)) => attribute(&receiver, key),
                (receiver, Node::Call(method, arguments)) => self.call_method(receiver, method, arguments),
                _ => Err(Stop::Mismatch("`.` needs a key or a method after it".into())),
            },
            ("and" | "or", [Plain(left), Plain(right)]) => {
                let left = self.evaluate(left)?;
                if left.is_true()? == (name == "or") { Ok(left) } else { self.evaluate(right) }
            }
            ("->", [Plain(left), Plain(right)]) => match self.evaluate(left)? {
                Object { kind: Kind::Scope(scope), .. } => scope.evaluate(right),
                other => other.known().and(Err(Stop::Mismatch("`->` needs `let(...)` on its left".into()))),
            },
            _ => match self.chain().find(|scope| scope.function.as_ref().is_some_and(|(own, _)| **own == *name)) {
                Some(home) => {
                    let body = home.function.iter().map(|(_, body)| body).next();
                    body.map_or(Ok(Object::NULL), |body| self.bind(home, arguments)?.evaluate(body))
                }
                None => match (name, arguments) {
                    ("let" | "with", _) => Ok(self.bind(self, arguments)?.into_object()),
                    ("def", [Plain(name), Plain(body)]) => {
                        let function = Some((self.evaluate(name)?.known()?.text().into(), body.clone()));
                        let parent = Some(self.clone());
                        let depth = self.depth + 1;
                        Ok(Rc::new(Self { parent, function, depth, ..Self::default() }).into_object())
                    }
                    ("switch", _) if pairs_only => self.switch(arguments),
                    ("{}" | "dict", _) if pairs_only => self.extend(Entries::default(), arguments),
                    _ => library::call(self, name, None, arguments),
                },
            },
        }
    }

    fn call_method(self: &Rc<Self>, receiver: Object, name: &str, arguments: &[Argument]) -> Step<Object> {
        if name == "set" && arguments.iter().all(|argument| matches!(argument, Argument::Pair(..))) {
            if receiver.is_dict() {
                return self.extend(receiver.entries()?, arguments);
            }
            receiver.known()?;
        }
        library::call(self, name, Some(receiver), arguments)
    }

    /// The arguments, evaluated here, as variables under `parent`.
    fn bind(self: &Rc<Self>, parent: &Rc<Self>, arguments: &[Argument]) -> Step<Rc<Self>> {
        let mut numbered = Vec::new();
        let mut named = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Plain(value) => numbered.push(self.evaluate(value)?),
                Argument::Pair(name, value) => named.push((argument_name(name)?.clone(), self.evaluate(value)?)),
                Argument::Skipped => return unsupported("a variable that is left out"),
            }
        }
        Ok(parent.with(numbered, named))
    }

    fn switch(self: &Rc<Self>, cases: &[Argument]) -> Step<Object> {
        for case in cases {
            let Argument::Pair(test, result) = case else { continue };
            if self.evaluate(test)?.is_true()? {
                return self.evaluate(result);
            }
        }
        Ok(Object::NULL)
    }

    fn extend(self: &Rc<Self>, mut entries: Entries, pairs: &[Argument]) -> Step<Object> {
        for pair in pairs {
            let Argument::Pair(key, item) = pair else { continue };
            insert(&mut entries, self.evaluate(key)?, self.evaluate(item)?)?;
        }
        Ok(Object::dict(Form::Frozen, entries))
    }
}

pub fn argument_name(node: &Node) -> Step<&Text> {
    if let Node::Keyword(name) = node { Ok(name) } else { failed("only a bare name can stand before `=>` here") }
}

pub fn or_unknown(step: Step<Object>) -> Step<Object> {
    if let Err(Stop::Unknown(source)) = &step { Ok(Object::unknown(source)) } else { step }
}

pub fn missing_key<T>(key: &Object) -> Step<T> {
    let shown = key.plain().map_or(key.kind_name().into(), |key: Value| key.preview(60));
    failed(&format!("the map has no key {shown}"))
}

/// `receiver.key`, which on a collection gives that key of each item.
fn attribute(receiver: &Object, key: &Text) -> Step<Object> {
    if receiver.is_dict() {
        let key = key.clone().into();
        receiver.lookup(&key)?.map_or_else(|| missing_key(&key), Ok)
    } else if receiver.is_iterable() {
        let key = key.clone();
        let stream = receiver.iterate()?.expand(move |item| or_unknown(attribute(&item, &key)).map(Yield::One));
        Ok(Object { kind: Kind::Stream(stream), depth: receiver.depth + 1, ..receiver.clone() })
    } else if !receiver.has_shape(Shape::Text)
        && let Some(source) = receiver.as_unknown()
    {
        Err(Stop::Unknown(source))
    } else {
        failed(&format!("`.{key}` needs a map, not {}", receiver.kind_name()))
    }
}
