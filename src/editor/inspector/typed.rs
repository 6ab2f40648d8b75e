//! Settings as the text of a field.

use std::rc::Rc;

use crate::{
    amqp::Name,
    editor::input::{self, BadInput},
};

/// What [`Typed::show`] gives, [`Typed::read`] reads back.
pub trait Typed: Clone + 'static {
    const IS_NUMBER: bool = false;

    fn show(&self) -> String;
    fn read(text: &str) -> Result<Self, BadInput>;
}

impl Typed for Name {
    fn show(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Result<Self, BadInput> {
        input::key(text)
    }
}

impl Typed for Rc<str> {
    fn show(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Result<Self, BadInput> {
        Ok(text.into())
    }
}

/// Tags, with commas between them.
impl Typed for Vec<Name> {
    fn show(&self) -> String {
        self.join(", ")
    }

    fn read(text: &str) -> Result<Self, BadInput> {
        text.split([',', '，']).map(str::trim).filter(|tag| !tag.is_empty()).map(input::key).collect()
    }
}

/// An empty field leaves the setting out.
impl<T: Typed> Typed for Option<T> {
    const IS_NUMBER: bool = T::IS_NUMBER;

    fn show(&self) -> String {
        self.as_ref().map(T::show).unwrap_or_default()
    }

    fn read(text: &str) -> Result<Self, BadInput> {
        (!text.is_empty()).then(|| T::read(text)).transpose()
    }
}

macro_rules! whole_numbers {
    ($($kind:ty),*) => {$(
        impl Typed for $kind {
            const IS_NUMBER: bool = true;

            fn show(&self) -> String {
                self.to_string()
            }

            fn read(text: &str) -> Result<Self, BadInput> {
                let mistake = BadInput::NotWhole { least: Self::MIN as i64, most: Self::MAX as u64 };
                input::ascii_number(text).parse().map_err(|_| mistake)
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64, i32, i64);
