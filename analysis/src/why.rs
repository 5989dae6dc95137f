//! Why a pod or workload is not running, or its rollout is not finishing.

mod events;
mod kueue;
mod many;
mod pod;
mod refusal;
mod rollout;
mod schedule;
mod startup;
mod subject;
mod workload;
mod yunikorn;

use std::cell::RefCell;
use std::collections::BTreeSet;

use placegate_k8s::is_ready;
use placegate_offline::judge::{Judge, Purpose};
use placegate_offline::live::Reader;
use placegate_policy::{Cause, FieldError, Gate, Request, Verdict};
use serde::Serialize;
use serde_json::Value;

use self::events::Events;
pub(crate) use self::many::causes_of_each;
use self::subject::Subject;
pub use self::subject::Target;
use crate::fleet::Fleet;

/// These fields are the JSON output.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer<'a> {
    pub kind: String,
    pub namespace: &'a str,
    pub name: &'a str,
    /// The pods that are neither finished nor being deleted.
    pub pods: usize,
    pub ready: usize,
    /// How many there should be.
    pub wanted: usize,
    pub causes: Vec<Cause>,
    pub not_checked: Vec<String>,
}

impl<'a> Answer<'a> {
    /// With no `reader`, the Events and what Kueue says are not heard.
    pub fn of(
        fleet: &Fleet,
        reader: Option<&dyn Reader>,
        namespace: &'a str,
        target: &'a Target,
    ) -> anyhow::Result<Self> {
        let (events, unread) = reader.map(|reader| Events::read(reader, namespace)).unwrap_or_default();
        let held_by_kueue = reader.map(|reader| kueue::Held::read(reader, namespace)).unwrap_or_default();
        let subject = Subject::find(fleet, namespace, target)?;
        let evidence = Evidence {
            judge: fleet.batch.judge(Purpose::Audit),
            namespace,
            events: &events,
            held_by_kueue: &held_by_kueue,
            gaps: RefCell::default(),
        };
        let wanted = workload::wanted(&evidence, &subject)?;
        let causes = workload::causes(&evidence, &subject, wanted)?;

        let gaps: Vec<_> = unread.into_iter().chain(evidence.gaps.take()).collect();
        for gap in &gaps {
            fleet.observer().note(gap);
        }
        Ok(Self {
            kind: subject.kind.clone(),
            namespace,
            name: &target.name,
            pods: subject.live_pods().count(),
            ready: subject.live_pods().filter(|pod| is_ready(pod)).count(),
            wanted,
            causes,
            not_checked: [fleet.not_checked(), gaps].concat(),
        })
    }
}

/// All that a cause can be found from.
struct Evidence<'a> {
    judge: Judge<'a>,
    namespace: &'a str,
    events: &'a Events,
    held_by_kueue: &'a kueue::Held,
    /// What the engine could not check.
    gaps: RefCell<BTreeSet<String>>,
}

impl Evidence<'_> {
    /// Puts a question about a stored object to the engine.
    fn ask(
        &self,
        object: &Value,
        question: impl Fn(Gate, &Request) -> Result<(Verdict, Vec<Cause>), FieldError>,
    ) -> Result<Vec<Cause>, FieldError> {
        let (verdict, causes) = self.judge.ask(object, self.namespace, question)?;
        // A kind that could not be listed is named already, and an object that does not exist is a cause.
        let gaps = verdict.not_checked.iter().filter(|gap| gap.remedy.is_none());
        self.gaps.borrow_mut().extend(gaps.map(|gap| format!("not checked: {}", gap.reason)));
        Ok(causes)
    }
}

/// The string at a JSON pointer, or `""`.
fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// `db-0 -n shop`
fn reference(pod: &Value) -> String {
    format!("{} -n {}", text(pod, "/metadata/name"), text(pod, "/metadata/namespace"))
}
