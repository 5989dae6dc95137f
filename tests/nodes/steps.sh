# shellcheck shell=bash
# What happens to the installation. Each step leaves it as the next one expects it.

readonly REPOSITORY=registry.example.com/placegate

kubectl() { in_cluster kubectl "$@"; }
home() { kubectl --namespace placegate-system "$@"; }
helm() { in_cluster helm --namespace placegate-system "$@" >>"$WORK/helm.log"; }
upgrade() { helm upgrade placegate manifests/chart --reset-then-reuse-values --wait "$@"; }

# Runs the commands of a page that match a pattern, from the first block of shell under a heading.
run_documented() {
  local commands
  commands=$(sed -n "/^## $2\$/,/^\`\`\`\$/p" "$1" | sed -e :a -e '/\\$/{N; s/\\\n *//; ba}' | grep -E "$3") ||
    fail "$1 has no such commands in the first block under the heading $2"
  # They run outside the repository, so that what they write goes with the test.
  ln -sfn "$PWD/manifests" "$WORK/home/manifests"
  in_cluster env -C "$WORK/home" bash -exc "$commands" >"$WORK/documented.log" 2>&1 || fail "$1 fails: $(cat "$WORK/documented.log")"
}

doctor_says() {
  in_cluster placegate doctor >"$WORK/doctor.log" || true
  grep -E "$1" "$WORK/doctor.log" || { cat "$WORK/doctor.log" && false; }
}

doctor_passes() { in_cluster placegate doctor >"$WORK/doctor.log" || fail "$(cat "$WORK/doctor.log")"; }

replica_nodes() {
  home get pods -o json | jq -r '[.items[] | select(.metadata.deletionTimestamp | not) | .spec.nodeName] | sort | join(" ")'
}

replicas_are_on() { [ "$(replica_nodes)" = "$1" ] && home rollout status deployment/placegate --timeout=1s; }

old_replicas_are_gone() { [ "$(home get pods -o name | wc -l)" = "$1" ]; }

# end_step OUTCOME FORBIDDEN... waits for the load to settle on an outcome, and checks what it met on the way.
end_step() {
  await 240 load_is "$1"
  report_load
  expect_none person "${@:2}"
  expect_none controller "${@:2}"
}

import_gate() {
  local user
  user=$(sed -n 's/^USER //p' manifests/Containerfile)
  import_image "$REPOSITORY:$1" "{\"User\": \"$user\", \"Entrypoint\": [\"/placegate\"]}" "$2" /placegate
}

prepare() {
  import_gate "$(version)" "$(command -v placegate)"
  import_gate released "${RELEASED_BINARY:-$(command -v placegate)}"
  echo "no program of this machine's" >"$WORK/foreign"
  import_gate foreign "$WORK/foreign"
  kubectl create priorityclass standard --value=1 >/dev/null
}

a_failed_install() {
  begin_step "A first install, with an image that the nodes cannot run"
  helm install placegate manifests/chart --create-namespace --set "image.repository=$REPOSITORY,image.tag=foreign"
  await 120 doctor_says '^FAILED +replicas .*another architecture'
  end_step unpatched refused
  helm uninstall placegate --wait
  kubectl delete crd schedulingpolicies.placegate.io >/dev/null
}

closed_webhooks() {
  kubectl get mutatingwebhookconfiguration,validatingwebhookconfiguration placegate -o json |
    jq '[.items[].webhooks[] | select(.failurePolicy == "Fail" and any(.rules[].resources[]; . == $kind))] | length' --arg kind "$1"
}

the_readmes_install() {
  begin_step "The README's install"
  run_documented README.md Install '^(helm|placegate) '
  ! grep -E '^(warning|FAILED)' "$WORK/documented.log" || fail "doctor is not content with a new installation"
  [ "$(kubectl get schedulingpolicy default -o 'jsonpath={.spec.mode}')" = warn ] || fail "the policy is not in warn mode"
  [ "$(closed_webhooks pods)" = 0 ] || fail "in warn mode, pods wait for the gate"
  [ "$(in_node n2 ps -C placegate -o uid=,gid= | xargs)" = "65532 65532" ] || fail "the gate has the wrong user or group"
  upgrade --set 'policy.mode=enforce,policy.priority[0].className=standard'
  end_step patched refused
  (($(closed_webhooks deployments) > 0)) || fail "no webhook guards parked workloads, so the gate's probe has not come back"
}

an_uninstall() {
  begin_step "The manual's uninstall"
  run_documented docs/how-to/install.md Uninstall '^(helm|kubectl) '
  end_step unpatched refused
  [ -z "$(kubectl get crd,clusterrole,flowschema,namespace,validatingadmissionpolicy -o name | grep placegate || true)" ] || fail "something is left"
}

an_install_without_helm() {
  begin_step "The manual's install without Helm"
  run_documented docs/how-to/install.md 'Install without Helm' '^(sed|kubectl) '
  doctor_passes
  end_step unpatched refused
}

what_an_upgrade_keeps() {
  home get secret placegate-tls -o 'jsonpath={.metadata.uid}{.data}'
  kubectl get schedulingpolicy default -o 'jsonpath={.metadata.uid}{.spec}'
  kubectl get node n2 -o 'jsonpath={.metadata.annotations.placegate\.io/cordon}'
  kubectl get deployment forum -o 'jsonpath={.metadata.annotations.placegate\.io/parked-replicas}{.spec.replicas}'
}

a_new_pods_affinity() { kubectl run newcomer --image=localhost/pause:1 --dry-run=server -o 'jsonpath={.spec.affinity}'; }

scaling_is_refused() { [[ $(kubectl scale deployment forum --replicas=1 --dry-run=server 2>&1) == *E_PARKED* ]]; }

# end_change_of_release KEPT
end_change_of_release() {
  await 120 old_replicas_are_gone 2
  end_step patched refused unpatched
  [ "$(what_an_upgrade_keeps)" = "$1" ] || fail "the Secret, the policy, the cordon or the parked count has changed"
  [[ $(a_new_pods_affinity) == *NotIn*n2* || $(a_new_pods_affinity) == *placegate.io/cordon* ]] || fail "the cordon does not hold"
  await 30 scaling_is_refused
}

an_upgrade() {
  local before
  begin_step "Installing the released chart, with ${RELEASED_BINARY:-the binary of this checkout}"
  # Without the released binary, today's runs under the old chart, and reads kinds that the old role does not name.
  [ -n "${RELEASED_BINARY:-}" ] || kubectl create clusterrolebinding newer-kinds --clusterrole=cluster-admin \
    --serviceaccount=placegate-system:placegate >/dev/null
  helm install placegate tests/nodes/released-chart.tgz --create-namespace --wait \
    --set "image.repository=$REPOSITORY,image.tag=released"
  kubectl create -f - >/dev/null <<<'{"apiVersion": "placegate.io/v1", "kind": "SchedulingPolicy",
    "metadata": {"name": "default"}, "spec": {"priority": [{"className": "standard"}]}}'
  end_step patched
  in_cluster "${RELEASED_BINARY:-placegate}" cordon n2 --reason 'a failing disk' >/dev/null
  kubectl create deployment forum --image=localhost/pause:1 --replicas=2 >/dev/null
  kubectl annotate deployment forum placegate.io/parked=closed >/dev/null
  before=$(what_an_upgrade_keeps)

  begin_step "An upgrade from the released chart"
  upgrade --set image.tag=
  kubectl delete clusterrolebinding newer-kinds --ignore-not-found >/dev/null
  end_change_of_release "$before"
  doctor_passes

  if [ -n "${RELEASED_BINARY:-}" ]; then
    begin_step "The manual's rollback"
    run_documented docs/how-to/install.md 'Roll back' '^helm '
    end_change_of_release "$before"
    begin_step "The upgrade again"
    upgrade --set image.tag=
    end_change_of_release "$before"
  fi
  in_cluster placegate uncordon n2 >/dev/null
  [ "$(kubectl annotate deployment forum placegate.io/parked- -o 'jsonpath={.spec.replicas}')" = 2 ] || fail "unparking lost the count"
  kubectl delete deployment forum >/dev/null
}

# As a NetworkPolicy does, this lets the connections be that are already open.
a_closed_firewall() {
  local rule=(-t mangle POSTROUTING -p tcp --dport 8443 -m conntrack --ctstate NEW -j DROP)
  begin_step "A firewall that shuts out new connections"
  in_cluster iptables "${rule[@]::2}" -A "${rule[@]:2}"
  doctor_says '^FAILED +replicas .*cannot open a new connection' >/dev/null || fail "doctor misses it: $(cat "$WORK/doctor.log")"
  in_cluster iptables "${rule[@]::2}" -D "${rule[@]:2}"
  end_step patched
}

drain() { kubectl drain "$1" --ignore-daemonsets --timeout=180s >>"$WORK/drain.log" 2>&1 || fail "$(tail -n 3 "$WORK/drain.log")"; }

a_drain() {
  begin_step "A drain of n1"
  drain n1
  await 120 replicas_are_on "n2 n2"
  kubectl uncordon n1 >/dev/null
  end_step patched refused unpatched
  doctor_says '^warning +replicas .*on one node, n2' >/dev/null || fail "doctor does not see that the replicas share a node"
}

cut_n2() {
  begin_step "A power cut on n2, with $1"
  power_off n2
  # This is shorter than the five minutes for which pods tolerate a dead node by default.
  await 240 replicas_are_on "n1 n1"
  end_step patched
  power_on n2
  await 180 old_replicas_are_gone 2
  await 180 kubectl wait node n2 --for=condition=Ready --timeout=5s
}

a_power_cut_of_one_replica() {
  await 120 replicas_are_on "n1 n2"
  cut_n2 "one replica on it"
  expect_none person refused
  expect_none controller refused
}

a_power_cut_by_default() {
  cut_n2 "both replicas on it"
  expect_none person refused
  expect_none controller refused
  (($(count controller unpatched) > 0)) || fail "the gate was never down"
}

failing_closed() {
  begin_step "An upgrade to failurePolicy=Fail"
  upgrade --set failurePolicy=Fail
  await 60 in_cluster placegate doctor
  end_step patched
}

a_power_cut_of_both_replicas() {
  cut_n2 "both replicas on it and failurePolicy=Fail"
  expect_none person unpatched
  expect_none controller unpatched
}

a_replica_counts_unpatched_pods() {
  kubectl get --raw /api/v1/namespaces/placegate-system/services/placegate:ops/proxy/metrics | grep '^placegate_unpatched_pods [1-9]'
}

a_power_cut_that_controllers_pass() {
  begin_step "An upgrade to failOpenForControllers=true"
  upgrade --set failOpenForControllers=true
  await 60 in_cluster placegate doctor
  end_step patched refused
  a_drain
  cut_n2 "both replicas on it and failOpenForControllers"
  expect_none person unpatched
  expect_none controller refused
  (($(count controller unpatched) > 0 && $(count person refused) > 0)) || fail "the gate was never down"
  await 60 a_replica_counts_unpatched_pods
  upgrade --set failOpenForControllers=false
}

a_cold_start() {
  local name
  for name in control-plane "${NODES[@]}"; do power_off "$name"; done
  begin_step "A cold start, counted from when the power returns"
  for name in control-plane "${NODES[@]}"; do power_on "$name"; done
  end_step patched unpatched
}

other_ports() {
  local values
  for values in port=443 hostNetwork=true,port=8443; do
    begin_step "An upgrade to $values"
    upgrade --set "$values"
    await 120 old_replicas_are_gone 2
    end_step patched unpatched
    doctor_passes
  done
}

a_drain_of_the_only_node() {
  begin_step "A drain of a cluster that has one node left"
  upgrade --set hostNetwork=false
  drain n2
  power_off n2
  kubectl delete node n2 >/dev/null
  upgrade
  drain n1
  kubectl uncordon n1 >/dev/null
  end_step patched unpatched
}
