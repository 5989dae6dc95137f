//! The Spark operator's applications. Their pods are put together from Spark's settings.

mod gang;
mod pods;
mod settings;

use placegate_k8s::{FieldError, Meta, OwnerReference, key_path, path};
use serde_json::Value;

use self::settings::{Role, Settings};
use crate::adapter::{Adapter, Input};
use crate::keep::is_kept_annotation;
use crate::kind::Kind;
use crate::workload::{Hold, Lifetime, Runs, Schedule, Workload};

const NAME_LABEL: &str = "sparkoperator.k8s.io/app-name";
const ROLE_LABEL: &str = "spark-role";

const APPLICATION_FIELDS: &str = "type mode suspend managedBy nodeSelector memoryOverheadFactor batchScheduler \
    batchSchedulerOptions.queue dynamicAllocation volumes.name volumes.hostPath.path \
    volumes.persistentVolumeClaim.claimName volumes.ephemeral";
const ROLE_FIELDS: &str = "cores coreRequest coreLimit memory memoryOverhead memoryLimit gpu instances labels affinity \
    tolerations nodeSelector schedulerName priorityClassName hostNetwork serviceAccount volumeMounts.name \
    volumeMounts.subPath sidecars.name sidecars.resources sidecars.ports initContainers.name \
    initContainers.resources initContainers.restartPolicy";

pub(crate) struct SparkApplication;
pub(crate) struct ScheduledSparkApplication;

impl Adapter for SparkApplication {
    fn kept(&self, object: &Value) -> String {
        kept(object, "spec")
    }

    fn read<'a>(&self, input: Input<'a, '_>, workload: &mut Workload<'a>) -> Result<(), FieldError> {
        workload.lifetime = Lifetime::Run;
        read(input.object, "spec", workload)?;
        let name = workload.meta.name_or_stem();
        for set in &mut workload.pod_sets {
            set.add_label(NAME_LABEL, name, "metadata.name");
        }
        Ok(())
    }

    fn has_operator(&self) -> bool {
        true
    }

    fn pod_maker(&self, object: &Value) -> Option<String> {
        let driver = Settings { object, at: "spec", role: Role::Driver };
        (!driver.is_client_mode() && !self.has_ended(object)).then(|| driver.service_account())
    }

    /// The driver's pod owns the executors.
    fn indirect_owner(&self, made: &Meta) -> Option<OwnerReference> {
        made.controller().filter(|owner| owner.kind() == Kind::Pod.name())?;
        made.labels.value(ROLE_LABEL).filter(|role| *role == Role::Executor.name())?;
        Some(Kind::SparkApplication.reference_to(made.labels.value(NAME_LABEL)?))
    }

    fn has_ended(&self, object: &Value) -> bool {
        matches!(object["status"]["applicationState"]["state"].as_str(), Some("COMPLETED" | "FAILED"))
    }
}

impl Adapter for ScheduledSparkApplication {
    fn kept(&self, object: &Value) -> String {
        kept(object, "spec.template")
    }

    fn read<'a>(&self, input: Input<'a, '_>, workload: &mut Workload<'a>) -> Result<(), FieldError> {
        workload.lifetime =
            Lifetime::Scheduled(Schedule { deadline: None, is_deadline_derived: false, deadline_path: None });
        read(input.object, "spec.template", workload)
    }

    fn has_operator(&self) -> bool {
        true
    }

    fn makes(&self) -> &'static [Kind] {
        &[Kind::SparkApplication]
    }

    /// The operator does not mark this reference as the controller's.
    fn indirect_owner(&self, made: &Meta) -> Option<OwnerReference> {
        let api = Kind::ScheduledSparkApplication.api();
        let is_it = |owner: &&OwnerReference| owner.kind() == api.kind && owner.group() == api.group;
        made.owner_references.iter().find(is_it).filter(|_| made.controller().is_none()).cloned()
    }
}

/// Settings and annotations can hold passwords, so each one that is read is named.
fn kept(object: &Value, at: &str) -> String {
    let keys = |map: String, is_read: fn(&str) -> bool| {
        let keys = path::get(object, &map).as_object().into_iter().flat_map(serde_json::Map::keys);
        keys.filter(|key| is_read(key)).map(|key| key_path(&map, key)).collect::<Vec<_>>()
    };
    let mut kept: Vec<_> = APPLICATION_FIELDS.split_whitespace().map(|field| path::join(at, field)).collect();
    kept.extend(keys(key_path(at, "sparkConf"), settings::is_read));
    for role in [Role::Driver, Role::Executor] {
        let at = key_path(at, role.name());
        kept.extend(ROLE_FIELDS.split_whitespace().map(|field| path::join(&at, field)));
        kept.extend(keys(key_path(&at, "annotations"), is_kept_annotation));
    }
    kept.join(" ")
}

fn read<'a>(object: &'a Value, at: &str, workload: &mut Workload<'a>) -> Result<(), FieldError> {
    let [driver, executor] = [Role::Driver, Role::Executor].map(|role| Settings { object, at, role });
    workload.hold = Hold::read(path::get(object, at), "sparkoperator.k8s.io/");
    // In client mode the driver runs inside the operator.
    if !driver.is_client_mode() {
        // The file can name the queue, which the executors then follow.
        if let Some(file) = driver.template_file() {
            workload
                .unread
                .push(format!("its pods, since {} keeps the driver's template in a file", file.path));
            return Ok(());
        }
        let mut set = pods::read(driver, &mut workload.unread)?;
        set.runs = Runs::Together;
        workload.pod_sets.push(set);
    }
    let mut executors = pods::read(executor, &mut workload.unread)?;
    executor.count(&mut executors, &mut workload.unread);
    workload.pod_sets.push(executors);
    // The operator reserves room for executors whether or not any will come.
    gang::mark([driver, executor], &mut workload.pod_sets)?;
    if driver.is_driver_only() {
        workload.pod_sets.pop();
    } else if let Some(file) = executor.template_file() {
        workload.unread.push(format!("the executors, since {} keeps their template in a file", file.path));
        workload.pod_sets.pop();
    }
    Ok(())
}
