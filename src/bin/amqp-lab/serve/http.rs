//! The HTTP port: the page's files, and the WebSocket that it opens.

use std::{net::SocketAddr, rc::Rc, sync::Arc, time::Duration};

use amqp_lab::{
    live::{
        MOST_BYTES_FROM_PAGE,
        server::{Admission, Gate, Visit},
    },
    text::{Language, Phrase, serve as words},
};
use axum::{
    Extension, Router,
    extract::{
        Request, State,
        ws::{WebSocket, WebSocketUpgrade},
    },
    http::{HeaderName, HeaderValue, StatusCode, Uri, header::*},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::{any, get},
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::TcpStream,
    select,
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    task::{spawn_blocking, spawn_local},
    time::timeout,
};

use super::{Listener, Shared, Site, page, site::INDEX};

/// The WebSockets count too.
const MOST_CONNECTIONS: usize = 128;
const LONGEST_HEAD: usize = 64 * 1024;
const TIME_FOR_HEAD: Duration = Duration::from_secs(10);
const TIME_FOR_RESPONSE: Duration = Duration::from_secs(120);

const ON_EVERY_RESPONSE: [(HeaderName, &str); 6] = [
    // Another build, or RabbitMQ itself, may be at this address tomorrow.
    (CACHE_CONTROL, "no-store"),
    (CONTENT_SECURITY_POLICY, "frame-ancestors 'self'"),
    (X_FRAME_OPTIONS, "SAMEORIGIN"),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// What the answer to a request depends on.
pub struct Settings {
    pub gate: Gate,
    pub site: Site,
    pub language: Language,
}

/// One connection, which keeps its place among [`MOST_CONNECTIONS`] for as long as a clone of this lives.
#[derive(Clone)]
struct Connection {
    peer: SocketAddr,
    place: Arc<OwnedSemaphorePermit>,
    /// The server cannot leave its thread, as axum's handlers may, so they hand a WebSocket over.
    pages: mpsc::UnboundedSender<(WebSocket, Arc<OwnedSemaphorePermit>)>,
}

pub async fn accept_all(mut listener: Listener, settings: Settings, shared: Rc<Shared>) {
    let (settings, (pages, mut opened)) = (Arc::new(settings), mpsc::unbounded_channel());
    let router = Router::new()
        .route("/live/socket", get(open_socket))
        .route("/api", any(refuse_api))
        .route("/api/", any(refuse_api))
        .route("/api/{*rest}", any(refuse_api))
        .fallback(get(send_file))
        .layer(middleware::from_fn_with_state(settings.clone(), guard))
        .with_state(settings);
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        // While there is no room, connections wait in the listener's backlog.
        let next = async {
            let place = room.clone().acquire_owned().await.expect("the semaphore is never closed");
            (Arc::new(place), listener.accept(&shared).await)
        };
        select! {
            (place, (stream, peer)) = next => {
                let connection = Connection { peer, place, pages: pages.clone() };
                spawn_local(answer(stream, router.clone().layer(Extension(connection))));
            }
            Some((socket, place)) = opened.recv() => {
                let shared = shared.clone();
                spawn_local(async move {
                    page::serve(socket, &shared).await;
                    drop(place);
                });
            }
        }
    }
}

/// Answers one request. A connection that fails or takes too long is simply closed.
async fn answer(stream: TcpStream, router: Router) {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(TIME_FOR_HEAD)
        .max_buf_size(LONGEST_HEAD)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    _ = timeout(TIME_FOR_RESPONSE, connection.with_upgrades()).await;
}

impl Settings {
    fn refuse(&self, status: StatusCode, why: &Phrase) -> Response {
        (status, format!("{}\n", why.plain(self.language))).into_response()
    }
}

fn visit(peer: SocketAddr, request: &Request) -> Visit<'_> {
    // A header that is no text is there all the same, and matches nothing.
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    Visit {
        peer: peer.ip(),
        path: request.uri().path(),
        query: request.uri().query(),
        host: header(HOST),
        origin: header(ORIGIN),
        cookies: header(COOKIE),
    }
}

async fn guard(
    State(settings): State<Arc<Settings>>,
    Extension(connection): Extension<Connection>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match settings.gate.admit(visit(connection.peer, &request)) {
        Ok(Admission::Granted) => next.run(request).await,
        Ok(Admission::Redirected { address, cookie }) => {
            ([(SET_COOKIE, cookie)], Redirect::to(&address)).into_response()
        }
        Err(why) => settings.refuse(StatusCode::FORBIDDEN, &words::visit_refused(why)),
    };
    let headers = response.headers_mut();
    headers.extend(ON_EVERY_RESPONSE.map(|(name, value)| (name, HeaderValue::from_static(value))));
    // With one request to a connection, its limit on time cuts off no later one. A WebSocket has a header of its own.
    headers.entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
    response
}

async fn open_socket(Extension(connection): Extension<Connection>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_BYTES_FROM_PAGE).max_frame_size(MOST_BYTES_FROM_PAGE);
    // The whole buffer is zeroed for each read, and nearly all that a page sends is one byte.
    let upgrade = upgrade.read_buffer_size(4096);
    upgrade.on_upgrade(move |socket| async move { _ = connection.pages.send((socket, connection.place)) })
}

async fn refuse_api(State(settings): State<Arc<Settings>>) -> Response {
    // Clients of the management API read its errors in this form.
    let reason = words::no_management_api().plain(settings.language);
    let error = serde_json::json!({ "error": "not_implemented", "reason": reason });
    (StatusCode::NOT_IMPLEMENTED, [(CONTENT_TYPE, "application/json")], format!("{error}\n")).into_response()
}

async fn send_file(State(settings): State<Arc<Settings>>, uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or(INDEX).to_owned();
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    // Reading a large file must not hold up the broker.
    let read = spawn_blocking(move || match settings.site.file(&path) {
        Some(bytes) => ([(CONTENT_TYPE, kind.as_ref())], bytes).into_response(),
        None if settings.site.has_page() => settings.refuse(StatusCode::NOT_FOUND, &words::no_such_file()),
        None => settings.refuse(StatusCode::NOT_FOUND, &words::no_page()),
    });
    read.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
