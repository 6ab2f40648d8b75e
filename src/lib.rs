//! AMQP Lab simulates RabbitMQ 4.2 and 4.3 one step at a time, and says why each step happens.
//!
//! The products are the web page and the `amqp-lab` command. This library serves those two and
//! their tests, and promises no Rust API. `docs/architecture.md` is its map: each module below uses
//! only those listed before it.

#[doc(hidden)]
pub mod shared_map;

#[doc(hidden)]
pub mod encoding;

#[doc(hidden)]
pub mod amqp;

#[doc(hidden)]
pub mod topic;

#[doc(hidden)]
pub mod broker;

#[doc(hidden)]
pub mod sim;

#[doc(hidden)]
pub mod live;

#[doc(hidden)]
pub mod analysis;

#[doc(hidden)]
pub mod course;

#[doc(hidden)]
pub mod picture;

#[doc(hidden)]
pub mod editor;

#[doc(hidden)]
pub mod formats;

#[doc(hidden)]
pub mod saving;

#[doc(hidden)]
pub mod text;

#[cfg(feature = "api")]
#[doc(hidden)]
pub mod api;

#[cfg(feature = "web")]
#[doc(hidden)]
pub mod ui;
