//! The plain text that every match of a pattern contains. Most names lack it, and need no closer look.

use super::program::{Anchor, ITEMS_PER_STEP, Instruction};

#[derive(Debug)]
pub(super) struct Literals(Vec<Literal>);

#[derive(Debug)]
enum Literal {
    Prefix(String),
    Anywhere(String),
    /// Each alternative has literals of its own.
    OneOf(Vec<Literals>),
}

impl Literals {
    pub fn of(steps: &[Instruction]) -> Self {
        let (mut literals, mut at) = (Vec::new(), 0);
        while let Some(step) = steps.get(at) {
            let plain_byte =
                |step: &Instruction| if let Instruction::Byte(set) = step { set.single() } else { None };
            let bytes: Vec<_> = steps[at..].iter().map_while(plain_byte).collect();
            let is_prefix = at == 1 && matches!(steps[0], Instruction::Anchor(Anchor::Start));
            at += match step {
                Instruction::Fork(offset) => match alternatives(&steps[at..]) {
                    Some((branches, length)) => {
                        literals.push(Literal::OneOf(branches.into_iter().map(Self::of).collect()));
                        length
                    }
                    // A match can do without what is optional.
                    None => offset.unsigned_abs(),
                },
                _ => bytes.len().max(1),
            };
            // A repeat can cut a character in two. Such text is left out.
            let text = String::from_utf8(bytes).ok().filter(|text| !text.is_empty());
            literals.extend(text.map(if is_prefix { Literal::Prefix } else { Literal::Anywhere }));
        }
        Self(literals)
    }

    pub fn are_in(&self, name: &str, work: &mut u64) -> bool {
        self.0.iter().all(|literal| {
            *work += 1;
            match literal {
                Literal::Prefix(text) => name.starts_with(text),
                Literal::Anywhere(text) => {
                    *work += (name.len() / ITEMS_PER_STEP) as u64;
                    name.contains(text)
                }
                Literal::OneOf(alternatives) => {
                    alternatives.iter().any(|alternative| alternative.are_in(name, work))
                }
            }
        })
    }
}

/// If the steps begin with alternatives: the steps of each, and how many there are in all. Every alternative but
/// the last stands between a fork to the next one and a jump to the end.
fn alternatives(steps: &[Instruction]) -> Option<(Vec<&[Instruction]>, usize)> {
    let bounds = |at: usize| {
        let Instruction::Fork(offset) = steps[at] else { return None };
        let next = at + offset.unsigned_abs();
        let Instruction::Jump(onward @ 2..) = steps[next - 1] else { return None };
        Some((next, next - 1 + onward.unsigned_abs()))
    };
    let (_, end) = bounds(0)?;
    let (mut branches, mut at) = (Vec::new(), 0);
    while let Some((next, _)) = bounds(at).filter(|(_, its_end)| *its_end == end) {
        branches.push(&steps[at + 1..next - 1]);
        at = next;
    }
    branches.push(&steps[at..end]);
    Some((branches, end))
}
