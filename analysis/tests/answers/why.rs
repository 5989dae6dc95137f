use placegate_analysis::fleet::Fleet;
use placegate_analysis::why::{Answer, Target};
use placegate_k8s::{ApiKind, OwnerReference};
use placegate_offline::live::Reader;
use placegate_policy::Code;
use serde_json::{Value, json};

use crate::{app, fleet, nodes, take_down, yaml};

/// A cluster's Events, or none that may be read.
struct Events(Option<Value>);

impl Reader for Events {
    fn each(&self, kind: ApiKind, _: &str, take: &mut dyn FnMut(Value)) -> anyhow::Result<()> {
        let event = self.0.clone().ok_or_else(|| anyhow::anyhow!("forbidden"))?;
        if kind.kind == "Event" {
            take(event);
        }
        Ok(())
    }

    fn namespace_of(&self, _: ApiKind, _: &str) -> Option<String> {
        None
    }

    fn owner(&self, _: &str, _: &OwnerReference) -> anyhow::Result<(String, Value)> {
        anyhow::bail!("forbidden")
    }
}

fn codes(fleet: &Fleet, target: &str) -> Vec<Code> {
    let target = Target::parse(target).unwrap();
    Answer::of(fleet, None, "shop", &target).unwrap().causes.iter().map(|cause| cause.code).collect()
}

#[test]
fn a_selector_that_no_node_meets_is_told_from_a_node_that_is_full() {
    let fleet = fleet(&[
        nodes(&[("a", "home")]),
        app("web", 3, "{}", &["a"]),
        app("late", 2, "{}", &[""]),
        app("astray", 1, "{site: moon}", &[""]),
    ]);
    assert_eq!(codes(&fleet, "rs/web"), []);
    assert_eq!(codes(&fleet, "rs/late"), [Code::NoRoomNow]);
    assert_eq!(codes(&fleet, "pod/astray-0"), [Code::PlacementUnsatisfiable]);
}

#[test]
fn a_pod_that_still_says_it_is_ready_is_down_with_its_node() {
    let mut nodes = nodes(&[("a", "home")]);
    take_down(&mut nodes[0]);
    assert_eq!(codes(&fleet(&[nodes, app("web", 1, "{}", &["a"])]), "rs/web"), [Code::NodeDown]);
}

#[test]
fn an_event_tells_why_no_pod_was_made_and_events_that_cannot_be_read_are_named() {
    let mut web = app("web", 1, "{}", &[]);
    web[0]["spec"]["replicas"] = json!(1);
    let (fleet, target) = (fleet(&[nodes(&[("a", "home")]), web]), Target::parse("rs/web").unwrap());
    let event =
        yaml("{type: Warning, reason: FailedCreate, message: exceeded quota, involvedObject: {uid: web}}");

    let heard = Answer::of(&fleet, Some(&Events(Some(event))), "shop", &target).unwrap();
    assert_eq!((heard.pods, heard.wanted, heard.causes[0].code), (0, 1, Code::PodRejected));
    assert!(heard.causes[0].help.contains("ResourceQuota"));

    let unheard = Answer::of(&fleet, Some(&Events(None)), "shop", &target).unwrap();
    assert_eq!(unheard.causes[0].code, Code::Unexplained);
    assert_eq!(unheard.not_checked, ["events not checked: forbidden"]);
}

#[test]
fn a_workload_of_another_namespace_is_pointed_to() {
    let (fleet, target) = (fleet(&[app("web", 1, "{}", &[])]), Target::parse("rs/web").unwrap());
    let error = Answer::of(&fleet, None, "lab", &target).err().unwrap();
    assert_eq!(error.to_string(), "namespace lab has no ReplicaSet web; try --namespace shop");
}
