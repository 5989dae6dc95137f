//! Runs the engine, makes the live reads that it asks for, and runs it again.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures_util::future::join_all;
use placegate_policy::{Facts, FieldError, Inquiry, Verdict};

use super::failure::Failure;
use super::lanes::Lanes;
use super::reader::{Asker, Reader};

pub(crate) async fn decide(
    reader: Option<&Reader>,
    lanes: &Lanes,
    asker: Asker<'_>,
    cached: &Facts,
    judge: impl Fn(&Facts) -> Result<Verdict, FieldError>,
) -> Result<Verdict, Failure> {
    let tenant = asker.tenant;
    let Some(reader) = reader else { return lanes.run(tenant, || guarded(|| judge(cached))).await };
    let begin = || guarded(|| Inquiry::begin(cached, |facts| Ok((judge(facts)?, ()))));
    let allowance = reader.allowance(tenant);
    loop {
        let mut inquiry = lanes.run(tenant, begin).await?;
        while let Some(lookups) = inquiry.next_reads() {
            let answers =
                join_all(lookups.iter().map(|lookup| reader.answer(lookup, asker, &allowance))).await;
            if allowance.is_short() {
                break;
            }
            lanes.resume(tenant, || guarded(|| inquiry.take(lookups.into_iter().zip(answers)))).await?;
        }
        if !allowance.is_short() {
            return Ok(inquiry.finish().0);
        }
        drop(inquiry);
        allowance.renew(asker.deadline).await;
    }
}

/// A review shares nothing mutable, so a panic in the engine leaves nothing half done.
fn guarded<T>(work: impl FnOnce() -> Result<T, FieldError>) -> Result<T, Failure> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|fault| Failure::Malformed(format!("request.object.{fault}"))),
        Err(_) => Err(Failure::Bug),
    }
}
