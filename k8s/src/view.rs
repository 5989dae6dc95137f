//! JSON as Kubernetes decodes it. `serde_json` alone would refuse a null field, and take a list for a struct.

use std::fmt::Display;
use std::iter::Enumerate;
use std::slice;

use placegate_yaml::path::Step;
use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, Error as _, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde::forward_to_deserialize_any;
use serde_json::{Map, Value, map};

pub(crate) struct View<'a>(pub(crate) &'a Value);

/// A value that its field cannot hold. It learns its path on the way out, where `serde_path_to_error` would compile
/// every reader a second time.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.cause)]
pub(crate) struct Mismatch(pub(crate) Box<Fault>);

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) is_out_of_range: bool,
    /// The innermost first.
    pub(crate) steps: Vec<Step<'static>>,
}

impl Mismatch {
    #[cold]
    fn at_key(mut self, key: &str) -> Self {
        self.0.steps.push(Step::Key(key.to_owned().into()));
        self
    }

    #[cold]
    fn at_index(mut self, index: usize) -> Self {
        self.0.steps.push(Step::Index(index));
        self
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(cause: T) -> Self {
        Self(Box::new(Fault { cause: cause.to_string(), is_out_of_range: false, steps: Vec::new() }))
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = if found == Unexpected::Unit { Unexpected::Other("null") } else { found };
        Self::custom(format!("invalid type: {found}, expected {}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        let mut mismatch =
            Self::custom(format!("invalid value: {found}, expected {}", in_plain_words(expected)));
        mismatch.0.is_out_of_range = matches!(found, Unexpected::Signed(_) | Unexpected::Unsigned(_));
        mismatch
    }
}

/// Serde names the Rust type that it wanted.
fn in_plain_words(expected: &dyn Expected) -> String {
    match expected.to_string().as_str() {
        "u32" | "u64" => "a whole number, zero or more",
        "i32" | "i64" => "a whole number",
        "a sequence" => "a list",
        other => other,
    }
    .to_owned()
}

struct Items<'a>(Enumerate<slice::Iter<'a, Value>>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Mismatch> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(View(item)).map(Some).map_err(|mismatch| mismatch.at_index(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Fields<'a> {
    rest: Option<map::Iter<'a>>,
    current: (&'a str, &'a Value),
}

impl<'a> Fields<'a> {
    fn of(value: &'a Value) -> Self {
        Self { rest: value.as_object().map(Map::iter), current: ("", value) }
    }

    fn advance(&mut self) -> Option<&'a str> {
        let (key, value) = self.rest.as_mut()?.find(|(_, value)| !value.is_null())?;
        self.current = (key, value);
        Some(key)
    }
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Mismatch> {
        let Some(key) = self.advance() else { return Ok(None) };
        let read = seed.deserialize(BorrowedStrDeserializer::<Mismatch>::new(key));
        read.map(Some).map_err(|mismatch| mismatch.at_key(key))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (key, value) = self.current;
        seed.deserialize(View(value)).map_err(|mismatch| mismatch.at_key(key))
    }

    fn size_hint(&self) -> Option<usize> {
        self.rest.as_ref().map(ExactSizeIterator::len)
    }
}

impl View<'_> {
    /// For a reader that takes only one type. It spares each of them the code for all the others.
    #[cold]
    fn is_not(&self, expected: &dyn Expected) -> Mismatch {
        let found = match self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::String(text) => Unexpected::Str(text),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => Unexpected::Unsigned(whole),
                (None, Some(negative)) => Unexpected::Signed(negative),
                (None, None) => Unexpected::Float(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::Array(_) => Unexpected::Other("a list"),
            Value::Object(_) => Unexpected::Map,
        };
        Mismatch::invalid_type(found, expected)
    }
}

impl<'de> Deserializer<'de> for View<'de> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (None, Some(negative)) => visitor.visit_i64(negative),
                (None, None) => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::Array(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Value::Object(_) => visitor.visit_map(Fields::of(self.0)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null | Value::Object(_) => visitor.visit_map(Fields::of(self.0)),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Kubernetes writes each of its enumerations as a string.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            other => Err(Mismatch::custom(format!("{other} is not one of {}", variants.join(", ")))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map identifier
    }
}
