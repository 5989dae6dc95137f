//! A Zarf package.

mod variables;

use std::collections::BTreeMap;
use std::fs;

use self::variables::Variables;
use crate::charts::Remote;
use crate::context::{Context, documents};
use crate::helm::{Chart, Parameter, Release};
use crate::kustomize;
use crate::limits::GENERATIONS;
use crate::object::{Field, Object, Values};
use crate::omission::Result;

pub(crate) const KIND: &str = "ZarfPackageConfig";

/// Every component, required or not. A part that cannot be rendered does not hold up the others.
pub(crate) fn render(context: &mut Context, package: &Object) -> Result<Vec<Object>> {
    let mut objects = Vec::new();
    for component in package.root().get("components").elements() {
        let imports = imports(context, &component)?;
        let imported = imports.iter().rev().map(|(package, path)| Field::new(package, path));
        let layers: Vec<_> = imported.chain([component]).collect();
        let variables = Variables::of(&layers);
        for (key, render) in [("charts", chart as Renderer), ("manifests", manifests)] {
            for entry in entries(&layers, key) {
                match render(context, &entry, &variables) {
                    Ok(rendered) => objects.extend(rendered),
                    Err(omission) => context.omissions.push(omission),
                }
            }
        }
    }
    Ok(objects)
}

type Renderer = fn(&mut Context, &Entry, &Variables) -> Result<Vec<Object>>;

/// The package that a component imports, the one that that imports, and so on, each with the component's path in it.
fn imports(context: &mut Context, component: &Field) -> Result<Vec<(Object, String)>> {
    let mut imports: Vec<(Object, String)> = Vec::new();
    while imports.len() < GENERATIONS {
        let importer =
            imports.last().map_or_else(|| component.clone(), |(package, path)| Field::new(package, path));
        let (import, url) = (importer.get("import"), importer.get("import").get("url"));
        context.omissions.extend(url.text().map(|text| url.gap(format!("{text} is not in this repository"))));
        let Some(folder) = import.get("path").optional()? else { return Ok(imports) };
        let file =
            if import.folder().join(&folder).is_file() { folder } else { format!("{folder}/zarf.yaml") };
        let path = context.resolve(&import.folder(), &file, &import)?;
        let name = import.get("name").text().or(importer.get("name").text()).unwrap_or_default();
        let with_component = |package: Object| {
            let path =
                package.root().get("components").elements().find(|other| other.value["name"] == name)?.path;
            Some((package, path))
        };
        let found = documents(&context.read(&path, &import)?)?.into_iter().find_map(with_component);
        let found = found.ok_or_else(|| import.fault(format!("{file} has no component {name}")))?;
        imports.push(found);
    }
    Err(component.fault(format!("its imports are nested deeper than the limit of {GENERATIONS} levels")))
}

/// A chart or a set of manifests: as first written, and then as each importer changes it.
struct Entry<'a>(Vec<Field<'a>>);

fn entries<'a>(layers: &[Field<'a>], key: &str) -> impl Iterator<Item = Entry<'a>> + use<'a> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for entry in layers.iter().flat_map(|component| component.get(key).elements()) {
        by_name.entry(entry.get("name").text()).or_default().push(entry);
    }
    by_name.into_values().map(Entry)
}

impl<'a> Entry<'a> {
    fn get(&self, key: &str) -> Field<'a> {
        self.0.iter().map(|layer| layer.get(key)).rfind(Field::is_set).unwrap_or_else(|| self.0[0].get(key))
    }

    fn all(&self, key: &str) -> Vec<Field<'a>> {
        self.0.iter().flat_map(|layer| layer.get(key).elements()).collect()
    }

    fn namespace(&self, context: &Context) -> Result<String> {
        Ok(self.get("namespace").optional()?.unwrap_or_else(|| context.target.namespace.clone()))
    }
}

fn manifests(context: &mut Context, entry: &Entry, variables: &Variables) -> Result<Vec<Object>> {
    let mut objects = Vec::new();
    for file in entry.all("files") {
        objects.extend(read(context, &file, variables)?.into_iter().filter(Object::is_manifest));
    }
    for field in entry.all("kustomizations") {
        let Some(folder) = local(context, &field)? else { continue };
        for built in kustomize::build(context, &folder, &[], &field)? {
            objects.push(variables.fill_built(context, built)?);
        }
    }
    let namespace = entry.namespace(context)?;
    for object in &mut objects {
        object.default_namespace(&namespace);
    }
    Ok(objects)
}

fn chart(context: &mut Context, entry: &Entry, variables: &Variables) -> Result<Vec<Object>> {
    let name = entry.get("name");
    let release_name = entry.get("releaseName").optional()?.map_or_else(|| name.required(), Ok)?;
    let mut release = Release::new(release_name, entry.namespace(context)?, source(context, entry)?);
    for file in entry.all("valuesFiles") {
        release.values.extend(read(context, &file, variables)?.into_iter().map(Values::whole));
    }
    for variable in entry.all("variables") {
        let value =
            variables.value_of(context, &format!("VAR_{}", variable.get("name").required()?), &variable);
        release.parameters.push(Parameter::new(&variable.get("path").required()?, &value, true, &variable));
    }
    release.install(context, &name)
}

fn source(context: &mut Context, entry: &Entry) -> Result<Chart> {
    let (path, field) = (entry.get("localPath"), entry.get("url"));
    if let Some(name) = path.optional()? {
        let found = context.resolve(&path.folder(), &name, &path)?;
        if found.is_dir() {
            return Ok(Chart::local(context, found));
        }
        context.note_use(&found, &path)?;
        return fs::read(found).map(Chart::Archive).map_err(|error| path.fault(error.to_string()));
    }
    let (url, version) = (field.required()?, entry.get("version").optional()?);
    let remote = if url.starts_with("oci://") {
        Remote::at(url, version, false)
    } else if url.split('@').any(|part| part.rsplit('.').next() == Some("git")) {
        return Err(field.gap(format!("its source, {url}, is not this repository")));
    } else {
        let name = entry.get("repoName").optional()?.map_or_else(|| entry.get("name").required(), Ok)?;
        Remote::in_repository(&url, &name, version, false)
    };
    Chart::pull(context, &remote, &field)
}

fn read(context: &mut Context, field: &Field, variables: &Variables) -> Result<Vec<Object>> {
    let Some(path) = local(context, field)? else { return Ok(Vec::new()) };
    let file = context.read(&path, field)?;
    variables.fill_file(context, &file)
}

/// Nothing for a remote one, which is named as left out.
fn local(context: &mut Context, field: &Field) -> Result<Option<std::path::PathBuf>> {
    let name = field.required()?;
    if kustomize::is_remote(&name) {
        context.omissions.push(field.gap(format!("{name} is not in this repository")));
        return Ok(None);
    }
    context.resolve(&field.folder(), &name, field).map(Some)
}
