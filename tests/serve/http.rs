//! The HTTP port: its guards, and the files that it serves.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::Path,
};

use crate::server::{PATIENCE, Server};

const UPGRADE: &str = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n";

fn send(server: &Server, path: &str, headers: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.http).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
    stream
}

fn status(server: &Server, path: &str, headers: &str) -> u16 {
    let mut line = [0; 12];
    send(server, path, headers).read_exact(&mut line).unwrap();
    str::from_utf8(&line[9..]).unwrap().parse().unwrap()
}

/// Returns the whole response, with its head.
fn get(server: &Server, path: &str) -> String {
    let mut response = String::new();
    send(server, path, "Host: localhost\r\n").read_to_string(&mut response).unwrap();
    response
}

/// Serves a made-up site, in a folder of this name that has a secret beside it.
fn with_site(name: &str) -> Server {
    let outer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sites").join(name);
    fs::create_dir_all(outer.join("dist/release-1")).unwrap();
    for (path, text) in [
        ("secret.txt", "secret"),
        ("dist/.secret", "secret"),
        ("dist/index.html", "<html><head><title>Lab</title></head></html>"),
        ("dist/service-worker.js", "keep everything offline"),
        ("dist/release-1/web_bg.wasm", "wasm"),
    ] {
        fs::write(outer.join(path), text).unwrap();
    }
    Server::start(&["--site", outer.join("dist").to_str().unwrap()])
}

#[test]
fn the_page_is_marked_and_can_be_neither_cached_nor_framed() {
    let server = with_site("marked");
    let page = get(&server, "/?lang=zh");
    for part in [
        "200 OK",
        r#"<head><meta name="amqp-lab-live" /><title>"#,
        "cache-control: no-store",
        "content-security-policy: frame-ancestors 'self'",
        "x-frame-options: SAMEORIGIN",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(get(&server, "/release-1/web_bg.wasm").contains("content-type: application/wasm"));
    let worker = get(&server, "/service-worker.js");
    assert!(worker.contains("unregister()") && !worker.contains("offline"), "{worker}");
}

#[test]
fn nothing_outside_the_site_is_served() {
    let server = with_site("outside");
    let absolute = format!("/{}/sites/outside/secret.txt", env!("CARGO_TARGET_TMPDIR"));
    for path in ["/../secret.txt", "/%2e%2e/secret.txt", "/release-1/../../secret.txt", "/.secret", &absolute]
    {
        assert!(get(&server, path).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn a_foreign_host_is_refused_on_every_path() {
    let server = with_site("host");
    for path in ["/", "/release-1/web_bg.wasm", "/api/queues", "/live/socket", "/nothing"] {
        let headers = format!("Host: rebound.example\r\nOrigin: http://rebound.example\r\n{UPGRADE}");
        assert_eq!(status(&server, path, &headers), 403, "{path}");
    }
    assert_eq!(status(&server, "/", ""), 403);
}

#[test]
fn only_the_servers_own_page_opens_the_websocket() {
    let server = Server::start(&[]);
    let from = |origin: &str| {
        status(&server, "/live/socket", &format!("Host: {}\r\nOrigin: {origin}\r\n{UPGRADE}", server.http))
    };
    assert_eq!(from(&format!("http://{}", server.http)), 101);
    assert_eq!(["https://other.example", "http://127.0.0.1:1", "null", "é"].map(from), [403; 4]);
}

#[test]
fn the_management_api_is_refused_in_words() {
    let response = get(&Server::start(&[]), "/api/queues/%2F");
    assert!(response.starts_with("HTTP/1.1 501") && response.contains("no management API"), "{response}");
}

#[test]
#[cfg(not(feature = "site"))]
fn without_a_site_the_terminal_and_the_browser_say_how_to_get_it() {
    let mut server = Server::start(&["--quiet"]);
    server.printed_until("./dev live");
    assert!(get(&server, "/").contains("./dev live"));
}

#[test]
fn an_endless_head_is_refused_and_silent_connections_hold_nobody_up() {
    let server = with_site("limits");
    let _silent: Vec<_> = (0..20).map(|_| TcpStream::connect(server.http).unwrap()).collect();
    assert_eq!(status(&server, "/", &format!("Host: localhost\r\nX: {}", "x".repeat(70_000))), 431);
    // That is more than may be open at once.
    (0..200).for_each(|_| assert_eq!(status(&server, "/", "Host: localhost\r\n"), 200));
}
