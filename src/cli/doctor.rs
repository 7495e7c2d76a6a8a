//! `doctor`: checks everything that the bot depends on. It posts, spends and changes nothing.

use std::path::Path;

use futures::{
    FutureExt,
    future::{LocalBoxFuture, join_all},
};

use super::{block_on, detached_claude, explain, terminal::say};
use crate::{
    attachments,
    claude::Checked,
    config::{Loaded, Personality, Settings, StatusKind},
    conversation::Records,
    discord::{self, Discord, DiscordProblem},
    locale::text,
    memory,
    presence::{self, Sources},
    services::{self, Api, Synthesiser, minecraft, x::X},
    spending::Ledger,
    storage::DataFolder,
    tools::{mcp, reminders::Reminders, skills::Skills, x::Drafts},
    util::http,
};

enum Finding {
    Good(String),
    /// The bot runs, less well than it could.
    Warning(String),
    Failure(String),
}
use Finding::{Failure, Good, Warning};

struct Doctor<'a> {
    settings: &'a Settings,
    http: reqwest::Client,
}

pub fn main(Loaded { settings, findings }: Loaded) -> bool {
    let language = settings.owner_language;
    let has = |name| !findings.missing.contains(&name);
    let checked = block_on(async {
        let doctor = Doctor { settings: &settings, http: http::client().map_err(explain::other)? };
        let (discord, claude, services) = tokio::join!(
            async { if has("DISCORD_TOKEN") { doctor.discord().await } else { Vec::new() } },
            async {
                if has("ANTHROPIC_API_KEY") { vec![doctor.claude().await] } else { Vec::new() }
            },
            doctor.services(),
        );
        Ok([discord, claude, doctor.files(), services].into_iter().flatten().collect())
    });
    let mut all: Vec<Finding> = findings.problems.iter().cloned().map(Failure).collect();
    if all.is_empty() {
        all.push(Good(text!(language, "doctor-settings")));
    }
    all.extend(findings.warnings.iter().cloned().map(Warning));
    all.extend(
        checked.unwrap_or_else(|problems| problems.into_iter().map(Failure).collect::<Vec<_>>()),
    );
    for finding in &all {
        say(&match finding {
            Good(text) => format!("✓ {text}"),
            Warning(text) => format!("! {text}"),
            Failure(text) => format!("✗ {text}"),
        });
    }
    let failures = all.iter().filter(|finding| matches!(finding, Failure(_))).count();
    say(&format!(
        "\n{}",
        text!(
            language,
            if failures == 0 { "doctor-all-good" } else { "doctor-failures" },
            count = failures
        )
    ));
    failures == 0
}

impl Doctor<'_> {
    async fn discord(&self) -> Vec<Finding> {
        let (settings, language) = (self.settings, self.settings.owner_language);
        let discord = Discord::new(self.http.clone(), &settings.discord);
        let application = match discord.application().await {
            Ok(application) => application,
            Err(problem) => return vec![Failure(problem.explain(language))],
        };
        let mut findings = vec![
            Good(text!(language, "doctor-token", name = application.name)),
            if application.reads_messages() {
                Good(text!(language, "doctor-intent"))
            } else {
                Failure(DiscordProblem::NoMessageContent.explain(language))
            },
            if application.bot_public {
                Warning(text!(language, "discord-public"))
            } else {
                Good(text!(language, "doctor-private"))
            },
        ];
        if settings.conversation.home != Default::default() {
            findings.extend(
                self.channel(&discord)
                    .await
                    .unwrap_or_else(|problem| vec![Failure(problem.explain(language))]),
            );
        }
        findings.push(Good(text!(
            language,
            "doctor-invite",
            link = discord::invite_link(application.id(), settings)
        )));
        findings
    }

    async fn channel(&self, discord: &Discord) -> Result<Vec<Finding>, DiscordProblem> {
        let (settings, language) = (self.settings, self.settings.owner_language);
        let home = discord.find_home(settings.conversation.home).await?;
        let (mut server, _) = discord.survey(home.server).await?;
        let mut findings = vec![Good(text!(language, "doctor-channel", name = home.details.name))];
        server.channels.entry(home.channel).or_insert(home.details);
        findings.push(match discord::check_permissions(&server, home.channel) {
            Ok(()) => Good(text!(language, "doctor-permissions")),
            Err(problem) => Failure(problem.explain(language)),
        });
        let granted = server
            .permissions(home.channel, Some(server.bot.id), &server.bot_roles)
            .unwrap_or_default();
        findings.extend(discord::optional_needs(settings).into_iter().map(|need| {
            let name = text!(language, need.name);
            if granted.contains(need.permission) {
                return Good(name);
            }
            Warning(text!(
                language,
                "doctor-lacks-permission",
                name = name,
                loss = text!(language, need.loss)
            ))
        }));
        let is_unusable = |id: &&_| {
            !server.channels.contains_key(*id) || discord::check_permissions(&server, **id).is_err()
        };
        let unusable = settings.conversation.ambient.iter().filter(is_unusable);
        findings.extend(unusable.map(|id| Warning(text!(language, "doctor-ambient", id = id))));
        if let Some(owner) = settings.discord.owner
            && !discord.is_on_server(home.server, owner).await
        {
            findings.push(Warning(text!(language, "doctor-unknown-owner")));
        }
        Ok(findings)
    }

    async fn claude(&self) -> Finding {
        let (language, model) = (self.settings.owner_language, &self.settings.claude.model);
        match detached_claude(&self.http, self.settings).0.check().await {
            Ok(Checked::Fine) => Good(text!(language, "doctor-model", model = model)),
            Ok(Checked::Retiring(date)) => {
                Warning(text!(language, "model-retiring", model = model, date = date))
            }
            Ok(Checked::Unlisted) => Warning(text!(language, "model-unlisted", model = model)),
            Ok(Checked::Unreachable(cause)) => {
                Failure(text!(language, "model-unreachable", cause = cause))
            }
            Err(error) => Failure(explain::claude(&error, self.settings)),
        }
    }

    fn files(&self) -> Vec<Finding> {
        let (settings, language) = (self.settings, self.settings.owner_language);
        let folder = settings.data_folder();
        let folders = [
            ("HISTORY_FILE", Some(folder)),
            ("LOG_FILE", settings.log.file.as_deref().and_then(Path::parent)),
            ("MEMORY_DIR", settings.memory.as_ref().map(|memory| memory.folder.as_path())),
        ];
        let unwritable = folders.into_iter().filter_map(|(name, path)| {
            // A missing folder is created at the start, in the nearest one that exists.
            let cause =
                DataFolder::check_writable(path?.ancestors().find(|path| path.exists())?).err()?;
            Some(explain::unwritable(name, path?, &cause, language))
        });
        let damaged = (Records::inspect(&settings.history_file).into_iter())
            .chain(Ledger::inspect(folder))
            .chain(Reminders::inspect(folder))
            .chain(Drafts::inspect(folder))
            .chain(Skills::inspect(folder))
            .chain(presence::inspect(folder))
            .chain(settings.memory.iter().flat_map(memory::inspect))
            .map(|error| {
                text!(language, "doctor-damaged", path = error.path.display(), cause = error.cause)
            });
        let mut findings: Vec<_> = unwritable.chain(damaged).map(Failure).collect();
        if findings.is_empty() {
            findings.push(Good(text!(language, "doctor-data", path = folder.display())));
        }
        let path = settings.personality_file.display();
        findings.push(match Personality::new(settings.personality_file.clone()).read() {
            Ok(_) => Good(text!(language, "doctor-personality", path = path)),
            Err(cause) => {
                Warning(text!(language, "doctor-no-personality", path = path, cause = cause))
            }
        });
        findings
    }

    async fn services(&self) -> Vec<Finding> {
        let Settings { abilities, world, owner_language: language, .. } = self.settings;
        let (http, ledger) = (&self.http, &detached_claude(&self.http, self.settings).1);
        let mut checks: Vec<(&str, &str, LocalBoxFuture<_>)> = Vec::new();
        for (api, endpoint, name, settings) in [
            (&abilities.images, services::IMAGES, "IMAGE_API_URL", "IMAGE_*"),
            (&abilities.transcription, services::TRANSCRIPTIONS, "STT_API_URL", "STT_*"),
        ] {
            checks.extend(api.as_ref().map(|api| {
                (
                    name,
                    settings,
                    async move { Api::new(api, http, ledger).check(endpoint).await }.boxed_local(),
                )
            }));
        }
        if let Some(speech) = &abilities.speech {
            checks.push((
                "TTS",
                "TTS_*",
                async move { Synthesiser::new(speech, http, ledger).check().await }.boxed_local(),
            ));
        }
        checks.extend(
            world
                .minecraft
                .as_ref()
                .map(|server| ("Minecraft", "MINECRAFT_*", minecraft::check(server).boxed_local())),
        );
        if let Some(settings) = world.x.clone() {
            checks.push(
                (
                    "X",
                    "X_*",
                    async move {
                        X { http: http.clone(), settings, ledger: ledger.clone() }.check().await
                    }
                    .boxed_local(),
                ),
            );
        }
        for (name, server) in &world.mcp {
            checks.push((name, "MCP_CONFIG", mcp::check(name, server).boxed_local()));
        }
        let checks = join_all(
            checks.into_iter().map(|(name, settings, check)| self.service(name, settings, check)),
        );
        let (catalogues, others) = tokio::join!(self.catalogues(), checks);
        let video = if attachments::can_watch() {
            Good(text!(language, "doctor-ffmpeg"))
        } else {
            Warning(text!(language, "doctor-no-ffmpeg"))
        };
        catalogues.into_iter().chain(others).chain([video]).collect()
    }

    async fn catalogues(&self) -> Vec<Finding> {
        let Some(presence) = &self.settings.presence else { return Vec::new() };
        let sources = &Sources::new(self.http.clone(), presence);
        let catalogues = [
            (StatusKind::Anime, "AniList", "ANILIST_API_URL, PRESENCE_WEIGHTS"),
            (StatusKind::Music, "Deezer", "DEEZER_PLAYLISTS, DEEZER_API_URL, PRESENCE_WEIGHTS"),
            (StatusKind::Game, "Steam", "STEAM_STORE_URL, STEAM_API_KEY, PRESENCE_WEIGHTS"),
        ];
        let enabled = catalogues.into_iter().filter(|(kind, ..)| presence.weight(*kind) > 0);
        join_all(
            enabled.map(|(kind, name, settings)| self.service(name, settings, sources.check(kind))),
        )
        .await
    }

    async fn service(
        &self,
        name: &str,
        settings: &str,
        check: impl Future<Output = anyhow::Result<()>>,
    ) -> Finding {
        let language = self.settings.owner_language;
        match check.await {
            Ok(()) => Good(text!(language, "doctor-service", name = name)),
            Err(cause) => Failure(text!(
                language,
                "doctor-service-fails",
                name = name,
                cause = format!("{cause:#}"),
                settings = settings
            )),
        }
    }
}
