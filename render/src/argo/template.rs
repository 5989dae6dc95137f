//! Fills an ApplicationSet's parameters into its strings. Helm has Go's templates and Sprig, so it runs those.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::{Captures, Regex};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::charts::helm;
use crate::context::Context;
use crate::limits::{Allowance, size_of};
use crate::object::Field;
use crate::omission::Result;
use crate::program::Programs;

static ACTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\{\{(.*?)\}\}").expect("the pattern is valid"));
/// In an action: a chain of fields, one of Argo CD's own functions, or else something to step over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let (chain, own) =
        (r"(\$\w*)?((?:\.[A-Za-z_]\w*)+)", r"(normalize|slugify(?: +\d+)?(?: +true| +false)?)\b");
    Regex::new(&format!(r#"{chain}|{own}|"(?:\\.|[^"])*"|`[^`]*`|[)$\w][.\w]*"#))
        .expect("the pattern is valid")
});

/// Argo CD's own functions, as templates to include.
const FUNCTIONS: &str = r#"
{{- define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}
{{- define "slug" }}
  {{- $slug := regexReplaceAll "[-.]+" (include "normalize" .text) "-" }}
  {{- $words := regexFind (printf "^.{1,%s}(-|$)" .length) $slug }}
  {{- and .isSmart $words | default $slug | trunc (atoi .length) | trimAll "-" }}
{{- end }}"#;
const OUTPUT: &str = r#"filled:
{{- range $set := .Files.Get "sets.json" | fromJsonArray }}{{ range until COUNT }}
- "{{ include (printf "set/templates/_%d" .) $set | b64enc }}"
{{- end }}{{ end }}"#;

pub(super) struct Templates {
    pub(super) is_go: bool,
    is_strict: bool,
}

impl Templates {
    pub(super) fn of(spec: &Field) -> Self {
        let is_strict =
            spec.get("goTemplateOptions").elements().any(|option| option.value == "missingkey=error");
        Self { is_go: spec.value["goTemplate"] == true, is_strict }
    }

    /// The value once for each set of parameters, with its strings and keys filled in.
    pub(super) fn fill(
        &self,
        context: &mut Context,
        value: &Value,
        sets: &[Value],
        asker: &Field,
    ) -> Result<Vec<Value>> {
        let mut texts = BTreeSet::new();
        map_texts(value, &mut |text| {
            texts.insert(text.to_owned());
            String::new()
        });
        let filled = if self.is_go && !texts.is_empty() {
            run_go(&context.tools.programs, &texts, sets).map_err(|error| asker.fault(error.to_string()))?
        } else {
            let pairs = sets.iter().flat_map(|set| texts.iter().map(move |text| (text, set)));
            let filled = pairs.map(|(text, set)| replace_tags(text, set, &mut context.allowance));
            filled.collect::<std::result::Result<_, _>>().map_err(|cause| asker.fault(cause))?
        };
        let mut filled = filled.into_iter();
        let mut values = Vec::new();
        for _ in sets {
            let results: HashMap<_, _> = texts.iter().map(String::as_str).zip(filled.by_ref()).collect();
            if let Some((text, _)) =
                results.iter().find(|(_, result)| self.is_strict && result.contains("<no value>"))
            {
                return Err(asker.fault(format!("a parameter is missing in {}", text.trim())));
            }
            let mut spent = context.allowance.spend(size_of(value));
            values.push(map_texts(value, &mut |text| {
                let result = results.get(text).map_or(text, String::as_str);
                spent = spent.clone().and_then(|()| context.allowance.spend(result.len()));
                if spent.is_ok() { result.to_owned() } else { String::new() }
            }));
            spent.map_err(|cause| asker.fault(cause))?;
        }
        Ok(values)
    }
}

fn map_texts(value: &Value, fill: &mut impl FnMut(&str) -> String) -> Value {
    let filled = |text: &str, fill: &mut dyn FnMut(&str) -> String| {
        if text.contains("{{") { fill(text) } else { text.to_owned() }
    };
    match value {
        Value::String(text) => filled(text, fill).into(),
        Value::Array(elements) => elements.iter().map(|element| map_texts(element, fill)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (filled(key, fill), map_texts(field, fill))).collect()
        }
        _ => value.clone(),
    }
}

/// A tag that names no parameter stays.
fn replace_tags(text: &str, set: &Value, allowance: &mut Allowance) -> std::result::Result<String, String> {
    let value = |tag: &Captures| set[tag[1].trim()].as_str();
    allowance.spend(ACTION.captures_iter(text).filter_map(|tag| value(&tag)).map(str::len).sum())?;
    Ok(ACTION.replace_all(text, |tag: &Captures| value(tag).unwrap_or(&tag[0]).to_owned()).into_owned())
}

/// Each text for the first set, then each for the second, and so on.
fn run_go(programs: &Programs, texts: &BTreeSet<String>, sets: &[Value]) -> io::Result<Vec<String>> {
    let scratch = TempDir::new()?;
    let (chart, mut functions) = (scratch.path().join("set"), BTreeSet::from([FUNCTIONS.to_owned()]));
    fs::create_dir_all(chart.join("templates"))?;
    for (index, text) in texts.iter().enumerate() {
        fs::write(chart.join(format!("templates/_{index}")), for_helm(text, &mut functions))?;
    }
    fs::write(chart.join("templates/_functions"), functions.into_iter().collect::<String>())?;
    fs::write(chart.join("templates/output.yaml"), OUTPUT.replace("COUNT", &texts.len().to_string()))?;
    fs::write(chart.join("sets.json"), json!(sets).to_string())?;
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: set, version: 1.0.0}")?;
    let output = programs.run_in(scratch.path(), helm(scratch.path()).args(["template", "./set"]))?;
    let encoded = output.lines().filter_map(|line| line.strip_prefix("- "));
    let decode = |line: &str| STANDARD.decode(line.trim_matches('"')).map_err(io::Error::other);
    encoded.map(|line| Ok(String::from_utf8_lossy(&decode(line)?).into_owned())).collect()
}

/// Helm lacks two of Argo CD's functions. It also fails on `.a.b` where `a` is missing, though not on `(.a).b`.
fn for_helm(text: &str, functions: &mut BTreeSet<String>) -> String {
    let mut translate = |token: &Captures| {
        if let Some(fields) = token.get(2) {
            let (variable, fields) = (token.get(1).map_or("", |name| name.as_str()), &fields.as_str()[1..]);
            return format!(
                "{}{variable}.{}",
                "(".repeat(fields.matches('.').count()),
                fields.replace('.', ").")
            );
        }
        let Some(call) = token.get(3).map(|call| call.as_str()) else { return token[0].to_owned() };
        if let Some(arguments) = call.strip_prefix("slugify") {
            let length = arguments.split_whitespace().find(|word| word.parse::<u8>().is_ok()).unwrap_or("50");
            let options =
                format!(r#"dict "text" . "length" "{length}" "isSmart" {}"#, !call.ends_with("false"));
            functions.insert(format!(
                r#"{{{{ define "{call}" }}}}{{{{ include "slug" ({options}) }}}}{{{{ end }}}}"#
            ));
        }
        format!("include \"{call}\"")
    };
    ACTION
        .replace_all(text, |action: &Captures| TOKEN.replace_all(&action[0], &mut translate).into_owned())
        .into_owned()
}
