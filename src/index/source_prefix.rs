//! Paths and ids with a source prefix. In a record, a path or an id in another source starts with that source's prefix,
//! so that it can be printed, compared and passed back unchanged. JSON has the source under its own key, and the path
//! without the prefix.

use crate::git::path;

/// A path or an id.
pub trait SourcePrefixed {
    /// Takes the folder of `source` off its start, if that is there.
    fn drop_source(&mut self, source: &str);
}

impl SourcePrefixed for String {
    fn drop_source(&mut self, source: &str) {
        if let Some((_, own)) = path::split_source(self).filter(|(name, _)| *name == source) {
            *self = if own.is_empty() { "." } else { own }.to_owned();
        }
    }
}

impl<T: SourcePrefixed> SourcePrefixed for Option<T> {
    fn drop_source(&mut self, source: &str) {
        self.iter_mut().for_each(|inner| inner.drop_source(source));
    }
}

/// Implements `Serialize` for a record that derives it with `#[serde(remote = "Self")]`. Each line has a field that
/// names a source, and the fields that lie in it.
macro_rules! serialize_by_source {
    ($record:ty { $($source:ident: $($field:ident),+;)+ }) => {
        impl serde::Serialize for $record {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                let mut bare = self.clone();
                $(if let Some(source) = Option::<&String>::from(&self.$source) {
                    $($crate::index::SourcePrefixed::drop_source(&mut bare.$field, source);)+
                })+
                Self::serialize(&bare, serializer)
            }
        }
    };
}

pub(crate) use serialize_by_source;
