//! `make playground`: a throwaway control plane behind the gate, for trying `kubectl apply`.

use std::time::Duration;

use placegate_testbed::{Cluster, fleet, placegate_binary, repository};

fn main() {
    println!("Starting etcd, the API server, the scheduler, the controllers and placegate on loopback...");
    let cluster = Cluster::with_controllers();
    let gate = fleet::install(&cluster);
    let binary = placegate_binary();
    println!(
        "
The fleet of examples/fleet is up. Its nodes are API objects, so no container runs. In another shell:

  export KUBECONFIG={} PATH={}:{}:$PATH
  kubectl apply -f examples/fleet/good -f examples/fleet/bad
  kubectl get pods -A -o wide
  kubectl edit schedulingpolicy default
  placegate explain --live examples/fleet/bad/no-room.yaml

Ctrl-C removes all of it. The gate's log follows.
",
        cluster.kubeconfig(),
        repository(".tools/bin").display(),
        binary.parent().unwrap_or(&binary).display(),
    );
    // No signal handler is needed: the test bed's processes and folders go when this process does.
    let mut shown = gate.log().len();
    loop {
        std::thread::sleep(Duration::from_millis(300));
        let log = gate.log();
        print!("{}", log.get(shown..).unwrap_or_default());
        shown = log.len();
    }
}
