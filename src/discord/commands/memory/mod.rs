//! `/memoire` and `/memoire-serveur`, with their buttons and forms. Rights are checked at each step.

mod editor;
mod screens;
mod step;

use tracing::info;

use super::{Commands, Input, Invocation, Screen, screen::Audience};
use crate::{
    locale::text,
    memory::{Availability, Memory, Part, Rewrite, Subject},
};
use screens::{Screens, Viewer};
use step::{Request, Step};

pub const NAME: &str = "memoire";
pub const SERVER_NAME: &str = "memoire-serveur";

/// One step, taken by someone who may open the subject's memory.
struct Visit<'a> {
    commands: &'a Commands,
    invocation: &'a Invocation<'a>,
    memory: &'a Memory,
    subject: Subject,
}

pub async fn run(commands: &Commands, invocation: &Invocation<'_>) -> anyhow::Result<()> {
    let memory = match &commands.memory {
        Availability::On(memory) => memory,
        Availability::Off => return invocation.show(commands.private("memory-off")).await,
        Availability::Damaged => return invocation.show(commands.private("memory-damaged")).await,
    };
    let caller = &invocation.member;
    let (request, chosen) = match &invocation.input {
        Input::Command { name, member } => {
            let subject = Subject::Member(member.as_ref().unwrap_or(caller).id);
            let subject = if name == SERVER_NAME { Subject::Server } else { subject };
            (Some(Request { subject, step: Step::Notes(0) }), member.as_ref())
        }
        Input::Click { id } | Input::Form { id, .. } => (Request::parse(id), None),
    };
    let Some(Request { subject, step }) = request else {
        return invocation.show(commands.private("command-unknown")).await;
    };
    if subject != Subject::Member(caller.id) {
        if !invocation.is_admin {
            return commands.refuse(invocation).await;
        }
        info!("administrator {} opened the memory of {subject}: {step:?}", caller.id);
    }
    if chosen.is_some_and(|member| member.is_bot) {
        return invocation.show(commands.private("memory-bot")).await;
    }
    chosen.into_iter().chain([caller]).for_each(|member| memory.enrol(member));

    let visit = Visit { commands, invocation, memory, subject };
    // Nothing may come before a form, not even a request to wait.
    if let Step::Edit(part) = step
        && let Some(form) = visit.screens(Viewer::Owner).await?.form(part)
    {
        return invocation.ask(&form).await;
    }
    invocation.show_when_ready(Audience::Caller, visit.take(step)).await
}

impl Visit<'_> {
    async fn take(&self, step: Step) -> anyhow::Result<Screen> {
        let (viewer, language) = (self.viewer().await, self.commands.language);
        if !viewer.may(step) {
            return Ok(self.commands.private("memory-only-its-member"));
        }
        let screens = || self.screens(viewer);
        Ok(match (step, self.subject) {
            (Step::Notes(page), _) => screens().await?.notes(page),
            (Step::Episodes(page), _) => screens().await?.episodes(page),
            (Step::Export, _) => screens().await?.export(),
            (Step::Edit(_), _) => {
                headed(&text!(language, "memory-not-editable"), screens().await?.export())
            }
            (Step::Save(part, version), _) => self.save(viewer, part, version).await?,
            (Step::AskErase, _) => screens().await?.confirm(Step::Erase),
            (Step::Erase, _) => {
                let key = self
                    .memory
                    .erase(self.subject)
                    .await
                    .map_or("memory-unsaved", |()| "memory-erased");
                headed(&text!(language, key), screens().await?.notes(0))
            }
            (Step::Enable, Subject::Member(id)) => {
                let key = if self.memory.opt_in(id).await? {
                    "memory-enabled"
                } else {
                    "memory-enabled-unsaved"
                };
                info!("member {id} turned memory on");
                headed(&text!(language, key), screens().await?.notes(0))
            }
            (Step::AskDisable, Subject::Member(_)) => screens().await?.confirm(Step::Disable),
            (Step::Disable, Subject::Member(id)) => {
                let remains = self.memory.opt_out(id).await?;
                info!("memory was turned off for member {id}");
                screens().await?.disabled(&remains)
            }
            (_, Subject::Server) => self.commands.private("command-unknown"),
        })
    }

    /// Text that is not saved comes back as a file, so that it need not be typed again.
    async fn save(&self, viewer: Viewer, part: Part, version: u64) -> anyhow::Result<Screen> {
        let Input::Form { fields, .. } = &self.invocation.input else {
            return Ok(self.commands.private("command-unknown"));
        };
        let (typed, language) = (editor::typed(fields), self.commands.language);
        let outcome = self.memory.rewrite(self.subject, part, version, typed.clone()).await;
        let screens = self.screens(viewer).await?;
        let screen = match part {
            Part::Notes => screens.notes(0),
            Part::Episodes(page) => screens.episodes(page),
        };
        let cause = match outcome {
            Rewrite::Saved => return Ok(headed(&text!(language, "memory-saved"), screen)),
            Rewrite::Stale => text!(language, "memory-stale"),
            Rewrite::TooLong { size, limit } => {
                text!(language, "memory-too-long", size = size, limit = limit)
            }
            Rewrite::Off => text!(language, "memory-turned-off"),
            Rewrite::Damaged | Rewrite::Unsaved => text!(language, "memory-unsaved"),
        };
        let heading = format!("{cause} {}", text!(language, "memory-text-attached"));
        Ok(screens.with_file(headed(&heading, screen), &typed))
    }

    /// If Discord cannot say whether the member has left, they have not.
    async fn viewer(&self) -> Viewer {
        match self.subject {
            Subject::Member(id) if id == self.invocation.member.id => Viewer::Owner,
            Subject::Member(id) => Viewer::Administrator {
                for_absent: matches!(self.commands.discord.member(id).await, Ok(None)),
            },
            Subject::Server => Viewer::Administrator { for_absent: false },
        }
    }

    async fn screens(&self, viewer: Viewer) -> anyhow::Result<Screens> {
        let view = self.memory.view(self.subject).await?;
        Ok(Screens {
            language: self.commands.language,
            subject: self.subject,
            viewer,
            view,
            keeps_affinity: self.memory.keeps_affinity(),
        })
    }
}

fn headed(heading: &str, screen: Screen) -> Screen {
    Screen { text: format!("**{heading}**\n\n{}", screen.text), ..screen }
}
