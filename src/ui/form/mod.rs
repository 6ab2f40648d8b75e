//! A value, together with how to save a new one. Controls are made from it, and so are forms for its parts.

mod context;
mod widgets;

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    amqp::{Millis, Name},
    editor::{
        amount,
        input::{self, BadInput},
        inspector::{self, Typed},
    },
    sim::{Limit, Part},
    text::{
        Phrase,
        inspector::{Caption, settings},
        panel, picture,
    },
    ui::{
        field::{Change, Content, FieldOptions},
        workbench::View,
    },
};
pub use context::FormContext;
pub use widgets::*;

/// The form of one field of a form's value: `part!(form, login.vhost)`.
macro_rules! part {
    ($form:expr, $($field:ident).+) => {
        $form.with($form.value.$($field).+.clone(), |whole, new| whole.$($field).+ = new)
    };
}

/// The form of one field of all the items of a list: `shared!(consumers, prefetch)`.
macro_rules! shared {
    ($form:expr, $($field:ident).+) => {
        $form.shared(|item| item.$($field).+.clone(), |item, new| item.$($field).+ = new)
    };
}

/// Puts a part into a whole.
type Put<T, U> = Rc<dyn Fn(&mut T, U)>;

#[derive(Clone)]
pub struct Form<T> {
    pub value: Rc<T>,
    pub context: Rc<FormContext>,
    save: Rc<dyn Fn(T) -> Change>,
}

/// As a property, a form is always new.
impl<T> PartialEq for Form<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.save, &other.save)
    }
}

impl View<'_> {
    /// Each change to it is an edit of the design.
    pub fn form<T: Clone + Into<Part> + 'static>(&self, spec: &T) -> Form<T> {
        let (id, scenario) = (spec.clone().into().id(), self.workbench.design().clone());
        Form::new(self.form_context(format!("{id:?}")), spec.clone(), move |new: T| {
            Change::Command(inspector::replace(&scenario, &id, new.into()).into())
        })
    }

    /// Each change to it is one edit of them all. There has to be at least one.
    pub fn form_of_all<T: Clone + Into<Part> + 'static>(&self, specs: Vec<T>) -> Form<Vec<T>> {
        let parts: Vec<Part> = specs.iter().cloned().map(Into::into).collect();
        let subject = parts.iter().map(|part| format!("{:?}", part.id())).collect();
        Form::new(self.form_context(subject), specs, move |new: Vec<T>| {
            Change::Command(inspector::change_each(&parts, new.into_iter().map(Into::into)).into())
        })
    }

    /// Makes a form for a pattern page. Where several `owner`s have the same settings, a control names its own.
    pub fn compact_form<T: Clone + Into<Part> + 'static>(&self, spec: &T, owner: Option<&Name>) -> Form<T> {
        let mut form = self.form(spec);
        let context = Rc::make_mut(&mut form.context);
        context.is_compact = true;
        context.owner = owner.cloned();
        form
    }
}

impl<T: Clone + 'static> Form<T> {
    pub fn new(context: Rc<FormContext>, value: T, save: impl Fn(T) -> Change + 'static) -> Self {
        Self { value: Rc::new(value), context, save: Rc::new(save) }
    }

    /// Makes a form for something that a component holds, outside the scenario.
    pub fn local(context: Rc<FormContext>, state: &UseStateHandle<T>) -> Self {
        let setter = state.setter();
        Self::new(context, T::clone(state), move |new| {
            let setter = setter.clone();
            Change::Local(Callback::from(move |()| setter.set(new.clone())))
        })
    }

    /// The form of something in this value, which `put` puts back.
    pub fn with<U: Clone + 'static>(&self, value: U, put: impl Fn(&mut T, U) + 'static) -> Form<U> {
        self.with_shared(value, Rc::new(put))
    }

    /// It is compiled once for each pair of types, and not for each field.
    fn with_shared<U: Clone + 'static>(&self, value: U, put: Put<T, U>) -> Form<U> {
        let form = self.clone();
        Form::new(self.context.clone(), value, move |part| form.changed(&put, part))
    }

    fn changed<U>(&self, put: &Put<T, U>, part: U) -> Change {
        let mut value = T::clone(&self.value);
        put(&mut value, part);
        (self.save)(value)
    }

    /// A handler that makes the change.
    pub fn on<E: 'static>(&self, change: impl Fn(&mut T, E) + 'static) -> Callback<E> {
        let (form, change) = (self.clone(), Rc::new(change) as Put<T, E>);
        Callback::from(move |event| form.changed(&change, event).make(&form.context.command))
    }

    pub fn bare_field(
        &self,
        caption: Caption,
        shown: String,
        options: FieldOptions,
        read: impl Fn(&str) -> Result<T, BadInput> + 'static,
    ) -> Html {
        let save = self.save.clone();
        self.context.text_box(
            caption,
            shown,
            options,
            Callback::from(move |text: String| Ok(save(read(&text)?))),
        )
    }

    /// A field for a number with its unit, and so for letters too. The `placeholder` says what leaving it empty means.
    pub fn amount(
        &self,
        caption: Caption,
        shown: Option<Phrase>,
        placeholder: Option<Phrase>,
        read: impl Fn(&str) -> Result<T, BadInput> + 'static,
    ) -> Html {
        let shown = shown.map(|it| it.plain(self.context.language)).unwrap_or_default();
        let options = FieldOptions { placeholder, ..FieldOptions::default() };
        self.context.option(caption.clone(), self.bare_field(caption, shown, options, read))
    }

    pub fn number(
        &self,
        caption: Caption,
        shown: String,
        read: impl Fn(&str) -> Result<T, BadInput> + 'static,
    ) -> Html {
        let options = FieldOptions::of(Content::Number);
        self.context.option(caption.clone(), self.bare_field(caption, shown, options, read))
    }
}

impl<T: Clone + PartialEq + 'static> Form<T> {
    /// A value that is none of the options is shown as one more, by its `label`.
    pub fn bare_choice(
        &self,
        caption: Caption,
        options: impl IntoIterator<Item = T>,
        label: impl Fn(&T) -> AttrValue,
    ) -> Html {
        let (mut values, language) = (Vec::from_iter(options), self.context.language);
        let is_mixed = self.context.is_mixed;
        let chosen = values.iter().position(|it| *it == *self.value && !is_mixed).unwrap_or(values.len());
        values.extend((chosen == values.len() && !is_mixed).then(|| T::clone(&self.value)));
        let options: Vec<_> =
            values.iter().map(label).chain(is_mixed.then(|| language.text(settings::mixed()))).collect();
        let choose = self.on(|value, new| *value = new);
        let choose =
            Callback::from(move |place: usize| _ = values.get(place).map(|new| choose.emit(new.clone())));
        let description = caption.help.map(|it| language.text(it));
        html! { <Choice name={language.text(caption.label)} {description} {options} {chosen} {choose} /> }
    }

    pub fn choice(
        &self,
        caption: impl Into<Caption>,
        options: impl IntoIterator<Item = T>,
        label: impl Fn(&T) -> AttrValue,
    ) -> Html {
        let caption = caption.into();
        self.context.option(caption.clone(), self.bare_choice(caption, options, label))
    }
}

impl<T: Typed> Form<T> {
    pub fn field(&self, caption: impl Into<Caption>) -> Html {
        let content = if T::IS_NUMBER { Content::Number } else { Content::Text };
        self.field_with(caption, FieldOptions::of(content))
    }

    pub fn field_with(&self, caption: impl Into<Caption>, options: FieldOptions) -> Html {
        let caption = caption.into();
        self.context.option(caption.clone(), self.bare_field(caption, self.value.show(), options, T::read))
    }
}

impl Form<bool> {
    pub fn flag(&self, caption: impl Into<Caption>) -> Html {
        let is_mixed = self.context.is_mixed;
        self.context.checkbox(caption.into(), *self.value, self.on(move |flag, _| *flag = is_mixed || !*flag))
    }
}

impl Form<Millis> {
    pub fn seconds(&self, caption: Caption, limit: Limit) -> Html {
        self.number(caption, input::as_seconds(*self.value), move |text| amount::seconds(text, limit))
    }

    /// Unlike [`Form::seconds`], it shows the unit in the field.
    pub fn span(&self, caption: Caption, limit: Limit) -> Html {
        let shown = settings::exact_span(*self.value);
        self.amount(caption, Some(shown), None, move |text| amount::seconds(text, limit))
    }
}

impl Form<u16> {
    pub fn prefetch(&self, caption: Caption) -> Html {
        self.number(caption, self.value.to_string(), input::prefetch)
    }
}

impl Form<Name> {
    /// There is nothing to choose until there are two.
    pub fn vhost(&self, caption: impl Into<Caption>) -> Html {
        let vhosts: Vec<_> = self.context.scenario.vhost_names().collect();
        when(vhosts.len() > 1, || self.choice(caption, vhosts, named))
    }

    pub fn exchange(&self, caption: Caption, vhost: &Name) -> Html {
        let names =
            [Name::default()].into_iter().chain(inspector::exchange_names(&self.context.scenario, vhost));
        let default = self.context.language.text(picture::default_name());
        self.choice(caption, names, |name| if name.is_empty() { default.clone() } else { named(name) })
    }
}

impl Form<Option<Name>> {
    pub fn name_or(&self, caption: Caption, none: Phrase, names: impl IntoIterator<Item = Name>) -> Html {
        let none = self.context.language.text(none);
        let options = [None].into_iter().chain(names.into_iter().map(Some));
        self.choice(caption, options, |name| name.as_ref().map_or_else(|| none.clone(), named))
    }
}

impl<T: Clone + 'static> Form<Option<T>> {
    /// A checkbox that turns it on as `usual`, and then its own controls.
    pub fn optional(
        &self,
        caption: impl Into<Caption>,
        usual: T,
        controls: impl FnOnce(Form<T>) -> Html,
    ) -> Html {
        let switch = self.with(self.value.is_some(), move |value, on| *value = on.then(|| usual.clone()));
        let inner = Option::clone(&self.value).map(|inner| self.with(inner, |value, new| *value = Some(new)));
        let inset = inner.map(|form| html! { <div class="inset">{ controls(form) }</div> });
        stack([switch.flag(caption), inset.unwrap_or_default()])
    }
}

impl<T: Clone + 'static> Form<Vec<T>> {
    /// The form of something that each item has. If they differ in it, its control shows that.
    pub fn shared<U: Clone + PartialEq + 'static>(
        &self,
        get: impl Fn(&T) -> U,
        put: impl Fn(&mut T, U) + 'static,
    ) -> Form<U> {
        let mut form = self.with(get(&self.value[0]), move |items, new| {
            items.iter_mut().for_each(|it| put(it, new.clone()))
        });
        if self.value[1..].iter().any(|item| get(item) != *form.value) {
            Rc::make_mut(&mut form.context).is_mixed = true;
        }
        form
    }

    /// A numbered card for each item, with a button that removes it.
    pub fn cards(&self, title: fn(usize) -> Phrase, controls: impl Fn(Form<T>) -> Html) -> Html {
        let language = self.context.language;
        language.rows(self.value.iter().enumerate(), |(place, item)| {
            let remove = self.on(move |items, _| _ = items.remove(place));
            let remove = language.cross_button(panel::remove(title(place + 1)), remove);
            let item = self.with(item.clone(), move |items, new| items[place] = new);
            language.card(title(place + 1), remove, [controls(item)])
        })
    }

    pub fn add_button(&self, label: Phrase, item: T) -> Html {
        self.context.language.add_button(label, self.on(move |items, _| items.push(item.clone())))
    }
}
