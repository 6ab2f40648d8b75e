//! A word of a key, read once and then compared at many nodes.

/// Where a word is in its text, and a hash of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    start: usize,
    pub end: usize,
    /// Its high bits are the well-mixed ones.
    pub code: u64,
}

/// Multiplying by it mixes low bits into high ones, and loses nothing.
pub(super) const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// Text is read this many bytes at a time. Words that are no longer, and of one length, never share a code.
const CHUNK: usize = 8;

const ONES: u64 = u64::from_le_bytes([1; CHUNK]);
const DOTS: u64 = u64::from_le_bytes([b'.'; CHUNK]);

impl Word {
    /// Reads the word from `start` to the next dot, or to the end.
    #[inline(always)]
    pub fn read(text: &[u8], start: usize) -> Self {
        let (mut end, mut code) = (start, 0_u64);
        loop {
            let chunk = chunk_at(text, end);
            // Only a zero byte borrows, so the lowest bit of this is the top bit of the first dot.
            let zeros = chunk.wrapping_sub(ONES) & !chunk & (ONES << 7);
            let before_dot = ((zeros & zeros.wrapping_neg()) >> 7).wrapping_sub(1);
            code = (code.rotate_left(32) ^ (chunk & before_dot)).wrapping_mul(MIX);
            end += zeros.trailing_zeros() as usize / 8;
            if zeros != 0 {
                return Self { start, end, code };
            }
        }
    }

    /// Tells whether this word of `text` is `other`, which has the same code.
    #[inline(always)]
    pub fn is(&self, text: &[u8], other: &str) -> bool {
        self.end - self.start == other.len()
            && (other.len() <= CHUNK || text[self.start..self.end] == *other.as_bytes())
    }

    /// Picks one of 64 bits, as good as by chance.
    #[inline(always)]
    pub fn bit(&self) -> u64 {
        1 << (self.code >> 58)
    }
}

/// The bytes from `at` on, changed so that each dot is zero, as is all that lies past the end.
#[inline(always)]
fn chunk_at(text: &[u8], at: usize) -> u64 {
    let Some(last) = text.len().checked_sub(CHUNK) else {
        return text[at..].iter().rfold(0, |chunk, byte| chunk << 8 | u64::from(byte ^ b'.'));
    };
    let from = if at < last { at } else { last };
    let [a, b, c, d, e, f, g, h] = text[from..from + CHUNK] else { unreachable!() };
    (u64::from_le_bytes([a, b, c, d, e, f, g, h]) ^ DOTS).unbounded_shr(8 * (at - from) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_reads_the_same_wherever_it_stands() {
        let letters = "/-\0键abcdefghijklmnopq";
        for word in letters.char_indices().map(|(end, _)| &letters[..end]) {
            let alone = Word::read(word.as_bytes(), 0);
            for before in ["", ".", "x.", "rather-long."] {
                for after in ["", ".", "./", ".rather-long"] {
                    let text = [before, word, after].concat();
                    let found = Word::read(text.as_bytes(), before.len());
                    assert_eq!((&text[found.start..found.end], found.code), (word, alone.code), "{text:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_word_is_not_taken_on_its_code_alone() {
        let text = b"cancelled";
        let word = Word::read(text, 0);
        assert!(word.is(text, "cancelled") && !word.is(text, "cancellee") && !word.is(text, "cancel"));
    }
}
