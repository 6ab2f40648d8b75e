//! Keeping the sandbox's work in the browser: the autosave and named saves. See `docs/keeping-work.md`.

mod keeper;
mod record;
mod shelf;

pub use keeper::{Keeper, Opened};
pub use record::{BadRecord, Label};
pub use shelf::{Entry, Place, Shelf, Store, StoreFault, Trouble};
