//! `maxapplications`: how many applications may run at once. The others wait, and are never rejected.

use super::User;
use super::quota::Bound;
use super::tree::Tree;
use crate::tree::allotment::Allotment;

#[derive(Debug, PartialEq, Eq)]
pub struct Slots {
    pub count: u64,
    /// The queue whose applications, with those of its descendants, share the slots.
    pub queue: String,
    pub bound: Bound,
}

impl Slots {
    /// Whether each user, or each group, has this many.
    pub fn are_personal(&self) -> bool {
        matches!(self.bound, Bound::Limit { .. })
    }
}

impl Tree {
    /// Every bound on the number of applications in the leaf at `path`, from the leaf up.
    pub fn slots(&self, path: &str, user: Option<&User>, allotment: &Allotment) -> Vec<Slots> {
        let Some(nearest) = self.nearest(path) else { return Vec::new() };
        let mut found = Vec::new();
        let mut add = |count, queue: &str, bound: &dyn Fn() -> Bound| {
            if count > 0 {
                found.push(Slots { count, queue: queue.to_owned(), bound: bound() });
            }
        };
        if nearest.path != path {
            add(allotment.shape.max_applications, path, &|| Bound::of(allotment.slots_from, path, nearest));
        }
        for queue in self.lineage(nearest) {
            add(queue.shape.max_applications, &queue.path, &|| Bound::Max { queue: queue.path.clone() });
        }
        for applied in self.limits_on(nearest, user) {
            add(applied.limit.max_applications, &applied.queue.path, &|| applied.bound());
        }
        found
    }
}
