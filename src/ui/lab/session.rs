//! Keeps the lab's sheets through a reload of any page. An address holds only the open one, and only in the lab.
//!
//! They are kept for each tab, so that a link opened in another leaves them alone.

use std::cell::Cell;

use gloo::utils::window;
use web_sys::Storage;

use crate::{editor::lab::Lab, formats::lab_link};

/// It holds a line for each sheet, written as in a link.
const KEY: &str = "amqp-lab.v1.lab-sheets";

thread_local! {
    static IS_RESTORED: Cell<bool> = const { Cell::new(false) };
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Where storage is blocked or full, the address still holds the open sheet.
pub fn save(lab: &Lab) {
    if let Some(storage) = storage() {
        let lines: Vec<_> = lab.sheets().map(lab_link::encode).collect();
        let _ = storage.set_item(KEY, &lines.join("\n"));
    }
}

/// Once, because the lab then outlives its screen, and its Undo with it.
pub fn restore_once(lab: &mut Lab) {
    if !IS_RESTORED.replace(true)
        && let Some(saved) = storage().and_then(|storage| storage.get_item(KEY).ok()?)
    {
        *lab = Lab::of_sheets(saved.lines().filter_map(|line| lab_link::decode(line).ok()));
    }
}
