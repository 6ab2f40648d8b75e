//! Gives any bytes to the decoder: as they are, as the payload of a method, and as the properties of a message.

#![no_main]

use amqp_lab_fuzz::{check_decoder, content, frame, publish};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_decoder(bytes);
    check_decoder(&frame(1, 1, bytes));
    check_decoder(&[publish(1, "", ""), content(1, bytes, b"body")].concat());
});
