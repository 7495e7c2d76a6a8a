//! `TOOLS=reminders`: the `remind` tool, and the task that delivers each reminder when it is due.

mod store;
mod task;
mod timing;
mod tool;

use async_trait::async_trait;
use store::{Reminders, RemindersFile};
use task::ReminderTask;
use tokio::sync::Notify;
use tool::Remind;

use super::{BuildContext, CheckContext, Feature, Finding, Parts};
use crate::{
    config::{Reader, Settings},
    storage::{Document, FileError},
};

struct Reminding;

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    reader.has_tool("reminders").then_some(Box::new(Reminding))
}

#[async_trait]
impl Feature for Reminding {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        let settings = &context.settings.conversation;
        // Shared, so that a turn that began under the former settings still wakes the task.
        let added = context.instances.get_or_open(RemindersFile::FILE, Notify::new);
        let reminders = Reminders::open(context.folder, added)?;
        let task = ReminderTask {
            reminders: reminders.clone(),
            reader: context.reader.clone(),
            triggers: context.triggers.clone(),
            timezone: settings.timezone,
            language: settings.language,
        };
        Ok(Parts::default()
            .tool(Remind { reminders, timezone: settings.timezone })
            .task(task.run()))
    }

    fn summary(&self) -> Option<String> {
        Some("sets reminders".to_owned())
    }

    async fn check(&self, context: &CheckContext) -> Vec<Finding> {
        context.file::<RemindersFile>()
    }
}
