//! From the text of a regular expression to its programs.

use super::{
    Pattern, PatternFault,
    byte_set::ByteSet,
    program::{Anchor, Instruction, Program, is_word},
};

const MAX_DEPTH: usize = 100;

type Parsed<T> = Result<T, PatternFault>;
type Member = fn(&u8) -> bool;

const NAMED_CLASSES: [(&str, Member); 9] = [
    ("[:alnum:]", u8::is_ascii_alphanumeric),
    ("[:alpha:]", u8::is_ascii_alphabetic),
    ("[:ascii:]", u8::is_ascii),
    ("[:digit:]", u8::is_ascii_digit),
    ("[:lower:]", u8::is_ascii_lowercase),
    ("[:punct:]", u8::is_ascii_punctuation),
    ("[:space:]", is_space),
    ("[:upper:]", u8::is_ascii_uppercase),
    ("[:xdigit:]", u8::is_ascii_hexdigit),
];

const ANCHORS: [(&str, Anchor); 7] = [
    ("^", Anchor::Start),
    (r"\A", Anchor::Start),
    ("$", Anchor::EndOrLastNewline),
    (r"\Z", Anchor::EndOrLastNewline),
    (r"\z", Anchor::End),
    (r"\b", Anchor::WordEdge(true)),
    (r"\B", Anchor::WordEdge(false)),
];

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(super) fn compile(source: &str) -> Parsed<Vec<Program>> {
    let mut parser = Parser { source: source.as_bytes(), at: 0, size: 0, programs: Vec::new() };
    let steps = parser.alternatives(Scope::default())?;
    if parser.eat(")") {
        return Err(parser.malformed());
    }
    parser.programs.push(Program::new(steps, false));
    Ok(parser.programs)
}

struct Parser<'a> {
    source: &'a [u8],
    at: usize,
    size: usize,
    programs: Vec<Program>,
}

/// What a group passes on to the groups inside it.
#[derive(Clone, Copy, Default)]
struct Scope {
    depth: usize,
    backward: bool,
    ignore_case: bool,
}

enum Item {
    Byte(u8),
    Class(ByteSet),
}

impl Item {
    fn bytes(self) -> ByteSet {
        match self {
            Self::Byte(only) => ByteSet::only(only),
            Self::Class(set) => set,
        }
    }
}

impl Scope {
    fn step(self, set: ByteSet, negated: bool) -> Vec<Instruction> {
        let set = if self.ignore_case { set.in_either_case() } else { set };
        vec![Instruction::Byte(if negated { !set } else { set })]
    }
}

impl Parser<'_> {
    fn sees(&self, text: &str) -> bool {
        self.source[self.at..].starts_with(text.as_bytes())
    }

    fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.at += if seen { text.len() } else { 0 };
        seen
    }

    fn take(&mut self) -> Parsed<u8> {
        let byte = *self.source.get(self.at).ok_or(self.malformed())?;
        self.at += 1;
        Ok(byte)
    }

    fn take_while(&mut self, wanted: Member) -> &str {
        let rest = &self.source[self.at..];
        let length = rest.iter().take_while(|byte| wanted(byte)).count();
        self.at += length;
        str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    fn malformed(&self) -> PatternFault {
        PatternFault::Malformed(self.at)
    }

    fn grow(&mut self, steps: usize) -> Parsed<()> {
        self.size = self.size.saturating_add(steps);
        if self.size > Pattern::MAX_STEPS { Err(PatternFault::TooLarge) } else { Ok(()) }
    }

    fn alternatives(&mut self, mut scope: Scope) -> Parsed<Vec<Instruction>> {
        let mut steps = Vec::new();
        let mut exits = Vec::new();
        loop {
            let sequence = self.sequence(&mut scope)?;
            if !self.eat("|") {
                steps.extend(sequence);
                break;
            }
            self.grow(2)?;
            steps.push(Instruction::Fork(sequence.len() as isize + 2));
            steps.extend(sequence);
            exits.push(steps.len());
            steps.push(Instruction::Jump(0));
        }
        for exit in exits {
            steps[exit] = Instruction::Jump((steps.len() - exit) as isize);
        }
        Ok(steps)
    }

    fn sequence(&mut self, scope: &mut Scope) -> Parsed<Vec<Instruction>> {
        let mut pieces = Vec::new();
        while self.at < self.source.len() && !self.sees("|") && !self.sees(")") {
            self.grow(1)?;
            if self.eat("(?i)") {
                scope.ignore_case = true;
            } else if let Some((_, anchor)) = ANCHORS.iter().find(|(text, _)| self.eat(text)) {
                pieces.push(vec![Instruction::Anchor(*anchor)]);
            } else {
                let atom = self.atom(*scope)?;
                pieces.push(self.repeated(atom)?);
            }
        }
        if scope.backward {
            pieces.reverse();
        }
        Ok(pieces.concat())
    }

    fn atom(&mut self, scope: Scope) -> Parsed<Vec<Instruction>> {
        if self.quantifier().is_some() {
            Err(self.malformed())
        } else if self.eat("(") {
            self.group(scope)
        } else if self.eat("[") {
            self.class(scope)
        } else if self.eat(".") {
            Ok(scope.step(ByteSet::only(b'\n'), true))
        } else {
            self.item().map(|item| scope.step(item.bytes(), false))
        }
    }

    fn group(&mut self, mut scope: Scope) -> Parsed<Vec<Instruction>> {
        scope.depth += 1;
        if scope.depth > MAX_DEPTH {
            return Err(PatternFault::TooLarge);
        }
        let look = ["?=", "?!", "?<=", "?<!"].into_iter().find(|opening| self.eat(opening));
        if let Some(opening) = look {
            scope.backward = !opening.contains('<');
        } else if self.eat("?i:") {
            scope.ignore_case = true;
        } else if self.eat("?<") || self.eat("?P<") {
            if self.take_while(is_word).is_empty() || !self.eat(">") {
                return Err(self.malformed());
            }
        } else if !self.eat("?:") && self.eat("?") {
            return Err(PatternFault::Unsupported(self.at));
        }
        let steps = self.alternatives(scope)?;
        self.take()?;
        let Some(opening) = look else { return Ok(steps) };
        self.programs.push(Program::new(steps, scope.backward));
        Ok(vec![Instruction::Look { program: self.programs.len() - 1, negated: opening.ends_with('!') }])
    }

    fn class(&mut self, scope: Scope) -> Parsed<Vec<Instruction>> {
        let negated = self.eat("^");
        let mut set = ByteSet::default();
        // A `]` that comes first stands for itself.
        let start = self.at;
        while self.at == start || !self.eat("]") {
            self.grow(1)?;
            let item = match NAMED_CLASSES.iter().find(|(name, _)| self.eat(name)) {
                Some((_, member)) => Item::Class(ByteSet::of_ascii(*member)),
                None if self.eat("[:") => return Err(PatternFault::Unsupported(self.at)),
                None => self.item().and_then(|item| self.range_from(item))?,
            };
            set = set | item.bytes();
        }
        Ok(scope.step(set, negated))
    }

    fn range_from(&mut self, first: Item) -> Parsed<Item> {
        let Item::Byte(low) = first else { return Ok(first) };
        if self.sees("-]") || !self.eat("-") {
            return Ok(first);
        }
        match self.item()? {
            Item::Byte(high) if low <= high => Ok(Item::Class((low..=high).collect())),
            _ => Err(self.malformed()),
        }
    }

    /// A plain byte, or an escape.
    fn item(&mut self) -> Parsed<Item> {
        if !self.eat("\\") {
            return self.take().map(Item::Byte);
        }
        let letter = self.take()?;
        let class = |member: Member| {
            let set = ByteSet::of_ascii(member);
            Item::Class(if letter.is_ascii_lowercase() { set } else { !set })
        };
        Ok(match letter {
            b'd' | b'D' => class(u8::is_ascii_digit),
            b's' | b'S' => class(is_space),
            b'w' | b'W' => class(is_word),
            b'n' => Item::Byte(b'\n'),
            b'r' => Item::Byte(b'\r'),
            b't' => Item::Byte(b'\t'),
            _ if letter.is_ascii_alphanumeric() => return Err(PatternFault::Unsupported(self.at)),
            _ => Item::Byte(letter),
        })
    }

    /// The least and the most repeats. Braces that hold anything but a count are plain text.
    fn quantifier(&mut self) -> Option<(usize, Option<usize>)> {
        let signs = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        if let Some((_, counts)) = signs.into_iter().find(|(sign, _)| self.eat(sign)) {
            return Some(counts);
        }
        let start = self.at;
        if self.eat("{")
            && let Some(least) = self.count()
        {
            let most = if self.eat(",") { self.count() } else { Some(least) };
            if self.eat("}") {
                return Some((least, most));
            }
        }
        self.at = start;
        None
    }

    fn count(&mut self) -> Option<usize> {
        let digits = self.take_while(u8::is_ascii_digit);
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }

    fn repeated(&mut self, atom: Vec<Instruction>) -> Parsed<Vec<Instruction>> {
        let Some((least, most)) = self.quantifier() else { return Ok(atom) };
        if most.is_some_and(|most| most < least) {
            return Err(self.malformed());
        }
        if self.eat("+") {
            return Err(PatternFault::Unsupported(self.at));
        }
        // A lazy repeat matches the same names.
        self.eat("?");
        self.grow(most.unwrap_or(least).max(1).saturating_mul(atom.len() + 1))?;
        let length = atom.len() as isize;
        let rest = match most {
            Some(most) => [&[Instruction::Fork(length + 1)], &atom[..]].concat().repeat(most - least),
            None => [&[Instruction::Fork(length + 2)], &atom[..], &[Instruction::Jump(-length - 1)]].concat(),
        };
        Ok([atom.repeat(least), rest].concat())
    }
}
