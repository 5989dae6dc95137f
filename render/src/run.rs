//! Builds in waves, each in parallel, until nothing that was built asks for more.

mod resting;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::resting::Resting;
use crate::catalog::{Catalog, Entry};
use crate::context::{Context, Target, Tools};
use crate::job::{Build, Job, Renderer, renderer_of};
use crate::limits::BUILDS;
use crate::object::{Base, Object};
use crate::repository::Place;
use crate::repository::{File, Repository};
use crate::roots::{Root, take_unclaimed};
use crate::{flux, helm, kustomize, zarf};

/// Hears of builds.
pub trait Progress: Sync {
    /// This many more are to be made.
    fn planned(&self, count: usize);
    /// One has ended.
    fn ended(&self);
}

/// A repository, and those of its files that say what to build.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// The repository.
    pub repository: &'a Repository,
    /// The files.
    pub files: &'a [Arc<File>],
}

pub(crate) struct Run<'a> {
    side: Side<'a>,
    target: &'a Target,
    tools: &'a Tools,
    progress: &'a dyn Progress,
    pub(crate) catalog: Catalog<'a>,
    pending: Vec<Root>,
    /// The `Chart.yaml` of each outermost chart.
    charts: Vec<&'a Arc<File>>,
    waiting: Vec<Job>,
    /// For one side of a change: the jobs that it has not been seen to affect.
    pub(crate) resting: Option<Resting>,
    started: HashSet<(Arc<Path>, String, String)>,
    pub(crate) builds: Vec<(Job, Build)>,
    /// The files that a build used, other than the kustomization that it set out from.
    pub(crate) used: HashSet<PathBuf>,
    /// The files of the charts and the kustomizations that were taken up, even if no build reached them.
    pub(crate) listed: HashSet<PathBuf>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        side: Side<'a>,
        target: &'a Target,
        tools: &'a Tools,
        progress: &'a dyn Progress,
    ) -> Self {
        let charts: Vec<_> = side.files.iter().filter(|file| file.path.ends_with("Chart.yaml")).collect();
        let charts_around =
            |file: &File| charts.iter().filter(|chart| file.path.starts_with(chart.folder())).count();
        let (of_charts, others): (Vec<_>, Vec<_>) =
            side.files.iter().partition(|file| charts_around(file) > 0);
        Self {
            side,
            target,
            tools,
            progress,
            catalog: Catalog::new(side.repository),
            pending: others.par_iter().map(|file| Root::new(side.repository, file)).collect(),
            charts: charts.iter().copied().filter(|chart| charts_around(chart) == 1).collect(),
            waiting: Vec::new(),
            resting: None,
            started: HashSet::new(),
            builds: Vec::new(),
            used: HashSet::new(),
            listed: of_charts.iter().map(|file| file.path.clone()).collect(),
        }
    }

    /// Builds until nothing is left to build.
    pub(crate) fn settle(&mut self) {
        while self.advance() {}
        for chart in std::mem::take(&mut self.charts) {
            if !self.used.contains(&chart.path) {
                self.start_folder(chart, "Chart", helm::bare::render);
            }
        }
        while self.advance() {}
    }

    /// Takes one step, and tells whether there was one to take. Charts go last, when all values are known.
    fn advance(&mut self) -> bool {
        let has_variables = |job: &Job| {
            flux::variable_sources(&job.entry.object)
                .all(|source| self.catalog.was_built(source, &job.entry.home))
        };
        let mut jobs: Vec<_> =
            self.waiting.extract_if(.., |job| !job.is_release() && has_variables(job)).collect();
        if jobs.is_empty() {
            jobs.extend(self.waiting.extract_if(.., |job| !job.is_release()));
        }
        for root in self.pending.extract_if(.., |root| self.used.contains(&root.file.path)) {
            self.listed.extend(root.listed);
        }
        self.pending.retain(|root| !self.listed.contains(&root.file.path));
        if jobs.is_empty() && !self.pending.is_empty() {
            for root in take_unclaimed(&mut self.pending) {
                self.set_out(root);
            }
            return true;
        }
        if jobs.is_empty() {
            jobs.append(&mut self.waiting);
        }
        let has_jobs = !jobs.is_empty();
        let jobs = self.put_to_rest(jobs);
        self.build(jobs);
        has_jobs
    }

    fn build(&mut self, jobs: Vec<Job>) {
        self.progress.planned(jobs.len());
        let build = |job: &Job| {
            let mut context = self.context(job);
            let build = if self.started.len() <= BUILDS {
                job.run(&mut context)
            } else {
                let cause = format!("the repository asks for more than the limit of {BUILDS} builds");
                job.conclude(&mut context, Err(job.entry.object.root().fault(cause)))
            };
            self.progress.ended();
            build
        };
        let builds: Vec<_> = jobs.par_iter().map(build).collect();
        for (job, build) in jobs.into_iter().zip(builds) {
            self.used.extend(build.used.iter().cloned());
            for object in &build.objects {
                self.add(Entry { object: object.clone(), home: job.entry.home.clone() }, Some(&job));
            }
            self.builds.push((job, build));
        }
    }

    fn context<'c>(&'c self, job: &'c Job) -> Context<'c> {
        Context::new(self.side.repository, &self.catalog, self.tools, self.target, &job.entry.home)
    }

    fn set_out(&mut self, root: Root) {
        self.listed.extend(root.listed.iter().cloned());
        if root.is_component() {
            self.listed.insert(root.file.path.clone());
        } else if root.is_kustomization() {
            self.start_folder(&root.file, "Kustomization", |context, object| {
                let built = kustomize::build(context, &object.root().folder(), &[], &object.root())?;
                Ok(built.into_iter().map(|built| built.object).collect())
            });
        } else if let Some(package) = root.documents.iter().find(|document| document.kind() == zarf::KIND) {
            self.start(&root.file, package.clone(), zarf::render);
        } else {
            for object in root.documents {
                self.add(Entry { object: Arc::new(object), home: root.file.folder().into() }, None);
            }
        }
    }

    /// Sets out from a file that describes its folder.
    fn start_folder(&mut self, file: &Arc<File>, kind: &str, renderer: Renderer) {
        let value = serde_json::json!({"kind": kind, "metadata": {"name": self.side.repository.name_of(file.folder())}});
        self.start(file, Object::new(value, Base::At(Place::start_of(file))), renderer);
    }

    fn start(&mut self, file: &File, object: Object, renderer: Renderer) {
        let entry = Entry { object: Arc::new(object), home: file.folder().into() };
        self.waiting.push(Job { root: Some(file.path.clone()), ..Job::new(entry, renderer) });
    }

    /// `maker` is the job whose build is recorded next.
    fn add(&mut self, entry: Entry, maker: Option<&Job>) {
        let object = &entry.object;
        let name = || {
            (
                entry.home.clone(),
                format!("{} {}", object.kind(), object.title()),
                object.value["spec"].to_string(),
            )
        };
        if let Some(renderer) = renderer_of(object).filter(|_| maker.is_none() || !flux::is_skipped(object))
            && self.started.insert(name())
        {
            let (parent, generation) =
                (maker.map(|_| self.builds.len()), maker.map_or(0, |job| job.generation + 1));
            self.waiting.push(Job { parent, generation, ..Job::new(entry.clone(), renderer) });
        }
        self.catalog.add(entry);
    }
}
