//! A sorted sequence whose copies share what has not changed.
//!
//! The nodes of `imbl`'s trees have a fixed size, and a list that arrives in order leaves each half empty. With an
//! entry or several for every pod, that was a tenth of the server's memory. These nodes are as large as what they hold.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use smallvec::SmallVec;

const WIDEST: usize = 48;
const GROWTH: usize = 4;

/// It does not know its own order. Each call takes a `place`, which tells how an item stands to the one that is meant.
#[derive(Debug)]
pub(super) struct Sorted<T>(Arc<Node<T>>);

#[derive(Clone, Debug)]
struct Node<T> {
    /// In a branch, the last item under each child.
    items: Vec<T>,
    children: Vec<Arc<Self>>,
}

impl<T> Clone for Sorted<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Default for Sorted<T> {
    fn default() -> Self {
        Self(Arc::new(Node { items: Vec::new(), children: Vec::new() }))
    }
}

impl<T: Clone> Sorted<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.items.is_empty()
    }

    pub(super) fn get(&self, place: impl Fn(&T) -> Ordering) -> Option<&T> {
        let mut node = &self.0;
        loop {
            match node.items.binary_search_by(&place) {
                Ok(position) => return node.items.get(position),
                Err(position) => node = node.children.get(position)?,
            }
        }
    }

    pub(super) fn iter(&self) -> Iter<'_, T> {
        self.after(|_| false)
    }

    /// From the first item that is not too early.
    pub(super) fn after(&self, is_early: impl Fn(&T) -> bool) -> Iter<'_, T> {
        let (mut node, mut iter) = (&self.0, Iter { items: [].iter(), later: SmallVec::new() });
        loop {
            let position = node.items.partition_point(&is_early);
            let Some(child) = node.children.get(position) else {
                iter.items = node.items[position..].iter();
                return iter;
            };
            iter.later.push(node.children[position + 1..].iter());
            node = child;
        }
    }

    /// Adds, replaces or removes the item at a place.
    pub(super) fn set(&mut self, place: impl Fn(&T) -> Ordering, item: Option<T>) {
        let root = Arc::make_mut(&mut self.0);
        if let Some(second) = root.set(&place, item) {
            let children = vec![Arc::clone(&self.0), second];
            let items = children.iter().filter_map(|child| child.items.last().cloned()).collect();
            self.0 = Arc::new(Node { items, children });
        } else if let [only] = &root.children[..] {
            self.0 = Arc::clone(only);
        }
    }

    /// The items of each that stand in nodes which the other does not share. It costs as much as the changes do.
    pub(super) fn unshared(pair: [&Self; 2]) -> [Vec<&T>; 2] {
        if Arc::ptr_eq(&pair[0].0, &pair[1].0) {
            return Default::default();
        }
        let mut levels = pair.map(|sorted| vec![&sorted.0]);
        loop {
            let [first, second] =
                levels.each_ref().map(|level| level.iter().copied().map(Arc::as_ptr).collect::<HashSet<_>>());
            levels[0].retain(|node| !second.contains(&Arc::as_ptr(node)));
            levels[1].retain(|node| !first.contains(&Arc::as_ptr(node)));
            let heights = levels.each_ref().map(|level| level.first().map_or(0, |node| node.height()));
            if heights == [0, 0] {
                return levels.map(|leaves| leaves.iter().flat_map(|leaf| &leaf.items).collect());
            }
            for side in [0, 1].into_iter().filter(|&side| heights[side] >= heights[1 - side]) {
                levels[side] = levels[side].iter().flat_map(|node| &node.children).collect();
            }
        }
    }
}

impl<T: Clone> Node<T> {
    fn height(&self) -> usize {
        self.children.first().map_or(0, |child| child.height() + 1)
    }

    /// Gives its second half, if it has grown too wide. A node that shrinks stays until it is empty.
    fn set(&mut self, place: &impl Fn(&T) -> Ordering, item: Option<T>) -> Option<Arc<Self>> {
        match (self.items.binary_search_by(place), item) {
            (Ok(position) | Err(position), item) if !self.children.is_empty() => {
                self.set_below(position.min(self.items.len() - 1), place, item);
            }
            (Ok(position), Some(item)) => self.items[position] = item,
            (Ok(position), None) => drop(self.items.remove(position)),
            (Err(position), Some(item)) => {
                self.items.reserve_exact(if self.items.len() == self.items.capacity() { GROWTH } else { 0 });
                self.items.insert(position, item);
            }
            (Err(_), None) => {}
        }
        (self.items.len() > WIDEST).then(|| {
            let items = self.items.split_off(WIDEST / 2);
            let children = self.children.split_off(self.children.len().min(WIDEST / 2));
            self.items.shrink_to_fit();
            Arc::new(Self { items, children })
        })
    }

    fn set_below(&mut self, position: usize, place: &impl Fn(&T) -> Ordering, item: Option<T>) {
        let second = Arc::make_mut(&mut self.children[position]).set(place, item);
        let count = 1 + usize::from(second.is_some());
        if let Some(second) = second {
            self.children.insert(position + 1, second);
        }
        let lasts = self.children[position..][..count].iter().filter_map(|child| child.items.last().cloned());
        self.items.splice(position..=position, lasts);
        if self.children[position].items.is_empty() {
            self.children.remove(position);
        }
    }
}

pub(super) struct Iter<'a, T> {
    items: std::slice::Iter<'a, T>,
    /// For each level, the nodes that are still to come.
    later: SmallVec<[std::slice::Iter<'a, Arc<Node<T>>>; 4]>,
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        loop {
            if let Some(item) = self.items.next() {
                return Some(item);
            }
            match self.later.last_mut()?.next() {
                Some(leaf) if leaf.children.is_empty() => self.items = leaf.items.iter(),
                Some(branch) => self.later.push(branch.children.iter()),
                None => drop(self.later.pop()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{Sorted, WIDEST};

    type Pairs = Sorted<(u32, u32)>;

    fn set(sorted: &mut Pairs, key: u32, value: Option<u32>) {
        sorted.set(|(own, _)| own.cmp(&key), value.map(|value| (key, value)));
    }

    #[test]
    fn it_answers_as_a_map_does_while_it_fills_and_empties_and_a_copy_stays_as_it_was() {
        let (mut sorted, mut map, mut random) =
            (Pairs::default(), BTreeMap::new(), fastrand::Rng::with_seed(1));
        for round in 0..40 {
            let (copy, before) = (sorted.clone(), map.clone());
            for step in 0..1000 {
                let key = if round < 30 { random.u32(..10_000) } else { round % 10 * 1000 + step };
                let value = (round < 30 && random.u8(..4) > 0).then_some(round);
                set(&mut sorted, key, value);
                map.remove(&key);
                map.extend(value.map(|value| (key, value)));
                let key = random.u32(..10_001);
                assert_eq!(sorted.get(|(own, _)| own.cmp(&key)).map(|(_, value)| value), map.get(&key));
                let found = sorted.after(|(own, _)| *own < key).map(|(key, value)| (key, value));
                assert!(found.take(60).eq(map.range(key..).take(60)));
            }
            assert!(sorted.iter().copied().eq(map.clone()) && copy.iter().copied().eq(before.clone()));
            let ([gone, come], mut replayed) = (Sorted::unshared([&copy, &sorted]), before);
            for (key, _) in gone {
                replayed.remove(key);
            }
            replayed.extend(come.into_iter().copied());
            assert_eq!(replayed, map);
        }
        assert!(sorted.is_empty());
    }

    #[test]
    fn one_change_leaves_all_but_one_leaf_shared_even_if_it_adds_a_level() {
        let mut sorted = Pairs::default();
        for key in 0..3000 {
            let copy = sorted.clone();
            set(&mut sorted, key, Some(0));
            let [gone, come] = Sorted::unshared([&copy, &sorted]);
            assert!(gone.len() <= WIDEST && come.len() == gone.len() + 1, "{key}");
        }
    }
}
