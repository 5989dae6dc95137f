//! When a schedule was last due.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use placegate_policy::Cron;

#[test]
fn each_macro_was_last_due_when_its_name_says() {
    // A Wednesday.
    let until: Timestamp = "2027-03-10T14:30:00Z".parse().unwrap();
    for (schedule, due) in [
        ("@yearly", "2027-01-01T00:00:00Z"),
        ("@monthly", "2027-03-01T00:00:00Z"),
        ("@weekly", "2027-03-07T00:00:00Z"),
        ("@daily", "2027-03-10T00:00:00Z"),
        ("@midnight", "2027-03-10T00:00:00Z"),
        ("@hourly", "2027-03-10T14:00:00Z"),
    ] {
        assert_eq!(
            Cron::parse(schedule).unwrap().unwrap().last_due(until, &TimeZone::UTC),
            due.parse().ok(),
            "{schedule}"
        );
    }
}

#[test]
fn an_interval_or_a_zone_in_the_schedule_is_valid_and_not_followed() {
    for schedule in ["@every 1h", "TZ=UTC 0 3 * * *", "CRON_TZ=UTC 0 3 * * *"] {
        assert!(Cron::parse(schedule).unwrap().is_none(), "{schedule}");
    }
}
