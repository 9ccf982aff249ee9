//! The parameter form.

use yew::prelude::*;

use super::field::FieldRow;
use super::icons;
use super::menu::{item, menu};
use super::widgets::*;
use crate::dialect::Dialect;
use crate::service::form::{Control, ExportForm, Field, GetForm, Scope};
use crate::trace::{Kind, Selection};
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

const PAGE: usize = 150;
const SCOPES: [(Scope, &str); 4] =
    [(Scope::All, "All"), (Scope::Changed, "Set"), (Scope::Required, "Required"), (Scope::Conditions, "In conditions")];

#[component]
pub fn ParameterForm() -> Html {
    let subject = use_select(|state| state.subject);
    // Another template starts with no search, at the top.
    html! { <><Fields key={subject} /></> }
}

#[component]
fn Fields() -> Html {
    let app = use_app();
    let holder = use_node_ref();
    let search = use_state_eq(String::new);
    let scope = use_state_eq(|| Scope::All);
    let limit = use_state_eq(|| PAGE);
    let (stack, values, dialect, selected) = use_select(|state| {
        let request = &state.session.workspace.request;
        let selected = state.selection.clone();
        (
            state.session.view.stack.clone(),
            request.values.clone(),
            request.dialect,
            selected.filter(|selected| selected.kind == Kind::Parameter),
        )
    });
    let form = use_watch(GetForm { stack: stack.clone(), search: search.to_string(), scope: *scope, limit: *limit });
    use_effect_with((app.config.persistent, holder.clone(), selected.clone()), |(own_page, holder, _)| {
        if *own_page && let Some(row) = find(holder, "[data-selected=true]") {
            scroll_to(&row);
        }
    });
    let Some(form) = form else { return Html::default() };

    let scopes = SCOPES.into_iter().filter(|(each, _)| form.counts[*each as usize] > 0 || each == &*scope);
    let scopes = scopes.map(|(each, label)| {
        chip(label, Some(form.counts[each as usize]), each == *scope, setter(&scope).reform(move |_| each))
    });
    let export = |app: &App| app.ask_then(ExportForm, |app, text| app.download_text("parameters.yaml", &text));
    let commands = vec![
        item("Export as an environment file", "Hidden values are left out", app.run(export)),
        item("Reset all values", "", app.on(Action::ResetValues)),
    ];
    let tools = [search_box("Find a parameter", &search, setter(&search))].into_iter().chain([Html::from_iter(scopes)]);
    let tools =
        div("panel-tools", tools.chain([menu("menu compact from-right", icons::MORE, "Form actions", commands)]));

    let row = |field: &Field| {
        let typed = match field.control {
            Control::Nested { .. } => None,
            _ => values.get(&field.name).cloned(),
        };
        let is_selected = selected.is_some() && (field.selection == selected || field.shared == selected);
        // A search can list one name for several stacks.
        let key = field.selection.as_ref().map_or_else(|| field.name.clone(), Selection::path);
        html! { <FieldRow {key} field={field.clone()} {typed} {is_selected} /> }
    };
    let groups = form.groups.iter().map(|(label, fields)| {
        let rows: Html = fields.iter().map(row).collect();
        if label.is_empty() {
            return rows;
        }
        let summary = tag("summary", "", [text(label), span("count", &format!(" {}", fields.len()))]);
        html! { <details class="field-group" open=true>{summary}{rows}</details> }
    });
    let dialect = || form.dialect.map(|chosen| dialect_choice(&app, chosen, dialect)).unwrap_or_default();
    let more = *limit + PAGE * 2;
    let nested = || {
        tag(
            "p",
            "panel-note",
            [prose(&format!(
                "The stack `{}` takes its values from its parent and from `parameter_defaults`.",
                stack.join("/")
            ))],
        )
    };
    let nothing = if form.counts[0] == 0 && search.is_empty() {
        "There are no parameters here."
    } else {
        "No parameter matches."
    };
    html! {
        <div ref={holder} class="form">
            {tools}
            {when(!stack.is_empty(), nested)}
            {when(app.config.persistent, dialect)}
            <div>{for groups}</div>
            // An embed has room for few rows, and its readers come for the parameters.
            {when(!app.config.persistent, dialect)}
            {when(form.groups.is_empty(), || div("empty", [text(nothing)]))}
            {when(form.more > 0, || button("button more", &format!("Show more ({} left)", form.more), setter(&limit).reform(move |_| more)))}
        </div>
    }
}

fn dialect_choice(app: &App, applied: Dialect, asked: Option<Dialect>) -> Html {
    let name = |dialect: Dialect| dialect.rules().label;
    let automatic = if asked.is_none() { format!("Automatic: {}", name(applied)) } else { "Automatic".into() };
    let options = [(String::new(), automatic), ("Heat".into(), "Heat".into()), ("AWS".into(), "AWS".into())];
    let app = app.clone();
    let choose = move |chosen: String| {
        app.dispatch(Action::SetDialect(Dialect::ALL.into_iter().find(|each| name(*each) == chosen)))
    };
    div(
        "field",
        [
            div("field-name", [span("", "Dialect")]),
            div("field-control", [select("Dialect", options.into(), asked.map_or("", name), choose.into())]),
            tag("p", "field-note", [text("Heat and AWS read CloudFormation-style templates a little differently.")]),
        ],
    )
}
