//! Discord's ids, typed so that one kind cannot be passed as another.

use std::{fmt, marker::PhantomData, num::ParseIntError, str::FromStr};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub type AttachmentId = Id<kind::Attachment>;
pub type ChannelId = Id<kind::Channel>;
pub type EmojiId = Id<kind::Emoji>;
pub type EventId = Id<kind::Event>;
pub type GuildId = Id<kind::Guild>;
pub type MessageId = Id<kind::Message>;
pub type RoleId = Id<kind::Role>;
pub type StickerId = Id<kind::Sticker>;
pub type UserId = Id<kind::User>;

/// A snowflake. In JSON it is an integer, or a string when it is a key, as in the Python bot's files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id<Kind>(u64, #[serde(skip)] PhantomData<Kind>);

/// The upper 42 bits count milliseconds since the start of 2015.
const EPOCH_MS: i64 = 1_420_070_400_000;
const TIME_SHIFT: u32 = 22;

impl<Kind> Id<Kind> {
    pub const fn new(value: u64) -> Self {
        Self(value, PhantomData)
    }

    pub const fn get(self) -> u64 {
        self.0
    }

    /// The lowest id that can be created at `time`.
    pub fn at(time: DateTime<Utc>) -> Self {
        Self::new(u64::try_from(time.timestamp_millis() - EPOCH_MS).unwrap_or(0) << TIME_SHIFT)
    }

    pub fn created_at(self) -> DateTime<Utc> {
        let millis = (self.0 >> TIME_SHIFT).cast_signed() + EPOCH_MS;
        DateTime::from_timestamp_millis(millis).unwrap_or_default()
    }
}

impl<Kind> fmt::Display for Id<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<Kind> fmt::Debug for Id<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<Kind> FromStr for Id<Kind> {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self::new)
    }
}

pub mod kind {
    macro_rules! kinds {
        ($($name:ident),*) => {$(
            /// A marker that keeps ids of this kind apart from the others.
            #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name;
        )*};
    }
    kinds!(Attachment, Channel, Emoji, Event, Guild, Message, Role, Sticker, User);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn is_a_string_as_a_key_and_an_exact_integer_as_a_value() {
        let json = r#"{"200000000000000001":1570483837337731083}"#;
        let map: BTreeMap<ChannelId, MessageId> = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&map).unwrap(), json);
    }

    #[test]
    fn holds_its_creation_time() {
        let id = MessageId::new(175_928_847_299_117_063);
        assert_eq!(id.created_at().to_rfc3339(), "2016-04-30T11:18:25.796+00:00");
        assert_eq!(MessageId::at(id.created_at()).created_at(), id.created_at());
    }
}
