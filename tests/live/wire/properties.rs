//! What holds for any bytes at all. The seeded tests and the fuzzer in `tests/fuzz` both check these.

use std::sync::LazyLock;

use amqp_lab::{
    amqp::wire::{FRAME_MAX, Payload, Sender, Transmission, decode, decode_whole, split_frames},
    sim::{Action, RemoteInput},
};

use super::{
    harness::Harness,
    misuse::cases,
    raw_frames::{Bytes, frame},
};

/// Whatever is decoded is encoded as something that decodes to the same, and its labels cover its own bytes.
pub fn check_decoder(bytes: &[u8]) -> bool {
    let check = |sender| {
        let first = decode(bytes, sender, FRAME_MAX);
        let Ok((channel, said)) = decode_whole(bytes, sender) else { return false };
        let is_sound = matches!(first, Ok(Some(ref it)) if matches!(it.payload, Payload::Method(_)));
        let mut again = Vec::new();
        said.encode(channel, 8192, &mut again);
        assert_eq!(decode_whole(&again, sender), Ok((channel, said.clone())));
        if is_sound && said.content().is_none() {
            assert_labels_cover(&said, bytes);
        }
        true
    };
    check(Sender::Client) | check(Sender::Broker)
}

fn assert_labels_cover(said: &Transmission, frames: &[u8]) {
    let labelled = split_frames(frames).flat_map(|frame| Vec::from_iter(said.label(frame).bytes()));
    assert_eq!(labelled.collect::<Vec<_>>(), frames);
}

/// Sends the bytes whole, and then in pieces of this size. Returns how many inputs the run got.
pub fn check_connection(bytes: &[u8], piece: usize) -> usize {
    let (mut whole, mut in_pieces) = (Harness::new(), Harness::new());
    whole.send(bytes);
    for (index, part) in bytes.chunks(piece).enumerate() {
        in_pieces.send(part);
        assert!(in_pieces.wire.bytes_held() <= (index + 1) * piece);
    }
    for harness in [&mut whole, &mut in_pieces] {
        harness.wait(40_000);
    }
    assert_eq!(whole.received, in_pieces.received);
    assert_eq!(
        (&whole.log, &whole.rejections, whole.closed_at),
        (&in_pieces.log, &in_pieces.rejections, in_pieces.closed_at)
    );

    // The page gets only the frames, so they have to say all that the server's run was told.
    for (_, action) in &whole.log {
        if let Action::Remote(RemoteInput::Says { channel, said, frames }) = action {
            assert_eq!(decode_whole(frames, Sender::Client), Ok((channel.number, said.clone())));
            assert_labels_cover(said, frames);
        }
    }
    let is_open = whole.wire.connection().is_some_and(|it| whole.run.broker().is_connected(it));
    assert_eq!(is_open, whole.closed_at.is_none(), "a socket stays exactly as long as the broker wants it");
    whole.log.len()
}

/// Each is the protocol header, and the frames that follow it.
static CONVERSATIONS: LazyLock<Vec<Vec<Bytes>>> = LazyLock::new(|| {
    let all = cases().into_iter().map(|case| [case.setup, case.steps.concat()].concat());
    let frames = |bytes: Bytes| split_frames(&bytes[8..]).map(|it| it.bytes().to_vec()).collect::<Vec<_>>();
    all.filter(|bytes| (9..2000).contains(&bytes.len()))
        .map(frames)
        .filter(|frames| frames.len() > 4)
        .collect()
});

/// Reads any bytes as the choice of a recorded conversation and a list of changes to it, and returns its frames.
///
/// Bytes that are simply random would hardly ever get past the handshake.
pub fn changed_conversation(choices: &[u8]) -> Vec<Bytes> {
    let conversation = |choice: u8| &CONVERSATIONS[usize::from(choice) % CONVERSATIONS.len()];
    let Some((first, changes)) = choices.split_first() else { return Vec::new() };
    let mut frames = conversation(*first).clone();
    for &[change, which, place, value] in changes.as_chunks().0.iter().take(200) {
        // Small numbers choose the last frames, and half of all leave the handshake alone.
        let reach = if which < 128 { frames.len() - 4 } else { frames.len() };
        let index = frames.len() - 1 - usize::from(which) % reach;
        let (old, at) = (&frames[index], |length: usize| usize::from(place) % length);
        let (mut kind, mut channel, mut payload) = (old[0], old[2], old[7..old.len() - 1].to_vec());
        let length = payload.len();
        match change % 10 {
            0..=2 if length > 0 => payload[at(length)] = value,
            3 => payload.insert(at(length + 1), value),
            4 => payload.truncate(at(length + 1)),
            5 => (kind, channel) = ([1, 2, 3, 8, value][at(5)], value % 3),
            6 => {
                let at = at(old.len());
                frames[index][at] = value;
                continue;
            }
            7 if frames.len() > 5 => {
                frames.remove(index);
                continue;
            }
            _ => {
                let other = conversation(value);
                frames
                    .splice(index + 1..index + 1, other[other.len() - 1 - at(other.len())..].iter().cloned());
                continue;
            }
        }
        frames[index] = frame(kind, channel.into(), &payload);
    }
    frames
}
