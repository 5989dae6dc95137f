//! Renders a release of a chart.

pub(crate) mod assignment;
pub(crate) mod bare;
mod chart;
mod folder;
mod parameter;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, io};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) use chart::{Chart, values_in};
use folder::Listing;
use parameter::Assigned;
pub(crate) use parameter::Parameter;

use crate::charts::helm;
use crate::context::Context;
use crate::object::{Base, Field, Object, Values};
use crate::omission::{Omission, Result};
use crate::placeholder::first_variable;

/// Many charts refuse to make a `ServiceMonitor` unless they see its API, which another chart installs.
const ASSUMED_API: &str = "monitoring.coreos.com/v1";

pub(crate) const DEFAULTS: &str = "values.yaml";

pub(crate) struct Release {
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) chart: Chart,
    /// Whether the chart's own `values.yaml` counts.
    pub(crate) has_defaults: bool,
    /// Each goes over those before it.
    pub(crate) values: Vec<Values>,
    /// These go over all values.
    pub(crate) parameters: Vec<Parameter>,
    /// What the chart is told of the cluster.
    pub(crate) kube_version: Option<String>,
    pub(crate) api_versions: Vec<String>,
}

impl Release {
    pub(crate) fn new(name: String, namespace: String, chart: Chart) -> Self {
        Self {
            name,
            namespace,
            chart,
            has_defaults: true,
            values: Vec::new(),
            parameters: Vec::new(),
            kube_version: None,
            api_versions: Vec::new(),
        }
    }

    /// As [`Release::render`], with each object in the release's namespace unless it names another.
    pub(crate) fn install(self, context: &mut Context, asker: &Field) -> Result<Vec<Object>> {
        let namespace = self.namespace.clone();
        let mut objects = self.render(context, asker)?;
        for object in &mut objects {
            object.default_namespace(&namespace);
        }
        Ok(objects)
    }

    /// The objects of the release, whose fields lead back to its values, or else to `asker`.
    pub(crate) fn render(self, context: &mut Context, asker: &Field) -> Result<Vec<Object>> {
        let fault = |error: io::Error| asker.fault(error.to_string());
        let (listing, defaults) = match &self.chart {
            Chart::Local(folder) => {
                let listing = Listing::of_local(context, folder, asker)?;
                let defaults = self.chart.values(context, DEFAULTS, asker).ok().filter(|_| self.has_defaults);
                (listing, defaults.unwrap_or_default())
            }
            Chart::Pulled(folder) if !self.has_defaults => {
                (Listing::of_pulled(folder).map_err(fault)?, Vec::new())
            }
            _ => Default::default(),
        };
        if context.is_sketch() {
            return Ok(Vec::new());
        }
        let output = self.template(context, &listing).map_err(|error| {
            // A chart may well insist on a value that only the cluster has.
            let has_variables =
                self.values.iter().any(|layer| first_variable(&layer.field().value.to_string()).is_some());
            let is_whole = context.omissions.is_empty() && !has_variables;
            Omission { is_fault: is_whole || error.kind() == io::ErrorKind::NotFound, ..fault(error) }
        })?;
        let parameters = self.parameters.into_iter().map(|parameter| parameter.traced);
        let layers: Arc<[Values]> = defaults.into_iter().chain(self.values).chain(parameters).collect();
        let base = Base::Chart(asker.place(), layers);
        let mut objects = Vec::new();
        for document in Object::read_as_helm(&output, asker.place()) {
            let mut value =
                document.map_err(|error| asker.fault(format!("the chart's output, {error}")))?.value;
            let items = value.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take);
            objects.extend(
                items.unwrap_or_else(|| vec![value]).into_iter().map(|item| Object::new(item, base.clone())),
            );
        }
        objects.retain(Object::is_manifest);
        Ok(objects)
    }

    /// Each flag is one argument with its value, and names follow `--`, so nothing written can become a flag.
    fn template(&self, context: &Context, listing: &Listing) -> io::Result<String> {
        let folder = TempDir::new()?;
        let (scratch, mut helm) = (folder.path(), helm(folder.path()));
        let chart = self.lay_out(listing, scratch)?;
        // A schema can refer to any file or address.
        helm.args(["template", "--skip-tests", "--skip-schema-validation"]);
        helm.arg(format!("--namespace={}", self.namespace)).arg(format!("--api-versions={ASSUMED_API}"));
        let of_repository = &context.catalog.api_versions;
        helm.args(of_repository.iter().chain(&self.api_versions).map(|api| format!("--api-versions={api}")));
        let version = self.kube_version.as_ref().or(context.target.version.as_ref());
        helm.args(version.map(|version| format!("--kube-version={version}")));
        self.add_values(&mut helm, scratch)?;
        context.tools.programs.run_in(scratch, helm.arg("--").arg(&self.name).arg(chart))
    }

    /// Puts the chart where Helm can read it, and gives its path from `scratch`.
    fn lay_out(&self, listing: &Listing, scratch: &Path) -> io::Result<PathBuf> {
        match &self.chart {
            Chart::Pulled(folder) if self.has_defaults => return Ok(folder.clone()),
            Chart::Archive(bytes) => {
                return fs::write(scratch.join("chart.tgz"), bytes).map(|()| "./chart.tgz".into());
            }
            _ => listing.copy_to(&scratch.join("chart"))?,
        }
        if !self.has_defaults {
            fs::write(scratch.join("chart").join(DEFAULTS), "")?;
        }
        Ok("./chart".into())
    }

    fn add_values(&self, helm: &mut Command, scratch: &Path) -> io::Result<()> {
        for (index, layer) in self.values.iter().enumerate() {
            let name = format!("values-{index}.yaml");
            fs::write(scratch.join(&name), layer.field().value.to_string())?;
            helm.arg(format!("--values={name}"));
        }
        for (index, Parameter { path, value, .. }) in self.parameters.iter().enumerate() {
            helm.arg(match value {
                Assigned::Typed(value) => format!("--set={path}={value}"),
                Assigned::Text(value) => format!("--set-string={path}={value}"),
                Assigned::File(content) => {
                    fs::write(scratch.join(format!("parameter-{index}")), content)?;
                    format!("--set-file={path}=parameter-{index}")
                }
            });
        }
        Ok(())
    }
}
