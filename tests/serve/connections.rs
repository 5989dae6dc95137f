//! Protocols, clients that misbehave, and shutting down.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper_util::rt::{TokioExecutor, TokioIo};
use placegate_testbed::{Review, Scratch, Server, cron_job, placegate_binary, wait_until};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::derived_deadline;

type Tls = StreamOwned<ClientConnection, TcpStream>;

fn client_config(server: &Server, protocol: &str) -> Arc<ClientConfig> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(server.cert_dir().join("ca.crt")).unwrap()).unwrap();
    let builder = ClientConfig::builder_with_provider(placegate_testbed::tls_provider());
    let mut config = builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    config.alpn_protocols = vec![protocol.into()];
    config.into()
}

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(("127.0.0.1", server.port)).unwrap()
}

fn shake_hands(server: &Server, config: &Arc<ClientConfig>) -> Tls {
    let connection = ClientConnection::new(config.clone(), "localhost".try_into().unwrap()).unwrap();
    let mut stream = StreamOwned::new(connection, connect(server));
    stream.conn.complete_io(&mut stream.sock).unwrap();
    stream
}

fn head(length: usize) -> String {
    format!(
        "POST /mutate HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: {length}\r\n\r\n"
    )
}

fn answer(stream: &mut Tls) -> String {
    let mut buffer = [0; 4096];
    let length = stream.read(&mut buffer).unwrap();
    String::from_utf8_lossy(&buffer[..length]).into_owned()
}

#[tokio::test]
async fn http2_is_offered_and_served() {
    let server = Server::standalone(&[]);
    let socket = tokio::net::TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
    let connector = tokio_rustls::TlsConnector::from(client_config(&server, "h2"));
    let stream = connector.connect("localhost".try_into().unwrap(), socket).await.unwrap();
    assert_eq!(stream.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
    let (mut sender, connection) =
        hyper::client::conn::http2::handshake(TokioExecutor::new(), TokioIo::new(stream)).await.unwrap();
    tokio::spawn(connection);
    let body = Full::new(Bytes::from(Review::create(cron_job("backup")).body.to_string()));
    let request = hyper::Request::post("https://localhost/mutate")
        .header("content-type", "application/json")
        .body(body)
        .unwrap();
    let response =
        sender.send_request(request).await.unwrap().into_body().collect().await.unwrap().to_bytes();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&response).unwrap()["response"]["patchType"],
        "JSONPatch"
    );
}

#[test]
fn hundreds_of_slow_idle_and_broken_clients_keep_no_one_out() {
    let server = Server::standalone(&[]);
    let config = client_config(&server, "http/1.1");
    // 900 stay open, which is under the usual limit on open files. Those with unread bytes end in a reset.
    let (mut silent, mut stalled) = (Vec::new(), Vec::new());
    for number in 0..225 {
        silent.push(connect(&server));
        let mut half_a_hello = connect(&server);
        half_a_hello.write_all(b"\x16\x03\x01\x02\x00\x01").unwrap();
        silent.push(half_a_hello);
        stalled.push(shake_hands(&server, &config));
        let mut slow = shake_hands(&server, &config);
        let sent = if number % 2 == 0 {
            "POST /mutate HTTP/1.1\r\nho".to_owned()
        } else {
            head(8 << 20) + &" ".repeat(16 << 10)
        };
        slow.write_all(sent.as_bytes()).unwrap();
        stalled.push(slow);
        connect(&server).write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    }
    assert_eq!(derived_deadline(&server), 300);
    let half_a_body = &mut stalled[3];
    assert!(answer(half_a_body).starts_with("HTTP/1.1 408"));
    drop((silent, stalled));
    assert_eq!(derived_deadline(&server), 300);
    assert!(server.metric("placegate_panics_total", &[]) < 1.0);
}

#[test]
fn idle_connections_make_way_when_there_is_no_room_for_more() {
    let scratch = Scratch::default();
    let limited = scratch.write(
        "limited",
        &format!("#!/bin/sh\nulimit -n 100\nexec '{}' \"$@\"\n", placegate_binary().display()),
    );
    std::fs::set_permissions(&limited, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let server = Server::standalone_from(limited.as_ref(), &[]);
    let config = client_config(&server, "http/1.1");
    let used_once = |_| {
        let mut stream = shake_hands(&server, &config);
        stream.write_all(head(0).as_bytes()).unwrap();
        assert!(answer(&mut stream).starts_with("HTTP/1.1 400"));
        stream
    };
    let idle: Vec<_> = (0..150).map(used_once).collect();
    assert_eq!(derived_deadline(&server), 300);
    assert!(server.metric("placegate_shed_total", &[]) > 0.0);
    drop(idle);
}

#[test]
fn after_sigterm_it_is_unready_serves_on_and_finishes_what_it_began() {
    let mut server = Server::standalone(&["--drain-seconds", "600"]);
    let body = Review::create(cron_job("backup")).body.to_string();
    server.signal("TERM");
    wait_until("it is unready", || server.ops("/readyz").is_none());
    assert!(server.ops("/healthz").is_some());
    assert_eq!(derived_deadline(&server), 300);

    let mut in_flight = shake_hands(&server, &client_config(&server, "http/1.1"));
    in_flight
        .write_all(head(body.len()).replace("\r\n\r\n", "\r\nexpect: 100-continue\r\n\r\n").as_bytes())
        .unwrap();
    assert!(answer(&mut in_flight).starts_with("HTTP/1.1 100"));
    server.signal("TERM");
    wait_until("it has stopped listening", || TcpStream::connect(("127.0.0.1", server.port)).is_err());
    in_flight.write_all(body.as_bytes()).unwrap();
    assert!(answer(&mut in_flight).starts_with("HTTP/1.1 200"));
    assert!(server.wait().success());
}
