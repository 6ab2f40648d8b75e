//! Streams, as a client of AMQP 0-9-1 sees them: a log that keeps its messages, and that each consumer reads
//! from a place of its own.

mod arguments;
mod conversion;
mod delivery;
mod log;
mod readers;
mod trimming;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Settings, arguments::*, consumers::ConsumerRules, kind::Rules, settings::Declared, tick::Ticker,
};
use crate::{amqp::Millis, broker::Storage};
pub(super) use arguments::{
    FILTER, FILTER_SIZE, MATCH_UNFILTERED, SEGMENT_SIZE, check_age, check_consumer, check_offset,
};
pub(in crate::broker) use arguments::{FILTER_SIZES, MOST_SEGMENT_BYTES};
pub use arguments::{MAX_AGE, STREAM_OFFSET, StreamOffset, parse_age, write_age};
pub(super) use conversion::check_message;
use log::Log;
pub use log::Retention;
use readers::Readers;

pub(super) const RULES: Rules = Rules {
    name: "stream",
    erlang_module: "rabbit_stream_queue",
    apply_to: "streams",
    arguments: &[MAX_BYTES, QUEUE_TYPE, MAX_AGE, SEGMENT_SIZE, FILTER_SIZE, CLUSTER_SIZE, LEADER_LOCATOR],
    consumer_arguments: &[STREAM_OFFSET, FILTER, MATCH_UNFILTERED],
    foreign_policy_keys: &[
        "dead-letter-exchange",
        "dead-letter-routing-key",
        "dead-letter-strategy",
        "delivery-limit",
        "expires",
        "max-in-memory-bytes",
        "max-in-memory-length",
        "max-length",
        "message-ttl",
        "overflow",
        "queue-master-locator",
        "queue-mode",
        "target-group-size",
    ],
    tolerates_mirroring_keys: false,
    check_last: arguments::check_sizes,
    settings,
    consumers: ConsumerRules {
        default_prefetch: None,
        limits_auto_ack: false,
        obeys_shared_prefetch: false,
        blocks_on_filling: false,
        allows_exclusive: false,
        ranks_single_active: false,
    },
    turns: None,
    storage: Storage::AllMessages,
    is_log: true,
    may_be_temporary: false,
    is_renewed_by_declaring: false,
    allows_conditional_delete: true,
    allows_get_with_single_active: false,
    get_counts_expiring: false,
    counts_deliveries: false,
    is_found_by_name: true,
    reads_acks_first: false,
    lists_details: false,
};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Stream {
    pub log: Log,
    pub readers: Readers,
    pub ticker: Ticker,
}

impl Stream {
    pub fn new(settings: &Settings, now: Millis) -> Self {
        Self { log: Log::new(&settings.retention), readers: Readers::default(), ticker: Ticker::new(now) }
    }

    pub fn restart(&mut self, settings: &Settings, now: Millis) {
        self.log.reopen(&settings.retention);
        self.ticker = Ticker::new(now);
    }

    pub fn fresh_bytes(&self) -> usize {
        self.log.fresh_bytes() + self.readers.fresh_bytes()
    }
}

/// On a stream the policy beats the argument, and no limit refuses or pushes out a single message.
fn settings(declared: &Declared) -> Settings {
    let bytes = |name| declared.numbers(name).last().and_then(|number| u64::try_from(number).ok());
    let retention = Retention {
        max_bytes: bytes(MAX_BYTES),
        max_age: declared.words(MAX_AGE).last().and_then(parse_age),
        segment_bytes: bytes(SEGMENT_SIZE),
    };
    Settings { max_bytes: None, retention, ..declared.usual_settings() }
}
