//! The codes of findings. They are part of the public contract: add freely, never rename.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! codes {
    ($($(#[doc = $detail:literal])* $variant:ident = $text:literal: $summary:literal => $cure:literal,)*) => {
        /// What kind of thing was found. `E_` codes can refuse, and `W_` codes only if the policy's `refuse` lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The stable name, such as `E_ACME_REPLICAS`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// One sentence on what it means.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary,)*
                }
            }

            /// The summary, and then when it is given and why it matters.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($summary $(, $detail)*),)*
                }
            }

            /// What usually cures it. A finding's own help is more exact.
            pub fn cure(self) -> &'static str {
                match self {
                    $(Self::$variant => $cure,)*
                }
            }
        }
    };
}

// A comment above a code continues its summary, in `placegate explain CODE` and in the manual.
codes! {
    /// Its entry of `yunikorn.members` does not allow that queue, or it matches no entry.
    QueueForbidden = "E_QUEUE_FORBIDDEN": "The pod would land in a queue that the policy does not let it use."
        => "Name one of your team's `allowedQueues` in the policy, or have this queue added to them.",
    /// No placement rule applies, a name is invalid, or a gang goes to a queue that sorts by `fair`.
    QueueRejected = "E_QUEUE_REJECTED": "YuniKorn would reject the application."
        => "Name a queue that YuniKorn's placement rules accept, or correct the name that the finding shows.",
    /// If a queue is missing, is a parent or is closed to the user, YuniKorn silently tries its next placement
    /// rule, and then `root.default`. The code is also given when a pod's labels and annotations name different
    /// queues.
    QueueMismatch = "E_QUEUE_MISMATCH": "The pod names one queue and would land in another."
        => "Name an existing leaf queue that your user may submit to, and name it in one place only.",
    /// YuniKorn would accept it and leave it Pending for ever. The limit can be the maximum of the queue or of a
    /// parent, a child template, the namespace's quota annotation, or a limit on a user or a group. Pods that must
    /// run together are added up, and a resize is checked too.
    QueueQuota = "E_QUEUE_QUOTA": "The pod, or its gang, can never fit its queue."
        => "Lower the requests or the size of the gang, or use a queue with a higher maximum.",
    /// It names another scheduler, a `nodeName`, or someone else's user or group, or an update changes its queue or
    /// application id, or someone other than a scheduler binds it. Under `yunikorn.members`, a team also may not
    /// have a DaemonSet that sets `nodeName`, requests a device, could evict another queue's guaranteed pods, or
    /// runs outside YuniKorn with a class above zero that the policy does not give it. Nor may a pod name a
    /// DaemonSet as an owner that did not make it, or set `NVIDIA_VISIBLE_DEVICES` and request no GPU. In a queue
    /// that limits users, a ReplicationController, a pod labelled `app: yunikorn` and a template whose user is
    /// removed are refused if they have no user.
    QueueBypass = "E_QUEUE_BYPASS": "The pod would get around YuniKorn or its access rules."
        => "Remove the field that the finding points at, such as a scheduler name, a node name, a user or a changed queue.",
    /// Such a pod is never sent to YuniKorn, unless the policy says `yunikorn.resourceClaims: true`. Under the
    /// default scheduler it runs outside every queue.
    QueueClaims = "E_QUEUE_CLAIMS": "The pod has resource claims, on which YuniKorn 1.9 crashes."
        => "Give the workload an exception for this code, which runs it under the default scheduler.",
    /// YuniKorn lets any pod with the id of an existing application join it, with no ACL check. An id that looks
    /// like one generated for another namespace is refused too.
    QueueAppConflict = "E_QUEUE_APP_CONFLICT": "The application id belongs to another namespace, queue or user."
        => "Use another application id, or leave it out so that one is derived.",
    QueueConfigInvalid = "E_QUEUE_CONFIG_INVALID": "YuniKorn would refuse this queue configuration, or fail to load it."
        => "Correct the setting that the finding names.",
    /// `cpu: 4` limits nothing, since the key is `vcore`, and a `max` of only zeros is discarded. A misspelt value
    /// of a property, or a `preemption.delay` with no unit, gives the default. `type: Deny` in a filter allows. An
    /// ACL drops an entry with a colon, a group with a dot, and `*` in a list, and a filter drops a regex in a list
    /// of several entries. `limits` under a queue name with capitals, and `resources` on a nested `root`, are
    /// ignored. A `tag` rule on a pod label never matches. A creating `fixed` rule such as `rooted`, or the rule
    /// `test`, crashes on placement. With no partition named `default`, every pod is rejected. `bypassAuth` lets a
    /// pod name any user, though placegate still checks that name. A new child template or namespace quota does not
    /// reach a dynamic queue that is in use.
    QueueConfigTrap = "W_QUEUE_CONFIG_TRAP": "YuniKorn loads this queue setting, but it does not do what it seems to say."
        => "Rewrite the setting as the finding suggests.",
    QueueIgnored = "W_QUEUE_IGNORED": "A queue is named on the workload itself, where YuniKorn does not look."
        => "Move the label to the pod template.",
    /// No placement rule can create it either. You get this when you apply the policy or the configuration.
    QueueMissing = "W_QUEUE_MISSING": "The queue configuration lacks a queue that the policy names."
        => "Add the queue to YuniKorn's configuration, or correct its name in the policy.",
    /// `requireResources`, `requireLimits` or `requireWith` asks for them, since a queue's limits count only what
    /// is requested. LimitRange defaults and pod-level resources count, a limit counts as a request, and zero does
    /// not count. `check` reports this only if it knows the namespace's LimitRanges, from a snapshot or `--live`.
    ResourcesMissing = "E_RESOURCES_MISSING": "A container lacks requests or limits that the policy requires."
        => "Give the container those requests or limits, or give its namespace a LimitRange with defaults.",
    /// A spread also counts other workloads, or a scoped spread would stall since a zone or node with an old pod
    /// has no room for a new one. Or the term already has the key in its selector or `mismatchLabelKeys`, or the
    /// terms could need over 128 copies. Or `placegate.io/across` is not `node`, is not on the pod template, or is
    /// on a pod with no labels.
    TermNotScoped = "W_TERM_NOT_SCOPED": "An anti-affinity term or spread constraint cannot be limited to one revision, so old pods can block a rollout."
        => "Narrow the term's selector, if it is meant for this workload alone, or correct what the finding names.",
    /// At 10 seconds or less, it can pass before the controller notices that a run is due.
    DeadlineTooShort = "W_DEADLINE_TOO_SHORT": "The start deadline is so short that runs can be missed."
        => "Raise `startingDeadlineSeconds` above 10, or remove it.",
    PriorityReserved = "E_PRIORITY_RESERVED": "The priority class is reserved for other workloads."
        => "Remove `priorityClassName`, or add the workload to the class's entry in the policy.",
    /// The gate does not set such a class, since the API server would refuse the pod. Without a cluster, `check`
    /// reports this only if its input or facts have at least one PriorityClass.
    PriorityClassMissing = "W_PRIORITY_CLASS_MISSING": "The priority class does not exist."
        => "Create the PriorityClass, or correct its name.",
    /// Each copy has its own account, certificate file and pending challenges, so the authority's challenge often
    /// reaches a copy that does not know it. The copies also order the same certificates, and use up the weekly
    /// allowance for duplicates. A shared volume does not help Traefik, which takes no locks.
    AcmeReplicas = "E_ACME_REPLICAS": "A proxy that gets its own certificates by ACME would have more than one replica."
        => "Run one replica, move the certificates to cert-manager, or give Caddy shared storage.",
    /// So would an Argo `experiment` step, or a Knative Service with routes to two revisions. Knative's brief
    /// overlap of two revisions in a rollout is not reported.
    AcmeSurge = "W_ACME_SURGE": "A rollout would briefly run two copies of an ACME proxy."
        => "Use `maxSurge: 0` with `maxUnavailable: 1`.",
    /// They are in an emptyDir, an ephemeral volume or the container itself.
    AcmeStorage = "W_ACME_STORAGE": "An ACME proxy loses its certificates when it restarts."
        => "Mount a PersistentVolumeClaim where the proxy stores its certificates.",
    /// This holds even with the nodes empty. The API server would accept the workload, and its pods would stay
    /// Pending.
    PlacementUnsatisfiable = "E_PLACEMENT_UNSATISFIABLE": "No node can take the pod, or there is no room for all replicas."
        => "Correct or widen the field that the finding names, or lower the replicas. `placegate explain` shows which constraint removes which node.",
    /// The eligible nodes are NotReady, cordoned or tainted for now, or report none of a device. It is also given
    /// in place of a refusal where the lack is not proven, as when an autoscaler may add nodes. Under Kueue, it
    /// says that no node suits the first flavor that has the quota, which Kueue takes all the same.
    PlacementUnavailable = "W_PLACEMENT_UNAVAILABLE": "The pods must wait for nodes that are not available now."
        => "Wait for those nodes to return, or let the pods use other nodes.",
    PreferenceUnmatched = "W_PREFERENCE_UNMATCHED": "No node can match a preference, so the scheduler ignores it."
        => "Correct the label in the preference, or remove the preference.",
    /// A dataset, an address pool or a bound volume ties the pod elsewhere, or the pod asks for another
    /// `kubernetes.io/arch` or `kubernetes.io/os` than the node has.
    PinBlocked = "W_PIN_BLOCKED": "The policy pins the pod to a node that does not have its data, so the pin is not applied."
        => "Move the data, or remove the pin from the policy.",
    /// Most often it may take no pod away before it has added one, and that extra pod cannot start. What is in its
    /// way can be CPU, memory, a device, a host port, a ResourceQuota, an anti-affinity term or spread that is not
    /// scoped to the revision, or a claim that it cannot share. A DaemonSet with `maxSurge` needs room for two pods
    /// on a node. A Flagger Canary, and an Argo Rollout with `blueGreen`, `trafficRouting` or required
    /// `antiAffinity`, need up to twice the room. Pods that are missing can use up `maxUnavailable`.
    /// A StatefulSet waits for a pod that is not ready. Pods that
    /// started before placegate was installed repel every revision, so delete them one at a time first.
    RolloutStalls = "W_ROLLOUT_STALLS": "The next rollout cannot make progress."
        => "Let an old pod stop first, with `maxUnavailable: 1` or a DaemonSet's `maxSurge: 0`, or make room for the extra pods. Delete by hand a pod that blocks the way.",
    /// That holds for an autoscaler too. KEDA tries to, and from Kubernetes 1.37 a HorizontalPodAutoscaler can.
    /// `why` gives this code for any parked workload.
    Parked = "E_PARKED": "A parked workload cannot be scaled up."
        => "Remove the annotation that parks it.",
    SoftPlacement = "E_SOFT_PLACEMENT": "The pod has a `preferred` affinity or another preference, and the policy allows only required ones."
        => "Make the preference a requirement, or remove it.",
    /// In `warn` mode it names the patch that `enforce` would make. Under `enforce`, the gate was off, the policy
    /// changed between the mutating and the validating webhook, or another webhook undid the patch.
    MutationMissing = "W_MUTATION_MISSING": "A field that placegate fills in is missing."
        => "Enforce the rule and then restart the pods or apply the workload again, or write the field yourself.",
    PolicyInvalid = "E_POLICY_INVALID": "The SchedulingPolicy is not valid."
        => "Correct the field that the finding names. `placegate schema` prints a schema for your editor.",
    QueueUnnamed = "E_QUEUE_UNNAMED": "The pod names no queue, and the policy requires it to."
        => "Add a `queue` label to the pod template.",
    /// Each pod alone does fit. It is also given for a group that has no pods for now, such as a suspended one of
    /// Ray workers, and would not fit.
    QueueTotal = "W_QUEUE_TOTAL": "All the replicas, or a rollout's extra pod, can never fit the queue at once."
        => "Lower the replicas, the requests or `maxSurge`, or raise the queue's maximum.",
    QueueSlots = "W_QUEUE_SLOTS": "Long-running workloads use up the queue's `maxapplications`, so no other application can start."
        => "Raise the queue's `maxapplications`, or use another queue.",
    /// YuniKorn starts the pods one by one if the task groups are not valid JSON, if one lacks `name`,
    /// `minResource` or a positive `minMember`, if the queue or id is not a valid label value, or if the gang is
    /// only a Kubernetes PodGroup or a Job's gang policy. It keeps its defaults if `schedulingPolicyParameters` has
    /// a wrong name or value, or a comma for a space. It keeps the placeholders until they time out if
    /// `task-group-name` names no group, and drops them if a pod requests more than its group's `minResource`, as a
    /// Spark pod with GPUs or sidecars does. It waits until the gang times out if the nodes cannot hold the groups.
    /// It makes no placeholders if an id is used again within 30 seconds, or is fixed in a CronJob.
    QueueGang = "W_QUEUE_GANG": "YuniKorn would ignore the task groups, or never start the pods that must run together."
        => "Correct the task groups as the finding says.",
    /// For example, the pod gets GPUs as MIG or DRA devices, which its queue's GPU limit does not count.
    QueueUnlimited = "W_QUEUE_UNLIMITED": "A queue limits a resource under one name, while nodes offer it or pods request it under another."
        => "Put the limit on the resource name that the nodes offer. To refuse such pods, list this code in the policy's `refuse`.",
    QueuePreemption = "W_QUEUE_PREEMPTION": "A DaemonSet or a priority class overrides a queue's guarantee."
        => "Keep DaemonSets on the default scheduler, or put a priority fence between the queues.",
    /// Kueue would leave it suspended for ever. The LocalQueue or ClusterQueue is missing or stopped, a
    /// ResourceFlavor is missing, or the queue does not select the namespace. Or the queue does not cover a
    /// resource that the pods request, or their selectors and tolerations rule out every flavor. Or the pods exceed
    /// the quota of each flavor that they can use, with all that the queue may borrow in its tree of cohorts.
    QueueInadmissible = "W_QUEUE_INADMISSIBLE": "Kueue can never admit the workload, as its queues stand."
        => "Correct the queue, name another, or ask for less.",
    /// It does so whatever the pod tolerates.
    QueueCordon = "W_QUEUE_CORDON": "Only cordoned nodes suit the pod, and YuniKorn skips those."
        => "Uncordon the node, or run this pod under the default scheduler with an exception from the `queue` rule.",
    QueueOptOut = "W_QUEUE_OPT_OUT": "The namespace is opted out of YuniKorn, and is routed to it all the same."
        => "Add the namespace to `exemptNamespaces` or to an exception, or remove the opt-out.",
    QueueStrands = "W_QUEUE_STRANDS": "A change to the queues leaves an existing workload with nowhere to run."
        => "Keep the queue, or first move the workloads that the finding names.",
    /// `audit --scheduler-url` finds this.
    QueueDrift = "W_QUEUE_DRIFT": "YuniKorn runs a pod in a different queue from the one that its configuration gives the pod."
        => "Give the workload a new application id, so that YuniKorn places it again.",
    PrioritySystem = "W_PRIORITY_SYSTEM": "The pod names a system class, which outranks the classes that the policy reserves."
        => "Use another class, or reserve the system class in the policy.",
    ExceptionExpiring = "W_EXCEPTION_EXPIRING": "An exception expires within 14 days."
        => "Correct what the exception covers before that day, or extend its `until`.",
    PolicyMatchMissing = "W_POLICY_MATCH_MISSING": "An exception, an override or a pin has no match, and so applies to everything."
        => "Give it a `match`. If it is meant for every workload, set `mode` or `rules` instead.",
    /// From `why`, it is also a refusal by a kubelet, or by a webhook that is down.
    PodRejected = "W_POD_REJECTED": "The API server will refuse the workload's pods, for a quota, a LimitRange or a missing class."
        => "Change the pod's resources or class, or the object that forbids them.",
    /// A StatefulSet has more pods than volumes, or the only possible volume is on an ineligible node. Or the pod
    /// has a `nodeName` with `WaitForFirstConsumer`, or needs a CSI driver that no node runs. Or one ReadWriteOnce
    /// claim serves pods on different nodes, or one ReadWriteOncePod claim two workloads.
    ClaimUnusable = "W_CLAIM_UNUSABLE": "A PersistentVolumeClaim is missing, can never be bound, or cannot serve all its pods."
        => "Create the claim or a volume for it, or let the pods run where the volume is.",
    DeviceUnavailable = "W_DEVICE_UNAVAILABLE": "A ResourceClaim, its template or a DeviceClass is missing, or the eligible nodes publish too few devices that suit."
        => "Create what is missing, ask for fewer or other devices, or install the driver.",
    /// A required affinity selects nothing, a workload that the pods can never join, or one with too few pods. Or
    /// workloads repel each other and do not all fit, or a DaemonSet holds the port or repels the pods everywhere.
    /// From `why`, it is also a topology spread.
    NeighbourConflict = "W_NEIGHBOUR_CONFLICT": "Other workloads keep the pods from running: a pod affinity cannot be met, or an anti-affinity or a host port is in the way."
        => "Correct the affinity or the host port, or give the workloads enough nodes.",
    /// Preemption is counted. A snapshot leaves usage out, so this needs the gate, `audit`, `why` or `check
    /// --live`.
    NoRoomNow = "W_NO_ROOM_NOW": "The pods would fit the empty nodes, but not in what the running pods leave free."
        => "Ask for less, stop something, or add a node.",
    /// It needs no running pod. A DaemonSet takes its share of each node, and so does a workload that can use no node
    /// but these pods' own. It is also given for a rollout's extra pod. The gate has the running pods, and gives
    /// `W_NO_ROOM_NOW` instead.
    NoRoomPlanned = "W_NO_ROOM_PLANNED": "The pods would fit the empty nodes, but not once all the known workloads run."
        => "Ask for less, run fewer workloads on those nodes, or add a node.",
    /// Two budgets that select one pod do the same, and so does one that allows none at an autoscaler's minimum.
    /// Whichever object is applied second gets the warning.
    DrainBlocked = "W_DRAIN_BLOCKED": "A PodDisruptionBudget never allows an eviction, so a drain of the node hangs."
        => "Give the budget `maxUnavailable: 1`, or run more replicas.",
    /// With `whenScaled: Delete`, zero replicas delete a StatefulSet's claims. Flagger would go on serving from the
    /// primary, and an analysis with no pods passes, so it would promote any image. If such a request is let
    /// through, as for a break-glass group, a StatefulSet's replicas stay as they are.
    ParkingUnsafe = "E_PARKING_UNSAFE": "Parking the workload would delete its claims, or have Flagger promote changes untried."
        => "Set `persistentVolumeClaimRetentionPolicy.whenScaled` to `Retain` before parking it. Under Flagger, suspend the Canary and scale its primary to 0 instead.",
    ParkingIgnored = "W_PARKING_IGNORED": "The annotation that parks a workload is in a place where it has no effect."
        => "Put it on a Deployment, StatefulSet, Rollout or CronJob, in the object's own metadata.",
    /// It mounts a folder above a dataset, or writes to a host path that is no dataset, and has nodes to choose
    /// from. Or a pin moves it away from such a path. Folders that every node has, such as `/etc`, `/dev`, `/run`
    /// and `/var/log`, do not count.
    HostPath = "W_HOST_PATH": "The pod may run on a node that lacks the data in its host path."
        => "Copy the data to that node, or tie the pod to its data with a dataset.",
    /// This means a pod with `spec.schedulingGroup`, or from a Job with `spec.scheduling`. Kubernetes 1.37 never
    /// schedules a pod whose priority differs from its PodGroup's.
    PriorityGroup = "W_PRIORITY_GROUP": "Pods in a pod group do not get the policy's class."
        => "Write the class on both the pods and their group.",
    PolicyNodeMissing = "W_POLICY_NODE_MISSING": "The policy names a node, or node labels, that the cluster does not have."
        => "Correct the name or the labels, or remove the entry.",
    /// Its `match` fits no namespace, or its names or pod labels fit no workload and no running pod. Or nothing
    /// mounts a dataset.
    PolicyUnused = "W_POLICY_UNUSED": "An entry of the policy matches nothing in the cluster."
        => "Correct its `match`, or remove the entry.",
    PolicyStrands = "W_POLICY_STRANDS": "A change to the policy leaves a workload's next pod with nowhere to run."
        => "Correct the policy, or first change the workloads that the finding names.",
    PolicyPinsToNothing = "E_POLICY_NODE_MISSING": "The policy would tie a running workload's next pod to a node that does not exist."
        => "Correct the dataset's `node`.",
    OwnerUnverified = "E_OWNER_UNVERIFIED": "A workload names an owner that would change how the policy treats its pods, and does not come from that owner's operator."
        => "Remove the owner reference, or add the operator's account to `trustedControllers`.",
    ObjectMissing = "W_OBJECT_MISSING": "A ServiceAccount, ConfigMap, Secret or key that the pod names is missing."
        => "Create it in the pod's namespace, correct the name, or mark the reference `optional`.",
    PodSecurity = "W_POD_SECURITY": "Pod Security admission will refuse the pods under their namespace's labels."
        => "Change the fields that the finding names, or the namespace's level.",
    /// Its schedule never matches and it is not suspended, or a StatefulSet's name has over 52 characters. It has a
    /// mount at `/`, a ConfigMap or Secret at `/etc`, or a downward API field of a container that the pod lacks. A
    /// probe or a hook uses a port name that its container lacks, or the node's loopback address. Or it has
    /// `runAsNonRoot` with user 0, a memory limit under 1Mi (as `512m` is), a whole command line as the program, or
    /// a malformed image name.
    CannotStart = "W_CANNOT_START": "The API server stores the object, but it cannot work as it is written."
        => "Correct the field that the finding names.",
    FieldInvalid = "E_FIELD_INVALID": "From `check`: a field is misspelt or misplaced, or the API server would reject its value."
        => "Correct the field.",
    FieldUnknown = "W_FIELD_UNKNOWN": "From `check`: a field is like none that this build knows, and may be newer."
        => "Remove the field, unless your cluster has it.",
    /// Those are a selector, a Job's template, a Pod's containers, and a StatefulSet's claim templates, service and
    /// pod management. The old object comes from `--live`, `--facts` or `--base`, and a snapshot has only its
    /// fields that place pods. A hook and a forced apply are exempt.
    FieldImmutable = "E_FIELD_IMMUTABLE": "From `check`: the manifest changes a field of the stored object that cannot change."
        => "Undo the change, or delete the object first.",
    // Only `placegate why` gives these.
    QueueFull = "W_QUEUE_FULL": "From `why`: the pod would take its YuniKorn queue over a maximum, or Kueue has no quota for it now."
        => "Wait for other pods of the queue to end, stop some, or raise the maximum.",
    SchedulingGated = "W_SCHEDULING_GATED": "From `why`: the pod has a scheduling gate, so the scheduler ignores it."
        => "Check the controller that set the gate, or remove the gate.",
    PodOutdated = "W_POD_OUTDATED": "From `why`, or in an Event when the gate replaces it: the pod has an old pin or template, and a new pod would get a node."
        => "Delete the pod.",
    NodeDown = "W_NODE_DOWN": "From `why`: the pod's node is NotReady or gone."
        => "Bring the node back, or delete its Node object.",
    Stopped = "W_STOPPED": "From `why`: it is suspended, scaled to 0 or being deleted, or its rollout is paused."
        => "Change the field that the cause names.",
    /// With no `timeZone`, UTC is assumed unless the last run shows otherwise.
    RunMissed = "W_RUN_MISSED": "From `why`: a CronJob's run was due, and its deadline or an earlier run kept it from starting."
        => "Start it by hand, and raise the deadline or end the earlier run.",
    NotPlacement = "W_NOT_PLACEMENT": "From `why`: the pod has a node, and fails for another reason, such as its image or a crash."
        => "Read the pod's Events and logs.",
    Unexplained = "W_UNEXPLAINED": "From `why`: no cause was found, so the scheduler's or the controller's state is shown."
        => "Read the pod's Events, and check that the scheduler and the controller run.",
}

impl Code {
    /// Whether it is a violation, and not advice.
    pub fn can_refuse(self) -> bool {
        self.as_str().starts_with("E_")
    }

    /// Whether the pods take what is kept for others, so that more of them, or larger ones, are worse.
    pub(crate) fn is_trespass(self) -> bool {
        matches!(
            self,
            Self::QueueForbidden
                | Self::QueueBypass
                | Self::QueueClaims
                | Self::QueueUnlimited
                | Self::PriorityReserved
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = Self::ALL.iter().copied().find(|code| code.as_str() == name);
        known.ok_or_else(|| {
            D::Error::custom(format!("{name:?} is not a finding's code, such as E_ACME_REPLICAS"))
        })
    }
}
