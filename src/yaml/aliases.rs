//! Measures what aliases make of a document, before any of it is built. The parser only counts how often they are followed.

use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

/// What a value counts for, beside the bytes of its text.
const NODE_BYTES: usize = 8;
/// No document without aliases comes to so many times its size.
const GROWTH: usize = 10;
const ALLOWANCE: usize = 4 << 20;

pub fn check(text: &str) -> Result<(), serde_yaml::Error> {
    if !(text.contains('&') && text.contains('*')) {
        return Ok(());
    }
    Room(text.len() * GROWTH + ALLOWANCE).deserialize(serde_yaml::Deserializer::from_str(text))
}

/// The bytes that are left.
struct Room(usize);

impl Room {
    fn take<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| E::custom("aliases expand too far"))?;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Room {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.take(NODE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! costs_nothing_more {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Room {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    costs_nothing_more! {
        visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64),
        visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.take(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
        }
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(&mut *self)?.1.newtype_variant_seed(self)
    }
}
