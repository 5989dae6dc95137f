//! What the gate does by itself about a CA's dates, and about a write that was cut short.

use super::*;
use crate::certificate::Issued;
use crate::certificate::parameters;

/// A record whose CA is not valid before `start`, as stored ones can be.
fn starting_at(start: Timestamp) -> Record {
    let mut parameters = parameters("dated", Vec::new(), start, day(3650)).unwrap();
    parameters.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Constrained(0));
    let key = KeyPair::generate().unwrap();
    let mut record = Record::default();
    let certificate = parameters.self_signed(&key).unwrap().pem();
    record.set_pair(CA, Issued { certificate, key: key.serialize_pem() });
    RUNNING.settle(&record, start).unwrap()
}

fn verifies(record: &Record, now: Timestamp) -> bool {
    let anchor = Leaf::load(record, now).ok().and_then(|leaf| leaf.anchor(&record.bundle()));
    anchor.is_some_and(|anchor| anchor.check_dates(CA.certificate, now).is_ok())
}

#[test]
fn a_ca_is_renewed_with_an_overlap_before_anyone_is_warned_of_its_end() {
    let old = AFTER_OVERLAP.settle(&fresh(), day(3254)).unwrap();
    assert_eq!(old.stage(), Stage::Stable);
    let now = day(3255);
    let introduced = AFTER_OVERLAP.settle(&old, now).unwrap();
    assert_eq!(AFTER_OVERLAP.changes(&old, now), ["next-ca.key", "next-ca.crt"]);
    assert!(RUNNING.changes(&introduced, now).is_empty(), "it did not wait for the overlap");
    let promoted = AFTER_OVERLAP.settle(&introduced, now).unwrap();
    let new = AFTER_OVERLAP.settle(&promoted, now).unwrap();
    for (before, after) in [(&old, &introduced), (&introduced, &promoted), (&promoted, &new)] {
        assert!(trusts(before, after) && trusts(after, before) && verifies(after, now));
    }
    assert_eq!(new.certificate(CA.certificate).unwrap().not_after, day(3255 + 3650));
    assert_eq!(new.stage(), Stage::Stable);
    assert!(AFTER_OVERLAP.changes(&new, now).is_empty());
}

#[test]
fn a_ca_that_an_operator_hands_out_is_kept_until_its_last_month() {
    let unregistered = Replica { publishes: false, ..RUNNING };
    let stages = [3619, 3620].map(|now| unregistered.settle(&fresh(), day(now)).unwrap().stage());
    assert_eq!(stages, [Stage::Stable, Stage::Introduced]);
}

#[test]
fn a_ca_that_has_ended_or_not_begun_is_replaced_at_once() {
    for (record, now) in [(fresh(), day(3650)), (starting_at(day(1)), day(0))] {
        assert!(!verifies(&record, now));
        assert!(verifies(&RUNNING.settle(&record, now).unwrap(), now));
    }
}

#[test]
fn a_stored_ca_with_a_later_start_is_kept_while_it_is_valid() {
    assert!(AFTER_OVERLAP.changes(&starting_at(day(0)), day(1)).is_empty());
}

#[test]
fn a_first_start_under_a_clock_that_is_ahead_verifies_by_the_right_one() {
    for ahead in [1, 400, 20_000] {
        assert!(verifies(&RUNNING.settle(&Record::default(), day(ahead)).unwrap(), day(0)));
    }
}

#[test]
fn a_write_that_is_cut_short_after_any_file_stops_no_later_start() {
    let starting = Replica { starting: true, ..RUNNING };
    for (mut partial, now) in [
        (Record::default(), day(0)),
        (fresh(), day(60)),
        (fresh(), day(3300)),
        (fresh(), day(4000)),
        (starting_at(day(1)), day(0)),
    ] {
        let whole = starting.settle(&partial, now).unwrap();
        for entry in ENTRIES {
            partial.set(entry, whole.get(entry).unwrap_or_default());
            assert!(verifies(&starting.settle(&partial, now).unwrap(), now), "after {entry} at {now}");
        }
    }
}
