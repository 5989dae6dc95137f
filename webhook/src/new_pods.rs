//! Hands each new pod from the watch to whoever counts the unpatched ones.

use jiff::{SignedDuration, Timestamp};
use placegate_k8s::Census;
use serde_json::Value;
use tokio::sync::{Mutex, mpsc};

/// A list holds every pod. An older one is likelier to predate the policy than to have missed the gate.
const RECENT: SignedDuration = SignedDuration::from_hours(1);
/// Beyond this many waiting pods, the count is too low.
const BACKLOG: usize = 1000;
/// Only so many of them are held whole, and none that is large. The others are read again in their turn.
const HELD_WHOLE: usize = 16;
const HEAVIEST_HELD: usize = 256 << 10;

/// A namespace and a name.
pub(crate) type PodName = (String, String);

/// The pods that are yet to be looked at. Of a listed one only the name is held, since a list may be long.
pub(crate) struct NewPods {
    sender: mpsc::Sender<(PodName, Option<Value>)>,
    pub(crate) receiver: Mutex<mpsc::Receiver<(PodName, Option<Value>)>>,
}

impl Default for NewPods {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        Self { sender, receiver: Mutex::new(receiver) }
    }
}

impl NewPods {
    pub(crate) fn listed(&self, object: &Value) {
        let created = object["metadata"]["creationTimestamp"].as_str().and_then(|time| time.parse().ok());
        if object["kind"] == "Pod"
            && created.is_some_and(|created| Timestamp::now().duration_since(created) < RECENT)
        {
            let _ = self.sender.try_send((name_of(object), None));
        }
    }

    /// A watch tells of a pod many times. Only the first time has no scheduler or kubelet written its status.
    pub(crate) fn changed(&self, object: Value) {
        let first_condition = &object["status"]["conditions"][0];
        if object["kind"] == "Pod"
            && (first_condition.is_null() || first_condition["reason"] == "SchedulingGated")
        {
            let has_room = BACKLOG - self.sender.capacity() < HELD_WHOLE
                && Census::of([&object]).weight() <= HEAVIEST_HELD;
            let _ = self.sender.try_send((name_of(&object), has_room.then_some(object)));
        }
    }
}

pub(crate) fn name_of(pod: &Value) -> PodName {
    let field = |name| pod["metadata"][name].as_str().unwrap_or_default().to_owned();
    (field("namespace"), field("name"))
}
