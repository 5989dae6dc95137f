//! JSON text, compressed. A workload's is too short to repeat itself, so it refers to the words that most of them have.

use lz4_flex::block::{
    compress_prepend_size_with_dict, decompress_size_prepended_with_dict, uncompressed_size,
};
use serde_json::Value;

/// The kept fields as the API server fills them in, with their keys in order. Only the size hangs on these.
const USUAL_WORDS: &str = concat!(
    r#"{"apiVersion":"batch/v1","kind":"CronJob","spec":{"concurrencyPolicy":"Allow","jobTemplate":{"spec":{"#,
    r#""completions":1,"parallelism":1,"schedule":"","suspend":false,"activeDeadlineSeconds":"kind":"DaemonSet","#,
    r#""kind":"StatefulSet","podManagementPolicy":"OrderedReady","updateStrategy":{"volumeClaimTemplates":[{"#,
    r#""accessModes":["ReadWriteOnce"],"storage":"Gi"}},"storageClassName":"volumeMounts":[{"mountPath":"/"#,
    r#""volumes":[{"name":"","persistentVolumeClaim":{"claimName":"hostPath":{"path":"/"initContainers":[{"name":""#,
    r#""app.kubernetes.io/component":"","app.kubernetes.io/instance":"","app.kubernetes.io/managed-by":"Helm","#,
    r#""app.kubernetes.io/name":"","app.kubernetes.io/version":"","helm.sh/chart":"yunikorn.apache.org/queue":"root."#,
    r#""topologySpreadConstraints":[{"maxSkew":1,"whenUnsatisfiable":"DoNotSchedule""priorityClassName":""#,
    r#""preferredDuringSchedulingIgnoredDuringExecution":[{"podAffinityTerm":{"weight":100"serviceAccountName":""#,
    r#"{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"labels":{"app":""},"name":"","namespace":""},"spec":{"#,
    r#""progressDeadlineSeconds":600,"replicas":1,"selector":{"matchLabels":{"app":""}},"strategy":{"rollingUpdate":{"#,
    r#""maxSurge":"25%","maxUnavailable":"25%"},"type":"RollingUpdate"},"template":{"metadata":{"labels":{"app":""}},"#,
    r#""spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"#,
    r#""matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":[""]}]}]}},"#,
    r#""podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":{"matchLabels":{"app":""}},"#,
    r#""topologyKey":"kubernetes.io/hostname"}]}},"containers":[{"name":"","ports":[{"containerPort":80,"#,
    r#""protocol":"TCP"}],"resources":{"limits":{"memory":"Gi","nvidia.com/gpu":"1"},"requests":{"cpu":"00m","#,
    r#""memory":"Mi"}}}],"nodeSelector":{"kubernetes.io/os":"linux"},"schedulerName":"default-scheduler","#,
    r#""tolerations":[{"effect":"NoSchedule","key":"","operator":"Equal","value":""}]}}}}"#,
);

#[derive(PartialEq)]
pub(super) struct Packed(Box<[u8]>);

impl Packed {
    pub(super) fn of(value: &Value) -> Self {
        Self(compress_prepend_size_with_dict(value.to_string().as_bytes(), USUAL_WORDS.as_bytes())[..].into())
    }

    pub(super) fn unpacked(&self) -> Vec<u8> {
        decompress_size_prepended_with_dict(&self.0, USUAL_WORDS.as_bytes()).expect("it was packed here")
    }

    /// In bytes, once unpacked.
    pub(super) fn len(&self) -> usize {
        uncompressed_size(&self.0).map_or(0, |(size, _)| size)
    }
}
