//! RabbitMQ keeps streams on disk, where they never set off the memory alarm. Reading frees nothing of a stream, so
//! a live broker that let them fill its memory would block publishers for good. It drops their oldest instead.

use crate::broker::{Broker, RetentionLimit};

impl Broker {
    /// If streams have over a quarter of the memory in use, takes the oldest quarter of the larger ones.
    /// Tells whether it did.
    pub(in crate::broker) fn trim_streams(&mut self) -> bool {
        let (mut streams, mut total) = (Vec::new(), 0);
        for queue in self.queues().filter(|queue| queue.rules().is_log) {
            let weight = queue.weight();
            total += weight;
            streams.push((queue.id, weight));
        }
        if total <= self.memory.used / 4 {
            return false;
        }
        let mean = total.div_ceil(streams.len());
        for (id, weight) in streams {
            if weight >= mean {
                let log = &mut self.stream_mut(id).log;
                let removed = log.remove_oldest(log.len().div_ceil(4));
                self.note_removed(id, &removed, RetentionLimit::Memory);
            }
        }
        true
    }
}
