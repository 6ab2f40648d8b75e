//! Reading frames from bytes. No input makes it panic, or takes more memory than a multiple of its size.

use std::rc::Rc;

use super::{
    BASIC_CLASS, FRAME_END, FRAME_OVERHEAD, MAX_NESTING, PROTOCOL_HEADER, RawFrame, Transmission, Tuning,
    reader::{Read, Reader},
    split_frames,
};
use crate::amqp::*;

/// The side that wrote the bytes. Some methods may come from either, and most from only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    Client,
    Broker,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DecodedFrame<'a> {
    /// The frame took this many of the bytes.
    pub size: usize,
    pub channel: u16,
    pub payload: Payload<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Payload<'a> {
    /// A method's content comes in later frames. See [`Transmission::set_content`].
    Method(Transmission),
    Header {
        body_size: u64,
        properties: Box<Properties>,
    },
    Body(&'a [u8]),
    Heartbeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("there is no frame type {0}")]
    UnknownFrameType(u8),
    #[error("a frame of {size} bytes is larger than the frame_max of {frame_max}")]
    FrameTooLarge { size: u64, frame_max: u32 },
    #[error("the frame ends with the byte {0}, not {FRAME_END}")]
    BadFrameEnd(u8),
    #[error("class {class_id} has no method {method_id} that this side sends")]
    UnknownMethod { class_id: u16, method_id: u16 },
    #[error("class {0} has no content")]
    UnknownContentClass(u16),
    #[error("the byte {0} marks no type of value")]
    UnknownValueType(u8),
    #[error("a field runs past the end of its frame")]
    CutShort,
    #[error("an entry runs past the end of its table or array")]
    EntryCutShort,
    #[error("{0} bytes follow the frame's last field")]
    TrailingBytes(usize),
    #[error("a number is infinite or NaN")]
    NotFinite,
    #[error("a short string is not UTF-8")]
    NotUtf8,
    #[error("tables and arrays are nested more than {MAX_NESTING} deep")]
    NestedTooDeep,
    #[error("the frames are not those of one method and its content")]
    NotOneMethod,
}

/// Reads the frame or the protocol header that the bytes begin with, or returns `None` if more bytes are needed.
///
/// A frame that is too large is refused as soon as its size is known.
pub fn decode(bytes: &[u8], sender: Sender, frame_max: u32) -> Result<Option<DecodedFrame<'_>>, DecodeError> {
    if bytes.starts_with(PROTOCOL_HEADER) {
        let payload = Payload::Method(Transmission::ProtocolHeader);
        return Ok(Some(DecodedFrame { size: PROTOCOL_HEADER.len(), channel: 0, payload }));
    }
    // Nothing is shorter than an empty frame.
    let Some(payload_size) = RawFrame::announced_size(bytes).filter(|_| bytes.len() >= FRAME_OVERHEAD) else {
        return Ok(None);
    };
    if !matches!(bytes[0], 1..=3 | 8) {
        return Err(DecodeError::UnknownFrameType(bytes[0]));
    }
    let size = u64::from(payload_size) + FRAME_OVERHEAD as u64;
    if size > frame_max.into() {
        return Err(DecodeError::FrameTooLarge { size, frame_max });
    }
    let Some(frame) = RawFrame::first(bytes) else { return Ok(None) };
    if let Some(end) = frame.wrong_end() {
        return Err(DecodeError::BadFrameEnd(end));
    }
    let payload = match frame.frame_type() {
        1 => Payload::Method(decode_method(frame.payload(), sender)?),
        2 => {
            let (body_size, properties) = Reader::read_all(frame.payload(), content_header)?;
            Payload::Header { body_size, properties: Box::new(properties) }
        }
        3 => Payload::Body(frame.payload()),
        _ => Reader::read_all(frame.payload(), |_| Ok(Payload::Heartbeat))?,
    };
    Ok(Some(DecodedFrame { size: size as usize, channel: frame.channel(), payload }))
}

/// Reads the payload of a method frame.
pub fn decode_method(payload: &[u8], sender: Sender) -> Result<Transmission, DecodeError> {
    Reader::read_all(payload, |input| method(input, sender))
}

/// Reads a table without its size, as a login with `AMQPLAIN` has it.
pub fn decode_entries(bytes: &[u8]) -> Result<Table, DecodeError> {
    Reader::read_all(&[&(bytes.len() as u32).to_be_bytes(), bytes].concat(), Reader::read)
}

/// Reads all the frames of one method, with those of its content, and returns it with its channel.
pub fn decode_whole(frames: &[u8], sender: Sender) -> Result<(u16, Transmission), DecodeError> {
    let first = RawFrame::first(frames).ok_or(DecodeError::NotOneMethod)?;
    let mut said = decode_method(first.payload(), sender)?;
    match &frames[first.bytes().len()..] {
        content if said.content().is_some() => said.decode_content(content)?,
        [] => {}
        _ => return Err(DecodeError::NotOneMethod),
    }
    Ok((first.channel(), said))
}

impl Transmission {
    /// Completes a method from the header frame and the body frames that followed it.
    pub fn decode_content(&mut self, frames: &[u8]) -> Result<(), DecodeError> {
        let header = RawFrame::first(frames).ok_or(DecodeError::NotOneMethod)?;
        let (body_size, properties) = Reader::read_all(header.payload(), content_header)?;
        let rest = &frames[header.bytes().len()..];
        let body = match RawFrame::first(rest) {
            Some(only) if only.bytes().len() == rest.len() => Body::from(only.payload()),
            _ => {
                let mut joined = Vec::with_capacity(rest.len());
                split_frames(rest).for_each(|part| joined.extend_from_slice(part.payload()));
                Body::from(&joined[..])
            }
        };
        if body.len() as u64 != body_size {
            return Err(DecodeError::NotOneMethod);
        }
        self.set_content(properties, body);
        Ok(())
    }
}

fn content_header(input: &mut Reader) -> Result<(u64, Properties), DecodeError> {
    match input.read()? {
        BASIC_CLASS => Ok((input.skip::<Reserved>()?.read()?, input.read()?)),
        class_id => Err(DecodeError::UnknownContentClass(class_id)),
    }
}

/// A short that once held an access ticket or a weight.
type Reserved = u16;

/// Builds a struct or a variant by reading the named fields in turn, each as its own type.
macro_rules! read {
    ($input:expr, $($kind:ident)::+ { $($field:ident)* $(.. $rest:expr)? }) => {{
        let input: &mut Reader = $input;
        $($kind)::+ { $($field: input.read()?,)* $(..$rest)? }
    }};
}

/// Says that these types are always read from the same fields.
macro_rules! readable {
    ($($kind:ident { $($field:ident)* })*) => {$(
        impl Read for $kind {
            fn read(input: &mut Reader) -> Result<Self, DecodeError> {
                Ok(read!(input, $kind { $($field)* }))
            }
        }
    )*};
}

readable! {
    Tuning { channel_max frame_max heartbeat }
    Close { reply_code reply_text class_id method_id }
    Flow { active }
    ExchangeDeclare { exchange kind passive durable auto_delete internal nowait arguments }
    ExchangeDelete { exchange if_unused nowait }
    ExchangeBind { destination source routing_key nowait arguments }
    QueueDeclare { queue passive durable exclusive auto_delete nowait arguments }
    QueueBind { queue exchange routing_key nowait arguments }
    QueuePurge { queue nowait }
    QueueDelete { queue if_unused if_empty nowait }
    Qos { prefetch_size prefetch_count global_qos }
    Consume { queue consumer_tag no_local no_ack exclusive nowait arguments }
    Cancel { consumer_tag nowait }
    Get { queue no_ack }
    Ack { delivery_tag multiple }
    Nack { delivery_tag multiple requeue }
    Reject { delivery_tag requeue }
    Recover { requeue }
    ConfirmSelect { nowait }
    Delivery { delivery_tag redelivered message }
}

/// A method has only the message's exchange and key.
impl Read for Rc<Message> {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        Ok(Self::new(read!(input.take_any_bytes(), Message { exchange routing_key ..Message::default() })))
    }
}

fn method(input: &mut Reader, sender: Sender) -> Result<Transmission, DecodeError> {
    let ids = (input.read()?, input.read()?);
    Ok(match (sender, ids) {
        (Sender::Broker, (10, 10)) => {
            let after_version = input.skip::<u8>()?.skip::<u8>()?;
            read!(after_version, Transmission::Start { properties mechanisms locales })
        }
        (Sender::Client, (10, 11)) => {
            read!(input, Transmission::StartOk { properties mechanism response locale })
        }
        (Sender::Broker, (10, 30)) => Transmission::Tune(input.read()?),
        (Sender::Client, (10, 31)) => Transmission::TuneOk(input.read()?),
        (Sender::Client, (10, 51)) => Transmission::ConnectionCloseOk,
        (Sender::Client, (20, 41)) => Transmission::ChannelCloseOk,
        (Sender::Client, (10, 70)) => read!(input, Transmission::UpdateSecret { secret reason }),
        (Sender::Broker, (10, 71)) => Transmission::UpdateSecretOk,
        (Sender::Client, (30, 10)) => read!(input, Transmission::AccessRequest { realm flags }),
        (Sender::Broker, (30, 11)) => input.skip::<Reserved>().map(|_| Transmission::AccessRequestOk)?,
        (Sender::Client, _) => Transmission::Request(request(input, ids)?),
        (Sender::Broker, _) => Transmission::Reply(reply(input, ids)?),
    })
}

fn request(input: &mut Reader, ids: (u16, u16)) -> Result<Request, DecodeError> {
    Ok(match ids {
        (10, 40) => {
            let login = read!(input, Login { virtual_host ..Login::default() });
            input.skip::<Name>()?.skip::<bool>()?;
            Request::ConnectionOpen(login)
        }
        (10, 50) => Request::ConnectionClose(input.read()?),
        (20, 10) => input.skip::<Name>().map(|_| Request::ChannelOpen(NoFields {}))?,
        (20, 20) => Request::ChannelFlow(input.read()?),
        (20, 40) => Request::ChannelClose(input.read()?),
        (40, 10) => Request::ExchangeDeclare(input.skip::<Reserved>()?.read()?),
        (40, 20) => Request::ExchangeDelete(input.skip::<Reserved>()?.read()?),
        (40, 30) => Request::ExchangeBind(input.skip::<Reserved>()?.read()?),
        (40, 40) => Request::ExchangeUnbind(input.skip::<Reserved>()?.read()?),
        (50, 10) => Request::QueueDeclare(input.skip::<Reserved>()?.read()?),
        (50, 20) => Request::QueueBind(input.skip::<Reserved>()?.read()?),
        (50, 30) => Request::QueuePurge(input.skip::<Reserved>()?.read()?),
        (50, 40) => Request::QueueDelete(input.skip::<Reserved>()?.read()?),
        (50, 50) => {
            input.skip::<Reserved>()?;
            Request::QueueUnbind(
                read!(input, QueueBind { queue exchange routing_key arguments ..QueueBind::default() }),
            )
        }
        (60, 10) => Request::Qos(input.read()?),
        (60, 20) => Request::Consume(input.skip::<Reserved>()?.read()?),
        (60, 30) => Request::Cancel(input.read()?),
        (60, 40) => {
            input.skip::<Reserved>()?.take_any_bytes();
            let publish =
                read!(input, Publish { exchange routing_key mandatory immediate ..Publish::default() });
            Request::Publish(Box::new(publish))
        }
        (60, 70) => Request::Get(input.skip::<Reserved>()?.read()?),
        (60, 80) => Request::Ack(input.read()?),
        (60, 90) => Request::Reject(input.read()?),
        (60, 100) => Request::RecoverAsync(input.read()?),
        (60, 110) => Request::Recover(input.read()?),
        (60, 120) => Request::Nack(input.read()?),
        (85, 10) => Request::ConfirmSelect(input.read()?),
        (90, 10) => Request::TxSelect(NoFields {}),
        (90, 20) => Request::TxCommit(NoFields {}),
        (90, 30) => Request::TxRollback(NoFields {}),
        (class_id, method_id) => return Err(DecodeError::UnknownMethod { class_id, method_id }),
    })
}

fn reply(input: &mut Reader, ids: (u16, u16)) -> Result<Reply, DecodeError> {
    Ok(match ids {
        (10, 41) => input.skip::<Name>().map(|_| Reply::ConnectionOpenOk)?,
        (10, 50) => Reply::ConnectionClose(input.read()?),
        (10, 51) => Reply::ConnectionCloseOk,
        (10, 60) => read!(input, Reply::ConnectionBlocked { reason }),
        (10, 61) => Reply::ConnectionUnblocked,
        (20, 11) => input.skip::<Rc<[u8]>>().map(|_| Reply::ChannelOpenOk)?,
        (20, 21) => Reply::ChannelFlowOk(input.read()?),
        (20, 40) => Reply::ChannelClose(input.read()?),
        (20, 41) => Reply::ChannelCloseOk,
        (40, 11) => Reply::ExchangeDeclareOk,
        (40, 21) => Reply::ExchangeDeleteOk,
        (40, 31) => Reply::ExchangeBindOk,
        (40, 51) => Reply::ExchangeUnbindOk,
        (50, 11) => read!(input, Reply::QueueDeclareOk { queue message_count consumer_count }),
        (50, 21) => Reply::QueueBindOk,
        (50, 31) => read!(input, Reply::QueuePurgeOk { message_count }),
        (50, 41) => read!(input, Reply::QueueDeleteOk { message_count }),
        (50, 51) => Reply::QueueUnbindOk,
        (60, 11) => Reply::QosOk,
        (60, 21) => read!(input, Reply::ConsumeOk { consumer_tag }),
        (60, 30) => Reply::Cancel(input.read()?),
        (60, 31) => read!(input, Reply::CancelOk { consumer_tag }),
        (60, 50) => read!(input, Reply::Return { reply_code reply_text message }),
        (60, 60) => read!(input, Reply::Deliver { consumer_tag delivery }),
        (60, 71) => read!(input, Reply::GetOk { delivery message_count }),
        (60, 72) => input.skip::<Name>().map(|_| Reply::GetEmpty)?,
        (60, 80) => Reply::Ack(input.read()?),
        (60, 111) => Reply::RecoverOk,
        (60, 120) => Reply::Nack(input.read()?),
        (85, 11) => Reply::ConfirmSelectOk,
        (90, 11) => Reply::TxSelectOk,
        (90, 21) => Reply::TxCommitOk,
        (90, 31) => Reply::TxRollbackOk,
        (class_id, method_id) => return Err(DecodeError::UnknownMethod { class_id, method_id }),
    })
}
