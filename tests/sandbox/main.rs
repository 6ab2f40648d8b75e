//! The sandbox's editor and its layout, without a browser.

mod bench;
mod by_hand;
mod consent;
mod design;
mod drawing;
mod exchange_types;
mod free_area;
mod import_report;
mod inspector;
mod large;
mod layout;
mod overview;
mod past;
mod pipes;
mod refused_parts;
mod renaming;
mod settings;
mod show_me;
mod tables;
mod touch;
mod undo;
mod upright;
mod versions;
mod why;
mod wording;
