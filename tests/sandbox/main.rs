//! The sandbox's editor and its layout, without a browser.

mod bench;
mod drawing;
mod layout;
mod undo;
