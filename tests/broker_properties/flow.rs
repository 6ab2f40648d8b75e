//! Order and prefetch, as clients see them when their methods go back to back over legs that take time.

use std::collections::BTreeMap;

use amqp_lab::{
    amqp::{ChannelId, Millis, Reply},
    sim::{Network, NetworkEvent},
};
use fastrand::Rng;
use serde_json::json;

use crate::{connect, request, run};

/// A network with one queue, `q`, and the channel that declared it.
fn with_queue(random: &mut Rng, kind: &str) -> (Network, ChannelId) {
    let mut network = Network::new(random.choice([0, 1, 30]).unwrap());
    let channel = connect(&mut network, 0);
    let declare = json!({ "queue": "q", "durable": true, "arguments": { "x-queue-type": kind } });
    network.send(channel, request("queue.declare", declare));
    run(&mut network);
    (network, channel)
}

fn publish(network: &mut Network, channel: ChannelId, number: usize) {
    network
        .send(channel, request("basic.publish", json!({ "routing_key": "q", "body": number.to_string() })));
}

#[test]
fn nothing_overtakes_on_a_channel() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let (mut network, channel) = with_queue(&mut random, ["classic", "quorum"][seed as usize % 2]);
        let mode = random.choice(["tx.select", "confirm.select", "basic.qos"]).unwrap();
        network.send(channel, request(mode, json!({})));

        // What each `basic.get` must bring: the next message in order, and the count of those behind it.
        let (mut published, mut visible, mut taken, mut expected) = (0, 0, 0, Vec::new());
        let mut happened = Vec::new();
        for _ in 0..60 {
            match random.u8(..8) {
                0..4 => {
                    publish(&mut network, channel, published);
                    published += 1;
                }
                4 if mode == "tx.select" => {
                    network.send(channel, request("tx.commit", json!({})));
                    visible = published;
                }
                4 => network.set_delay(random.u64(..50)),
                5 => happened.extend(network.next(Millis::MAX)),
                _ => {
                    visible = if mode == "tx.select" { visible } else { published };
                    network.send(channel, request("basic.get", json!({ "queue": "q", "no_ack": true })));
                    expected.push((taken < visible).then(|| (taken.to_string(), visible - taken - 1)));
                    taken = visible.min(taken + 1);
                }
            }
        }
        let got =
            happened.into_iter().chain(run(&mut network)).filter_map(|network_event| match network_event {
                NetworkEvent::Reply(_, Reply::GetEmpty) => Some(None),
                NetworkEvent::Reply(_, Reply::GetOk { delivery, message_count }) => {
                    Some(Some((delivery.message.body.text().into_owned(), message_count)))
                }
                _ => None,
            });
        assert_eq!(got.collect::<Vec<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn prefetch_is_reached_but_never_exceeded() {
    const MESSAGES: usize = 40;
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let kind = ["classic", "quorum"][seed as usize % 2];
        let (mut network, producer) = with_queue(&mut random, kind);

        // For each channel: the limit of each of its two consumers, and that of both together.
        let mut limits = BTreeMap::new();
        for number in 1..=3 {
            let channel = connect(&mut network, number);
            let (own, shared) =
                (random.usize(1..4), (kind == "classic" && random.bool()).then(|| random.usize(1..5)));
            network.send(channel, request("basic.qos", json!({ "prefetch_count": own })));
            network.send(
                channel,
                request("basic.qos", json!({ "prefetch_count": shared.unwrap_or(0), "global_qos": true })),
            );
            for tag in ["a", "b"] {
                network.send(channel, request("basic.consume", json!({ "queue": "q", "consumer_tag": tag })));
            }
            limits.insert(channel, (own, shared.unwrap_or(usize::MAX).min(2 * own)));
        }
        (0..MESSAGES).for_each(|number| publish(&mut network, producer, number));

        let (mut held, mut most_held, mut acked) = (Vec::new(), 0, 0);
        while acked < MESSAGES {
            let network_event = network.next(Millis::MAX);
            if let Some(NetworkEvent::Reply(channel, Reply::Deliver { consumer_tag, delivery })) =
                &network_event
            {
                held.push((*channel, consumer_tag.clone(), delivery.delivery_tag));
                most_held = most_held.max(held.len());
                let on_channel = held.iter().filter(|it| it.0 == *channel);
                assert!(
                    on_channel.clone().filter(|it| it.1 == *consumer_tag).count() <= limits[channel].0,
                    "seed {seed}"
                );
                assert!(on_channel.count() <= limits[channel].1, "seed {seed}");
            }
            // Consumers wait until they are full, and from then on answer at any moment.
            if network_event.is_none() || (acked > 0 && !held.is_empty() && random.u8(..10) == 0) {
                assert!(!held.is_empty(), "seed {seed}: messages are stuck");
                let (channel, _, tag) = held.swap_remove(random.usize(..held.len()));
                let requeue = random.u8(..4) == 0;
                let answer = json!({ "delivery_tag": tag, "requeue": requeue });
                network.send(
                    channel,
                    if requeue {
                        request("basic.nack", answer)
                    } else {
                        request("basic.ack", json!({ "delivery_tag": tag }))
                    },
                );
                acked += usize::from(!requeue);
            }
        }
        assert_eq!(most_held, limits.values().map(|(_, both)| both).sum::<usize>(), "seed {seed}");
    }
}
