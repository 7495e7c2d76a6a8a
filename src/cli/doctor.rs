//! `doctor`: checks everything that the bot depends on. It posts, spends and changes nothing.

use std::path::Path;

use futures::future::join_all;

use super::{block_on, detached_claude, explain, terminal::say};
use crate::{
    app::Config,
    attachments,
    config::{Personality, Settings},
    delivery::Records,
    discord,
    discord::{Discord, DiscordProblem},
    features::{
        CheckContext, Finding,
        Finding::{Failure, Good, Warning},
    },
    locale::text,
    spending::Ledger,
    storage::DataFolder,
    util::http,
};

struct Doctor<'a> {
    config: &'a Config,
    settings: &'a Settings,
    context: CheckContext<'a>,
}

pub fn main(config: Config) -> bool {
    let Config { settings, findings, .. } = &config;
    let language = settings.owner_language;
    let has = |name| !findings.missing.contains(&name);
    let checked = block_on(async {
        let http = http::client().map_err(explain::other)?;
        let ledger = Ledger::detached(
            settings.data_folder(),
            settings.budget,
            settings.conversation.timezone,
        );
        let context = CheckContext { settings, language, http, ledger };
        let doctor = Doctor { config: &config, settings, context };
        let (discord, claude, features) = tokio::join!(
            async { if has("DISCORD_TOKEN") { doctor.discord().await } else { Vec::new() } },
            async {
                if has("ANTHROPIC_API_KEY") { vec![doctor.claude().await] } else { Vec::new() }
            },
            doctor.features(),
        );
        Ok([discord, claude, doctor.files(), features].into_iter().flatten().collect())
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
        let discord = Discord::new(self.context.http.clone(), &settings.discord);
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
            link = discord::invite_link(application.id(), &self.config.optional_permissions())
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
        findings.extend(self.config.optional_permissions().into_iter().map(|need| {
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
        match detached_claude(&self.context.http, self.settings).0.check().await {
            Ok(status) => explain::model_status(&status, self.settings),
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
        let mut findings: Vec<_> = unwritable.map(Failure).collect();
        findings.extend(self.context.damaged(Records::inspect(settings)));
        findings.extend(self.context.damaged(Ledger::inspect(folder)));
        if findings.is_empty() {
            findings.push(Good(text!(language, "doctor-data", path = folder.display())));
        }
        let path = settings.personality_file.display();
        findings.push(match Personality::new(settings.personality_file.clone()).read(language) {
            Ok(_) => Good(text!(language, "doctor-personality", path = path)),
            Err(cause) => {
                Warning(text!(language, "doctor-no-personality", path = path, cause = cause))
            }
        });
        findings
    }

    async fn features(&self) -> Vec<Finding> {
        let checks = self.config.features.iter().map(|feature| feature.check(&self.context));
        let mut findings: Vec<_> = join_all(checks).await.into_iter().flatten().collect();
        if attachments::can_watch() {
            findings.push(Good(text!(self.context.language, "doctor-ffmpeg")));
        } else {
            findings.push(Warning(text!(self.context.language, "doctor-no-ffmpeg")));
        }
        findings
    }
}
