//! The placing of equal pods as a puzzle on numbered slots and domains.

use std::collections::HashSet;

/// The search is for small fleets, where several limits really do interlock.
const MOST_SLOTS: usize = 32;
const MOST_PODS: u32 = 32;
const MOST_LIMITS: usize = 8;
const MOST_STATES: usize = 20_000;

pub(super) struct Board {
    /// The number of slots.
    pub(super) size: usize,
    /// For each limit of one pod per domain: each slot's domain, if it is in one.
    pub(super) apart: Vec<Vec<Option<usize>>>,
    pub(super) spreads: Vec<Spread>,
}

pub(super) struct Spread {
    pub(super) domain_of: Vec<usize>,
    pub(super) domains: usize,
    /// The first this many exist whatever happens, and so set the minimum.
    pub(super) sure_domains: usize,
    pub(super) max_skew: u32,
    /// A domain counts that no pod can reach, or there are fewer than `minDomains`.
    pub(super) minimum_stays_zero: bool,
}

impl Spread {
    fn minimum(&self, counts: &[u32]) -> u32 {
        let lowest = counts.iter().take(self.sure_domains).min();
        lowest.copied().filter(|_| !self.minimum_stays_zero).unwrap_or(0)
    }
}

impl Board {
    /// The most pods, up to `wanted`, that the scheduler could place one after another.
    pub(super) fn room(&self, wanted: u32) -> u32 {
        let all: Vec<usize> = (0..self.size).collect();
        let bound = self
            .spreads
            .iter()
            .map(|spread| self.spread_bound(spread))
            .fold(self.apart_bound(&all), u32::min)
            .min(wanted);
        // With one limit the bound is exact.
        if !(2..=MOST_LIMITS).contains(&(self.apart.len() + self.spreads.len())) || self.size > MOST_SLOTS {
            return bound;
        }
        let goal = bound.min(MOST_PODS);
        let placed = self.search(&mut vec![0; self.size], goal, &mut HashSet::new());
        if placed < goal { placed } else { bound }
    }

    fn apart_bound(&self, slots: &[usize]) -> u32 {
        let is_unlimited = |slot: &usize| self.apart.iter().all(|domain_of| domain_of[*slot].is_none());
        if slots.iter().any(is_unlimited) {
            return u32::MAX;
        }
        // A slot outside one limit's domains is inside another's, and so takes one pod.
        let bounds = self.apart.iter().map(|domain_of| {
            let domains: HashSet<_> = slots.iter().filter_map(|slot| domain_of[*slot]).collect();
            domains.len() + slots.iter().filter(|slot| domain_of[**slot].is_none()).count()
        });
        bounds.min().unwrap_or(0).try_into().unwrap_or(u32::MAX)
    }

    fn spread_bound(&self, spread: &Spread) -> u32 {
        let mut slots_in = vec![Vec::new(); spread.domains];
        for (slot, domain) in spread.domain_of.iter().enumerate() {
            slots_in[*domain].push(slot);
        }
        let capacities: Vec<u32> = slots_in.iter().map(|slots| self.apart_bound(slots)).collect();
        let minimum = spread.minimum(&capacities);
        let ceiling = minimum.saturating_add(spread.max_skew);
        capacities.iter().fold(0, |total: u32, capacity| total.saturating_add(ceiling.min(*capacity)))
    }

    /// How many more pods, up to `wanted`, can join those in `pods`.
    fn search(&self, pods: &mut Vec<u32>, wanted: u32, seen: &mut HashSet<Vec<u32>>) -> u32 {
        if wanted == 0 || seen.len() >= MOST_STATES {
            return wanted;
        }
        let mut best = 0;
        for slot in 0..self.size {
            if best == wanted || !self.takes_one_more(pods, slot) {
                continue;
            }
            pods[slot] += 1;
            // A state that was reached in another order has been counted there.
            if seen.insert(pods.clone()) {
                best = best.max(1 + self.search(pods, wanted - 1, seen));
            }
            pods[slot] -= 1;
        }
        best
    }

    fn takes_one_more(&self, pods: &[u32], slot: usize) -> bool {
        let is_alone = |domain_of: &Vec<Option<usize>>| {
            domain_of[slot].is_none()
                || pods.iter().zip(domain_of).all(|(count, domain)| *count == 0 || *domain != domain_of[slot])
        };
        let stays_even = |spread: &Spread| {
            let mut counts = vec![0; spread.domains];
            pods.iter().zip(&spread.domain_of).for_each(|(count, domain)| counts[*domain] += count);
            let minimum = spread.minimum(&counts);
            counts[spread.domain_of[slot]] < minimum.saturating_add(spread.max_skew)
        };
        self.apart.iter().all(is_alone) && self.spreads.iter().all(stays_even)
    }
}
