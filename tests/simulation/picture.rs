//! However a page is filled, the picture keeps its nodes apart and inside it.

use std::rc::Rc;

use crate::replay::{gesture, picture, seeded};
use amqp_lab::{
    formats::Pattern,
    picture::{Glyph, Graph, Layout, Picture, Rect},
    sim::{Action, Simulation},
};
use proptest::{prelude::*, sample::Index};

fn upright(simulation: &Simulation) -> Picture {
    let layout = Layout::narrow(&Graph::of(simulation));
    Picture::new(simulation, &layout, &layout, &[], None)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn nodes_stay_apart_and_in_view(
        pattern in prop::sample::select(&Pattern::ALL[..]),
        gestures in prop::collection::vec((7..12_u8, any::<Index>()), 0..8),
    ) {
        let mut simulation = Simulation::new(Rc::new(pattern.scenario()));
        for (kind, pick) in gestures {
            gesture(simulation.scenario(), kind, pick).iter().for_each(|action| simulation.act(action));
        }
        let pictures = [picture(&simulation), upright(&simulation)];
        for Picture { nodes, bounds, .. } in &pictures {
            for (index, node) in nodes.iter().enumerate() {
                prop_assert!(bounds.encloses(node.rect), "{node:?}");
                prop_assert!(nodes[..index].iter().all(|other| !other.rect.overlaps(node.rect)), "{node:?}");
            }
        }
        let [in_columns, upright] = pictures.map(|it| {
            (it.nodes.len(), Vec::from_iter(it.links.into_iter().map(|link| link.id)))
        });
        prop_assert_eq!(upright, in_columns, "a phone shows all that a wide screen does");
    }
}

#[test]
fn a_message_that_has_just_left_is_clear_of_every_node() {
    for (pattern, picture) in
        Pattern::ALL.into_iter().flat_map(|it| [picture, upright].map(|draw| (it, draw)))
    {
        let mut simulation = Simulation::new(Rc::new(pattern.scenario()));
        let producer = &pattern.scenario().producers[0];
        simulation.act(&Action::Send { producer: producer.name.clone(), drafts: vec![producer.sample(0)] });
        let mut checked = 0;
        while let Some(step) = simulation.step(u64::MAX) {
            let picture = picture(&simulation);
            for sprite in picture.sprites.iter().filter(|it| matches!(it.glyph, Glyph::Message { .. })) {
                let (x, y) = sprite.place(step.time as f64);
                let token = Rect::centred_on_row(x as i32 - 13, y as i32, (26, 26));
                let has_just_left = sprite.progress(step.time as f64) == 0.0;
                assert!(
                    !has_just_left || picture.nodes.iter().all(|node| !node.rect.overlaps(token)),
                    "{pattern:?} {step:?}"
                );
                checked += usize::from(has_just_left);
            }
        }
        assert!(checked >= 3, "{pattern:?} shows a message on each of the three legs");
    }
}
