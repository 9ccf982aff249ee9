//! Data with function calls in it.

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::dialect::Function;
use crate::source::Span;
use crate::value::Value;
use crate::yaml::Entry;

/// Cheap to clone. The language has no local variables, so any part can be evaluated on its own.
#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// The value, if there is no call inside.
    pub constant: Option<Value>,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The value is in [`Expr::constant`].
    Literal,
    List(Rc<[Expr]>),
    Map(Rc<[Entry<Expr>]>),
    Call(Rc<Call>),
}

/// Shorthands are spelt out: a condition's name is a call to [`Function::Condition`], `Ref` is
/// [`Function::GetResource`] or [`Function::ParameterRef`], `A.B` is `[A, B]`, and `Fn::Sub` binds all its variables.
#[derive(Debug)]
pub struct Call {
    pub function: Function,
    /// As the template's dialect spells it.
    pub name: &'static str,
    pub name_span: Span,
    pub arguments: Expr,
    /// Why the engine refuses the call before evaluating it. Without one, the arguments have the function's form.
    pub fault: Option<Box<Diagnostic>>,
    /// Heat finds most faults while it parses, so even in a disabled resource; the rest only in an enabled one.
    pub fault_stops_parsing: bool,
}

impl Expr {
    pub fn literal(span: Span, value: Value) -> Self {
        Self { span, kind: ExprKind::Literal, constant: Some(value) }
    }

    pub fn list(span: Span, items: Rc<[Expr]>) -> Self {
        let constant = items.iter().all(|item| item.constant.is_some());
        let constant =
            constant.then(|| Value::list(items.iter().map(|item| item.constant.clone().unwrap_or_default())));
        Self { span, kind: ExprKind::List(items), constant }
    }

    pub fn map(span: Span, entries: Rc<[Entry<Expr>]>) -> Self {
        let constant = entries.iter().all(|entry| entry.value.constant.is_some());
        let pairs = entries.iter().map(|entry| (entry.key.clone(), entry.value.constant.clone().unwrap_or_default()));
        let constant = constant.then(|| Value::map(pairs));
        Self { span, kind: ExprKind::Map(entries), constant }
    }

    pub fn call(span: Span, call: Call) -> Self {
        Self { span, kind: ExprKind::Call(Rc::new(call)), constant: None }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Expr]> {
        if let ExprKind::List(items) = &self.kind { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&[Entry<Expr>]> {
        if let ExprKind::Map(entries) = &self.kind { Some(entries) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.constant.as_ref()?.as_str()
    }

    /// A list's items; nothing for other expressions.
    pub fn items(&self) -> &[Expr] {
        self.as_list().unwrap_or_default()
    }

    /// A map's entries; nothing for other expressions.
    pub fn entries(&self) -> &[Entry<Expr>] {
        self.as_map().unwrap_or_default()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<Expr>> {
        self.entries().iter().find(|entry| &*entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Expr> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// Items, entry values, or a call's arguments as one expression.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let values = self.entries().iter().map(|entry| &entry.value);
        self.items().iter().chain(values).chain(self.as_call().map(|call| &call.arguments))
    }

    /// A key that is equal for expressions that are written alike, wherever they stand.
    pub fn wording(&self) -> Vec<Value> {
        // Flat, because a list or a map is hashed only by its size.
        let mut words = Vec::new();
        self.walk(&mut |part| match &part.kind {
            ExprKind::Literal => words.extend([Value::NULL, part.constant.clone().unwrap_or_default()]),
            ExprKind::List(items) => words.push((items.len() as i64).into()),
            ExprKind::Map(entries) => words.push(Value::list(entries.iter().map(|entry| entry.key.clone().into()))),
            ExprKind::Call(call) => words.push(call.name.into()),
        });
        words
    }

    /// Visits this expression and everything inside it, parents first, on every branch.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }
}

impl Call {
    /// The conditions under `and`, `or` and `not`, or the arguments of another function one by one.
    pub fn operands(&self) -> &[Expr] {
        match self.arguments.as_list() {
            Some(items) => items,
            None => std::slice::from_ref(&self.arguments),
        }
    }
}
