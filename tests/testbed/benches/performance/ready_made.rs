//! The floor for any webhook: a TLS server that replays the gate's answers from memory.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use placegate_testbed::{Reviewer, tls_provider};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde::Deserialize;
use serde_json::{Value, json};

/// Asks a gate the first time that it sees a pod on a route, and never again.
struct Recorder {
    gate: Reviewer,
    answers: Mutex<HashMap<(String, String), Value>>,
}

#[derive(Deserialize)]
struct Envelope {
    request: Identity,
}

#[derive(Deserialize)]
struct Identity {
    uid: String,
    namespace: String,
    name: String,
}

/// Starts the server, and returns its URL and its `caBundle`.
pub(crate) fn start(gate: Reviewer) -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).expect("a certificate");
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let config = ServerConfig::builder_with_provider(tls_provider());
    let config = config.with_safe_default_protocol_versions().expect("TLS versions").with_no_client_auth();
    let config =
        Arc::new(config.with_single_cert(vec![identity.cert.der().clone()], key.into()).expect("a key pair"));
    let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port");
    let url = format!("https://{}", listener.local_addr().expect("an address"));
    let recorder = Arc::new(Recorder { gate, answers: Mutex::default() });
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (config, recorder) = (Arc::clone(&config), Arc::clone(&recorder));
            std::thread::spawn(move || recorder.serve(socket, config));
        }
    });
    (url, BASE64_STANDARD.encode(identity.cert.pem()))
}

impl Recorder {
    fn serve(&self, socket: TcpStream, config: Arc<ServerConfig>) -> Option<()> {
        socket.set_nodelay(true).ok()?;
        let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(config).ok()?, socket));
        loop {
            let mut head = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let route = head.next()?.split([' ', '?']).nth(1)?.to_owned();
            let length =
                head.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
            let mut review = vec![0; length];
            stream.read_exact(&mut review).ok()?;
            let body = self.answer(route, &review)?.to_string();
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}",
                body.len()
            );
            stream.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok()?;
        }
    }

    fn answer(&self, route: String, review: &[u8]) -> Option<Value> {
        let Identity { uid, namespace, name } = serde_json::from_slice::<Envelope>(review).ok()?.request;
        let mut answers = self.answers.lock().ok()?;
        let recorded =
            answers.entry((route, format!("{namespace}/{name}"))).or_insert_with_key(|(route, _)| {
                let (_, body) = self.gate.post(route, "application/json", review).expect("the gate answers");
                serde_json::from_str(&body).expect("the answer is JSON")
            });
        recorded["response"]["uid"] = json!(uid);
        Some(recorded.clone())
    }
}
