//! The HelmChart of k3s and RKE2.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::catalog::{Reference, datum};
use crate::charts::Remote;
use crate::context::Context;
use crate::helm::{Chart, Parameter, Release};
use crate::object::{Field, Object, Values, scalar};
use crate::omission::Result;

pub(crate) fn render(context: &mut Context, object: &Object) -> Result<Vec<Object>> {
    let (spec, name) = (object.root().get("spec"), object.root().get("metadata").get("name"));
    let own = object.namespace().unwrap_or(&context.target.namespace);
    let namespace = spec.get("targetNamespace").optional()?.unwrap_or_else(|| own.to_owned());
    let mut release = Release::new(name.required()?, namespace, chart(context, &spec)?);
    let configuration = context.get(Reference {
        kind: "HelmChartConfig",
        namespace: object.namespace(),
        name: object.name(),
    });
    for holder in [Some(object), configuration].into_iter().flatten() {
        release.values.extend(values(context, &holder.root().get("spec"))?);
    }
    for (path, field) in spec.get("set").entries() {
        let text = scalar(field.value).unwrap_or_default();
        let is_typed =
            field.value.is_number() || ["true", "false", "null"].contains(&text.to_lowercase().as_str());
        release.parameters.push(Parameter::new(path, &text, !is_typed, &field));
    }
    release.install(context, &name)
}

fn chart(context: &Context, spec: &Field) -> Result<Chart> {
    let (content, field) = (spec.get("chartContent"), spec.get("chart"));
    if let Some(text) = content.text() {
        let bytes = STANDARD.decode(text.replace(char::is_whitespace, ""));
        return bytes.map(Chart::Archive).map_err(|_| content.fault("chartContent is not base64"));
    }
    let (name, version) = (field.required()?, spec.get("version").optional()?);
    let is_plain_http = spec.value["plainHTTP"] == true;
    let remote = match spec.get("repo").optional()? {
        _ if name.contains("%{") => return Err(field.gap(format!("only the cluster has the chart {name}"))),
        _ if name.contains("://") => Remote::at(name, version, is_plain_http),
        Some(url) => Remote::in_repository(&url, &name, version, is_plain_http),
        None => return Err(field.gap(format!("only the cluster knows the repository of the chart {name}"))),
    };
    Chart::pull(context, &remote, &field)
}

fn values(context: &mut Context, spec: &Field) -> Result<Vec<Values>> {
    let mut values = [spec.get("valuesContent").values()?, spec.get("values").values()?].concat();
    for secret in spec.get("valuesSecrets").elements() {
        let reference = Reference { kind: "Secret", ..Reference::at(&secret) };
        for key in secret.get("keys").elements().filter_map(|key| key.text()) {
            match datum(context.get(reference), key) {
                Ok((field, text)) => values.extend(field.documents(&text)?.into_iter().map(Values::whole)),
                Err(why) => {
                    let cause = format!("{key} of {reference} {why}");
                    context.omissions.push(secret.gap(&cause));
                    values.push(Values::lacking(cause, &secret));
                }
            }
        }
    }
    Ok(values)
}
