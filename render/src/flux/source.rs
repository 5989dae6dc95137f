//! Finds the folder or the chart that a Flux source stands for.

use std::path::{Path, PathBuf};

use crate::catalog::Reference;
use crate::charts::Remote;
use crate::context::Context;
use crate::helm::Chart;
use crate::object::{Field, Object};
use crate::omission::Result;
use crate::repository::within;

/// The source that `flux bootstrap` makes for the repository that it is run on.
const BOOTSTRAPPED: &str = "flux-system";

/// The file or folder at `path` in the source that `reference` names, whose files the build then has.
pub(super) fn resolve(context: &mut Context, reference: &Field, path: &Field) -> Result<PathBuf> {
    let (source, written) = (Reference::at(reference), path.optional()?.unwrap_or_default());
    let found = match source.kind {
        "ExternalArtifact" => in_generated_artifact(context, source.name, &written),
        _ => top_of(context, source, &written, &reference.folder()).map(|top| (top, written.clone())),
    };
    let (top, inner) = found.ok_or_else(|| {
        reference.gap(format!("its source, {source}, is not this repository; give its folder with --source"))
    })?;
    let spec = context.get(source).map(|defined| &defined.value["spec"]);
    let ignore = spec.and_then(|spec| spec["ignore"].as_str());
    context.artifact = Some(context.tools.artifacts.of(top, ignore.unwrap_or_default()));
    context.resolve_within(top, &inner, path)
}

fn top_of<'a>(context: &Context<'a>, source: Reference, path: &str, asker: &Path) -> Option<&'a Path> {
    let repository = context.repository;
    let own = repository.own_top(path, asker);
    let url = context.get(source).map(|defined| defined.value["spec"]["url"].as_str().unwrap_or_default());
    repository.other(source.name).or_else(|| repository.other(url?)).or_else(|| match url {
        _ if source.name == BOOTSTRAPPED => Some(own),
        _ if source.kind != "GitRepository" => None,
        Some(url) => repository.top_at(url, path, asker),
        // A source that the repository does not define was made at bootstrap, under a name of the user's choice.
        None => within(own, path).exists().then_some(own),
    })
}

/// Where in this repository an `ArtifactGenerator` takes `path` from, if it copies whole folders.
fn in_generated_artifact<'a>(context: &Context<'a>, name: &str, path: &str) -> Option<(&'a Path, String)> {
    let artifact = |generator: &'_ Object| {
        generator.value["spec"]["artifacts"].as_array()?.iter().position(|artifact| artifact["name"] == name)
    };
    let is_wanted = |object: &Object| object.kind() == "ArtifactGenerator" && artifact(object).is_some();
    let generator = context.find(is_wanted)?;
    let spec = generator.root().get("spec");
    let path = format!("{}/", path.trim_start_matches("./").trim_matches('/'));
    spec.get("artifacts").elements().nth(artifact(generator)?)?.get("copy").elements().find_map(|copy| {
        let (alias, from) =
            copy.get("from").text()?.strip_prefix('@')?.strip_suffix("**")?.split_once('/')?;
        let inner =
            format!("{from}{}", path.strip_prefix(copy.get("to").text()?.strip_prefix("@artifact/")?)?);
        let source = spec.get("sources").elements().find(|source| source.value["alias"] == alias)?;
        Some((top_of(context, Reference::at(&source), &inner, &spec.folder())?, inner))
    })
}

pub(super) fn defined<'a>(context: &Context<'a>, reference: &Field) -> Result<&'a Object> {
    reference.get("name").required()?;
    let source = Reference::at(reference);
    context
        .get(source)
        .ok_or_else(|| reference.gap(format!("its source, {source}, is not in this repository")))
}

/// The chart that the spec of a HelmChart names.
pub(super) fn chart(context: &mut Context, spec: &Field) -> Result<Chart> {
    let (reference, name) = (spec.get("sourceRef"), spec.get("chart"));
    if reference.value["kind"] != "HelmRepository" {
        return resolve(context, &reference, &name).map(|folder| Chart::local(context, folder));
    }
    let source = defined(context, &reference)?.root().get("spec");
    let (url, version) = (source.get("url").required()?, spec.get("version").optional()?);
    let remote = Remote::in_repository(&url, &name.required()?, version, source.value["insecure"] == true);
    Chart::pull(context, &remote, &name)
}

/// The chart that the spec of an `OCIRepository` names.
pub(super) fn oci_chart(context: &Context, spec: &Field) -> Result<Chart> {
    let (url, pin) = (spec.get("url").required()?, spec.get("ref"));
    let (address, range) = match (pin.get("digest").optional()?, pin.get("semver").optional()?) {
        (Some(digest), _) => (format!("{url}@{digest}"), None),
        (None, Some(range)) => (url, Some(range)),
        (None, None) => {
            (format!("{url}:{}", pin.get("tag").optional()?.as_deref().unwrap_or("latest")), None)
        }
    };
    Chart::pull(context, &Remote::at(address, range, spec.value["insecure"] == true), &spec.get("url"))
}
