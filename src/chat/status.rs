//! What members see under the bot's name.

/// The coloured dot, and the activity beside it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StatusLine {
    pub dot: Dot,
    pub activity: Option<Activity>,
}

/// Whether the bot shows as available.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Dot {
    #[default]
    Online,
    Idle,
    DoNotDisturb,
}

/// What the bot shows as doing.
#[derive(Debug, Clone, PartialEq)]
pub enum Activity {
    Watching { title: String, detail: Option<String> },
    Listening(String),
    Playing(String),
    Custom(String),
}
