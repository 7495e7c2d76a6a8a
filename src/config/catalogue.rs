//! Which settings can be changed from Discord, by whom, and what is proposed for each.

/// A group of settings that are shown together.
pub struct Theme {
    /// The key of its title in the translations.
    pub title: &'static str,
    /// Otherwise, any administrator may change them.
    pub is_for_owner: bool,
    pub settings: &'static [Setting],
}

/// A setting that can be seen and changed from Discord.
pub struct Setting {
    pub name: &'static str,
    /// The key of the sentence that explains it.
    pub description: &'static str,
    /// As it would be written in `.env`. Empty when no such text stands for it.
    pub default: &'static str,
    pub proposal: Proposal,
}

/// What a setting's menu offers. Any other value can be typed.
#[derive(Clone, Copy, PartialEq)]
pub enum Proposal {
    OneOf(&'static [&'static str]),
    /// Each of [`TOOLS`], to add or remove.
    Tools,
    /// Each of the server's channels, to add or remove.
    Channels,
}

/// The value of `MAX_HISTORY_LENGTH` that owners are advised to take.
pub const ADVISED_HISTORY_LENGTH: &str = "50";

/// The words of `TOOLS`, each with the key of its description.
pub const TOOLS: &[(&str, &str)] = &[
    ("reactions", "describe-tool-reactions"),
    ("revise", "describe-tool-revise"),
    ("history", "describe-tool-history"),
    ("charts", "describe-tool-charts"),
    ("reminders", "describe-tool-reminders"),
    ("plans", "describe-tool-plans"),
    ("skills", "describe-tool-skills"),
    ("dice", "describe-tool-dice"),
    ("polls", "describe-tool-polls"),
];

pub const THEMES: &[Theme] = &[
    Theme { title: "theme-conversation", is_for_owner: false, settings: CONVERSATION },
    Theme { title: "theme-abilities", is_for_owner: false, settings: ABILITIES },
    Theme { title: "theme-memory", is_for_owner: false, settings: MEMORY },
    Theme { title: "theme-presence", is_for_owner: false, settings: PRESENCE },
    Theme { title: "theme-models", is_for_owner: true, settings: MODELS },
    Theme { title: "theme-spending", is_for_owner: true, settings: SPENDING },
];

/// Keys, addresses, paths, commands to run, and what ties the bot to its server and its owner.
/// Discord is shown none of their values.
pub const HIDDEN: &[&str] = &[
    "DISCORD_TOKEN",
    "DISCORD_API_URL",
    "CHANNEL_ID",
    "OWNER_ID",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_WORKSPACE_ID",
    "ANTHROPIC_BASE_URL",
    "PERSONALITY_FILE",
    "HISTORY_FILE",
    "MEMORY_DIR",
    "LOG_FILE",
    "LOG_LEVEL",
    "IMAGE_API_URL",
    "IMAGE_API_KEY",
    "STT_API_URL",
    "STT_API_KEY",
    "TTS_COMMAND",
    "TTS_API_URL",
    "TTS_API_KEY",
    "MCP_CONFIG",
    "MINECRAFT_ADDRESS",
    "MINECRAFT_START_COMMAND",
    "MINECRAFT_STOP_COMMAND",
    "MINECRAFT_FOLDER",
    "MINECRAFT_RCON_PASSWORD",
    "MINECRAFT_RCON_PORT",
    "X_API_KEY",
    "X_API_SECRET",
    "X_ACCESS_TOKEN",
    "X_ACCESS_SECRET",
    "X_API_URL",
    "STEAM_API_KEY",
    "STEAM_API_URL",
    "STEAM_STORE_URL",
    "ANILIST_API_URL",
    "DEEZER_API_URL",
];

const SWITCH: &[&str] = &["on", "off"];
const TIMEZONES: &[&str] = &[
    "Europe/Paris",
    "Europe/London",
    "America/Toronto",
    "America/New_York",
    "America/Los_Angeles",
    "Asia/Tokyo",
];

const CONVERSATION: &[Setting] = &[
    setting("BOT_LANGUAGE", "describe-language", "fr", &["fr", "en", "ja"]),
    setting("TIMEZONE", "describe-timezone", "Europe/Paris", TIMEZONES),
    list("MORE_CHANNELS", "describe-more-channels", Proposal::Channels),
    list("AMBIENT_CHANNELS", "describe-ambient", Proposal::Channels),
    setting(
        "MAX_HISTORY_LENGTH",
        "describe-history",
        "10",
        &[ADVISED_HISTORY_LENGTH, "10", "20", "100"],
    ),
    setting("CONTEXT_MESSAGE_LIMIT", "describe-context", "20", &["0", "10", "20", "50"]),
    setting("REPLY_PAUSE", "describe-pause", "2", &["0", "1", "2", "5"]),
    setting("MEMBER_MESSAGES_PER_MINUTE", "describe-pace", "20", &["5", "10", "20", "off"]),
];

const ABILITIES: &[Setting] = &[
    list("TOOLS", "describe-tools", Proposal::Tools),
    setting("LOOK_BACK", "describe-look-back", "on", SWITCH),
    setting("WEB_SEARCH", "describe-web", "off", SWITCH),
    setting("WEB_MAX_USES", "describe-web-uses", "3", &["1", "3", "5", "10"]),
    setting("PDF_MAX_PAGES", "describe-pdf", "20", &["0", "10", "20", "50"]),
    setting("MAX_IMAGE_SIZE", "describe-image-size", "25000000", &["10000000", "25000000"]),
    setting("VOICE_MAX_MINUTES", "describe-call-length", "60", &["15", "30", "60", "120"]),
    setting("TTS_VOICE", "describe-voice", "", &[]),
];

const MEMORY: &[Setting] = &[
    setting("MEMORY", "describe-memory", "off", SWITCH),
    setting("MEMORY_MEMBER_LIMIT", "describe-sheet", "3000", &["1500", "3000", "5000"]),
    setting("MEMORY_SERVER_LIMIT", "describe-server-file", "5000", &["2500", "5000", "10000"]),
    setting("MEMORY_MAX_OPERATIONS", "describe-operations", "5", &["3", "5", "10"]),
];

const PRESENCE: &[Setting] = &[
    setting("PRESENCE", "describe-presence", "on", SWITCH),
    setting("PRESENCE_NIGHT", "describe-night", "2-6", &["2-6", "0-8", "23-7", "off"]),
    setting(
        "PRESENCE_WEIGHTS",
        "describe-weights",
        "anime=20,musique=20,pensee=10,jeu=20,en_ligne=20,ne_pas_deranger=5,absent=5",
        &["ne_pas_deranger=0,absent=0"],
    ),
    setting("PRESENCE_SPEED", "describe-speed", "1", &["0.5", "1", "2"]),
    setting("SPONTANEOUS_PER_DAY", "describe-spontaneous", "0", &["0", "1", "2", "3"]),
    setting("DEEZER_PLAYLISTS", "describe-playlists", "", &[]),
    setting("EMOTIONS", "describe-emotions", "off", SWITCH),
];

const MODELS: &[Setting] = &[
    setting(
        "CLAUDE_MODEL",
        "describe-model",
        "claude-sonnet-5-5",
        &["claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5"],
    ),
    setting("THINKING", "describe-thinking", "off", SWITCH),
    setting("EFFORT", "describe-effort", "", &["low", "medium", "high", "xhigh", "max"]),
    setting("MAX_TOKENS", "describe-tokens", "4000", &["2000", "4000", "6000", "8000"]),
    setting("API_TIMEOUT", "describe-timeout", "60", &["60", "90", "120", "180"]),
    setting("IMAGE_MODEL", "describe-image-model", "gpt-image-2.6-flare", &[]),
    setting("STT_MODEL", "describe-transcription-model", "gpt-transcribe", &[]),
    setting("TTS_MODEL", "describe-speech-model", "", &[]),
];

const SPENDING: &[Setting] = &[
    setting("DAILY_BUDGET_USD", "describe-daily-budget", "5", &["1", "2", "5", "10"]),
    setting("MONTHLY_BUDGET_USD", "describe-monthly-budget", "50", &["5", "10", "20", "50"]),
    setting("PRICE_INPUT_PER_MTOK", "describe-input-price", "", &[]),
    setting("PRICE_OUTPUT_PER_MTOK", "describe-output-price", "", &[]),
    setting("PRICE_WEB_SEARCH_PER_1000", "describe-search-price", "10", &[]),
    setting("IMAGE_PRICE_USD", "describe-image-price", "", &[]),
    setting("STT_PRICE_PER_MINUTE", "describe-transcription-price", "", &[]),
    setting("TTS_PRICE_PER_1000_CHARACTERS", "describe-speech-price", "", &[]),
    setting("X_PRICE_USD", "describe-post-price", "0.015", &[]),
    setting("X_PRICE_WITH_LINK_USD", "describe-link-price", "0.20", &[]),
];

impl Setting {
    /// In the order in which they are shown.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        THEMES.iter().flat_map(|theme| theme.settings)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|setting| setting.name == name)
    }

    pub fn theme(&self) -> &'static Theme {
        let holds_it = |theme: &&Theme| theme.settings.iter().any(|it| it.name == self.name);
        THEMES.iter().find(holds_it).expect("every setting is declared in a theme")
    }
}

const fn setting(
    name: &'static str,
    description: &'static str,
    default: &'static str,
    values: &'static [&'static str],
) -> Setting {
    Setting { name, description, default, proposal: Proposal::OneOf(values) }
}

const fn list(name: &'static str, description: &'static str, proposal: Proposal) -> Setting {
    Setting { name, description, default: "off", proposal }
}
