//! A scheduler extender, which is offered exactly the nodes that passed the built-in filters.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use placegate_testbed::text;
use serde_json::{Value, json};

/// A pod with this annotation set to `true` is given no node.
pub(super) const HOLD_BACK: &str = "hold-back";

type Offers = Mutex<HashMap<String, BTreeSet<String>>>;

pub(super) struct Extender {
    address: SocketAddr,
    offers: Arc<Offers>,
}

impl Extender {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port");
        let extender = Self { address: listener.local_addr().expect("an address"), offers: Arc::default() };
        let offers = Arc::clone(&extender.offers);
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                answer(connection, &offers);
            }
        });
        extender
    }

    pub(super) fn settings(&self) -> Value {
        let url = format!("http://{}", self.address);
        json!({"extenders": [{"urlPrefix": url, "filterVerb": "filter", "nodeCacheCapable": true}]})
    }

    /// The nodes first offered for a pod. The scheduler does not call when there are none.
    pub(super) fn offered(&self, pod: &str) -> BTreeSet<String> {
        self.offers.lock().expect("no panic").get(pod).cloned().unwrap_or_default()
    }
}

fn answer(mut connection: TcpStream, offers: &Offers) -> Option<()> {
    let mut reader = BufReader::new(&connection);
    let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = head.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let request: Value = serde_json::from_reader(reader.take(length)).ok()?;

    let nodes: BTreeSet<String> = serde_json::from_value(request["NodeNames"].clone()).ok()?;
    let held_back = request["Pod"]["metadata"]["annotations"][HOLD_BACK] == "true";
    let body = json!({"NodeNames": if held_back { json!([]) } else { json!(nodes) }}).to_string();
    offers.lock().ok()?.entry(text(&request, "/Pod/metadata/name").to_owned()).or_insert(nodes);
    let response =
        format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    connection.write_all(response.as_bytes()).ok()
}
