//! `remind`, and the task that hands each reminder to the conversation when it is due.

mod timing;

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use timing::Every;
use tokio::sync::{Notify, mpsc, oneshot};

use super::{BuildContext, CheckContext, Feature, Finding, Parts};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec, input},
    },
    chat::{Member, Notification, Trigger, markup::DATE_FORMAT},
    config::{Reader, Settings},
    locale::{Language, text},
    storage::{Document, FileError, Store},
    util::{ChannelId, Tz, UserId, clock},
};

const MOST_PER_MEMBER: usize = 20;
const MOST_IN_ALL: usize = 2000;
const LONGEST_TEXT: usize = 500;
const FURTHEST: TimeDelta = TimeDelta::days(5 * 366);

struct Reminding;

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    reader.has_tool("reminders").then_some(Box::new(Reminding))
}

#[async_trait]
impl Feature for Reminding {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        let reminders = Reminders {
            file: context.folder.store()?,
            // Shared, so that a turn that began under the former settings still wakes the task.
            added: context.instances.get_or_open(RemindersFile::FILE, Notify::new),
            timezone: context.settings.conversation.timezone,
            language: context.settings.conversation.language,
        };
        Ok(Parts::default()
            .tool(reminders.clone())
            .task(reminders.keep_delivering(context.triggers.clone())))
    }

    fn summary(&self) -> Option<String> {
        Some("sets reminders".to_owned())
    }

    async fn check(&self, context: &CheckContext) -> Vec<Finding> {
        context.file::<RemindersFile>()
    }
}

#[derive(Clone)]
struct Reminders {
    file: Arc<Store<RemindersFile>>,
    added: Arc<Notify>,
    timezone: Tz,
    language: Language,
}

#[derive(Default, Serialize, Deserialize)]
struct RemindersFile {
    last_id: u64,
    reminders: Vec<Reminder>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Reminder {
    id: u64,
    member: UserId,
    name: String,
    channel: ChannelId,
    text: String,
    first: DateTime<Utc>,
    due: DateTime<Utc>,
    every: Option<Every>,
}

impl Reminders {
    /// A reminder leaves the book only once the conversation has it on disk.
    async fn keep_delivering(self, triggers: mpsc::Sender<Trigger>) {
        loop {
            let next =
                self.file.read(|file| file.reminders.iter().min_by_key(|it| it.due).cloned());
            let Some(reminder) = next.clone().filter(|it| it.due <= clock::now()) else {
                tokio::select! {
                    () = clock::sleep_until(next.map_or(DateTime::<Utc>::MAX_UTC, |it| it.due)) => {}
                    () = self.added.notified() => {}
                }
                continue;
            };
            let (done, taken) = oneshot::channel();
            if triggers
                .send(Trigger::Notification(reminder.channel, self.notification(&reminder), done))
                .await
                .is_err()
                || taken.await.is_err()
            {
                return;
            }
            let again = reminder
                .every
                .and_then(|every| every.next(reminder.first, clock::now(), self.timezone));
            self.file.update(|file| {
                let kept = file.reminders.extract_if(.., |it| it.id == reminder.id).last();
                file.reminders.extend(kept.zip(again).map(|(kept, due)| Reminder { due, ..kept }));
            });
            self.file.save().await;
        }
    }

    fn notification(&self, reminder: &Reminder) -> Notification {
        let Reminder { id, name, text, due, .. } = reminder;
        Notification {
            key: format!("reminder {id} {due}"),
            subject: format!("reminder {id}"),
            member: Some(reminder.member),
            situation: format!(
                "A reminder for {name:?} was due at {}. Their text: {text:?}",
                self.local(*due)
            ),
            fallback_text: text!(self.language, "reminder-plain", name = name, text = text),
        }
    }

    async fn add(
        &self,
        input: &Value,
        owner: &Member,
        context: &TurnContext,
    ) -> Result<String, String> {
        let (text, now) = (input::required_text(input, "text", LONGEST_TEXT)?, clock::now());
        let due = input::as_text(&input["at"])
            .and_then(|at| timing::parse_time(&at, self.timezone))
            .filter(|due| *due > now && *due - now < FURTHEST);
        let due =
            due.ok_or("`at` must be a time such as 2030-12-31T18:30, in the next five years.")?;
        let every = input::as_text(&input["every"]).map(|every| {
            Every::parse(&every).ok_or("`every` must be like: hour, day, 2 weeks, month, year.")
        });
        let (every, name) = (every.transpose()?, owner.display_name().to_owned());
        let id = self.file.update(|file| {
            if file.reminders.iter().filter(|it| it.member == owner.id).count() >= MOST_PER_MEMBER
                || file.reminders.len() >= MOST_IN_ALL
            {
                return Err(format!(
                    "There are too many reminders: a member can have {MOST_PER_MEMBER}."
                ));
            }
            file.last_id += 1;
            file.reminders.push(Reminder {
                id: file.last_id,
                member: owner.id,
                name,
                channel: context.channel,
                text,
                first: due,
                due,
                every,
            });
            Ok(file.last_id)
        })?;
        self.file.save().await;
        self.added.notify_one();
        Ok(format!(
            "Reminder {id} is set for {}. It will be posted here, with no ping.",
            self.local(due)
        ))
    }

    /// The text of one that was set in a more private channel stays there.
    fn list(&self, owner: &Member, context: &TurnContext) -> String {
        let line = |it: &Reminder| {
            let text = if context.server.is_open_to_readers_of(it.channel, context.channel) {
                &it.text
            } else {
                "(set in another channel)"
            };
            json!({"id": it.id.to_string(), "at": self.local(it.due), "every": it.every, "text": text})
        };
        self.file
            .read(|file| {
                file.reminders
                    .iter()
                    .filter(|it| it.member == owner.id)
                    .map(line)
                    .collect::<Value>()
            })
            .to_string()
    }

    async fn cancel(&self, input: &Value, owner: &Member) -> Result<String, String> {
        let id = input::as_text(&input["id"]).and_then(|id| id.parse().ok());
        let found = self.file.update_if(|file| {
            file.reminders.extract_if(.., |it| Some(it.id) == id && it.member == owner.id).count()
                > 0
        });
        self.file.save().await;
        if found {
            Ok("Cancelled.".to_owned())
        } else {
            Err("This member has no such reminder.".to_owned())
        }
    }

    fn local(&self, time: DateTime<Utc>) -> String {
        time.with_timezone(&self.timezone).format(DATE_FORMAT).to_string()
    }
}

#[async_trait]
impl Tool for Reminders {
    fn spec(&self) -> ToolSpec {
        let description = "A member's own reminders. at: local time, as 2030-12-31T18:30. every: optional, such as day, 2 weeks or month. \
            id: to cancel. member: the username of who asks, if several wrote.";
        let properties = json!({
            "action": {"enum": ["add", "list", "cancel"]}, "at": input::string_schema(), "text": input::string_schema(), "every": input::string_schema(), "id": input::string_schema(), "member": input::string_schema(),
        });
        ToolSpec::new("remind", description, &["action"], properties).calls(6)
    }

    fn has_side_effect(&self, input: &Value) -> bool {
        input["action"] != "list"
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let owner =
            context.author(input::as_text(&input["member"]).as_deref()).filter(|it| !it.is_bot);
        let owner =
            owner.ok_or("`member` must be the username of a member who has just written.")?;
        match input["action"].as_str() {
            Some("add") => self.add(input, owner, context).await,
            // With several authors, one could be asking in another's name.
            Some("list" | "cancel") if context.authors.len() > 1 => {
                Err("Several members wrote at once. The owner must ask again, alone.".to_owned())
            }
            Some("list") => Ok(self.list(owner, context)),
            Some("cancel") => self.cancel(input, owner).await,
            _ => Err("There is no such action.".to_owned()),
        }
        .map(Into::into)
    }
}

impl Document for RemindersFile {
    const FILE: &'static str = "reminders.json";
    const IS_INDENTED: bool = true;
}
