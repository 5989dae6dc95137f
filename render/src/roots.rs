//! Chooses where rendering sets out from, so that a base is not built again beside the overlay that uses it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::object::Object;
use crate::repository::{File, Repository, within};
use crate::{argo, kustomize, zarf};

/// A kustomization or a file of manifests that nothing is known to use.
pub(crate) struct Root {
    pub(crate) file: Arc<File>,
    pub(crate) documents: Vec<Object>,
    /// The files that it lists, or that its bases do.
    pub(crate) listed: HashSet<PathBuf>,
    /// The folders that its Flux Kustomizations and Applications name, as they are written.
    deployed: Vec<PathBuf>,
}

impl Root {
    pub(crate) fn new(repository: &Repository, file: &Arc<File>) -> Self {
        let mut claims = Claims { repository, listed: HashSet::new(), deployed: Vec::new() };
        let documents = claims.add_file(file);
        Self { file: file.clone(), documents, listed: claims.listed, deployed: claims.deployed }
    }

    pub(crate) fn is_kustomization(&self) -> bool {
        kustomize::is_kustomization(&self.file.path)
    }

    /// A component is nothing without a kustomization to act on.
    pub(crate) fn is_component(&self) -> bool {
        self.is_kustomization() && self.documents.iter().any(|document| document.kind() == "Component")
    }

    fn claims(&self, other: &Self) -> bool {
        let path = &other.file.path;
        self.file.path != *path
            && (self.listed.contains(path) || self.deployed.iter().any(|folder| path.starts_with(folder)))
    }

    fn has_claims(&self) -> bool {
        !self.listed.is_empty() || !self.deployed.is_empty()
    }
}

/// Takes out the roots that no other may use. A claim only puts off: what is not used after all comes up later.
pub(crate) fn take_unclaimed(pending: &mut Vec<Root>) -> Vec<Root> {
    let claimants: Vec<_> = pending.iter().filter(|root| root.has_claims()).collect();
    // Flux's own kustomization uses the file that has Flux apply the folder around them both.
    let is_free = |root: &Root| {
        claimants.iter().all(|other| {
            !other.claims(root) || root.is_kustomization() && !other.is_kustomization() && root.claims(other)
        })
    };
    let mut free: Vec<_> = pending.iter().map(is_free).collect();
    if !free.contains(&true) && !free.is_empty() {
        free[pending.iter().position(Root::has_claims).unwrap_or_default()] = true;
    }
    let mut free = free.into_iter();
    pending.extract_if(.., |_| free.next() == Some(true)).collect()
}

struct Claims<'a> {
    repository: &'a Repository,
    listed: HashSet<PathBuf>,
    deployed: Vec<PathBuf>,
}

impl Claims<'_> {
    fn add_file(&mut self, file: &Arc<File>) -> Vec<Object> {
        let documents: Vec<_> = Object::read_strictly(file).flatten().collect();
        for document in &documents {
            if kustomize::is_kustomization(&file.path) {
                self.add_kustomization(document, file.folder());
            } else {
                self.add_deployer(document, file.folder());
            }
        }
        documents
    }

    fn add_kustomization(&mut self, kustomization: &Object, folder: &Path) {
        let root = kustomization.root();
        let lists =
            ["resources", "bases", "components", "patches", "patchesStrategicMerge", "patchesJson6902"];
        for entry in lists.iter().flat_map(|key| root.get(key).elements()) {
            let Some(name) = entry.text().or(entry.get("path").text()) else { continue };
            let path = folder.join(name);
            let Ok(path) = self.repository.resolve(&kustomize::file_in(&path).unwrap_or(path)) else {
                continue;
            };
            if self.listed.insert(path.clone())
                && let Ok(file) = File::read(&path)
            {
                self.add_file(&file);
            }
        }
    }

    fn add_deployer(&mut self, object: &Object, folder: &Path) {
        let specs = match object.kind() {
            "Kustomization" => vec![object.root().get("spec")],
            "Application" => argo::sources(object),
            zarf::KIND => return self.deployed.push(folder.to_owned()),
            _ => return,
        };
        let repository = self.repository;
        let paths = specs.iter().filter_map(|spec| spec.get("path").text());
        self.deployed.extend(
            paths.filter_map(|path| repository.resolve(&within(repository.own_top(path, folder), path)).ok()),
        );
    }
}
