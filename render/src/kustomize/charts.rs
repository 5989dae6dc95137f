//! A kustomization's `helmCharts`. kustomize would let Helm read anything, so they are rendered here.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::stage::{Site, Stage};
use crate::charts::Remote;
use crate::helm::{self, Chart, Release};
use crate::object::{Field, Object, Values};
use crate::omission::Result;

impl Stage<'_, '_> {
    /// Adds what each chart makes to the `resources` among `fields`.
    pub(super) fn inflate_charts(
        &mut self,
        site: &Site,
        root: &Field,
        fields: &mut Map<String, Value>,
    ) -> Result<()> {
        let lists = root.entries().filter(|(key, _)| key.eq_ignore_ascii_case("helmCharts"));
        for entry in lists.flat_map(|(_, list)| list.elements()) {
            if self.context.artifact.is_some() {
                return Err(entry.fault("Flux does not run kustomize's helmCharts; use a HelmRelease"));
            }
            let release = self.release(site, root, &entry);
            let rendered = release.and_then(|release| release.render(self.context, &entry.get("name")));
            // The kustomization's other objects can still be judged.
            let Ok(mut objects) = rendered.map_err(|failure| self.context.omissions.push(failure)) else {
                continue;
            };
            if entry.value["skipHooks"] == true {
                objects.retain(|object| object.value["metadata"]["annotations"]["helm.sh/hook"].is_null());
            }
            let name = self.add_output(site, objects)?;
            match fields.entry("resources").or_insert(Value::Null) {
                Value::Array(resources) => resources.push(name.into()),
                none => *none = json!([name]),
            }
        }
        Ok(())
    }

    /// Writes the objects of a chart to a file, and gives its name.
    pub(super) fn add_output(&mut self, site: &Site, objects: Vec<Object>) -> Result<String> {
        let texts: Vec<_> = objects.iter().map(|object| placegate_yaml::to_string(&object.value)).collect();
        self.add_file(site, Path::new("the chart's output"), texts.join("---\n").as_bytes(), objects)
    }

    fn release(&mut self, site: &Site, root: &Field, entry: &Field) -> Result<Release> {
        let name = entry.get("releaseName").optional()?.unwrap_or_else(|| "release-name".to_owned());
        let namespace = entry.get("namespace").optional()?.or(root.get("namespace").optional()?);
        let chart = self.chart(site, root, entry)?;
        let (file, inline) = (entry.get("valuesFile"), entry.get("valuesInline").values()?);
        let mut values = match entry.get("valuesMerge").text() {
            Some("replace") if !inline.is_empty() => inline,
            Some("merge") if !file.is_set() => {
                [inline, chart.values(self.context, helm::DEFAULTS, entry)?].concat()
            }
            Some("merge") => [inline, self.values_in(site, &file)?].concat(),
            _ => [self.values_in(site, &file)?, inline].concat(),
        };
        for file in entry.get("additionalValuesFiles").elements() {
            values.extend(self.values_in(site, &file)?);
        }
        Ok(Release {
            values,
            kube_version: entry.get("kubeVersion").optional()?,
            api_versions: entry
                .get("apiVersions")
                .elements()
                .map(|api| api.required())
                .collect::<Result<_>>()?,
            ..Release::new(name, namespace.unwrap_or_else(|| self.context.target.namespace.clone()), chart)
        })
    }

    /// kustomize keeps a chart that it has pulled in a folder with the version in its name, and looks there first.
    fn chart(&mut self, site: &Site, root: &Field, entry: &Field) -> Result<Chart> {
        let (field, home) = (entry.get("name"), root.get("helmGlobals").get("chartHome"));
        let (name, home) = (field.required()?, home.text().unwrap_or("charts"));
        let (url, version) = (entry.get("repo").optional()?, entry.get("version").optional()?);
        let folder = match (&url, &version) {
            (Some(_), Some(version)) => format!("{home}/{name}-{version}/{name}"),
            _ => format!("{home}/{name}"),
        };
        match (self.context.resolve(&site.folder, &folder, &field), url) {
            (Err(_), Some(url)) => {
                Chart::pull(self.context, &Remote::in_repository(&url, &name, version, false), &field)
            }
            (found, _) => found.map(|folder| Chart::local(self.context, folder)),
        }
    }

    fn values_in(&mut self, site: &Site, file: &Field) -> Result<Vec<Values>> {
        let Some(name) = file.optional()? else { return Ok(Vec::new()) };
        let path = self.local(site, &name, file)?;
        helm::values_in(self.context, &path, file)
    }
}
