//! Frames as people read them: each run of bytes labelled with its field.

use super::{
    FRAME_MAX, FrameKind, RawFrame, Transmission,
    encode::write_body,
    methods, split_frames,
    writer::{Writer, quoted},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub kind: FrameKind,
    pub fields: Vec<Field>,
}

/// A run of bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// This is the specification's name for the field's type.
    pub kind: &'static str,
    /// The field is inside this many tables and arrays.
    pub depth: usize,
    pub bytes: Vec<u8>,
    /// This many of the bytes come before the value: a length, and in a table the name and the type.
    pub lead: usize,
    /// It is empty for a table or an array, whose entries follow as fields of their own.
    pub value: String,
}

impl Frame {
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.fields.iter().flat_map(|field| field.bytes.iter().copied())
    }

    pub fn size(&self) -> usize {
        self.fields.iter().map(|field| field.bytes.len()).sum()
    }
}

impl Transmission {
    /// Returns the method's own fields, without the frame around them.
    pub fn arguments(&self) -> Vec<Field> {
        Writer::labelled(&|out| methods::write_arguments(self, out))
    }

    /// Returns the frames that the lab writes for it at the usual `frame_max`.
    pub fn frames(&self, channel: u16) -> Vec<Frame> {
        let mut bytes = Vec::new();
        self.encode(channel, FRAME_MAX, &mut bytes);
        split_frames(&bytes).map(|frame| self.label(frame)).collect()
    }

    /// Labels one of the frames that carried it, whoever wrote that.
    pub fn label(&self, frame: RawFrame) -> Frame {
        let kind = frame.kind().unwrap_or(FrameKind::ProtocolHeader);
        let mut fields = Writer::labelled(&|out| match (kind, self.content()) {
            (FrameKind::Header, Some(content)) => content.write_header(frame.channel(), out),
            (FrameKind::Body, _) => write_body(frame.payload(), frame.channel(), out),
            _ => self.write_method(frame.channel(), out),
        });
        let mut rest = frame.bytes();
        for field in &mut fields {
            field.take_real_bytes(&mut rest);
        }
        Frame { kind, fields }
    }
}

impl Field {
    /// Another program writes the same fields as the lab does, but may fill in those that are reserved.
    fn take_real_bytes(&mut self, rest: &mut &[u8]) {
        let number =
            |bytes: &[u8]| bytes.iter().fold(0_usize, |number, byte| number << 8 | usize::from(*byte));
        let size = match rest.get(..self.lead) {
            Some(length) if self.name == "reserved" && self.depth == 0 && self.lead > 0 => {
                self.lead + number(length)
            }
            _ => self.bytes.len(),
        };
        let Some(real) = rest.split_off(..size) else { return };
        match self.kind {
            _ if self.depth > 0 => {}
            "octet" | "short" | "long" => self.value = number(real).to_string(),
            _ if self.name != "reserved" || real == self.bytes => {}
            "bits" => self.value = self.name.clone(),
            _ => self.value = quoted(&real[self.lead..]),
        }
        self.bytes = real.into();
    }
}
