//! What a run has built, in the end.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::context::{Target, Tools};
use crate::delivery::{Delivery, Unit};
use crate::object::Object;
use crate::omission::Omission;
use crate::run::{Progress, Run, Side};

/// What came of some files.
#[derive(Default)]
pub struct Rendering {
    /// What was built, with no object twice.
    pub objects: Vec<(Arc<Object>, Delivery)>,
    /// The files that went into a build or are part of a chart. All others stand as they are written.
    pub used: HashSet<PathBuf>,
    /// What was left out.
    pub omissions: Vec<Omission>,
    /// The kind and the name of each build that was made in full, and whose objects go when Git drops them.
    pub pruning: Vec<(String, String)>,
    /// How many builds were not made, since a change cannot affect them.
    pub spared: usize,
}

impl Rendering {
    /// `unchanged` has the keys of the builds that read the same on both sides of a change.
    pub(crate) fn of(run: Run, unchanged: Option<&HashSet<String>>) -> Self {
        let mut rendering = Self::default();
        let (mut objects, mut omissions) = (HashSet::new(), HashSet::new());
        let units = Unit::all(&run.builds);
        // A kustomization that another build turned out to use is judged there.
        let stands_alone = |root: &Option<PathBuf>| root.as_ref().is_none_or(|root| !run.used.contains(root));
        for (number, (job, build)) in
            run.builds.into_iter().enumerate().filter(|(_, (job, _))| stands_alone(&job.root))
        {
            let deployer = &job.entry.object;
            if build.omissions.is_empty() && deployer.value["spec"]["prune"] != false {
                rendering.pruning.push((deployer.kind().to_owned(), deployer.title()));
            }
            rendering.used.extend(job.root);
            for object in build.objects.into_iter().filter(|object| objects.insert(object.value.to_string()))
            {
                let delivery = Delivery::new(&units, number, &object);
                rendering.objects.push((object, delivery));
            }
            let is_unchanged = unchanged.zip(job.key).is_some_and(|(keys, key)| keys.contains(&key));
            let is_new = |Omission { name, place, cause, .. }: &Omission| {
                omissions.insert((name.clone(), place.file.path.clone(), place.position.line, cause.clone()))
            };
            let new = build.omissions.into_iter().filter(is_new);
            rendering.omissions.extend(new.map(|omission| Omission { is_unchanged, ..omission }));
        }
        for (job, _) in run.resting.into_iter().flat_map(|resting| resting.jobs) {
            rendering.spared += usize::from(stands_alone(&job.root));
            rendering.used.extend(job.root);
        }
        rendering.used.extend(run.used.into_iter().chain(run.listed));
        rendering
    }
}

/// Builds all that the files describe.
pub fn render(side: Side, target: &Target, progress: &dyn Progress) -> Rendering {
    let tools = Tools::default();
    let mut run = Run::new(side, target, &tools, progress);
    run.settle();
    Rendering::of(run, None)
}
