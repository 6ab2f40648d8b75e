//! The sandbox's editor and its layout, without a browser.

mod bench;
mod drawing;
mod import_report;
mod inspector;
mod large;
mod layout;
mod renaming;
mod touch;
mod undo;
mod why;
mod wording;
