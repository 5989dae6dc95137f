//! Turns nodes and limits into the numbers of a board.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use placegate_k8s::{Selector, SpreadConstraint};

use super::board::{Board, Domain, InSpread, Slots, Spread};
use super::{Counted, Place, PodsPerNode};
use crate::scheduler::demand::Demand;
use crate::scheduler::filters::topology_spread::is_counted;
use crate::scheduler::limits::Limit;

pub(super) fn board(demand: &Demand, places: &[Place], limits: &[Limit], counted: &[Counted]) -> Board {
    let empty = |place: &Place| Slots { free: place.free, running: place.running, ..Slots::default() };
    let (mut slots, mut spreads): (Vec<_>, _) = (places.iter().map(empty).collect(), Vec::new());
    for limit in limits {
        match limit {
            Limit::Size | Limit::Together { .. } | Limit::SinglePodClaim(_) => {}
            Limit::HostPort { .. } => keep_apart(&mut slots, &vec![Domain::Own; places.len()]),
            Limit::Apart { key, .. } => keep_apart(&mut slots, &domains(places, key, |_| true)),
            Limit::Spread { constraint, counts_others, index } => {
                let known = counted.iter().find(|(position, _)| position == index).map(|(_, pods)| pods);
                spreads.extend(spread(demand, places, &mut slots, constraint, *counts_others, known));
            }
        }
    }
    // Nodes that are alike in all that matters here are one entry, however else they differ.
    let mut sizes = BTreeMap::<Slots, u64>::new();
    for (slots, place) in slots.into_iter().zip(places) {
        *sizes.entry(slots).or_default() += u64::from(place.size);
    }
    Board { slots: sizes.into_iter().collect(), spreads }
}

/// The places once for each domain of the key, with no room outside that domain.
pub(super) fn each_domain<'a>(places: &[Place<'a>], key: &str) -> impl Iterator<Item = Vec<Place<'a>>> {
    let shut = |place: &Place<'a>| Place { free: 0, ..*place };
    let (domains, mut seen) = (domains(places, key, |_| true), BTreeSet::new());
    (0..places.len()).filter(|index| places[*index].free > 0).filter_map(move |index| {
        let (place, domain) = (places[index], domains[index]);
        // A pool that does not state the key may have any value of it, and so join any domain.
        let may_join = |other: &Place| other.node.pool_size.is_some() && !other.node.labels.contains(key);
        let keeps =
            |other: usize| may_join(&places[other]) || domain != Domain::Own && domains[other] == domain;
        let mut within: Vec<_> = (0..places.len())
            .map(|other| if keeps(other) { places[other] } else { shut(&places[other]) })
            .collect();
        if domain == Domain::Own && !may_join(&place) {
            within[index].size -= 1;
            within.push(Place { size: 1, ..place });
            within.retain(|place| place.size > 0);
        }
        (domain == Domain::Own || seen.insert(domain)).then_some(within)
    })
}

/// Each place's domain of the key. Places that do not `count` have none.
fn domains(places: &[Place], key: &str, counts: impl Fn(&Place) -> bool) -> Vec<Domain> {
    let value_of = |place| shared_value(place, key).filter(|_| counts(place));
    let mut numbers_and_sizes = HashMap::<&str, (usize, u64)>::new();
    // The parts of a group all stand for one node, and do not share its name.
    let mut named = BTreeSet::new();
    for place in places {
        let (Some(value), next) = (value_of(place), numbers_and_sizes.len()) else { continue };
        let is_new = !place.node.is_named_by(key) || named.insert(std::ptr::from_ref(place.node));
        numbers_and_sizes.entry(value).or_insert((next, 0)).1 += if is_new { place.size.into() } else { 0 };
    }
    let domain = |place| match value_of(place).map(|value| numbers_and_sizes[value]) {
        Some((number, size)) if size > 1 => Domain::Shared(number),
        Some(_) => Domain::Own,
        // A pool that does not state the key may give each node a value of its own.
        None if counts(place) && (place.node.is_named_by(key) || place.node.pool_size.is_some()) => {
            Domain::Own
        }
        None => Domain::None,
    };
    places.iter().map(domain).collect()
}

fn shared_value<'a>(place: &Place<'a>, key: &str) -> Option<&'a str> {
    place.node.labels.value(key).filter(|_| place.size == 1 || !place.node.is_named_by(key))
}

fn keep_apart(slots: &mut [Slots], domains: &[Domain]) {
    let taken: BTreeSet<_> =
        slots.iter().zip(domains).filter(|(slots, _)| slots.running > 0).map(|(_, domain)| *domain).collect();
    let has_shared = domains.iter().any(|domain| matches!(domain, Domain::Shared(_)));
    for (slots, &domain) in slots.iter_mut().zip(domains) {
        let is_taken = if domain == Domain::Own { slots.running > 0 } else { taken.contains(&domain) };
        if domain != Domain::None {
            slots.free = slots.free.min(u32::from(!is_taken));
        }
        // One pod for each node needs no more than that cap.
        if has_shared {
            slots.apart.push(domain);
        }
    }
}

/// `None` for a spread that is not sure to limit anything.
fn spread(
    demand: &Demand,
    places: &[Place],
    slots: &mut [Slots],
    constraint: &SpreadConstraint,
    counts_others: bool,
    known: Option<&PodsPerNode>,
) -> Option<Spread> {
    let possible = Selector::of_labels(&demand.possible_selector);
    let is_real = |place: &Place| place.node.pool_size.is_none();
    let counts =
        |place: &Place| place.is_open || is_real(place) && is_counted(demand, place.node, constraint);
    // A pool that stays empty is no domain, and nor are nodes that a selector still to come would rule out.
    let is_sure = |place: &Place| {
        counts(place)
            && is_real(place)
            && (constraint.node_affinity_policy == "Ignore" || possible.matches(&place.node.labels))
    };
    let domains = domains(places, &constraint.topology_key, counts);
    let shared: BTreeSet<_> = domains.iter().filter(|domain| matches!(domain, Domain::Shared(_))).collect();
    let own = places.iter().zip(&domains).filter(|(_, domain)| **domain == Domain::Own);
    let count = shared.len() as u64 + own.map(|(place, _)| u64::from(place.size)).sum::<u64>();
    let minimum_stays_zero = count < constraint.min_domains.unwrap_or(1).into();
    if !minimum_stays_zero && (counts_others && known.is_none() || !places.iter().any(is_sure)) {
        return None;
    }
    for ((slots, place), domain) in slots.iter_mut().zip(places).zip(domains) {
        let pods = known.and_then(|known| known.get(place.node.name.as_str())).filter(|_| is_real(place));
        slots.spread.push(InSpread {
            domain,
            is_sure: is_sure(place),
            pods: place.running.max(pods.copied().unwrap_or(0)),
        });
    }
    Some(Spread { max_skew: constraint.max_skew.max(1).into(), minimum_stays_zero })
}
