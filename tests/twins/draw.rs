//! From a seed to a small cluster, a policy, and what happens to them.

use fastrand::Rng;

use crate::neighbour::{Habit, Neighbour};
use crate::operation::{Name, Operation};
use crate::workload::{APPS, Apart, Revision, Storage, Trait, Update, Workload};
use crate::world::{Machine, World};

const NODES: [Name; 4] = ["a", "b", "c", "d"];
const LENGTH: usize = 40;

struct Draw {
    rng: Rng,
    revisions: u32,
}

/// The cluster and the policy come as operations too, so that shrinking can drop them.
pub(crate) fn operations(seed: u64) -> Vec<Operation> {
    let mut draw = Draw { rng: Rng::with_seed(seed), revisions: 0 };
    let size: u32 = draw.pick(&[2, 2, 3, 3, 4]);
    let nodes = &NODES[..size as usize];
    let apps = APPS.map(|app| draw.workload(app.0, size));
    let mut opening: Vec<_> = nodes.iter().map(|name| Operation::AddNode(name, draw.machine())).collect();
    opening.extend([Operation::Prioritise(draw.rng.bool()), Operation::MoveDataset(draw.pick(nodes))]);
    if apps.iter().any(|app| app.is(Trait::NearCache)) && draw.percent(80) {
        opening
            .push(Operation::MoveIn(draw.pick(nodes), Neighbour { habit: Habit::Caches, is_urgent: false }));
    }
    opening.push(Operation::MoveIn(draw.pick(nodes), draw.neighbour()));
    opening.extend(apps[..2].iter().cloned().map(Operation::Apply));

    let mut world = World::default();
    let candidates = opening.into_iter().chain(std::iter::repeat_with(|| draw.operation(&apps)));
    let sensible =
        candidates.filter(|operation| world.after(operation).map(|(next, _)| world = next).is_some());
    let mut operations: Vec<_> = sensible.take(LENGTH).collect();
    // Drains are seldom drawn, so whatever the draw has built is then drained node by node. Before that, the apps get
    // revisions that can run, and that are often large enough to compete for room.
    for app in &apps {
        let millicores = draw.pick(&[100, 1000, 1500]);
        operations.push(Operation::Roll(
            app.name,
            Revision { site: None, millicores, turns_ready: true, ..draw.revision() },
        ));
    }
    operations.extend(nodes.iter().flat_map(|name| [Operation::Drain(name), Operation::Undrain(name)]));
    operations
}

impl Draw {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(..100) < chance
    }

    /// What mends a cluster is drawn more often than what breaks it, since it less often has anything to do.
    fn operation(&mut self, apps: &[Workload]) -> Operation {
        let (app, node) = (&apps[self.rng.usize(..apps.len())], self.pick(&NODES));
        let name = if self.percent(15) { self.pick(&APPS).1 } else { app.name };
        match self.rng.u32(..168) {
            0..6 => Operation::Apply(Workload {
                replicas: self.rng.u32(1..=3),
                revision: self.revision(),
                ..app.clone()
            }),
            6..26 => Operation::Roll(name, self.revision()),
            26..34 => Operation::Undo(name),
            34..43 => Operation::Scale(name, self.pick(&[0, 1, 2, 2, 3, 3, 4])),
            43..51 => Operation::Canary(app.name, self.revision()),
            51..53 => Operation::Remove(name),
            53..56 => Operation::Park(name),
            56..68 => Operation::Unpark(name),
            68..73 => Operation::Restore(name),
            73..87 => Operation::DeletePod(name, self.rng.usize(..4)),
            87..90 => Operation::FailPod(name, self.rng.usize(..4)),
            90..92 => Operation::StopGate(name, self.rng.usize(..4)),
            92..96 => Operation::AddNode(node, self.machine()),
            96..98 => Operation::DeleteNode(node),
            98..101 => Operation::LoseNode(node),
            101..110 => Operation::RecoverNode(node),
            110..113 => Operation::Drain(node),
            113..122 => Operation::Undrain(node),
            122..126 => Operation::Cordon(node),
            126..136 => Operation::Uncordon(node),
            136..139 => Operation::MoveDataset(node),
            139..142 => Operation::Pin(app.name, node),
            142..145 => Operation::Unpin,
            145 => Operation::Prioritise(self.rng.bool()),
            146..150 => Operation::Enforce(self.percent(80)),
            150..164 => Operation::MoveIn(node, self.neighbour()),
            _ => Operation::MoveOut(node),
        }
    }

    fn neighbour(&mut self) -> Neighbour {
        use Habit::{Caches, HoldsPort, LooksLike, Shuns, TakesCpu};
        let app = self.pick(&APPS).0;
        let habit = self.pick(&[
            TakesCpu,
            TakesCpu,
            TakesCpu,
            HoldsPort,
            Shuns(app),
            Shuns(app),
            LooksLike(app),
            Caches,
        ]);
        Neighbour { habit, is_urgent: self.percent(25) }
    }

    fn machine(&mut self) -> Machine {
        if self.percent(75) {
            Machine::Large
        } else {
            self.pick(&[Machine::Small, Machine::Small, Machine::Tainted])
        }
    }

    /// It begins with a revision that is likely to run, or the seed would have little to show.
    fn workload(&mut self, name: Name, nodes: u32) -> Workload {
        use Update::{Default, Recreate, Rolling, StatefulSet};
        let update = self.pick(&[
            Default,
            Default,
            Rolling(1, 0),
            Rolling(1, 1),
            Rolling(1, 1),
            Rolling(0, 1),
            Recreate,
            StatefulSet,
        ]);
        let apart = self.pick(&[Apart::App, Apart::App, Apart::App, Apart::Tier, Apart::Across]);
        let apart = (self.percent(70) && (apart, update) != (Apart::Across, StatefulSet)).then_some(apart);
        let storage =
            self.percent(45).then(|| self.pick(&[Storage::LocalClaim, Storage::HostPath, Storage::Dataset]));
        let chances = [
            (Trait::Tracked, if update == StatefulSet { 0 } else { 40 }),
            (Trait::SlowToStop, 50),
            (Trait::SpreadOverSites, 20),
            (Trait::HostPort, 15),
            (Trait::Tolerant, 65),
            (Trait::Critical, if name == "web" { 50 } else { 0 }),
            (Trait::Urgent, if name == "web" { 0 } else { 30 }),
            (Trait::NearCache, 12),
            (Trait::Parked, 5),
        ];
        let traits =
            chances.into_iter().filter(|(_, chance)| self.percent(*chance)).map(|(drawn, _)| drawn).collect();
        let is_on_one_node = matches!(storage, Some(Storage::LocalClaim | Storage::Dataset));
        let replicas = if is_on_one_node { 1 } else { self.pick(&[1, 2, 2, nodes.min(3)]) };
        let revision = Revision { site: None, millicores: 100, turns_ready: true, ..self.revision() };
        Workload { name, replicas, update, apart, storage, traits, revision }
    }

    fn revision(&mut self) -> Revision {
        self.revisions += 1;
        Revision {
            number: self.revisions,
            site: self.percent(25).then(|| self.pick(&["home", "home", "cloud"])),
            millicores: if self.percent(80) { 100 } else { self.pick(&[1000, 1500, 3000]) },
            turns_ready: self.percent(88),
        }
    }
}
