//! The WebSocket of one page.

use std::time::Duration;

use amqp_lab::live::PageId;
use axum::extract::ws::{Message, WebSocket};
use tokio::{select, time::timeout};

use super::Shared;

const TIME_TO_GREET: Duration = Duration::from_secs(10);
/// A page that takes longer over one message has gone, or will connect again.
const TIME_TO_READ: Duration = Duration::from_secs(60);
const TIME_TO_HANG_UP: Duration = Duration::from_secs(1);

pub async fn serve(mut socket: WebSocket, shared: &Shared) {
    let page = shared.with(|server, _| server.open_page());
    exchange(&mut socket, page, shared).await;
    shared.with(|server, _| server.close_page(page));
    let close = async {
        _ = socket.send(Message::Close(None)).await;
        while let Some(Ok(_)) = socket.recv().await {}
    };
    _ = timeout(TIME_TO_HANG_UP, close).await;
}

/// Passes messages both ways. It returns nothing once either side is done.
async fn exchange(socket: &mut WebSocket, page: PageId, shared: &Shared) -> Option<()> {
    let mut has_spoken = false;
    loop {
        let (message, deadline) =
            shared.with(|server, now| (server.next_page_message(now, page), server.page_deadline(now)));
        if let Some(message) = message {
            timeout(TIME_TO_READ, socket.send(Message::binary(message))).await.ok()?.ok()?;
            continue;
        }
        if shared.with(|server, _| server.is_page_finished(page)) {
            return None;
        }
        let received = if has_spoken {
            select! {
                received = socket.recv() => received,
                () = shared.pages.notified() => continue,
                () = shared.sleep_until(deadline) => continue,
            }
        } else {
            timeout(TIME_TO_GREET, socket.recv()).await.ok()?
        };
        has_spoken = true;
        match received?.ok()? {
            Message::Binary(bytes) => {
                shared.with(|server, now| server.handle_page_message(now, page, &bytes))
            }
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Text(_) | Message::Close(_) => return None,
        }
    }
}
