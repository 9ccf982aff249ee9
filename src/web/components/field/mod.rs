//! One row of the parameter form.

mod text_box;

use yew::prelude::*;

pub use self::text_box::{Content, TextBox};
use crate::diagnostic::Severity;
use crate::eval::Origin;
use crate::service::form::{Control, Field, LocateSetting, SetNested, Source};
use crate::service::navigation::LocateSelection;
use crate::value::list_text;
use crate::web::app::App;
use crate::web::components::dialog::prompt;
use crate::web::components::widgets::*;
use crate::web::components::{icons, what_if};
use crate::web::hooks::use_app;
use crate::web::state::Action;

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub field: Field,
    /// The form's own value.
    pub typed: Option<String>,
    pub is_selected: bool,
}

#[component]
pub fn FieldRow(FieldProps { field, typed, is_selected }: &FieldProps) -> Html {
    let app = use_app();
    let name = match field.selection.clone() {
        Some(declared) => {
            let selected = field.shared.clone().unwrap_or_else(|| declared.clone());
            let select = move |app: &App| {
                app.dispatch(Action::Select(Some(selected.clone())));
                app.ask_then(LocateSelection(declared.clone()), App::scroll_to_place);
            };
            button("link", &field.name, app.run(select))
        }
        None => span("", &field.name),
    };
    let reset = || {
        icon_button(
            icons::RESET,
            &format!("Reset {}", field.name),
            app.on(Action::ReplaceValues(vec![(field.name.clone(), None)])),
        )
    };
    let set = Callback::from({
        let app = app.clone();
        let name = field.name.clone();
        move |text| app.dispatch(Action::SetValues(vec![(name.clone(), Some(text))]))
    });
    let note = [span("rules", &field.rules), text(" "), text(&field.description)];
    let error = field
        .error
        .as_ref()
        .map(|error| tag("p", "field-error", [severity_icon(Severity::Error), tag("span", "", [prose(error)])]));
    html! {
        <div class="field" data-parameter={field.name.clone()} data-set={flag(typed.is_some())} data-selected={flag(*is_selected)}>
            {div("field-name", [name])}
            {div("field-control", [control(field, typed.as_deref(), set), when(typed.is_some(), reset), change_button(&app, field)])}
            // An absent `Option` would shift its siblings, and the control would be rebuilt under the user's fingers.
            {error.unwrap_or_default()}
            {when(field.selection.is_some(), || tag("p", "field-note", note))}
            {when(!field.place.is_empty(), || tag("p", "field-note", [prose(&field.place)]))}
            {sources(&app, field)}
        </div>
    }
}

fn control(field: &Field, typed: Option<&str>, set: Callback<String>) -> Html {
    let given = typed.or(field.text.as_deref());
    let value = AttrValue::from(given.unwrap_or_default().to_owned());
    let label = AttrValue::from(field.name.clone());
    let placeholder = AttrValue::from(if typed.is_some() { "empty".into() } else { field.placeholder.clone() });
    let text_box = |content: Content| {
        html! {
            <TextBox label={&label} value={&value} set={&set} {content} placeholder={&placeholder} is_invalid={field.error.is_some()} />
        }
    };
    match &field.control {
        Control::Text => text_box(Content::Text),
        Control::Secret => text_box(Content::Secret),
        Control::Number { min, max } => text_box(Content::Number { min: *min, max: *max }),
        Control::Lines => text_box(Content::Lines),
        Control::Switch => {
            let on = matches!(value.trim().to_ascii_lowercase().as_str(), "true" | "t" | "yes" | "y" | "on" | "1");
            let onchange = set.reform(|event: Event| is_checked(&event).to_string());
            let switch = html! { <input type="checkbox" role="switch" aria-label={&label} checked={on} {onchange} /> };
            tag("label", "switch", [switch, span("muted", given.unwrap_or(&field.placeholder))])
        }
        Control::Choice(allowed) => {
            // Options go by position, since the empty string can be a choice and differs from having none.
            let chosen = allowed.iter().position(|option| Some(option.as_str()) == given);
            let other = chosen.is_none().then(|| (String::new(), given.unwrap_or(&field.placeholder).to_owned()));
            let named = |(index, option): (usize, &String)| {
                (index.to_string(), if option.is_empty() { "(empty)".into() } else { option.clone() })
            };
            let options = other.into_iter().chain(allowed.iter().enumerate().map(named)).collect();
            let allowed = allowed.clone();
            let choose = move |index: String| {
                index
                    .parse()
                    .ok()
                    .and_then(|index: usize| allowed.get(index))
                    .into_iter()
                    .for_each(|option| set.emit(option.clone()))
            };
            select(&label, options, &chosen.map(|index| index.to_string()).unwrap_or_default(), choose.into())
        }
        Control::Choices(allowed) => {
            let items = list_text::read(&value);
            let option_chip = |option: &String| {
                let is_chosen = items.contains(option);
                let mut toggled = items.clone();
                if is_chosen {
                    toggled.retain(|item| item != option);
                } else {
                    toggled.push(option.clone());
                }
                chip(option, None, is_chosen, set.reform(move |_| list_text::write(&toggled)))
            };
            div("options", allowed.iter().map(option_chip))
        }
        Control::Nested { .. } => tag("code", "field-value", [text(&value)]),
    }
}

/// For a nested stack's parameter.
fn change_button(app: &App, field: &Field) -> Html {
    let (Control::Nested { input: Some(input) }, Some(selection), true) =
        (&field.control, &field.selection, app.config.editable)
    else {
        return Html::default();
    };
    let asking = app.clone();
    let selection = selection.clone();
    let input = input.clone();
    let title = format!("Set {}", field.name);
    let submit = Callback::from(move |(typed, refuse): (String, Callback<String>)| {
        asking.ask_then(SetNested(selection.clone(), typed), move |app, change| match change {
            Ok(change) => {
                app.close_dialog();
                what_if::action(app, &change).into_iter().for_each(|action| app.dispatch(action));
            }
            Err(reason) => refuse.emit(reason),
        });
    });
    let label = title.clone();
    icon_button(
        icons::PENCIL,
        &label,
        app.run(move |app| app.open_dialog(prompt(&title, "Value", &input, "Set", submit.clone()))),
    )
}

/// Which value won and what it overrode, unless there is only the default.
fn sources(app: &App, field: &Field) -> Html {
    let plain = field.sources.iter().all(|source| matches!(source.origin, Origin::TemplateDefault | Origin::User));
    let line = |(index, source): (usize, &Source)| {
        let label = match field.selection.clone() {
            Some(selection) if source.origin != Origin::User => button(
                "link",
                &source.label,
                app.run(move |app| app.ask_then(LocateSetting(selection.clone(), index), App::show_place)),
            ),
            _ => text(&source.label),
        };
        let value = when(index > 0, || tag("code", "", [text(&source.value)]));
        tag(
            "li",
            "",
            [text(if index == 0 { "From " } else { "over " }), value, when(index > 0, || text(" from ")), label],
        )
    };
    when(!plain, || tag("ol", "sources", field.sources.iter().enumerate().map(line)))
}
