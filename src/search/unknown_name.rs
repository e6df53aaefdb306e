//! The error of parsing an enumeration from its name.

use strum::VariantNames;

/// A name that matches no variant of an enumeration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not one of {}", expected.join(", "))]
pub struct UnknownName {
    /// The name that was given.
    pub found: String,
    /// The valid names.
    pub expected: Vec<&'static str>,
}

impl UnknownName {
    /// Creates the error for `found`, which names no variant of `T`.
    pub(crate) fn for_enum<T: VariantNames>(found: &str) -> Self {
        Self { found: found.to_owned(), expected: T::VARIANTS.to_vec() }
    }
}
