//! Finding the labels of a picture that cover each other or a node.

use std::rc::Rc;

use amqp_lab::{
    editor::{
        Command,
        sandbox::{Gesture, Sandbox},
    },
    picture::{Distance, Picture, Rect},
    text::{Language, lettering::Lettering},
};

const CANVASES: [(f64, f64); 2] = [(1260.0, 480.0), (390.0, 560.0)];

#[derive(Default)]
pub struct Overlaps {
    found: Vec<String>,
    pictures: usize,
    last: Option<Rc<Picture>>,
    /// What the screen adds to the picture: notes, the labels of connections, or the legend of tags.
    pub added: Vec<(String, Rect)>,
    added_last: Vec<(String, Rect)>,
}

impl Overlaps {
    /// Each label is compared with every other, and with the body of every node but its own.
    pub fn look_at(&mut self, picture: &Rc<Picture>, name: &str) {
        self.pictures += 1;
        let is_the_same = |it: Rc<Picture>| {
            let [legend, other] = [&it, picture].map(|it| Lettering::of_marks(it, Language::English));
            (&it.nodes, &it.links, &it.losses, legend)
                == (&picture.nodes, &picture.links, &picture.losses, other)
        };
        let adds_the_same = std::mem::replace(&mut self.added_last, self.added.clone()) == self.added;
        if self.last.replace(picture.clone()).is_some_and(is_the_same) && adds_the_same {
            return;
        }
        for language in [Language::English, Language::Chinese] {
            let of_nodes = picture.nodes.iter().map(|node| Lettering::of_node(node, language));
            let of_links = picture.links.iter().map(|link| Lettering::of_link(link, language));
            let letterings: Vec<_> =
                of_nodes.chain(of_links).chain([Lettering::of_marks(picture, language)]).collect();
            let losses = picture.losses.iter().map(|loss| Lettering::of_loss(loss, language));
            let others: Vec<_> =
                losses.chain(Lettering::of_vhosts(&picture.vhosts, language).words).collect();
            for distance in Distance::ALL {
                let owned = letterings.iter().map(|it| it.rooms(distance)).chain([self.added.clone()]);
                let shown =
                    others.iter().filter_map(|word| Some(vec![(word.text.clone(), word.room_at(distance)?)]));
                let all: Vec<_> = owned.chain(shown).collect();
                self.compare(picture, &all, name);
            }
        }
    }

    /// The labels are listed by their owners, of which the nodes are the first.
    fn compare(&mut self, picture: &Picture, labels: &[Vec<(String, Rect)>], name: &str) {
        let mut earlier = Vec::<(&str, Rect)>::new();
        for (owner, (text, rect)) in
            labels.iter().enumerate().flat_map(|(at, own)| own.iter().map(move |it| (at, it)))
        {
            let bodies = picture.nodes.iter().enumerate().filter(|(at, _)| *at != owner);
            let mut others =
                earlier.iter().copied().chain(bodies.map(|(_, node)| (node.name.as_str(), node.rect)));
            if let Some((other, room)) = others.find(|(_, other)| other.overlaps(*rect)) {
                let overlap = format!("{name}: “{text}” at {rect:?} covers “{other}” at {room:?}");
                if !self.found.contains(&overlap) {
                    self.found.push(overlap);
                }
            }
            earlier.push((text, *rect));
        }
    }

    pub fn step_through(&mut self, sandbox: &Sandbox, name: &str) {
        for size in CANVASES {
            let mut sandbox = sandbox.clone();
            sandbox.apply(Gesture::Resize(size));
            sandbox.apply(Gesture::ShowConnections(true));
            for step in sandbox.workbench().timeline().span() {
                sandbox.apply(Gesture::Run(Command::Seek(step)));
                self.added = sandbox.shown_notes().map(|(.., rect)| ("a note".into(), rect)).collect();
                for pipe in sandbox.pipes().expect("connections are shown").pipes {
                    self.added.push((format!("connection {}", pipe.connection.name), pipe.label));
                    self.added.extend(pipe.lanes.iter().map(|lane| ("a channel".into(), lane.tag)));
                }
                self.look_at(&sandbox.snapshot().picture, &format!("{name} at {size:?}"));
            }
        }
    }

    #[track_caller]
    pub fn expect_none(&self, least_pictures: usize) {
        assert!(self.found.is_empty(), "{}", self.found.join("\n"));
        assert!(self.pictures >= least_pictures, "only {} pictures were looked at", self.pictures);
    }
}
