//! An Argo CD Application.

mod destination;
mod generators;
mod kustomization;
pub(crate) mod set;
mod settings;
mod template;
mod value_files;

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use self::destination::{Reach, reach};
use crate::charts::Remote;
use crate::context::{Context, documents};
use crate::helm::{Chart, Parameter, Release};
use crate::kustomize;
use crate::object::{Field, Object, scalar};
use crate::omission::Result;
use crate::repository::{has_extension, walk};

pub(crate) fn render(context: &mut Context, application: &Object) -> Result<Vec<Object>> {
    let reach = reach(context, application)?;
    let namespace = Field::new(application, "spec.destination.namespace").optional()?;
    let namespace = namespace.as_deref().unwrap_or(&context.target.namespace);
    let mut objects = Vec::new();
    for source in sources(application) {
        match render_source(context, &source, namespace) {
            Ok(rendered) => objects.extend(rendered),
            Err(omission) => context.omissions.push(omission),
        }
    }
    // What stays with Argo CD matters only for the Applications that it holds.
    objects.retain(|object| reach == Reach::Here || object.kind().starts_with("Application"));
    for object in &mut objects {
        object.default_namespace(namespace);
    }
    Ok(objects)
}

/// `sources` takes the place of `source`.
pub(crate) fn sources(application: &Object) -> Vec<Field<'_>> {
    let spec = application.root().get("spec");
    let several: Vec<_> = spec.get("sources").elements().collect();
    if several.is_empty() { vec![spec.get("source")] } else { several }
}

fn render_source(context: &mut Context, source: &Field, namespace: &str) -> Result<Vec<Object>> {
    let (path, plugin) = (source.get("path"), source.get("plugin"));
    if plugin.is_set() {
        return Err(plugin.gap("its plugin is not run"));
    }
    if let Some(remote) = remote_chart(source)? {
        let chart = Chart::pull(context, &remote, &source.get("repoURL"))?;
        let settled = settings::settle(context, source, None)?;
        return render_chart(context, &Field::new(&settled, &source.path), chart, namespace);
    }
    if !path.is_set() && source.get("ref").is_set() {
        return Ok(Vec::new());
    }
    let folder = resolve(context, source, &path.optional()?.unwrap_or_default(), &path)?;
    let settled = settings::settle(context, source, Some(&folder))?;
    let source = &Field::new(&settled, &source.path);
    if folder.join("Chart.yaml").exists() {
        let chart = Chart::local(context, folder);
        render_chart(context, source, chart, namespace)
    } else if kustomize::file_in(&folder).is_some() {
        kustomization::render(context, source, &folder)
    } else {
        read_folder(context, source, &folder)
    }
}

fn remote_chart(source: &Field) -> Result<Option<Remote>> {
    let (url, version) = (source.get("repoURL").required()?, source.get("targetRevision").optional()?);
    let Some(chart) = source.get("chart").optional()? else {
        return Ok(url.starts_with("oci://").then(|| Remote::at(url, version, false)));
    };
    // Argo CD writes the address of a registry with no scheme.
    let url = if url.contains("://") { url } else { format!("oci://{url}") };
    Ok(Some(Remote::in_repository(&url, &chart, version, false)))
}

/// The file or folder at `path` in `source`.
fn resolve(context: &Context, source: &Field, path: &str, asker: &Field) -> Result<PathBuf> {
    context.resolve_within(top_of(context, source, path)?, path, asker)
}

/// The top of the repository that `source` names, which must be at hand.
fn top_of<'a>(context: &Context<'a>, source: &Field, path: &str) -> Result<&'a Path> {
    let field = source.get("repoURL");
    let url = field.required()?;
    let top = context.repository.top_at(&url, path, &source.folder());
    top.ok_or_else(|| {
        field.gap(format!("its source, {url}, is not this repository; give its folder with --source"))
    })
}

fn render_chart(context: &mut Context, source: &Field, chart: Chart, namespace: &str) -> Result<Vec<Object>> {
    let (options, own_name) = (source.get("helm"), source.object.root().get("metadata").get("name"));
    let mut values = value_files::read(context, source, &chart)?;
    let object = options.get("valuesObject");
    values.extend(if object.is_set() { object } else { options.get("values") }.values()?);
    let parameter = |field: Field| {
        let (name, value) = (field.get("name").required()?, field.get("value"));
        Ok(Parameter::new(
            &name,
            &scalar(value.value).unwrap_or_default(),
            field.value["forceString"] == true,
            &value,
        ))
    };
    let mut parameters: Vec<_> =
        options.get("parameters").elements().map(parameter).collect::<Result<_>>()?;
    for field in options.get("fileParameters").elements() {
        let file = field.get("path");
        let path = value_files::find(context, source, &chart, &file)?;
        let content = context.read(&path, &file)?;
        parameters.push(Parameter::from_file(&field.get("name").required()?, &content.text, &file)?);
    }
    let release = Release {
        name: options.get("releaseName").optional()?.map_or_else(|| own_name.required(), Ok)?,
        namespace: options.get("namespace").optional()?.unwrap_or_else(|| namespace.to_owned()),
        kube_version: options.get("kubeVersion").optional()?,
        api_versions: options
            .get("apiVersions")
            .elements()
            .map(|api| api.required())
            .collect::<Result<_>>()?,
        has_defaults: true,
        parameters,
        chart,
        values,
    };
    release.render(context, &own_name)
}

fn read_folder(context: &mut Context, source: &Field, folder: &Path) -> Result<Vec<Object>> {
    let (options, asker) = (source.get("directory"), source.get("path"));
    let mut objects = Vec::new();
    for entry in walk(folder, if options.value["recurse"] == true { usize::MAX } else { 1 }).flatten() {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
        let listed = |key| options.get(key).text().map(|globs| matches(globs, &name));
        if listed("include") == Some(false) || listed("exclude") == Some(true) {
            context.used.insert(entry.path().to_owned());
        } else if has_extension(entry.path(), &["jsonnet"]) {
            context.omissions.push(asker.gap(format!("{name} is Jsonnet, which is not run")));
        } else if has_extension(entry.path(), &["yaml", "yml", "json"]) {
            let path = context.resolve(folder, &name, &asker)?;
            objects.extend(documents(&context.read(&path, &asker)?)?.into_iter().filter(Object::is_manifest));
        }
    }
    Ok(objects)
}

/// `globs` is one, or several as `{one,other}`.
fn matches(globs: &str, name: &str) -> bool {
    globs.trim_matches(['{', '}']).split(',').any(|glob| WildMatch::new(glob.trim()).matches(name))
}
