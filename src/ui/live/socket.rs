//! The WebSocket to the server that has served the page. It is opened again for as long as the screen is shown.

use gloo::{events::EventListener, timers::callback::Timeout, utils::window};
use js_sys::{Date, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, MessageEvent, WebSocket};
use yew::Callback;

use crate::editor::{
    live::{ConnectionState, SocketEvent},
    sandbox::{Gesture, Sandbox},
};

const RETRY_AFTER: u32 = 1500;

pub struct Socket {
    open: Option<(WebSocket, [EventListener; 3])>,
    retry: Option<Timeout>,
    gesture: Callback<Gesture>,
    /// It is called when it is time to try again.
    wake: Callback<()>,
}

impl Socket {
    pub fn new(gesture: Callback<Gesture>, wake: Callback<()>) -> Self {
        let mut socket = Self { open: None, retry: None, gesture, wake };
        socket.connect();
        socket
    }

    pub fn connect(&mut self) -> Option<()> {
        self.retry = None;
        let location = window().location();
        // The query may hold the token that the server asks for.
        let (origin, query) = (location.origin().ok()?, location.search().ok()?);
        let socket =
            WebSocket::new(&format!("ws{}/live/socket{query}", origin.strip_prefix("http")?)).ok()?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let listen = |name: &'static str| {
            let gesture = self.gesture.clone();
            EventListener::new(&socket, name, move |event| {
                let event = match event.dyn_ref::<MessageEvent>() {
                    Some(message) => SocketEvent::Message(Uint8Array::new(&message.data()).to_vec()),
                    None if name == "open" => SocketEvent::Opened,
                    None => SocketEvent::Closed,
                };
                gesture.emit(Gesture::Hear(event, Date::now()));
            })
        };
        let listeners = ["open", "message", "close"].map(listen);
        self.open = Some((socket, listeners));
        Some(())
    }

    /// Sends what the sandbox has for the server, and sees to a socket that has closed.
    pub fn serve(&mut self, sandbox: &mut Sandbox) {
        let Some((socket, _)) = &self.open else { return };
        for message in sandbox.take_outbox() {
            if socket.ready_state() == WebSocket::OPEN {
                _ = socket.send_with_u8_array(&message.encode());
            }
        }
        let is_of_no_use =
            sandbox.workbench().live().is_some_and(|it| it.state() == ConnectionState::OtherBuild);
        if socket.ready_state() == WebSocket::CLOSED && self.retry.is_none() && !is_of_no_use {
            let wake = self.wake.clone();
            self.retry = Some(Timeout::new(RETRY_AFTER, move || wake.emit(())));
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.open.iter().for_each(|(socket, _)| _ = socket.close());
    }
}
