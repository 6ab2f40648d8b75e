//! What borsh lacks for writing a snapshot of a live run, and for reading it with little code.
//!
//! Whatever is part of a run's state derives `BorshSerialize` and `BorshDeserialize`. A field is marked
//! `#[borsh(skip)]` only if it is empty between two inputs, or if an `init` function works it out again.

use std::{
    any::{Any, TypeId},
    cell::RefCell,
    cmp::Ordering,
    collections::{HashMap, hash_map::Entry},
    io::{Error, ErrorKind, Read, Result, Write},
    rc::Rc,
};

use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::DeserializeOwned;

use crate::shared_map::SharedMap;

// Borsh passes no context down, so the shared values of the call that is under way are kept here.
thread_local! {
    static WRITTEN: RefCell<HashMap<(TypeId, *const ()), u32>> = RefCell::default();
    static READ: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Use this and [`from_bytes`] instead of borsh's own functions, which would leave shared values behind.
pub fn to_bytes(value: &impl BorshSerialize) -> Vec<u8> {
    let bytes = borsh::to_vec(value);
    WRITTEN.take();
    bytes.expect("writing to memory does not fail")
}

pub fn from_bytes<T: BorshDeserialize>(bytes: &[u8]) -> Result<T> {
    let value = T::try_from_slice(bytes);
    READ.take();
    value
}

pub fn read<T: BorshDeserialize>(reader: &mut impl Read) -> Result<T> {
    T::deserialize_reader(reader)
}

pub fn malformed() -> Error {
    ErrorKind::InvalidData.into()
}

/// A pointer to something that may have many owners, such as a message that is in many queues.
pub trait Shareable: Clone + 'static {
    /// Returns `None` if it has only one owner.
    fn shared_address(&self) -> Option<*const ()>;
}

impl<T: ?Sized + 'static> Shareable for Rc<T> {
    fn shared_address(&self) -> Option<*const ()> {
        (Rc::strong_count(self) > 1).then(|| Rc::as_ptr(self).cast())
    }
}

impl<T: Shareable> Shareable for Option<T> {
    fn shared_address(&self) -> Option<*const ()> {
        self.as_ref()?.shared_address()
    }
}

/// Writes the value's number, which is 0 if it is not shared, and then the value, unless it has come before.
pub fn write_shared<T: Shareable + BorshSerialize>(value: &T, writer: &mut impl Write) -> Result<()> {
    let Some(address) = value.shared_address() else { return (0_u32, value).serialize(writer) };
    let (number, is_new) = WRITTEN.with_borrow_mut(|written| {
        let next = written.len() as u32 + 1;
        match written.entry((TypeId::of::<T>(), address)) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(new) => (*new.insert(next), true),
        }
    });
    number.serialize(writer)?;
    if is_new { value.serialize(writer) } else { Ok(()) }
}

pub fn read_shared<T: Shareable + BorshDeserialize>(reader: &mut impl Read) -> Result<T> {
    let mut value = None;
    let Some(index) = (read::<u32>(reader)? as usize).checked_sub(1) else { return read(reader) };
    if reserve(index) {
        remember(index, Box::new(read::<T>(reader)?));
    }
    recall(index, &mut |known| value = known.downcast_ref().cloned());
    value.ok_or_else(malformed)
}

/// Tells whether the value is the next new one. Its place is held, because the values inside it come later.
fn reserve(index: usize) -> bool {
    READ.with_borrow_mut(|known| (index == known.len()).then(|| known.push(Box::new(()))).is_some())
}

fn remember(index: usize, value: Box<dyn Any>) {
    READ.with_borrow_mut(|known| known[index] = value);
}

fn recall(index: usize, take: &mut dyn FnMut(&dyn Any)) {
    READ.with_borrow(|known| known.get(index).map(|value| take(&**value)));
}

/// Reads one of the few words that the engine keeps as `&'static str`. Each is leaked once.
pub fn read_word(reader: &mut impl Read) -> Result<&'static str> {
    thread_local!(static WORDS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });
    let word: String = read(reader)?;
    Ok(WORDS.with_borrow_mut(|words| match words.iter().find(|known| **known == word) {
        Some(known) => *known,
        None => *words.push_mut(word.leak()),
    }))
}

/// This is for the types whose JSON the page can read and write anyway.
pub fn write_json(value: &impl serde::Serialize, writer: &mut impl Write) -> Result<()> {
    serde_json::to_string(value).expect("all keys are strings").serialize(writer)
}

pub fn read_json<T: DeserializeOwned>(reader: &mut impl Read) -> Result<T> {
    serde_json::from_str(&read::<String>(reader)?).map_err(|_| malformed())
}

impl<K: BorshSerialize + Clone, V: BorshSerialize + Clone> BorshSerialize for SharedMap<K, V> {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        (self.len() as u32).serialize(writer)?;
        self.iter().try_for_each(|entry| entry.serialize(writer))
    }
}

impl<K: BorshDeserialize + Ord + Clone, V: BorshDeserialize + Clone> BorshDeserialize for SharedMap<K, V> {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        let mut map = Self::new();
        for _ in 0..read::<u32>(reader)? {
            map.insert(read(reader)?, read(reader)?);
        }
        Ok(map)
    }
}

/// Does the work of [`std::cmp::Reverse`], which borsh cannot write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Reverse<T>(pub T);

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl<T: Ord> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
