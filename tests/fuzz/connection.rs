//! Gives changed conversations to a `WireConnection` with a live run behind it.

#![no_main]

use amqp_lab_fuzz::{GREETING, changed_conversation, check_connection};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((piece, choices)) = bytes.split_first() {
        check_connection(
            &[GREETING, &changed_conversation(choices).concat()].concat(),
            1 + usize::from(*piece),
        );
    }
});
