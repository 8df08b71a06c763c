//! Checks a document against size limits before parsing it into values, which take far more memory and stack than its
//! text.

use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use toml_parser::lexer::TokenKind;

const MAX_TOML_DEPTH: usize = 128;

/// Reads a document only to check that its number of keys and values is within a limit.
pub struct ValueCounter<const VALUES: usize>;

/// What is left to spend on a document, and what a key or a value and each byte of its text cost.
pub struct SizeBudget {
    pub left: usize,
    pub per_value: usize,
    pub per_byte: usize,
    /// The error, once nothing is left.
    pub complaint: String,
}

impl<'de, const VALUES: usize> Deserialize<'de> for ValueCounter<VALUES> {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let complaint = format!("it has over {VALUES} values, the limit");
        SizeBudget { left: VALUES, per_value: 1, per_byte: 0, complaint }
            .deserialize(deserializer)
            .map(|()| Self)
    }
}

impl SizeBudget {
    fn take<E: de::Error>(&mut self, cost: usize) -> Result<(), E> {
        self.left = self.left.checked_sub(cost).ok_or_else(|| E::custom(&self.complaint))?;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut SizeBudget {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.take(self.per_value)?;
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

impl<'de> Visitor<'de> for &mut SizeBudget {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    costs_nothing_more! {
        visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64),
        visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.take(text.len() * self.per_byte)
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

/// Fails for TOML that is too deep for the stack. The parser limits brackets and dotted keys, but not their product.
pub fn check_toml(text: &str) -> Result<(), String> {
    // The depth inside each open bracket, and at the current token.
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => _ = open.pop(),
            TokenKind::Newline if open.is_empty() => depth = 0,
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > MAX_TOML_DEPTH {
            return Err(format!("it nests over {MAX_TOML_DEPTH} levels deep"));
        }
    }
    Ok(())
}
