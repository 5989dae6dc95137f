//! Kubernetes' dialect of CEL for devices. A tenant writes these texts, so their cost must have a bound that can be
//! charged: there are no string or list extensions, and no loop inside a loop.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use cel::common::ast::{ComprehensionExpr, Expr, ListExpr};
use cel::extractors::This;
use cel::objects::Opaque;
use cel::parser::PrattParser;
use cel::{Context, DeclarationError, Env, ExecutionError, IdedExpr, RuntimeOptions, Value};
use placegate_k8s::Quantity;
use placegate_model::objects::DeviceValue;

const LONGEST_TEXT: usize = 2048;
/// Parsing and evaluation are recursive.
const DEEPEST: u16 = 24;
/// The API's limit. Matching a longer text, which only `+` can make, would cost more than is charged.
const LONGEST_ATTRIBUTE: usize = 64;
const STEPS_OF_A_MATCH: usize = 1000;
const MOST_ITERATIONS: u8 = 64;
/// Each domain that a device has nothing in costs one more evaluation.
const MOST_ABSENT_DOMAINS: usize = 4;

/// What an expression can see of a device.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Traits<'a> {
    pub(super) driver: &'a str,
    pub(super) is_shareable: bool,
    pub(super) values: Vec<&'a (String, DeviceValue)>,
    /// Those of all its values, each with whether it is among the capacities.
    pub(super) domains: BTreeSet<(&'a str, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Yes,
    No,
    /// It reads an attribute or a capacity that the device lacks.
    Fails,
    Unknown,
}

pub(super) struct Expression {
    tree: IdedExpr,
    text: String,
    has_loop: bool,
    /// Whether it may read a value that it does not name.
    reads_all: bool,
}

impl Expression {
    pub(super) fn compile(text: &str) -> Option<Self> {
        (text.len() <= LONGEST_TEXT).then_some(())?;
        let mut tree =
            PrattParser::new().max_recursion_depth(DEEPEST).enable_optional_syntax(true).parse(text).ok()?;
        let loops = nesting(&mut tree, DEEPEST).filter(|loops| *loops <= 1)?;
        let reads_all = loops > 0 || ["size", "+", "\\", " in "].iter().any(|sign| text.contains(sign));
        Some(Self { tree, text: text.to_owned(), has_loop: loops > 0, reads_all })
    }

    pub(super) fn may_read(&self, qualified: &str) -> bool {
        self.reads_all || qualified.rsplit('/').next().is_some_and(|name| self.text.contains(name))
    }

    /// What one evaluation costs at most.
    pub(super) fn steps(&self) -> usize {
        (100 + self.text.len() + STEPS_OF_A_MATCH * self.text.matches("matches").count())
            * if self.has_loop { MOST_ITERATIONS.into() } else { 1 }
    }

    /// A domain that the device lacks reads as an empty map, though `in` does not find it. So each is added once it is missed.
    pub(super) fn evaluate(&self, traits: &Traits) -> Outcome {
        let (Ok(mut context), mut absent) = (context(), BTreeSet::new()) else { return Outcome::Unknown };
        while absent.len() <= MOST_ABSENT_DOMAINS {
            context.add_variable_from_value("device", device(traits, &absent));
            match context.resolve(&self.tree) {
                Ok(Value::Bool(true)) => return Outcome::Yes,
                Ok(Value::Bool(false)) => return Outcome::No,
                Err(ExecutionError::NoSuchKey(key)) if absent.contains(&*key) => return Outcome::Fails,
                Err(ExecutionError::NoSuchKey(key)) => drop(absent.insert(key.to_string())),
                _ => break,
            }
        }
        Outcome::Unknown
    }
}

/// How deep its loops nest; `None` if it is too deep, or builds a map or a message. It also expands `cel.bind`, which this parser leaves a call.
fn nesting(tree: &mut IdedExpr, levels_left: u16) -> Option<usize> {
    let levels_left = levels_left.checked_sub(1)?;
    if let Expr::Call(call) = &mut tree.expr
        && call.func_name == "bind"
        && let [IdedExpr { expr: Expr::Ident(name), .. }, value, body] = call.args.as_mut_slice()
    {
        let (accu_var, accu_init, result) =
            (std::mem::take(name), std::mem::take(value), std::mem::take(body));
        let none = || IdedExpr { id: 0, expr: Expr::List(ListExpr::default()) };
        let binding = ComprehensionExpr {
            iter_range: none(),
            loop_cond: none(),
            loop_step: none(),
            accu_var,
            accu_init,
            result,
            ..ComprehensionExpr::default()
        };
        tree.expr = Expr::Comprehension(Box::new(binding));
    }
    let (own, parts): (_, Vec<&mut IdedExpr>) = match &mut tree.expr {
        Expr::Ident(_) | Expr::Literal(_) => (0, Vec::new()),
        Expr::Select(select) => (0, vec![&mut select.operand]),
        Expr::List(list) => (0, list.elements.iter_mut().collect()),
        Expr::Call(call) => (0, call.args.iter_mut().chain(call.target.as_deref_mut()).collect()),
        Expr::Comprehension(each) => {
            let ComprehensionExpr { iter_range, accu_init, loop_cond, loop_step, result, .. } = &mut **each;
            (1, vec![iter_range, accu_init, loop_cond, loop_step, result])
        }
        _ => return None,
    };
    parts.into_iter().try_fold(own, |most, part| Some(most.max(own + nesting(part, levels_left)?)))
}

fn device(traits: &Traits, absent: &BTreeSet<String>) -> Value {
    let by_domain = |of_capacities: bool| {
        let own =
            traits.domains.iter().filter(|(_, is_of)| *is_of == of_capacities).map(|(domain, _)| *domain);
        let mut domains: HashMap<&str, HashMap<&str, Value>> =
            absent.iter().map(String::as_str).chain(own).map(|domain| (domain, HashMap::new())).collect();
        for (qualified, value) in traits
            .values
            .iter()
            .filter(|(_, value)| matches!(value, DeviceValue::Capacity(_)) == of_capacities)
        {
            let (domain, name) = qualified.split_once('/').unwrap_or_default();
            domains.entry(domain).or_default().insert(name, typed(value));
        }
        Value::from(domains)
    };
    let fields = [
        ("attributes", by_domain(false)),
        ("capacity", by_domain(true)),
        ("driver", traits.driver.into()),
        ("allowMultipleAllocations", traits.is_shareable.into()),
    ];
    HashMap::from(fields).into()
}

fn typed(value: &DeviceValue) -> Value {
    match value {
        DeviceValue::Int(number) => Value::Int(*number),
        DeviceValue::Bool(truth) => Value::Bool(*truth),
        DeviceValue::Text(text) => text.as_str().into(),
        DeviceValue::Version(text) => version(text).unwrap_or(Value::Null),
        DeviceValue::Capacity(amount) => Ordered::Quantity(*amount).into(),
        DeviceValue::Other => Value::Null,
    }
}

/// The two types that Kubernetes adds.
#[derive(Debug, PartialEq, Eq)]
enum Ordered {
    Quantity(Quantity),
    Version(semver::Version),
}

impl Opaque for Ordered {
    fn runtime_type_name(&self) -> &'static str {
        match self {
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Version(_) => "kubernetes.Semver",
        }
    }
}

impl From<Ordered> for Value {
    fn from(ordered: Ordered) -> Self {
        Self::Opaque(Arc::new(ordered))
    }
}

/// Its build metadata counts in no comparison.
fn version(text: &str) -> Option<Value> {
    let version = semver::Version { build: semver::BuildMetadata::EMPTY, ..text.parse().ok()? };
    Some(Ordered::Version(version).into())
}

fn compare(one: &dyn Opaque, other: &dyn Opaque) -> Option<Ordering> {
    match (one.downcast_ref()?, other.downcast_ref()?) {
        (Ordered::Quantity(one), Ordered::Quantity(other)) => Some(one.cmp(other)),
        (Ordered::Version(one), Ordered::Version(other)) => Some(one.cmp(other)),
        _ => None,
    }
}

fn answer(value: Option<impl Into<Value>>) -> Result<Value, ExecutionError> {
    value
        .map(Into::into)
        .ok_or_else(|| ExecutionError::function_error("", "it has no answer for these arguments"))
}

fn context<'c>() -> Result<Context<'c, 'c>, DeclarationError> {
    type Text = Arc<String>;
    type Any = Arc<dyn Opaque>;
    static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
        let mut env = Env::stdlib();
        env.set_options(RuntimeOptions::default().with_max_iterations(MOST_ITERATIONS.into()));
        Arc::new(env)
    });
    let mut context = Context::with_env(Arc::clone(&ENV));
    context.add_function("quantity", |text: Text| answer(text.parse().ok().map(Ordered::Quantity)))?;
    context.add_function("semver", |text: Text| answer(version(&text)))?;
    context.add_function("compareTo", |This(one): This<Any>, other: Any| {
        answer(compare(&*one, &*other).map(|order| order as i64))
    })?;
    context.add_function("isGreaterThan", |This(one): This<Any>, other: Any| {
        answer(compare(&*one, &*other).map(Ordering::is_gt))
    })?;
    context.add_function("isLessThan", |This(one): This<Any>, other: Any| {
        answer(compare(&*one, &*other).map(Ordering::is_lt))
    })?;
    for (position, name) in ["major", "minor", "patch"].into_iter().enumerate() {
        context.add_function(name, move |This(one): This<Any>| match one.downcast_ref() {
            Some(Ordered::Version(own)) => {
                answer(i64::try_from([own.major, own.minor, own.patch][position]).ok())
            }
            _ => answer(None::<Value>),
        })?;
    }
    context.add_function("lowerAscii", |This(text): This<Text>| Arc::new(text.to_ascii_lowercase()))?;
    context.add_function("upperAscii", |This(text): This<Text>| Arc::new(text.to_ascii_uppercase()))?;
    context.add_function("matches", |This(text): This<Text>, pattern: Text| {
        let compiled = regex_lite::RegexBuilder::new(&pattern).size_limit(8 << 10).build();
        answer(
            compiled.ok().filter(|_| text.len() <= LONGEST_ATTRIBUTE).map(|pattern| pattern.is_match(&text)),
        )
    })?;
    Ok(context)
}

#[cfg(test)]
mod tests {
    use placegate_model::objects::DeviceValue;

    use super::{Expression, Outcome, Traits};

    fn outcome(text: &str) -> Option<Outcome> {
        let values = [
            ("gpu.x/model".to_owned(), DeviceValue::Text("A100 SXM".into())),
            ("gpu.x/cuda".to_owned(), DeviceValue::Version("12.4.1".into())),
            ("gpu.x/memory".to_owned(), DeviceValue::Capacity("24Gi".parse().unwrap())),
        ];
        let expression = Expression::compile(text)?;
        let values = values.iter().filter(|(name, _)| expression.may_read(name)).collect();
        Some(expression.evaluate(&Traits {
            domains: [].into(),
            driver: "gpu.x",
            is_shareable: false,
            values,
        }))
    }

    #[test]
    fn kubernetes_functions_and_absent_domains_work_as_in_the_scheduler() {
        for text in [
            "device.capacity['gpu.x'].memory.compareTo(quantity('24576Mi')) == 0",
            "device.capacity['gpu.x'].memory == quantity('24Gi')",
            "device.capacity['gpu.x'].memory.isLessThan(quantity('80Gi'))",
            "device.attributes['gpu.x'].cuda.isGreaterThan(semver('12.3.9'))",
            "device.attributes['gpu.x'].cuda.minor() == 4",
            "device.attributes['gpu.x'].model.lowerAscii().matches('^.*a100.*$')",
            "!has(device.attributes['nic.y'].speed)",
            "!('nic.y' in device.attributes) || device.attributes['nic.y'].speed > 1",
            "device.attributes['nic.y'].?speed.orValue(0) == 0",
            "cel.bind(gpu, device.attributes['gpu.x'], gpu.model.startsWith('A'))",
            "['A100', 'H100'].exists(name, device.attributes['gpu.x'].model.contains(name))",
        ] {
            assert_eq!(outcome(text), Some(Outcome::Yes), "{text}");
        }
        assert_eq!(
            outcome("device.driver == 'nic.y' && device.attributes['nic.y'].speed > 1"),
            Some(Outcome::No)
        );
        assert_eq!(outcome("device.attributes['gpu.x'].modle == 'A100'"), Some(Outcome::Fails));
        assert_eq!(outcome("device.driver.replace('g', 'gg') == ''"), Some(Outcome::Unknown));
    }

    #[test]
    fn a_text_that_could_cost_much_is_not_evaluated() {
        let (deep, long) =
            (format!("{}true{}", "(".repeat(500), ")".repeat(500)), format!("1{} > 0", "+1".repeat(1000)));
        for text in
            ["[1].all(a, [a, a].all(b, true))", "cel.bind(a, 'x', cel.bind(b, a + a, b == a))", &long, "1 +"]
        {
            assert_eq!(outcome(text), None, "{text}");
        }
        for unit in ["!", "-", "[", "f(", "true ? true : ", "device.a.", "a[0]", "a.f()."] {
            assert_ne!(outcome(&(unit.repeat(2000 / unit.len()) + "a")), Some(Outcome::Yes), "{unit}");
        }
        assert_ne!(outcome(&deep), Some(Outcome::No));
        assert_eq!(
            outcome(&format!("cel.bind(a, '{}', (a + a).matches('b'))", "a".repeat(40))),
            Some(Outcome::Unknown)
        );
        assert_eq!(outcome("'a'.matches('(a{999}){999}')"), Some(Outcome::Unknown));
        assert_eq!(outcome(&format!("[{}1].all(a, true)", "1,".repeat(100))), Some(Outcome::Unknown));
    }
}
