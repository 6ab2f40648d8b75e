//! Questions about a scenario that the engine answers by running it.

mod demonstration;
mod dispatch;
pub mod why;

pub use demonstration::demonstrate;
pub use dispatch::{Dispatch, Trial};
