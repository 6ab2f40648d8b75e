//! A compiled pattern or look-around, and how it is run over a name.

use std::{mem, ops::ControlFlow};

use super::{byte_set::ByteSet, literals::Literals};

/// Comparing or clearing this many items is about as much work as one step.
pub(super) const ITEMS_PER_STEP: usize = 8;

#[derive(Debug)]
pub(super) struct Program {
    steps: Vec<Instruction>,
    /// A look-ahead runs from the end of the name, so that it finishes where it is asked about.
    backward: bool,
    /// What a match can begin with, except at the start of the name. `None` if it may be empty.
    first_bytes: Option<ByteSet>,
}

/// Offsets are relative, so that pieces can be joined and repeated by copying.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Byte(ByteSet),
    Anchor(Anchor),
    Look {
        program: usize,
        negated: bool,
    },
    /// Goes on both with the next step and at the offset.
    Fork(isize),
    Jump(isize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    Start,
    End,
    EndOrLastNewline,
    WordEdge(bool),
}

impl Program {
    pub fn new(steps: Vec<Instruction>, backward: bool) -> Self {
        Self { first_bytes: first_bytes(&steps), steps, backward }
    }

    pub fn size(&self) -> u64 {
        self.steps.len() as u64
    }

    pub fn literals(&self) -> Literals {
        Literals::of(&self.steps)
    }

    pub fn matches(&self, name: &[u8], looks: &[Vec<bool>], work: &mut u64) -> bool {
        self.run(name, looks, work, |_| ControlFlow::Break(())).is_break()
    }

    /// Tells, for each place in the name, whether a match that began anywhere ends there.
    pub fn ends(&self, name: &[u8], looks: &[Vec<bool>], work: &mut u64) -> Vec<bool> {
        let mut ends = vec![false; name.len() + 1];
        _ = self.run(name, looks, work, |place| {
            ends[place] = true;
            ControlFlow::Continue(())
        });
        ends
    }

    fn run(
        &self,
        name: &[u8],
        looks: &[Vec<bool>],
        work: &mut u64,
        mut on_match: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        *work += (1 + (self.steps.len() + name.len()) / ITEMS_PER_STEP) as u64;
        let is_anchored = !self.backward && self.first_bytes.is_some_and(|bytes| bytes.is_empty());
        let mut last_visit = vec![usize::MAX; self.steps.len() + 1];
        let (mut paths, mut onward) = (Vec::new(), Vec::new());
        for walked in 0..=name.len() {
            let place = if self.backward { name.len() - walked } else { walked };
            let byte = name.get(if self.backward { place.wrapping_sub(1) } else { place });
            let accepts = |set: &ByteSet| byte.is_some_and(|byte| set.has(*byte));
            mem::swap(&mut paths, &mut onward);
            if place == 0 || self.first_bytes.as_ref().is_none_or(accepts) {
                paths.push(0);
            } else if is_anchored && paths.is_empty() {
                break;
            }
            while let Some(at) = paths.pop() {
                if mem::replace(&mut last_visit[at], place) == place {
                    continue;
                }
                *work += 1;
                match self.steps.get(at) {
                    None => on_match(place)?,
                    Some(Instruction::Byte(set)) if accepts(set) => onward.push(at + 1),
                    Some(Instruction::Anchor(anchor)) if anchor.holds(name, place) => paths.push(at + 1),
                    Some(Instruction::Look { program, negated }) if looks[*program][place] != *negated => {
                        paths.push(at + 1);
                    }
                    Some(Instruction::Byte(_) | Instruction::Anchor(_) | Instruction::Look { .. }) => {}
                    Some(Instruction::Fork(offset)) => {
                        paths.push(at + 1);
                        paths.push(at.wrapping_add_signed(*offset));
                    }
                    Some(Instruction::Jump(offset)) => paths.push(at.wrapping_add_signed(*offset)),
                }
            }
        }
        ControlFlow::Continue(())
    }
}

fn first_bytes(steps: &[Instruction]) -> Option<ByteSet> {
    let (mut first, mut seen, mut paths) = (ByteSet::default(), vec![false; steps.len() + 1], vec![0]);
    while let Some(at) = paths.pop() {
        if mem::replace(&mut seen[at], true) {
            continue;
        }
        match steps.get(at)? {
            Instruction::Byte(set) => first = first | *set,
            Instruction::Anchor(Anchor::Start) => {}
            Instruction::Anchor(_) | Instruction::Look { .. } => paths.push(at + 1),
            Instruction::Fork(offset) => paths.extend([at + 1, at.wrapping_add_signed(*offset)]),
            Instruction::Jump(offset) => paths.push(at.wrapping_add_signed(*offset)),
        }
    }
    Some(first)
}

pub(super) fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

impl Anchor {
    fn holds(self, name: &[u8], place: usize) -> bool {
        let (before, after) = name.split_at(place);
        match self {
            Self::Start => before.is_empty(),
            Self::End => after.is_empty(),
            Self::EndOrLastNewline => matches!(after, [] | b"\n"),
            Self::WordEdge(wanted) => {
                (before.last().is_some_and(is_word) != after.first().is_some_and(is_word)) == wanted
            }
        }
    }
}
