//! The model against answers recorded from yunikorn-core, and against its documented quirks.

mod recorded;
