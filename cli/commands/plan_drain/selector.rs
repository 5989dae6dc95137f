//! A label selector as kubectl takes it: `site=home,disk in (ssd,nvme),!spot`.

use placegate_k8s::{Operator, Requirement, Selector};

pub(super) fn parse(text: &str) -> Result<Selector, String> {
    let mut is_in_list = false;
    let parts = text.split(|character| {
        is_in_list = character == '(' || is_in_list && character != ')';
        character == ',' && !is_in_list
    });
    let fault = |part: &str| {
        format!("{part:?} is none of key=value, key!=value, key in (a,b), key notin (a,b), key and !key")
    };
    parts
        .map(|part| requirement(part.trim()).ok_or_else(|| fault(part)))
        .collect::<Result<_, _>>()
        .map(Selector)
}

fn requirement(text: &str) -> Option<Requirement> {
    let pair = |sign, operator| text.split_once(sign).map(|(key, value)| (key, operator, vec![value]));
    let (key, operator, values) = if let Some((head, list)) = text.split_once('(') {
        let (key, word) = head.trim().split_once(' ')?;
        let (_, operator) = [("in", Operator::In), ("notin", Operator::NotIn)]
            .into_iter()
            .find(|(name, _)| *name == word.trim())?;
        (key, operator, list.strip_suffix(')')?.split(',').collect())
    } else if let Some(key) = text.strip_prefix('!') {
        (key, Operator::DoesNotExist, Vec::new())
    } else {
        let compared = pair("!=", Operator::NotIn).or(pair("==", Operator::In)).or(pair("=", Operator::In));
        compared.unwrap_or((text, Operator::Exists, Vec::new()))
    };
    let read = Requirement::of(key.trim(), operator, values.iter().map(|value| value.trim()));
    let is_plain = |word: &str| word.chars().all(|one| one.is_ascii_alphanumeric() || "-_./".contains(one));
    (!read.key.is_empty() && is_plain(&read.key) && read.values.iter().all(|value| is_plain(value)))
        .then_some(read)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_of_kubectls_forms() {
        let labels = [("site", "home"), ("disk", "ssd")];
        let matches = |text| parse(text).unwrap().matches(&labels.into_iter().collect());
        for text in
            ["site=home", "site == home", "site!=cloud,disk", "disk in (nvme, ssd),!spot", "a notin (b)"]
        {
            assert!(matches(text), "{text}");
        }
        for text in ["site=", "site!=home", "disk in (nvme),site", "!disk", "spot", "disk notin (ssd,hdd)"] {
            assert!(!matches(text), "{text}");
        }
    }

    #[test]
    fn refuses_what_would_choose_the_wrong_nodes() {
        for text in
            ["", "site=home,", "=home", "site=a=b", "site in (a", "site among (a)", "site home", "!a=b"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
