//! Generated clusters of any size, on which every rule has work to do and nothing is refused.

use serde_json::{Value, json};

use crate::{cron_job, deployment, documents, fleet, merged, node};

/// The account of the ReplicaSet controller.
pub const CONTROLLER: &str = "system:serviceaccount:kube-system:replicaset-controller";
/// Each replica's distance from its workload's first node. These keep to its pool, and out of the zone that it shuns.
const STEPS: [u32; 10] = [4, 8, 12, 16, 24, 28, 32, 36, 44, 48];

/// The size of a cluster.
#[derive(Clone, Copy)]
pub struct Site {
    /// No two have the same memory, and twenty share a rack.
    pub nodes: u32,
    /// Every third has a disruption budget.
    pub workloads: u32,
    /// Each has a namespace, a quota, a queue and an entry in the policy.
    pub teams: u32,
    /// The pods of each workload, up to ten.
    pub pods: u32,
    /// The old ReplicaSets of each workload.
    pub history: u32,
}

impl Site {
    /// Thirty pods to a node, which leave one of its four cores free. The first workload's pods need two, and wait.
    pub fn running(nodes: u32) -> Self {
        Self { nodes, workloads: 3 * nodes, teams: nodes.div_ceil(10), pods: 10, history: 10 }
    }

    /// The spec of a policy with every rule on.
    pub fn policy(self) -> Value {
        let member = |team: String| {
            let queue = format!("root.{team}");
            json!({"match": {"namespaces": [team]}, "defaultQueue": queue, "allowedQueues": [queue]})
        };
        json!({
            "rules": {"soft-placement": "enforce"},
            "priority": [
                {"className": "critical", "reserved": true, "match": {"namespaces": ["auth"]}},
                {"className": "data", "match": {"podSelector": {"matchLabels": {"tier": "data"}}}},
                {"className": "standard"},
            ],
            "yunikorn": {"requireResources": true, "members": self.team_names().map(member).collect::<Value>()},
            "placement": {
                "datasets": [{"name": "media", "node": "node-0", "path": "/srv/media"}],
                "addressPools": [{"name": "lan", "nodeSelector": {"pool": "pool-0"}}],
                "pins": [{"match": {"names": ["gateway"]}, "node": "node-1", "reason": "holds the uplink"}],
            },
        })
    }

    /// Namespaces, quotas, priority classes and YuniKorn's queues, in an order that an API server accepts.
    pub fn foundations(self) -> Vec<Value> {
        let limits = json!({"max": {"vcore": "4000", "memory": "8000Gi"}, "guaranteed": {"vcore": "3000"}});
        let queues: Value =
            self.team_names().map(|name| json!({"name": name, "resources": limits})).collect();
        let config = json!({"partitions": [{
            "name": "default", "placementrules": [{"name": "provided"}],
            "queues": [{"name": "root", "submitacl": "*", "queues": queues}],
        }]});
        let config_map = json!({
            "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "yunikorn-configs", "namespace": "yunikorn"},
            "data": {"queues.yaml": placegate_yaml::to_string(&config)},
        });
        let namespace = |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        let namespaces = self.team_names().chain(["yunikorn".to_owned()]).map(namespace);
        let quota = |team| {
            json!({
                "apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "compute", "namespace": team},
                "spec": {"hard": {"requests.cpu": "4000", "requests.memory": "8000Gi"}},
            })
        };
        namespaces
            .chain(self.team_names().map(quota))
            .chain(documents(&fleet::read("priority-classes.yaml")))
            .chain([config_map])
            .collect()
    }

    /// Everything but workloads.
    pub fn infrastructure(self) -> Vec<Value> {
        self.foundations().into_iter().chain((0..self.nodes).map(machine)).collect()
    }

    /// A Deployment of about 1.5 kB, as a person writes it.
    pub fn deployment(self, number: u32) -> Value {
        let name = format!("app-{number}");
        let own = json!({"matchLabels": {"app": name}});
        let zones =
            json!({"key": "topology.kubernetes.io/zone", "operator": "NotIn", "values": [zone(number)]});
        let spec = json!({
            "nodeSelector": {"pool": format!("pool-{}", number % 4)},
            "tolerations": [{"key": "dedicated", "operator": "Equal", "value": format!("group-{}", number % 3)}],
            "affinity": {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {
                    "nodeSelectorTerms": [{"matchExpressions": [zones]}],
                }},
                "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
                    {"topologyKey": "kubernetes.io/hostname", "labelSelector": own},
                ]},
            },
            "containers": [container("main", number, 4)],
        });
        let namespace = format!("team-{}", number % self.teams);
        merged(
            deployment(&name, 2),
            json!({"metadata": {"namespace": namespace}, "spec": {"template": {"spec": spec}}}),
        )
    }

    /// A Deployment with its budget, ReplicaSets and pods. `store` gives an object back with a UID.
    pub fn add_workload(self, number: u32, mut store: impl FnMut(Value) -> Value) {
        let mut workload = merged(self.deployment(number), json!({"spec": {"replicas": self.pods}}));
        let requests = json!({"cpu": if number == 0 { "2" } else { "100m" }, "memory": "128Mi"});
        workload["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"] = requests;
        let workload = store(workload);
        if (number / self.teams).is_multiple_of(3) {
            store(budget(&workload));
        }
        for revision in 0..self.history {
            store(merged(revision_of(&workload, &format!("old{revision}")), "spec: {replicas: 0}"));
        }
        let owner = store(replica_set(&workload));
        let team = workload["metadata"]["namespace"].as_str().unwrap_or_default();
        let labels = json!({
            "yunikorn.apache.org/app-id": format!("{team}-app-{number}"), "yunikorn.apache.org/queue": format!("root.{team}"),
        });
        for (replica, step) in (0..self.pods).zip(STEPS) {
            let spec = json!({
                "nodeName": (number > 0).then(|| format!("node-{}", (number + step) % self.nodes)),
                "containers": owner["spec"]["template"]["spec"]["containers"],
                "schedulerName": "yunikorn", "priorityClassName": "standard",
            });
            store(merged(
                pod(&owner, number * 10 + replica),
                json!({"metadata": {"labels": labels}, "spec": spec}),
            ));
        }
    }

    /// All of it, as a file of facts would list it.
    pub fn objects(self) -> Vec<Value> {
        let mut objects = self.infrastructure();
        for number in 0..self.workloads {
            self.add_workload(number, |mut object| {
                object["metadata"]["uid"] = format!("uid-{}", objects.len()).into();
                objects.push(object.clone());
                object
            });
        }
        objects
    }

    /// A yearly CronJob.
    pub fn cron_job(self, number: u32) -> Value {
        let spec = json!({"containers": [container("main", number, 4)]});
        let namespace = format!("team-{}", number % self.teams);
        let own = json!({"metadata": {"namespace": namespace}, "spec": {"jobTemplate": {"spec": {"template": {"spec": spec}}}}});
        merged(cron_job(&format!("job-{number}")), own)
    }

    fn team_names(self) -> impl Iterator<Item = String> {
        (0..self.teams).map(|team| format!("team-{team}"))
    }
}

fn zone(number: u32) -> String {
    format!("zone-{}", number % 5)
}

/// A node with the labels and the list of images that a kubelet reports.
pub fn machine(number: u32) -> Value {
    let (pool, zone, rack) = (format!("pool-{}", number % 4), zone(number), format!("rack-{}", number / 20));
    let labels = [
        ("pool", pool.as_str()),
        ("topology.kubernetes.io/zone", &zone),
        ("topology.kubernetes.io/region", "north"),
        ("example.com/rack", &rack),
        ("kubernetes.io/arch", "amd64"),
        ("node.kubernetes.io/instance-type", "standard-4"),
    ];
    let image = |index: u32| {
        let names = [format!("registry.example/image-{index}@sha256:{:064x}", number + index)];
        json!({"names": names, "sizeBytes": 50_000_000 + index})
    };
    let taints = number.is_multiple_of(7).then(
        || json!([{"key": "dedicated", "value": format!("group-{}", number % 3), "effect": "NoSchedule"}]),
    );
    let memory = json!({"memory": format!("{}Ki", 8_130_000 + 4 * number)});
    let status =
        json!({"images": (0..30).map(image).collect::<Value>(), "capacity": memory, "allocatable": memory});
    let own = json!({"spec": {"taints": taints}, "status": status});
    merged(node(&format!("node-{number}"), &labels), own)
}

fn container(name: &str, number: u32, variables: u32) -> Value {
    let port = if name == "main" { 8080 } else { 9090 };
    let variable = |index| json!({"name": format!("SETTING_{index}"), "value": format!("https://service-{index}.example/{number}")});
    json!({
        "name": name, "image": format!("registry.example/{name}:1.{number}"),
        "args": ["--config=/etc/app.toml", "--log-format=json"],
        "env": (0..variables).map(variable).collect::<Value>(),
        "ports": [{"containerPort": port, "protocol": "TCP"}],
        "readinessProbe": {"httpGet": {"path": "/ready", "port": port}, "periodSeconds": 5},
        "resources": {"requests": {"cpu": format!("{}m", 50 + number % 997), "memory": format!("{}Mi", 64 + number % 991)}},
        "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
    })
}

/// The ReplicaSet that the controller makes for a Deployment which has a UID.
pub fn replica_set(deployment: &Value) -> Value {
    revision_of(deployment, "6d4f9c7b58")
}

/// A disruption budget for a Deployment.
pub fn budget(deployment: &Value) -> Value {
    let metadata = &deployment["metadata"];
    json!({
        "apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
        "metadata": {"name": metadata["name"], "namespace": metadata["namespace"]},
        "spec": {"maxUnavailable": 1, "selector": deployment["spec"]["selector"]},
    })
}

fn revision_of(deployment: &Value, hash: &str) -> Value {
    let (metadata, revision) = (&deployment["metadata"], json!({"pod-template-hash": hash}));
    let name = format!("{}-{hash}", metadata["name"].as_str().unwrap_or_default());
    let spec = json!({"strategy": null, "revisionHistoryLimit": null, "progressDeadlineSeconds": null,
        "selector": {"matchLabels": revision}, "template": {"metadata": {"labels": revision}}});
    json!({
        "apiVersion": "apps/v1", "kind": "ReplicaSet", "spec": merged(&deployment["spec"], spec),
        "metadata": {"name": name, "namespace": metadata["namespace"], "ownerReferences": owned_by(deployment)},
    })
}

/// A pod of about 6 kB from a ReplicaSet. No two numbers ask for the same resources.
pub fn pod(replica_set: &Value, number: u32) -> Value {
    let own = json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": format!("pod-{number}"), "namespace": replica_set["metadata"]["namespace"]},
        "spec": {"containers": [container("main", number, 45), container("agent", number / 997, 25)]},
    });
    let mut pod = merged(&replica_set["spec"]["template"], own);
    if !replica_set["metadata"]["uid"].is_null() {
        pod["metadata"]["ownerReferences"] = owned_by(replica_set);
    }
    pod
}

fn owned_by(owner: &Value) -> Value {
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    json!([{"apiVersion": "apps/v1", "kind": owner["kind"], "name": name, "uid": uid, "controller": true}])
}

/// A YAML stream of JSON documents, which is quick to write.
pub fn stream(objects: &[Value]) -> String {
    objects.iter().map(Value::to_string).collect::<Vec<_>>().join("\n---\n")
}
