//! Slots, guarantees and priority fences.

use super::{tree, user};
use placegate_k8s::Labels;

#[test]
fn slots_come_from_queues_templates_namespaces_and_limits() {
    let tree = tree(
        "",
        "queues: [{name: free}, {name: p, parent: true, maxapplications: 9, childtemplate: {maxapplications: 4}, \
         limits: [{limit: l, users: [ann], maxapplications: 2}]}]",
    );
    let counts = |path, name, annotations: &Labels| -> Vec<u64> {
        tree.slots(path, Some(&user(name, &[])), &tree.allotment(path).under(Some(annotations)))
            .iter()
            .map(|slots| slots.count)
            .collect()
    };
    let annotated = Labels::from_iter([("yunikorn.apache.org/namespace.maxApps", "3")]);
    assert!(counts("root.free", "ann", &annotated).is_empty());
    assert_eq!(counts("root.p.new", "ann", &Labels::default()), [4, 9, 2]);
    assert_eq!(counts("root.p.new", "bob", &annotated), [3, 9]);
}

#[test]
fn only_a_fence_around_the_borrower_or_a_larger_offset_lets_a_guarantee_be_taken_back() {
    let victim = |owner: &str, borrower: &str| {
        let queues = format!(
            "queues: [{{name: owner, resources: {{guaranteed: {{vcore: 4}}}}, properties: {{{owner}}}}}, \
             {{name: guests, properties: {{{borrower}}}, queues: [{{name: b}}]}}]"
        );
        let tree = tree("", &queues);
        assert_eq!(tree.denied_its_guarantee("root.owner", 100, 0), None);
        tree.denied_its_guarantee("root.guests.b", 100, 0).map(str::to_owned)
    };
    assert_eq!(victim("", "").as_deref(), Some("root.owner"));
    assert_eq!(victim("priority.policy: fence", "").as_deref(), Some("root.owner"));
    assert_eq!(victim("", "priority.policy: fence"), None);
    assert_eq!(victim("priority.offset: '100'", ""), None);
}
