//! Counts the allocations of a few reviews and commands, and the bytes of the cache, at two sizes. A count does not
//! vary as a time does. The counter is the whole process's, so this program holds one test.

use std::alloc::System;
use std::collections::BTreeSet;
use std::fmt::Write;

use jiff::Timestamp;
use placegate_analysis::drain::Forecast;
use placegate_analysis::fleet::Fleet;
use placegate_analysis::survey::Survey;
use placegate_analysis::why::{Answer, Target};
use placegate_offline::Observer;
use placegate_offline::batch::Batch;
use placegate_offline::input::Input;
use placegate_offline::inventory::{Inventory, Namespaces, Object};
use placegate_offline::judge::Purpose;
use placegate_policy::{Code, Fact, Facts, Gate, Kind, Policy, Request, User};
use placegate_testbed::site::{self, CONTROLLER, Site};
use placegate_testbed::{Scratch, merged};
use serde_json::{Value, json};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FLAT: usize = 2;
const LINEAR: usize = 15;
/// What is counted, its count on the larger site, and how many times that on the smaller it may be.
const COSTS: [(&str, usize, usize); 10] = [
    ("the bytes that a server keeps", 1_460_000, LINEAR),
    ("taking in the cluster", 687_000, LINEAR),
    ("a controller's pod", 1060, FLAT),
    ("a Deployment", 810, FLAT),
    ("a Deployment with no room now", 920, FLAT),
    ("why", 645_000, LINEAR),
    ("a zone's drain", 281_000, LINEAR),
    ("fleet", 3_700_000, LINEAR),
    ("audit", 1_710_000, LINEAR),
    ("check", 1_520_000, LINEAR),
];

#[derive(Default)]
struct Counts(Vec<usize>);

impl Counts {
    fn of<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let region = Region::new(ALLOCATOR);
        let outcome = work();
        self.0.push(region.change().allocations + region.change().reallocations);
        outcome
    }
}

fn policy_of(site: Site) -> Policy {
    Policy::from_spec(&site.policy()).unwrap()
}

fn bytes_kept(site: Site, objects: &[Value]) -> usize {
    let (policy, mut facts) = (policy_of(site), Facts::default());
    facts.follow_yunikorn("yunikorn");
    let region = Region::new(ALLOCATOR);
    for object in objects {
        facts.insert(Fact::for_cache(policy.kinds().of(object).unwrap(), object).unwrap());
    }
    region.change().bytes_allocated - region.change().bytes_deallocated
}

fn reviews(site: Site, objects: &[Value], facts: &Facts, counts: &mut Counts) {
    let policy = policy_of(site);
    let owner = objects.iter().rfind(|object| object["kind"] == "ReplicaSet").unwrap();
    let asking = |cpu: &str| {
        let mut new = merged(site.deployment(1), "metadata: {name: new}");
        new["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = json!(cpu);
        merged(new, "spec: {selector: {matchLabels: {app: new}}, template: {metadata: {labels: {app: new}}}}")
    };
    let cases = [
        (site::pod(owner, 0), CONTROLLER, false),
        (asking("100m"), "me", false),
        (asking("3900m"), "me", true),
    ];
    for (object, name, lacks_room) in cases {
        let user = User { username: name.to_owned(), groups: Vec::new() };
        let request = Request::create(&object, "team-0", Timestamp::now());
        let request = Request { user: Some(&user), from_api_server: true, ..request };
        let review =
            || Gate { policy: &policy, facts, home_namespace: "gate" }.check(&request).unwrap().verdict;
        // The first one builds the indexes that later ones share.
        let verdict = review();
        assert!(verdict.allowed(), "{:?}", verdict.findings);
        assert_eq!(verdict.findings.iter().any(|finding| finding.code == Code::NoRoomNow), lacks_room);
        counts.of(review);
    }
}

fn commands(site: Site, inventory: Inventory, counts: &mut Counts) {
    let fleet = Fleet::new(inventory.clone(), Input::default(), Some(policy_of(site))).unwrap();
    let target = Target::parse("deployment/app-0").unwrap();
    counts.of(|| assert_eq!(Answer::of(&fleet, None, "team-0", &target).unwrap().pods, 2));
    let fleet = fleet.with_members();
    let zone: Vec<_> = (0..site.nodes).step_by(5).map(|number| format!("node-{number}")).collect();
    let zone: BTreeSet<_> = zone.iter().map(String::as_str).collect();
    counts.of(|| assert!(!Forecast::of(&fleet, zone, None).unwrap().pods.is_empty()));
    counts.of(|| {
        assert_eq!(Survey::of(&fleet, &fleet.groups()).unwrap().workloads.len(), site.workloads as usize);
    });
    counts.of(|| {
        let batch = Batch::of_cluster_with(inventory, Input::default(), Some(policy_of(site))).unwrap();
        assert!(batch.outcomes(Purpose::Audit, None, false).iter().all(Result::is_ok));
    });
}

fn check(site: Site, objects: &[Value], counts: &mut Counts) {
    let is_written =
        |object: &&Value| object["kind"] == "Deployment" || object["kind"] == "PodDisruptionBudget";
    let manifests: Vec<_> = objects.iter().filter(is_written).cloned().collect();
    let scratch = Scratch::default();
    let paths = [("facts.yaml", &site.infrastructure()), ("apps.yaml", &manifests)]
        .map(|(name, objects)| scratch.write(name, &site::stream(objects)));
    counts.of(|| {
        let [facts, input] = paths.map(|path| Input::read(&[path.into()]));
        let batch =
            Batch::new(Inventory::new(Observer::default()), facts, input, Some(policy_of(site)), "default");
        let outcomes = batch.unwrap().outcomes(Purpose::Admission, None, false);
        assert_eq!(outcomes.iter().flatten().count(), manifests.len());
    });
}

/// All in one namespace, where a search for neighbours would cost most.
fn counts_on(nodes: u32) -> Vec<usize> {
    let site = Site { teams: 1, pods: 2, history: 1, ..Site::running(nodes) };
    let (objects, mut counts) = (site.objects(), Counts::default());
    counts.0.push(bytes_kept(site, &objects));
    let listed = objects.iter().cloned().map(Object::listed).collect();
    let mut inventory = counts.of(|| Inventory::of_cluster(None, listed, Kind::BUILT_IN));
    let policy = policy_of(site);
    let namespaces = Namespaces::under(&policy, "default");
    inventory.add_stored(Input::default(), namespaces).unwrap();
    reviews(site, &objects, inventory.facts(), &mut counts);
    commands(site, inventory, &mut counts);
    check(site, &objects, &mut counts);
    counts.0
}

#[test]
fn no_count_outgrows_its_input_or_moves_by_a_fifth() {
    let (small, large) = (counts_on(20), counts_on(200));
    assert_eq!(large.len(), COSTS.len());
    let mut faults = String::new();
    for (((name, recorded, growth), small), large) in COSTS.into_iter().zip(small).zip(large) {
        if large > small * growth {
            writeln!(faults, "{name}: ten times the input takes {large}, from {small}").unwrap();
        }
        // A fall is recorded too, or it would hide the next rise.
        if large.abs_diff(recorded) * 5 > recorded {
            writeln!(faults, "{name}: {large} ({small} on the smaller), and COSTS has {recorded}").unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
